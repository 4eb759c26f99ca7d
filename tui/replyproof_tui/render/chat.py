"""The chat as a person saw it, drawn as bubbles."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rich.filesize import decimal
from textual.content import Content

from replyproof.judge.finding import Finding
from replyproof.results.visible import visible
from replyproof.world.transcript import DRAFT, EARLIER, Attachment, Entry, Message, chat_after, user_label
from replyproof_tui.render.text import (
    ACCENT,
    BAD,
    FAINT,
    GOOD,
    INFO,
    QUIET,
    WARNING,
    counted,
    hanging,
    line,
    lines,
    wrapped,
)

_MOST_MESSAGES = 100
_MOST_CHARACTERS = 24_000
_WIDEST_BUBBLE = 76
_MARK, _EVIDENCE = f"bold {BAD}", f"bold reverse {BAD}"
_ICONS = {"image": "▣", "audio": "♪", "video": "►"}


def chat_lines(entries: Sequence[Entry], findings: Sequence[Finding], width: int) -> list[Content]:
    """The chat once `entries` have happened. A message is marked while it has the form that a finding points at."""
    asked = {entry.turn: entry.text for entry in entries if entry.actor == "user"}
    messages = chat_after(entries)
    quotes = {user_label(turn): f"user: {text}" for turn, text in asked.items()}
    quotes |= {message.id: f"{message.id}: {message.text}" for message in messages}
    blamed = [(entries[f.entry].message, f) for f in findings if f.entry is not None and 0 <= f.entry < len(entries)]
    shown = messages[-_MOST_MESSAGES:]
    drawn = []
    if len(shown) < len(messages):
        drawn.append(line(f"… {counted(len(messages) - len(shown), 'earlier message')}", QUIET))
    for turn in sorted({*asked, *(message.turn for message in shown)}):
        if turn in asked:
            drawn += _user_lines(asked[turn], width)
        for message in (message for message in shown if message.turn == turn):
            faults = [finding for form, finding in blamed if form is message]
            quote = quotes.get(message.reply_to or "")
            drawn += bubble(message, width, quote, faults, most=_MOST_CHARACTERS // len(shown))
    if not messages:
        drawn.append(line("No message from the bot.", f"italic {QUIET}"))
    return drawn


def line_to_show(drawn: Sequence[Content]) -> int:
    """The last line that a finding marks, or else the end."""
    marked = (n for n, row in enumerate(drawn) if any(span.style in (_MARK, _EVIDENCE) for span in row.spans))
    return max(marked, default=len(drawn))


def _user_lines(text: str, width: int) -> Iterator[Content]:
    parts = wrapped(lines(text, most=2000), width * 3 // 4 - 8)
    widest = max((part.cell_length for part in parts), default=0)
    for index, part in enumerate(parts):
        said = part.truncate(widest, pad=True).pad(1, 1).stylize_before(f"{INFO} on $primary 20%")
        yield Content.assemble(" " * (width - widest - 7), said, ("" if index else " user", QUIET))


def bubble(
    message: Message, width: int, quote: str | None = None, faults: Sequence[Finding] = (), most: int = 8000
) -> list[Content]:
    room = max(min(width, _WIDEST_BUBBLE) - 4, 8)
    body: list[Content] = []
    if message.reply_to is not None:
        quote = quote or ("an earlier message" if message.reply_to == EARLIER else f"message {message.reply_to}")
        body.append(Content.assemble(("▎↩ ", INFO), line(quote[:200], f"italic {QUIET}")).truncate(room, ellipsis=True))
    for item in message.attachments[:_MOST_MESSAGES]:
        body += wrapped(_attachment(item, room), room)
    if message.text:
        body += wrapped(_with_evidence(lines(message.text, most=most), faults), room)
    for link in message.links[:_MOST_MESSAGES]:
        body += wrapped(line(f"↗ {link[:300]}", INFO), room)
    if message.notifies:
        body += wrapped(line(f"@ alerts {', '.join(message.notifies)}"[:300], WARNING), room)
    for block in message.canvas[:_MOST_MESSAGES]:
        body += _canvas(block, room)
    title = line("draft" if message.id == DRAFT else f"bot {message.id}", QUIET)
    if faults:
        marks = ", ".join(dict.fromkeys(finding.mark or finding.rule for finding in faults))
        title += line(f"  ✗ {marks}", _MARK)
    return _boxed(title, body, room, BAD if faults else FAINT, "╭╮╰╯╌╎" if message.id == DRAFT else "╭╮╰╯─│")


def _with_evidence(text: Content, faults: Sequence[Finding]) -> Content:
    """Light up the words that a finding quotes."""
    for finding in faults:
        if quoted := re.search(r'"(.+)"', finding.message):
            text = text.highlight_regex(re.escape(visible(quoted[1])), style=_EVIDENCE)
    return text


def _attachment(item: Attachment, room: int) -> Content:
    name = line(item.label[:300], "bold")
    if item.broken:
        return Content.assemble(("✗ ", BAD), name, ("  does not load", BAD))
    if item.voice:
        return Content.assemble(("▶ ▂▅▇▃▆▂▄ ", GOOD), ("voice note ", QUIET), name)
    facts = [item.renaming, "by URL" if item.url else decimal(item.size) if item.size else ""]
    icon = _ICONS.get(item.mime.partition("/")[0], "▤")
    about = line(f"  {' · '.join(filter(None, facts))}".rstrip(), QUIET)
    fits = name.cell_length + about.cell_length + 2 <= room
    return hanging(line(f"{icon} ", WARNING), name + about if fits or item.renaming or item.url else name)


def _canvas(block: dict[str, Any], room: int) -> list[Content]:
    preview = block["preview"] if isinstance(block.get("preview"), dict) else {"url": block}
    body = wrapped(line(str(preview["title"])[:300], "bold"), room - 4) if preview.get("title") else []
    body += wrapped(line(str(preview.get("url", "no URL"))[:300], QUIET), room - 4)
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
