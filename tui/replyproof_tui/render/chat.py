"""The chat as a person saw it, drawn as bubbles."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from textual.content import Content

from replyproof.judge.finding import Finding
from replyproof.results.cause_text import counted
from replyproof.results.view import Bubble, CanvasView, FileView, abridged, chat_view, spans_of
from replyproof.results.visible import visible_lines
from replyproof.world.transcript import Entry, StyleKind
from replyproof_tui.render.text import (
    ACCENT,
    BAD,
    FAINT,
    GOOD,
    INFO,
    QUIET,
    WARNING,
    hanging,
    line,
    lines,
    wrapped,
)

_MOST_MESSAGES = 100
_MOST_CHARACTERS = 24_000
_WIDEST_BUBBLE = 76
_MARK, _EVIDENCE = f"bold {BAD}", f"bold reverse {BAD}"
_ICONS = {"image": "▣", "audio": "♪", "video": "►", "file": "▤"}
_STYLES: dict[StyleKind, str] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strike": "strike",
    "spoiler": "dim",
    "code": ACCENT,
    "code-block": ACCENT,
    "quote": f"italic {QUIET}",
    "heading": "bold underline",
}


def chat_lines(entries: Sequence[Entry], findings: Sequence[Finding], width: int) -> list[Content]:
    bubbles = chat_view(entries, findings)
    answers = sum(bubble.speaker != "user" for bubble in bubbles)
    drawn = []
    for bubble in abridged(bubbles, _MOST_MESSAGES):
        if isinstance(bubble, list):
            drawn.append(line(f"… {counted(len(bubble), 'more message')}", QUIET))
        elif bubble.speaker == "user":
            drawn += _user_lines(bubble, width)
        else:
            drawn += bubble_lines(bubble, width, most=_MOST_CHARACTERS // min(answers, _MOST_MESSAGES))
    if not answers:
        drawn.append(line("No message from the bot.", f"italic {QUIET}"))
    return drawn


def line_to_show(drawn: Sequence[Content]) -> int:
    """The last line that a finding marks, or else the end."""
    marked = (n for n, row in enumerate(drawn) if any(span.style in (_MARK, _EVIDENCE) for span in row.spans))
    return max(marked, default=len(drawn))


def _user_lines(bubble: Bubble, width: int) -> Iterator[Content]:
    who = " timer" if bubble.label == "timer" else " user"
    if bubble.where:
        yield from (
            part.pad_left(max(width - part.cell_length, 0)) for part in wrapped(line(bubble.where, INFO), width)
        )
    parts = wrapped(lines(bubble.text, most=2000), width * 3 // 4 - 8)
    widest = max((part.cell_length for part in parts), default=0)
    for index, part in enumerate(parts):
        said = part.truncate(widest, pad=True).pad(1, 1).stylize_before(f"{INFO} on $primary 20%")
        yield Content.assemble(" " * (width - widest - 2 - len(who)), said, ("" if index else who, QUIET))


def bubble_lines(bubble: Bubble, width: int, most: int = 8000) -> list[Content]:
    room = max(min(width, _WIDEST_BUBBLE) - 4, 8)
    body = wrapped(line(bubble.where[:200], INFO), room) if bubble.where else []
    if bubble.quote:
        quote = Content.assemble(("▎↩ ", INFO), line(bubble.quote[:200], f"italic {QUIET}"))
        body.append(quote.truncate(room, ellipsis=True))
    for file in bubble.files[:_MOST_MESSAGES]:
        body += wrapped(_file(file, room), room)
    if bubble.text:
        body += wrapped(_text(bubble, most), room)
    for remark in bubble.remarks[:_MOST_MESSAGES]:
        body += wrapped(line(f"↗ {remark[:300]}", INFO), room)
    for canvas in bubble.canvases[:_MOST_MESSAGES]:
        body += _canvas(canvas, room)
    is_draft = bubble.speaker == "draft"
    title = line("draft" if is_draft else f"bot {bubble.label}", QUIET)
    if bubble.mark:
        title += line(f"  ✗ {bubble.mark}", _MARK)
    return _boxed(title, body, room, BAD if bubble.mark else FAINT, "╭╮╰╯╌╎" if is_draft else "╭╮╰╯─│")


def _text(bubble: Bubble, most: int) -> Content:
    parts = []
    for folded, spans in groupby(spans_of(bubble.text, most, bubble.evidence, bubble.styles), lambda span: span.folded):
        if folded:
            parts.append(Content.styled(f"\n… {sum(len(span.text) for span in spans):,} more characters …\n", QUIET))
            continue
        for span in spans:
            part = Content(visible_lines(span.text))
            for style in (*map(_STYLES.__getitem__, span.styles), *[_EVIDENCE] * span.at_fault):
                part = part.stylize(style)
            parts.append(part)
    return Content.assemble(*parts)


def _file(file: FileView, room: int) -> Content:
    name = line(file.name[:300], _MARK if file.at_fault else "bold")
    if file.shape == "broken":
        return Content.assemble(("✗ ", BAD), name, (f"  {file.facts[0]}", BAD))
    if file.shape == "voice":
        return Content.assemble(("▶ ▂▅▇▃▆▂▄ ", GOOD), ("voice note ", QUIET), name)
    facts = [line(f"  {' · '.join(file.facts[:count])}".rstrip(), QUIET) for count in (2, 1)]
    about = next((one for one in facts if name.cell_length + one.cell_length + 2 <= room), facts[-1])
    return hanging(line(f"{_ICONS[file.shape]} ", WARNING), name + about)


def _canvas(canvas: CanvasView, room: int) -> list[Content]:
    body = wrapped(line(canvas.title[:300], "bold"), room - 4)
    body += wrapped(line(canvas.url[:300] or "no URL", QUIET), room - 4)
    return _boxed(line("canvas", ACCENT), body, room - 4, ACCENT, "┌┐└┘─│")


def _boxed(title: Content, body: list[Content], room: int, style: str, frame: str) -> list[Content]:
    top_left, top_right, bottom_left, bottom_right, across, down = list(frame)
    inner = min(room, max(title.cell_length + 2, *(part.cell_length for part in body), 0))
    title = title.truncate(inner - 1, ellipsis=True)
    rule = across * (inner - title.cell_length - 1)
    return [
        Content.assemble((f"{top_left}{across} ", style), title, (f" {rule}{top_right}", style)),
        *(Content.assemble((f"{down} ", style), part.truncate(inner, pad=True), (f" {down}", style)) for part in body),
        Content.styled(f"{bottom_left}{across * (inner + 2)}{bottom_right}", style),
    ]
