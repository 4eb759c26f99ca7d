"""Causes as text that is safe to print."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from replyproof.causes.model import Cause
from replyproof.results.describe import describe_result, run_command
from replyproof.results.model import Result, Run
from replyproof.results.run_causes import saved_causes_file
from replyproof.results.summary import Tone
from replyproof.results.visible import visible

_MOST_LISTED = 20
_MOST_IDS = 4
_LINES_OF_AN_EXAMPLE = 24
_LINES_OF_ALL_EXAMPLES = 170


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def count_of_causes(causes: Sequence[Cause], verb: str = "failed") -> str:
    scenarios = {name for cause in causes for name in cause.scenarios}
    return f"{counted(len(scenarios), 'scenario')} {verb}, from {counted(len(causes), 'cause')}"


def overview_lines(
    causes: Sequence[Cause], verb: str = "failed", *, verbose: bool = False
) -> Iterator[tuple[Tone, str]]:
    """A line for each cause, and what to do first."""
    if not causes:
        return
    yield "heading", f"{count_of_causes(causes, verb)}:"
    listed = causes if verbose else causes[:_MOST_LISTED]
    for number, cause in enumerate(listed, start=1):
        line = f"{number:>3}. {cause.level.upper():<6} {cause.count:>4}  {cause.title}  [{cause.name}]"
        yield "bad" if cause.level == "must" else "warning", visible(line)
    if len(causes) > len(listed):
        yield "quiet", f"     … and {len(causes) - len(listed)} more, which the reports and `replyproof tui` list."
    if causes[0].hint:
        yield "plain", visible(f"Start with 1: {causes[0].hint}")


def example_lines(run: Run, run_file: Path) -> Iterator[tuple[Tone, str]]:
    """The first causes, each with its example."""
    results = {result.id: result for result in run.results}
    room = _LINES_OF_ALL_EXAMPLES
    for number, cause in enumerate(run.causes, start=1):
        if room <= 0:
            yield "quiet", f"\nCauses from {number} on have their examples in `replyproof tui`; -v shows every failure."
            break
        example = results[cause.example]
        lines = details_of(cause, example, run.target.name)
        if cause.count > 1 and not example.test and not run.filtered:
            lines.append(visible(f"  all {cause.count}: {_cause_command(cause, run, example, run_file)}"))
        room -= len(lines) + 2
        yield "heading", "\n" + visible(f"{number}. {cause.title}")
        yield "bad", lines[0]
        yield from (("plain", line) for line in lines[1:])
    if run.causes:
        yield "plain", ""


def details_of(cause: Cause, example: Result, target: str) -> list[str]:
    """The example's part in the cause, the hint, and the other scenarios."""
    findings = [example.findings[index] for index in cause.findings[example.id]]
    *body, again = describe_result(example, target, findings, hints=False).split("\n")
    if len(body) > _LINES_OF_AN_EXAMPLE and not example.transcript.cut_short:
        body[_LINES_OF_AN_EXAMPLE:] = [f"    … {len(body) - _LINES_OF_AN_EXAMPLE} more lines, which -v shows"]
    return [*body, *remarks_on(cause), again]


def remarks_on(cause: Cause) -> list[str]:
    others = cause.scenarios[1:]
    more = f", and {len(others) - _MOST_IDS} more" * (len(others) > _MOST_IDS)
    remarks = {"hint": cause.hint, "also": ", ".join(others[:_MOST_IDS]) + more, "alike, but passes": cause.passing}
    return [visible(f"  {label}: {text}") for label, text in remarks.items() if text]


def _cause_command(cause: Cause, run: Run, example: Result, run_file: Path) -> str:
    source = [] if saved_causes_file(run_file) else [f"--from={run_file}"]
    return shlex.join([*run_command(run.paths, run.target.name), "--cause", cause.name, *source, *example.options])
