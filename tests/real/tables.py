"""The tables of docs/gateways.md, from the pins. As a program, it rewrites them without running a product."""

import json
import re
import tomllib
from collections import defaultdict
from pathlib import Path

from replyproof.results.baseline_file import read_baseline
from replyproof.results.verdict import position_of

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs/gateways.md"
BASELINE = HERE / "replyproof-baseline.yaml"
TALLIES = HERE / "tallies"


def _read(name):
    return tomllib.loads((HERE / name).read_text(encoding="utf-8"))


def _table(head, rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (head, ["---"] * len(head), *rows))


def _code(names):
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def _cell(counts):
    if counts is None:
        return ""
    broken, passed = counts
    return f"**{broken} fail**, {passed}" if broken else passed or "?"


def rules_by_product():
    files = (TALLIES / f"{name}.json" for name in _read("replyproof.toml")["targets"])
    tallies = {file.stem: json.loads(file.read_text()) for file in files if file.exists()}
    rules = sorted({rule for tally in tallies.values() for rule in tally["rules"]}, key=lambda r: (position_of(r), r))
    rows = [[f"`{rule}`", *(_cell(tally["rules"].get(rule)) for tally in tallies.values())] for rule in rules]
    totals = {"Version": "version", "Scenarios judged": "judged", "Scenarios failed": "failed"}
    rows += [[label, *(tally[key] for tally in tallies.values())] for label, key in totals.items()]
    rows.append(["Suite", *("today's" if "scenarios" in tally else "0.1" for tally in tallies.values())])
    return _table(["Rule", *tallies], rows)


def faults_of(product):
    """A fault is listed only while the baseline has one of its scenarios, with the rules and targets that it has."""
    known = defaultdict(list)
    for key in sorted(read_baseline(BASELINE).entries):
        if key.target.partition("-")[0] == product and "-20" not in key.target:  # Not the older releases.
            known[key.scenario].append(key)
    rows = []
    for fault in _read("faults.toml")[product]:
        if keys := [key for scenario in fault["scenarios"] for key in known[scenario]]:
            rows.append(
                [fault["text"], *(_code(getattr(key, part) for key in keys) for part in ("target", "rule", "scenario"))]
            )
    return _table(["Fault", "Seen on", "Rule", "Scenario"], rows)


def page_with_tables():
    def table(found):
        return found[1] + (rules_by_product() if found[2] == "rules" else faults_of(found[2]))

    return re.sub(r"(<!-- generated: (\w+) -->\n\n)(?:\|.*\n)*", table, PAGE.read_text(encoding="utf-8"))


def write_tables():
    PAGE.write_text(page_with_tables(), encoding="utf-8")


if __name__ == "__main__":
    write_tables()
