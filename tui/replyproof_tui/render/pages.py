"""The pages about one result: its findings, expected against actual, its source and its rules."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from replyproof.causes.model import Cause
from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.finding import Finding
from replyproof.results.gate import Difference, chats_of
from replyproof.results.model import Result
from replyproof.results.view import Bubble, chat_view
from replyproof.results.visible import visible_lines
from replyproof.rules import FEATURES, FINDING_RULES
from replyproof_tui.render.diff import diff_of, revealed
from replyproof_tui.render.text import (
    BAD,
    BLANK,
    FAINT,
    GOOD,
    INFO,
    LOOKS,
    QUIET,
    WARNING,
    clipped,
    hanging,
    heading,
    keys,
    line,
    lines,
    stack,
    with_code,
)
from replyproof_tui.state.sources import Written

_MOST_FINDINGS = 30
_MOST_SOURCE_LINES = 400


def finding_line(finding: Finding) -> Content:
    look = LOOKS["known" if finding.known else "failed"]
    said = Content.assemble(
        line(f"{finding.level.upper()} {finding.rule}", f"bold {look.style}"),
        "  ",
        lines(finding.message, most=2000),
        line(f"  (stream cut as {finding.split})" if finding.split else "", QUIET),
    )
    return hanging(line(f"{look.symbol} ", look.style), said)


def cause_page(cause: Cause, change: str | None, explained: Sequence[Finding]) -> Content:
    """`change` and `explained` are of its example."""
    parts = [with_code(cause.title, "bold")]
    parts += [hanging(line("→ ", INFO), with_code(cause.hint))] if cause.hint else []
    parts += [line(f"◆ {change}", INFO)] if change else []
    parts += map(finding_line, explained[:_MOST_FINDINGS])
    parts += [line(f"Alike, but passes: {cause.passing}", QUIET)] if cause.passing else []
    return stack(*parts)


def findings_page(result: Result, status: str, change: str | None, first: Sequence[Finding]) -> Content:
    """`change` is what the gate says of it, when two runs are compared. The findings in `first` lead."""
    look = LOOKS[result.outcome]
    parts = [line(result.title, "bold")] if result.title else []
    parts += [line(f"◆ {change}", INFO)] if change else []
    if status in ("pending", "missing"):
        absence = line(f"{LOOKS[status].symbol} {LOOKS[status].word.capitalize()}.", QUIET)
        return stack(*parts, absence, keys(("R", "run all"), ("r", "run this one")))
    findings = sorted(result.findings, key=lambda finding: (finding not in first, finding.known, finding.level))
    parts += map(finding_line, findings[:_MOST_FINDINGS])
    if result.reason or not result.findings:
        plays = f"{result.plays} cuts of the stream" if result.plays > 1 else ""
        facts = [result.rule, plays, f"snapshot {result.snapshot}" if result.snapshot else ""]
        why = lines(result.reason) if result.reason else line(" · ".join(filter(None, facts)), QUIET)
        parts.append(Content.assemble((f"{look.symbol} {look.word.capitalize()}  ", f"bold {look.style}"), why))
    for rule in dict.fromkeys(finding.rule for finding in findings if finding.rule in FINDING_RULES):
        hint = "press s to review it." if rule.startswith("snapshot.") else FINDING_RULES[rule].hint
        parts.append(hanging(line("→ ", INFO), line(hint, QUIET)))
    for entry in result.transcript.entries:
        if entry.actor == "target" and entry.action in ("crash", "hang") and entry.text:
            parts.append(lines(entry.text, QUIET, most=4000))
    unrelated = unrelated_entries(result.transcript)
    related = (entry for index, entry in enumerate(result.transcript.entries) if index not in unrelated)
    notes = dict.fromkeys(entry.note for entry in related if entry.actor == "guard")
    return stack(*parts, *(line(f"note: {note}", WARNING) for note in list(notes)[:5]))


def diff_page(result: Result, written: Written | None, difference: Difference | None) -> Content:
    sections = []
    if difference and difference.old and len(set(chats := chats_of(difference.old, result))) > 1:
        styles = (BAD, GOOD) if difference.kind == "fixed" else (GOOD, BAD) if difference.gained else (WARNING, INFO)
        sections.append(stack(heading("The chat in the two runs"), diff_of(*chats, ("old", "new"), styles)))
    for finding in result.findings[:_MOST_FINDINGS]:
        if finding.expected is not None and finding.actual is not None:
            sections.append(stack(heading(finding.rule), diff_of(finding.expected, finding.actual)))
    sections.append(stack(heading("Expected"), *_expected(written)))
    if result.transcript.entries:
        transcript = result.evidence_for(result.findings[0]) if result.findings else result.transcript
        answers = [one for one in chat_view(transcript.entries) if one.speaker == "bot"][:_MOST_FINDINGS]
        actual = [row for bubble in answers for row in _actual(bubble, 6000 // len(answers))]
        sections.append(stack(heading("Actual"), *(actual or [line("nothing", QUIET)])))
    return Content("\n\n").join(sections)


def _field(name: str, value: Content) -> Content:
    return hanging(line(f"{name:<9} ", QUIET), value)


def _expected(written: Written | None) -> Iterator[Content]:
    if written is None or written.case is None:
        yield lines(written.problem if written else "Reading the scenario…", QUIET)
        return
    if written.problem:
        yield line(written.problem, WARNING)
    turn_specs = written.case.scenario.turn_specs
    for turn, turn_spec in enumerate(turn_specs, start=1):
        if len(turn_specs) > 1:
            yield line(f"turn {turn}", "bold")
        for name, value in turn_spec.expect.model_dump(exclude_unset=True, exclude_none=True, by_alias=True).items():
            for index, item in enumerate((value or [None]) if isinstance(value, tuple) else [value]):
                shown = revealed(clipped(item, 2000)) if isinstance(item, str) else line(str(item or "none"))
                yield _field("" if index else name, shown)


def _actual(bubble: Bubble, most: int) -> Iterator[Content]:
    yield _field(bubble.label, revealed(clipped(bubble.text, most)) if bubble.text else line("no text", QUIET))
    facts = [f"{file.shape}: {file.name}  {' · '.join(file.facts)}" for file in bubble.files]
    facts += [f"canvas: {canvas.title}  {canvas.url}" for canvas in bubble.canvases]
    facts += [bubble.where] if bubble.where else []
    facts += [f"in reply to {bubble.quote[:80]}"] if bubble.quote else []
    yield from (_field("", line(fact[:600])) for fact in (*facts, *bubble.remarks))


def source_page(written: Written | None) -> Content:
    if written is None:
        return line("Reading the scenario…", QUIET)
    from textual.highlight import highlight

    rows = [lines(written.problem, WARNING)] if written.problem else []
    if written.lines:
        code = visible_lines("\n".join(text[:1000] for text in written.lines[:_MOST_SOURCE_LINES]))
        for number, text in enumerate(highlight(code, language="yaml").split(), start=written.first_line):
            rows.append(hanging(Content.styled(f"{number:>4} ", FAINT), text))
    return stack(*rows)


def rule_page(result: Result) -> Content:
    sections = []
    for name in dict.fromkeys([*(finding.rule for finding in result.findings), result.rule]):
        if (rule := FINDING_RULES.get(name)) is None:
            sections.append(stack(heading(name), line("This release of replyproof has no such rule.", QUIET)))
            continue
        broken = [finding.level for finding in result.findings if finding.rule == name]
        level = min(broken, default=result.level).upper()
        title = Content.assemble(heading(name), (f"  {level}", "bold"), ("  ✗ broken here" * bool(broken), BAD))
        facts = [("to fix", rule.hint), ("from", rule.source)]
        facts += [("needs", f"{feature}: {FEATURES[feature]}") for feature in rule.needs]
        facts += [("unless", f"{feature}: {FEATURES[feature]}") for feature in rule.unless]
        facts += [("report", result.source)] if result.source and name == result.rule else []
        rows = (hanging(line(f"{label:<7} ", INFO), line(text, QUIET)) for label, text in facts)
        sections.append(stack(title, line(rule.statement), BLANK, *rows))
    return Content("\n\n").join(sections)
