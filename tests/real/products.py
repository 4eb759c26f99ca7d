"""Runs the pinned products. As a program, it also rewrites their pins and the tables in docs/gateways.md.

Usage: python -m real.products [TARGET...], with tests/ on PYTHONPATH. `make renew-real` does that.
"""

import json
import sys
from functools import cache

from real.tables import BASELINE, HERE, TALLIES, write_tables
from replyproof.cli import main
from replyproof.results.model import JUDGED
from replyproof.results.runfile import read_run
from replyproof.results.verdict import tally_rules
from replyproof.scenario.loader import BUNDLED, load_cases

REAL = HERE.parents[1] / ".real"
CONFIG = ["--config", str(HERE / "replyproof.toml")]


def _streamed(feature):
    return lambda case: feature in case.needs or any(step.deltas for step in case.scenario.steps)


def _about_local_files(case):
    return "read-policy" in case.needs or case.scenario.rule in ("media.type-check", "media.local-paths")


def _about_tags(case):
    return case.scenario.rule in ("reply.current", "media.lines")


QUICK = "--quick"
# The scenarios of each target. None is the whole suite; a further mode of a product gets those that it can change.
PRODUCTS = {
    "openclaw": None,
    "openclaw-confined": _about_local_files,
    "openclaw-previews": _streamed("previews"),
    "openclaw-blocks": _streamed("blocks"),
    "openclaw-control-ui": None,
    "openclaw-2026-8": _about_tags,
    "openclaw-2026-7": _about_tags,
    "discord": QUICK,
    "slack": QUICK,
    "feishu": QUICK,
    "wecom": QUICK,
    "dingtalk": QUICK,
    "sdk": None,
    "hermes": None,
    "hermes-previews": _streamed("previews"),
    "nanobot": None,
    "nanobot-confined": _about_local_files,
    "nanobot-discord": QUICK,
}


@cache
def run(target):
    """Returns the run file."""
    out, wanted = REAL / f"runs/{target}.json", PRODUCTS.get(target)
    if callable(wanted):
        selection = [f"--id={case.id}" for case in load_cases([BUNDLED]) if wanted(case)]
    else:
        selection = [wanted] if wanted else []
    out.unlink(missing_ok=True)
    main(["run", *CONFIG, "--target", target, "--out", str(out), *selection])
    return out


def tally_of(file):
    """What the tables need of a run, which must have played all that it set out to."""
    recorded = read_run(file)
    unplayed = [result.id for result in recorded.results if result.outcome in ("error", "not-run")]
    assert recorded.complete, f"{file} is incomplete"
    assert not unplayed, f"{file} did not play {unplayed}"
    rules = {}
    for tally in tally_rules(recorded):
        if tally.state != "not-claimed":
            broken, passed = rules.get(tally.rule, (0, 0))
            rules[tally.rule] = [broken + len(tally.failed) + len(tally.known), passed + tally.passed]
    judged = [result for result in recorded.results if result.outcome in JUDGED]
    failed = sum(bool(result.broken) for result in judged)
    return {"version": recorded.target.version, "judged": len(judged), "failed": failed, "rules": rules}


def renew(target):
    file = run(target)
    (TALLIES / f"{target}.json").write_text(json.dumps(tally_of(file)) + "\n")
    assert main(["baseline", str(file), "--out", str(BASELINE), "--reason", "See docs/gateways.md."]) == 0


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PRODUCTS.keys():
        sys.exit(f"unknown: {', '.join(sorted(unknown))}; the targets are {', '.join(PRODUCTS)}")
    for name in sys.argv[1:] or PRODUCTS:
        renew(name)
    write_tables()
