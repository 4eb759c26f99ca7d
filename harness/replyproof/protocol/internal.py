"""Take out of a reply what the model did not write for the user: its reasoning, and a line that only says NO_REPLY."""

import re

from .grammar import SILENT_WORDS

_TAGS = ("think", "thinking", "thought", "reasoning")
_WORDS = "|".join(SILENT_WORDS)
_MARK = re.compile(rf"<(?P<closes>/)?(?P<tag>(?i:{'|'.join(_TAGS)}))>|(?:{_WORDS})(?=[ \t\r]{{0,8}}(?:\n|\Z))")
# Models do not always close the tag that they opened.
_CLOSING = re.compile(f"</(?:{'|'.join(_TAGS)})>", re.IGNORECASE)
_SENTENCE_ENDS = tuple(".!?。！？")
_MAY_START = re.compile(rf"[<{''.join(word[0] for word in SILENT_WORDS)}]")
_STARTS = [f"<{slash}{tag}" for tag in _TAGS for slash in ("", "/")]
_UNFINISHED = re.compile(
    "(?:(?i:{})|{})\\Z".format(
        "|".join(sorted({start[:n] for start in _STARTS for n in range(1, len(start) + 1)})),
        "|".join(word[:n] for word in SILENT_WORDS for n in range(1, len(word))),
    )
)
_LONGEST = max(map(len, (*_STARTS, *SILENT_WORDS))) + 1
_FENCE = re.compile(r"(?m)^[ \t>]*+(?:(?:[-+*]|\d+[.)]) +)?(`{3,}+(?!.*`)|~{3,}+)(.*)")


def without_internal_text(text: str) -> str:
    """A whole reply as the user may see it."""
    return shown_of_part(text)[0]


def shown_of_part(text: str, in_reasoning: bool = False) -> tuple[str, bool]:
    """What the user may see of one part of a reply, and whether that part ends inside reasoning."""
    if not in_reasoning and "<" not in text and not any(map(text.__contains__, SILENT_WORDS)):
        return text, False
    whole = InternalTextFilter(in_reasoning)
    whole.feed(text)
    whole.finish()
    return "".join(whole.shown), whole.in_reasoning


def ends_reasoning(text: str) -> bool:
    """Whether the text closes a tag that it did not open."""
    return next((bool(mark["closes"]) for mark in _MARK.finditer(text) if mark["tag"]), False)


class InternalTextFilter:
    """`feed` returns what is safe to show of a stream, and `finish` the rest. Code is left alone.

    `shown` is all that is to be shown so far. It is replaced by a new list when that turns out to have been reasoning.
    """

    def __init__(self, in_reasoning: bool = False) -> None:
        self.shown: list[str] = []
        self._held = ""
        self._closing = _CLOSING if in_reasoning else None
        # A tag in mid-line that never closes is prose about the tag, so what follows one is kept.
        self._maybe_prose: list[str] | None = None
        self._has_reasoned = self._trims = in_reasoning
        self._place = _Place()

    @property
    def in_reasoning(self) -> bool:
        return self._closing is not None and self._maybe_prose is None

    def feed(self, delta: str) -> str:
        if self._held or self._closing or self._trims or _MAY_START.search(delta):
            return self._scan(self._held + delta, complete=False)
        return self._show(delta)

    def finish(self) -> str:
        rest = self._scan(self._held, complete=True)
        return rest + self._show("".join(self._maybe_prose or ()))

    def _show(self, text: str) -> str:
        if self._trims:
            text = text.lstrip()
            self._trims = not text
        self.shown.append(text)
        self._place.unread.append(text)
        return text

    def _scan(self, text: str, complete: bool) -> str:
        released, at, end = [], 0, len(text)
        while mark := (self._closing or _MARK).search(text, at):
            if self._closing:
                self._closing = self._maybe_prose = None
            else:
                released.append(self._show(text[at : mark.start()]))
                if not complete and self._needs_more(mark):
                    at = end = mark.start()
                    break
                if not self._take(mark):
                    released.append(self._show(mark[0]))
            at = mark.end()
        if not complete and at < end and (tail := _UNFINISHED.search(text, max(at, end - _LONGEST))):
            end = tail.start()
        self._held = text[end:]
        if not self._closing:
            released.append(self._show(text[at:end]))
        elif self._maybe_prose is not None:
            self._maybe_prose.append(text[at:end])
        return "".join(released)

    def _needs_more(self, mark: re.Match[str]) -> bool:
        """Whether the mark's meaning depends on a line break that may yet follow it."""
        if mark["tag"]:
            return bool(mark["closes"]) and mark.end() == len(mark.string)
        return mark.string.find("\n", mark.end()) < 0 and self._place.starts_line()

    def _take(self, mark: re.Match[str]) -> bool:
        """Whether the mark is hidden."""
        if self._place.in_code():
            return False
        starts_line = self._place.starts_line()
        if not mark["tag"]:
            self._trims = starts_line
            return starts_line
        ends_line = mark.string.startswith("\n", mark.end())
        if not mark["closes"]:
            self._closing = _CLOSING
            self._maybe_prose = None if starts_line else [mark[0]]
        elif self._has_reasoned or not (starts_line or self._follows_a_sentence() or ends_line):
            return False
        else:
            # Some chat templates write the opening tag themselves, so the reply starts inside its reasoning.
            self.shown, self._place, starts_line = [], _Place(), True
        self._has_reasoned, self._trims = True, starts_line
        return True

    def _follows_a_sentence(self) -> bool:
        return next(filter(None, reversed(self.shown)), "").endswith(_SENTENCE_ENDS)


class _Place:
    """Where in the Markdown the shown text ends. It goes by what came before alone, so no cut can change it."""

    def __init__(self) -> None:
        self.unread: list[str] = []
        self._fence = self._line = ""

    def starts_line(self) -> bool:
        self._read()
        return not self._line.strip()

    def in_code(self) -> bool:
        self._read()
        return bool(self._fence) or self._line.startswith(("    ", "\t")) or len(re.findall("`+", self._line)) % 2 == 1

    def _read(self) -> None:
        lines, _, line = "".join((self._line, *self.unread)).rpartition("\n")
        self.unread.clear()
        for marks, rest in _FENCE.findall(lines):
            if not self._fence:
                self._fence = marks
            elif marks.startswith(self._fence) and not rest.strip():
                self._fence = ""
        # A long line is kept as its start, and a backtick if one is open, which keeps this linear.
        self._line = (
            line if len(line) < 200 else line[:20].replace("`", ".") + "." + "`." * (len(re.findall("`+", line)) % 2)
        )
