"""Text as a person sees it, with its styles beside it: what every renderer starts from."""

from dataclasses import dataclass
from typing import Literal

Style = Literal["bold", "italic", "strike", "code", "pre", "link", "quote"]


@dataclass(slots=True)
class Span:
    """A style over `text[start:end]`. `value` is a link's URL, or a code block's language."""

    style: Style
    start: int
    end: int
    value: str = ""


@dataclass(slots=True)
class Styled:
    """Spans are in the order that they open. They nest, and never inside one of their own style."""

    text: str
    spans: list[Span]


class Slicer:
    """Takes slices of a styled text from left to right, without looking again at the spans that it has passed."""

    def __init__(self, whole: Styled) -> None:
        self._whole = whole
        self._open: list[Span] = []
        self._next = 0

    def _reach(self, start: int, end: int) -> None:
        spans, index = self._whole.spans, self._next
        while index < len(spans) and spans[index].start < end:
            index += 1
        self._open = [span for span in self._open + spans[self._next : index] if span.end > start]
        self._next = index

    def slice(self, start: int, end: int) -> Styled:
        self._reach(start, end)
        inside = [
            Span(span.style, max(span.start, start) - start, min(span.end, end) - start, span.value)
            for span in self._open
            if span.start < end
        ]
        return Styled(self._whole.text[start:end], inside)

    def unbroken(self, start: int, end: int) -> int:
        """`end`, or the start of the link or inline code that it falls in, if that is after `start`."""
        self._reach(start, end)
        for span in self._open:
            if start < span.start < end < span.end and span.style in ("link", "code"):
                return span.start
        return end
