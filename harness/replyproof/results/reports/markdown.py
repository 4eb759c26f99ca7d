"""Markdown for a pull request or a job summary.

Text that is not ours goes in code, where a forge makes no link, mention or image of it.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from replyproof.causes.model import Cause
from replyproof.results.cause_text import count_of_causes, details_of, remarks_on
from replyproof.results.describe import describe_result
from replyproof.results.differences import examples_of, explain, headline, name_of
from replyproof.results.gate import NAMES, Comparison
from replyproof.results.model import Run
from replyproof.results.reports.matrix import Row, column_names, matrix_of
from replyproof.results.summary import counts_of
from replyproof.results.verdict import RuleTally, fails, verdict_of
from replyproof.results.visible import visible

MAX_CHARACTERS = 60_000
"""A comment on GitHub takes 65,536."""
_ROOM_FOR_CAUSES = MAX_CHARACTERS // 2
_MOST_IN_A_BLOCK = 4_000
_STATUS = {0: "✅", 1: "❌", 2: "⚠️"}
_STATES = {"passed": "✅", "failed": "❌", "known": "🟡", "unproven": "❔"}


def as_markdown(runs: Sequence[Run]) -> str:
    names = column_names(runs)
    parts = []
    for run, name in zip(runs, names, strict=True):
        verdict = verdict_of(run)
        parts.append(f"### {_STATUS[verdict.status]} {_code(name)} on {_code(run.target.platform)}: {verdict.summary}")
        parts += [_block([*verdict.problems, *run.limits])] if verdict.problems or run.limits else []
        results = {result.id: result for result in run.results}
        examples = (details_of(cause, results[cause.example], run.target.name) for cause in run.causes)
        parts += _causes(run.causes, "failed", examples, _ROOM_FOR_CAUSES // len(runs))
    rows = matrix_of(runs)
    troubled = [row for row in rows if any(cell and cell.state not in ("passed", "not-claimed") for cell in row.cells)]
    if len(runs) > 1:
        parts.append(_table(rows, names))
    else:
        parts += [_table(troubled, ["Scenarios"], quoted=False)] if troubled else []
        parts.append(_details(f"All {len(rows)} rules", _table(rows, ["Scenarios"], quoted=False)))
    cases = [
        (run, name, result)
        for run, name in zip(runs, names, strict=True)
        for result in run.results
        if result.outcome in ("failed", "error", "not-run", "known")
    ]
    cases.sort(key=lambda case: (not fails(case[2], case[0].level), case[2].outcome == "known"))
    details = (
        _details(
            f"{result.outcome.replace('-', ' ')}: {_tag(result.id)}" + (f" on {_tag(name)}" if len(runs) > 1 else ""),
            _block(describe_result(result, run.target.name).split("\n")),
        )
        for run, name, result in cases
    )
    return _fit(parts, details, len(cases))


def comparison_as_markdown(comparison: Comparison) -> str:
    parts = [
        f"### {_STATUS[comparison.status]} {headline(comparison)}: {comparison.summary}",
        f"OLD is {_code(name_of(comparison.old))}, and NEW is {_code(name_of(comparison.new))}.",
    ]
    if remarks := [*comparison.problems, *comparison.notes]:
        parts.append(_block(remarks))
    target = comparison.new.target.name
    examples = (
        [
            f"{example.id}: {example.why}",
            *(line for _, line in explain(example, target, hints=False)),
            *remarks_on(cause),
        ]
        for cause, example in examples_of(comparison)
    )
    parts += _causes(comparison.causes, "regressed", examples, _ROOM_FOR_CAUSES)
    details = (
        _details(
            f"{'❌ ' * difference.blocks}<b>{NAMES[difference.kind]}</b> {_tag(difference.id)}",
            _block([f"  {difference.why}", *(line for _, line in explain(difference, target, margin=""))], "diff"),
            is_open=difference.blocks and index < 3 and difference.kind != "regressed",
        )
        for index, difference in enumerate(sorted(comparison.differences, key=lambda found: not found.blocks))
    )
    return _fit(parts, details, len(comparison.differences))


def _causes(causes: Sequence[Cause], verb: str, examples: Iterable[list[str]], room: int) -> list[str]:
    """The first is open."""
    details = (
        _details(
            f"<b>{cause.level.upper()}</b> {_title(cause.title)} ({cause.count}) {_tag(cause.name)}",
            _block(lines),
            is_open=cause is causes[0],
        )
        for cause, lines in zip(causes, examples, strict=True)
    )
    return [_fit([f"**{count_of_causes(causes, verb)}:**"], details, len(causes), room).rstrip()] if causes else []


def _title(title: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(visible(title)))


def _fit(parts: list[str], details: Iterator[str], count: int, room: int = MAX_CHARACTERS) -> str:
    room -= sum(len(part) + 2 for part in parts)
    for shown, detail in enumerate(details):
        room -= len(detail) + 2
        if room < 100:
            parts.append(f"{count - shown} more are left out here; the HTML report has them all.")
            break
        parts.append(detail)
    return "\n\n".join(parts) + "\n"


def _table(rows: Iterable[Row], names: Sequence[str], *, quoted: bool = True) -> str:
    lines = [["Rule", "Level", *(map(_code, names) if quoted else names)], ["---"] * (len(names) + 2)]
    lines += [[_code(row.rule), row.level.upper(), *map(_cell, row.cells)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(tally: RuleTally | None) -> str:
    if tally is None:
        return "–"
    return f"{_STATES[tally.state]} {counts_of(tally)}" if tally.state in _STATES else "not claimed"


def _details(summary: str, body: str, *, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _code(text: str) -> str:
    """Backticks where they are enough; renderers disagree about a pipe between them in a table."""
    if re.fullmatch(r"[\w.+()-][\w.+() -]*", text):
        return f"`{text}`"
    return "<code>" + re.sub(r"[!-/:-@\[-`{-~]", lambda match: f"&#{ord(match[0])};", visible(text)) + "</code>"


def _tag(text: str) -> str:
    """For a line that is HTML, where Markdown means nothing."""
    return f"<code>{html.escape(visible(text))}</code>"


def _block(lines: Iterable[str], language: str = "text") -> str:
    text = "\n".join(map(visible, lines))
    text = text if len(text) <= _MOST_IN_A_BLOCK else f"{text[:_MOST_IN_A_BLOCK]}…"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
