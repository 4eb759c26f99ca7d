"""Textual reads an escape sequence inside a paste as keys, so pasted coloured output would give commands."""

from collections.abc import Iterator

from textual import events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.drivers import linux_driver
from textual.message import Message


class PasteParser(XTermParser):
    _pasted: list[str] | None = None

    def feed(self, data: str) -> Iterator[Message]:
        if not data:
            yield from super().feed(data)
        while data:
            if self._pasted is None:
                keys, start, data = data.partition(BRACKETED_PASTE_START)
                yield from super().feed(keys) if keys else ()
                self._pasted = [""] if start else None
                continue
            text, end, data = (self._pasted.pop() + data).partition(BRACKETED_PASTE_END)
            # The closing mark may come in two reads, so the tail is searched again.
            self._pasted += text[: -len(BRACKETED_PASTE_END)], text[-len(BRACKETED_PASTE_END) :]
            if end:
                yield events.Paste("".join(self._pasted).replace("\0", ""))
                self._pasted = None


def keep_pastes_whole() -> None:
    vars(linux_driver)["XTermParser"] = PasteParser
