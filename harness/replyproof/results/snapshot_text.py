"""The settled chat as the text of a snapshot. This is a stored format: a change here fails people's snapshots."""

import json
from collections.abc import Iterator

from replyproof.results.visible import visible
from replyproof.world.transcript import Attachment, Message, Transcript

_VOICE = "  voice note: "
_UNKNOWN = Attachment().label
_ENDS = 30


def render_chat(transcript: Transcript, *, format_1: bool = False) -> str:
    """Lines that compare and diff well. With `format_1`, only what replyproof 0.1 recorded."""
    messages = transcript.messages
    numbers = {message.id: f"message {number}" for number, message in enumerate(messages, start=1)}
    several_turns = any(entry.turn for entry in transcript.entries)
    lines = []
    for message in messages:
        turn = f" (turn {message.turn + 1})" if several_turns else ""
        target = numbers.get(message.reply_target or "", message.reply_target)
        lines.append(numbers[message.id] + turn + (f", in reply to {target}" if target else ""))
        if not format_1:
            place = {"chat": message.chat, "thread": numbers.get(message.thread, message.thread)}
            lines += (f"  {name}: {label}" for name, label in place.items() if label)
        lines += (f"  {line}" for line in _contents(message, format_1))
    # Editors strip a space at the end of a line.
    return (
        "\n".join(visible(line[:-1]) + "\\x20" if line.endswith(" ") else visible(line) for line in lines)
        or "(nothing)"
    )


def _contents(message: Message, format_1: bool) -> Iterator[str]:
    yield from (f"| {line}" if line else "|" for line in message.text.split("\n") if message.text)
    for style in () if format_1 else sorted(message.styles, key=lambda style: (style.start, -style.end, style.kind)):
        text = message.text[style.start : style.end]
        yield f"{style.kind}: {text if len(text) <= 2 * _ENDS else f'{text[:_ENDS]}…{text[-_ENDS:]}'}"
    yield from (f"link: {link}" for link in message.links)
    yield from (f"alerts: {whom}" for whom in message.notifies)
    for item in message.attachments:
        yield _attachment(item)
        if item.form and not format_1:
            yield f"  form: {item.form}"
    yield from (f"canvas: {json.dumps(block, ensure_ascii=False, sort_keys=True)}" for block in message.canvas)


def _attachment(item: Attachment) -> str:
    by_url = " (by URL)" * bool(item.url and not item.broken)
    if item.voice and not item.broken:  # Nobody sees its name.
        return f"voice note: {item.source or item.url or _UNKNOWN}{by_url}"
    return f"{'broken ' * item.broken}attachment: {item.label} {item.renaming}".removesuffix(" ") + by_url


def without_voice_names(stored: str, actual: str) -> str:
    """A format-1 snapshot without the temporary names that it may have for `actual`'s voice notes."""
    notes = iter(line for line in actual.split("\n") if line.startswith(_VOICE))
    lines = stored.split("\n")
    for index, line in enumerate(lines):
        if line.startswith(_VOICE) and (note := next(notes, None)):
            lines[index] = note if line.startswith(f"{note} as ") or note == _VOICE + _UNKNOWN else line
    return "\n".join(lines)
