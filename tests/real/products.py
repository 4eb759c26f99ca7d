"""Runs the pinned products. As a program, it also rewrites their pins and the tables in docs/gateways.md.

Usage: python -m real.products [TARGET...], with tests/ on PYTHONPATH. `make renew-real` does that.
"""

import json
import sys

import yaml

from real.tables import BASELINE, HERE, TALLIES, write_tables
from replyproof.cli import main
from replyproof.plan import quick_part
from replyproof.results.model import JUDGED
from replyproof.results.runfile import read_run
from replyproof.results.verdict import tally_rules
from replyproof.scenario.loader import BUNDLED, load_cases
from replyproof.targets.presets.openclaw import own_failures

REAL = HERE.parents[1] / ".real"
CONFIG = ["--config", str(HERE / "replyproof.toml")]


def _streamed(feature):
    return lambda case: feature in case.needs or any(step.deltas for step in case.scenario.steps)


def _about_local_files(case):
    return "read-policy" in case.needs or case.scenario.rule in ("media.type-check", "media.local-paths")


def _about_tags(case):
    return case.scenario.rule in ("reply.current", "media.lines")


_QUICK = {case.id for case in quick_part(load_cases([BUNDLED]))}


def _quick(case):
    return case.id in _QUICK


def _quick_types_and_conversations(case):
    return _quick(case) or case.scenario.rule == "media.type-check" or case.area == "conversations"


# The scenarios that each target is pinned on. None is all; a further mode of a product gets those that it can change.
PRODUCTS = {
    "openclaw": _quick_types_and_conversations,
    "openclaw-tool-only": lambda case: "message-tool-only" in case.needs,
    "openclaw-confined": _about_local_files,
    "openclaw-previews": _streamed("previews"),
    "openclaw-blocks": _streamed("blocks"),
    "openclaw-control-ui": None,
    "openclaw-2026-8": _about_tags,
    "openclaw-2026-7": _about_tags,
    "discord": _quick,
    "slack": _quick,
    "feishu": _quick,
    "wecom": _quick,
    "dingtalk": _quick,
    "sdk": None,
    "hermes": _quick_types_and_conversations,
    "hermes-previews": _streamed("previews"),
    "nanobot": _quick_types_and_conversations,
    "nanobot-confined": _about_local_files,
    "nanobot-discord": _quick,
}


def run(target, *options):
    """Returns the run file."""
    out = REAL / f"runs/{target}.json"
    out.unlink(missing_ok=True)
    main(["run", *CONFIG, "--target", target, "--out", str(out), *options])
    return out


def by_id(scenarios):
    return [f"--id={name}" for name in scenarios]


def pinned_tally(target):
    """None if the target has not been pinned on today's suite."""
    file = TALLIES / f"{target}.json"
    tally = json.loads(file.read_text()) if file.exists() else {}
    return tally if "scenarios" in tally else None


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
    counts = {"judged": len(judged), "failed": failed, "rules": rules}
    return {"version": recorded.target.version, **counts, "scenarios": sorted(result.id for result in judged)}


def renew(target):
    wanted = PRODUCTS[target]
    pin(target, run(target, *by_id(case.id for case in load_cases([BUNDLED]) if wanted is None or wanted(case))))


def write_own_failures(recorded):
    # Where a message goes is each channel's own business.
    found = {one.id: {(f.rule, f.kind) for f in one.findings if f.rule != "delivery.place"} for one in recorded.results}
    table = {recorded.target.version: {name: sorted(map(list, kinds)) for name, kinds in found.items() if kinds}}
    own_failures.FILE.write_text(yaml.safe_dump(table, default_flow_style=None, width=200), encoding="utf-8")


def pin(target, file):
    (TALLIES / f"{target}.json").write_text(json.dumps(tally_of(file)) + "\n")
    if target == "openclaw":
        write_own_failures(read_run(file))
    assert main(["baseline", str(file), "--out", str(BASELINE), "--reason", "See docs/gateways.md."]) == 0


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PRODUCTS.keys():
        sys.exit(f"unknown: {', '.join(sorted(unknown))}; the targets are {', '.join(PRODUCTS)}")
    for name in sys.argv[1:] or PRODUCTS:
        renew(name)
    write_tables()
