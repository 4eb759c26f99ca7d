"""Filter a reply as it streams, holding back only what may still become a directive."""

import re

from .grammar import MAX_SILENCE, SILENCE
from .layout import Layout
from .outline import Undecided
from .parser import Scanner
from .reply import Reply

# Looking again at held text, or at the Markdown before it, is paid for by new text. That keeps the cost per delta
# flat. Ordinary replies never run out; one that is dense with directives inside one huge block is released in steps.
_STARTING_CREDIT = 32_768
_CREDIT_PER_CHARACTER = 4
_SHORT_HOLD = 24
_SHORT_CONTEXT = 512
_MAY_SETTLE = re.compile(r"[\n\[\])`]")


class StreamFilter:
    """`feed` returns text that is safe to show, and `finish` the rest. Joined, they are `parse_reply(whole).text`.

    `reply` holds the directives seen so far, and the whole text after `finish`.
    """

    def __init__(self, markdown_images: bool = False, embeds: bool = False, *, scanner: Scanner | None = None) -> None:
        self._scanner = scanner or Scanner(markdown_images, embeds)
        self.reply: Reply = self._scanner.reply
        self._visible = self._scanner.visible
        self._find_opening = self._scanner.openings(False).search
        self._context = _Context()
        self._held: list[str] = []
        self._held_size = self._next_look = self._released = 0
        self._may_settle = False

    def feed(self, delta: str) -> str:
        self._context.credit += _CREDIT_PER_CHARACTER * len(delta)
        if self._held or self._find_opening(delta):
            self._hold(delta)
        else:
            self._visible.add(delta)
            self._context.before.append(delta)
        parts, released = self._visible.parts, self._released
        if len(parts) == released:
            return ""
        text = parts[-1] if len(parts) == released + 1 else "".join(parts[released:])
        if not released and len(text) <= MAX_SILENCE and SILENCE.unfinished.match(text):
            return ""
        self._released = len(parts)
        return text

    def finish(self) -> str:
        if self._held:
            self._scan(complete=True)
        parts = self._visible.parts
        rest = "".join(parts[self._released :])
        self._released = len(parts)
        return "" if self._scanner.settle("".join(parts)).silent else rest

    def _hold(self, delta: str) -> None:
        self._held.append(delta)
        self._held_size += len(delta)
        # A long hold ends at a closing mark, or just after one.
        was_close, self._may_settle = self._may_settle, bool(_MAY_SETTLE.search(delta))
        if self._held_size >= self._next_look or (
            (self._may_settle or was_close) and self._context.credit >= self._held_size + self._context.owed
        ):
            self._scan(complete=False)

    def _scan(self, complete: bool) -> None:
        text = "".join(self._held)
        self._context.begin(text, complete)
        done = self._scanner.scan(text, self._context, complete)
        self._context.advance(done)
        self._held = [text[done:]] if done < len(text) else []
        size = self._held_size = len(text) - done
        self._next_look = 0 if size < _SHORT_HOLD else size * 2


class _Context:
    """The Markdown before the held text, back to the start of its block. It is parsed only when a scan asks."""

    def __init__(self) -> None:
        self.before: list[str] = []
        self.credit = _STARTING_CREDIT
        self.owed = 0  # What the next look at the Markdown will cost, at least.
        self._text = ""
        self._complete = False
        self._layout: Layout | None = None
        self._shift = 0

    def begin(self, text: str, complete: bool) -> None:
        self._text, self._complete, self._layout = text, complete, None
        self.credit -= len(text)

    def advance(self, done: int) -> None:
        if self._layout and self._shift > _SHORT_CONTEXT and not self._complete:
            restart = self._layout.restart_before(self._shift + done)
            self.before = [(self.before[0] + self._text[:done])[restart:]]
            self.owed = len(self.before[0])
        elif done:
            self.before.append(self._text[:done])

    def _read(self) -> Layout:
        if self._layout is None:
            if self.credit < self.owed and not self._complete:
                raise Undecided
            before = "".join(self.before)
            self.before, self._shift = [before], len(before)
            self.owed = len(before)
            self.credit -= self.owed
            self._layout = Layout(before + self._text, self._complete)
        return self._layout

    def in_code(self, position: int) -> bool:
        return self._read().in_code(self._shift + position)

    def in_wrapper(self, position: int) -> bool:
        return self._read().in_wrapper(self._shift + position)

    def image_address(self, start: int, end: int) -> str | None:
        return self._read().image_address(self._shift + start, self._shift + end)
