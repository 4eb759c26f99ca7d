"""A result as the plain data that the page's script draws. Every string is made visible, and is of bounded length."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from replyproof.judge.finding import Finding
from replyproof.results.baseline import holds
from replyproof.results.describe import replay_command
from replyproof.results.diffs import diff_lines
from replyproof.results.gate import Difference
from replyproof.results.model import Result, Run
from replyproof.results.reports.page_plays import Data, plays_of, present, text_of
from replyproof.results.verdict import tally_rules

_MOST_DIFF_LINES = 60


def scenario_of(result: Result, column: int, run: Run, difference: Difference | None) -> Data:
    data: Data = {
        "id": text_of(result.id),
        "run": column,
        "title": text_of(result.title),
        "rule": text_of(result.rule),
        "level": result.level,
    }
    if difference:
        data["change"] = _change(difference, run)
        if difference.new is None:
            return data
    # What it adds to each cell of the rules' table, so that a cell and its list cannot disagree.
    tallies = tally_rules(replace(run, results=(result,)))
    return data | present(
        outcome=result.outcome,
        standings=[{"rule": text_of(tally.rule), "level": tally.level, "state": tally.state} for tally in tallies],
        reason=text_of(result.reason or ""),
        findings=_findings(result.findings),
        plays=plays_of(result),
        place=text_of(f"{result.file}:{result.line}") if result.file else "",
        source=text_of(result.source or ""),
        again=text_of(replay_command(result, run.target.name)),
    )


def _change(difference: Difference, run: Run) -> Data:
    old, new = difference.old, difference.new
    changed: Sequence[Finding] = difference.gained
    if difference.kind == "fixed" and old and new:
        changed = [
            found for found in old.findings if found.rule in old.broken and holds(found.rule, new, splits=run.splits)
        ]
    return present(
        kind=difference.kind,
        blocks=difference.blocks,
        why=text_of(difference.why),
        findings=_findings(changed),
        diff=_diff(difference.diff if old and new else []),
        plays=plays_of(old) if old else [],
    )


def _diff(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_DIFF_LINES
    return lines if rest <= 0 else [*lines[:_MOST_DIFF_LINES], f"  … {rest:,} more lines"]


def _findings(findings: Iterable[Finding]) -> list[Data]:
    return [
        present(
            rule=text_of(finding.rule),
            level=finding.level,
            kind=text_of(finding.kind),
            message=text_of(finding.message),
            known=finding.known,
            split=text_of(finding.split or ""),
            diff=[]
            if finding.expected is None or finding.actual is None
            else _diff(diff_lines(finding.expected, finding.actual)),
        )
        for finding in findings
    ]
