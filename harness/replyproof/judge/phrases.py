"""Finding expected text in the chat, as a person would: whatever the message boundaries and the rendering."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from replyproof.judge.markup import CODE, MARKUP, classify
from replyproof.world.transcript import Message

BOUNDARY = "\x1e"
"""Stands between two messages. It counts as white space."""

# What rendered or rewritten markup may leave behind.
_DECORATION = r"[\s*_~`#>\-+=•◦·▪─━—│|!\[\]()\\.:&<\"']"
_REOPENED_FENCE = re.compile(rf"\n(`{{3,}}|~{{3,}})\s*{BOUNDARY}\s*\1[^\n`]*\n")
_URL = re.compile(r"https?://[^\s<>()\"]+")
_UNSEEN = dict.fromkeys(range(0x202A, 0x202F))
# A message this long may have been cut in the middle of a word because it had to be.
_NEAR_A_LIMIT = 500


def words(text: str) -> str:
    return " ".join(text.translate(_UNSEEN).split()) if not text.isascii() else " ".join(text.split())


class Seen:
    """The text of some messages, as one."""

    def __init__(self, messages: Iterable[Message], sources: Sequence[str] = ()) -> None:
        self.text = ""
        self.links: list[str] = []
        previous = ""
        for message in messages:
            self.links += message.links
            if message.text.strip():
                mid_word = len(previous) >= _NEAR_A_LIMIT and _was_one_word(previous, message.text, sources)
                self.text += message.text if mid_word or not previous else BOUNDARY + message.text
                previous = message.text
        if BOUNDARY in self.text:
            self.text = _REOPENED_FENCE.sub(BOUNDARY, self.text)

    @cached_property
    def words(self) -> str:
        return words(self.text)

    def without(self, pieces: Iterable[str]) -> "Seen":
        text = self.text
        for piece in pieces:
            text = text.replace(piece, " ")
        return Seen([Message("", text=text, links=tuple(self.links))])


def _was_one_word(before: str, after: str, sources: Sequence[str]) -> bool:
    joined = before[-16:] + after[:16]
    return not before[-1].isspace() and not after[0].isspace() and any(joined in source for source in sources)


class Phrase:
    """Expected text. Its markup is optional, and its white space counts only inside code."""

    def __init__(self, text: str, sources: Sequence[str] = ()) -> None:
        self.text = text
        # A fragment cannot tell that it is code; the agent's text around it can.
        source = next((source for source in sources if text in source), text)
        start = source.find(text)
        self._classes = classify(source)[start : start + len(text)]
        self._plain = not any(
            kind == CODE or (kind == MARKUP and not character.isspace())
            for character, kind in (zip(text, self._classes, strict=True) if self._classes.strip("p") else ())
        )
        self._words = words(text)

    def positions(self, seen: Seen) -> list[int]:
        """Where it is shown, counted in `seen.words`."""
        if self._plain:
            return list(_occurrences(self._words, seen.words))
        if not self._keeps_links(seen):
            return []
        return [len(words(seen.text[: match.start()] + "x")) - 1 for match in self._pattern.finditer(seen.text)]

    def is_all_of(self, seen: Seen) -> bool:
        if self._plain or seen.text == self.text:
            return self._words == seen.words
        return self._keeps_links(seen) and self._whole.fullmatch(seen.text) is not None

    def _keeps_links(self, seen: Seen) -> bool:
        urls = (match[0] for match in _URL.finditer(self.text) if self._classes[match.start()] == MARKUP)
        return all(url in seen.text or any(url in link for link in seen.links) for url in urls)

    @cached_property
    def _parts(self) -> list[str]:
        """Patterns for a gap, some content, a gap and so on, ending with a gap."""
        kinds = [
            "gap" if kind == MARKUP or (kind != CODE and character.isspace()) else kind
            for character, kind in zip(self.text, self._classes, strict=True)
        ]
        parts, gap, position = [], "", 0
        for kind, run in groupby(kinds):
            text = self.text[position : position + len(list(run))]
            position += len(text)
            content = "" if kind == "gap" else text.rstrip()
            if content:
                parts += [_gap(gap), _code(content) if kind == CODE else re.escape(content)]
                gap = ""
            gap += text[len(content) :]
        return [*parts, _gap(gap)]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("".join(self._parts[1:-1]) or re.escape(self.text.strip()))

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        first, *middle, last = self._parts if len(self._parts) > 1 else ("", *self._parts)
        return re.compile(rf"\s*(?:{first})?{''.join(middle)}(?:{last})?\s*")


def _occurrences(needle: str, text: str) -> Iterator[int]:
    position = text.find(needle)
    while position >= 0 and needle:
        yield position
        position = text.find(needle, position + len(needle))


def _gap(text: str) -> str:
    if not text.strip():
        return r"\s+" if text else ""
    # A link's address, a fence's language and a list's numbers may stay or go.
    kept = "".join(rf"(?:{re.escape(token)}{_DECORATION}*)?" for token in re.findall(r"\w[^\s()<>\"]*", text))
    return _DECORATION + ("+" if any(map(str.isspace, text)) else "*") + kept


def _code(text: str) -> str:
    def exactly(space: str) -> str:
        lines = [line.replace("\t", r"(?:\t| {1,8})") for line in space.replace("\r", "").split("\n")]
        # Spaces at the end of a line cannot be seen.
        pattern = r"[ \t\r]*\n" * (len(lines) - 1) + lines[-1]
        return rf"(?:{pattern}|\s*{BOUNDARY}\s*)"

    pieces = re.split(r"(\s+)", text)
    pattern = "".join(exactly(piece) if piece.isspace() else re.escape(piece) for piece in pieces)
    # Platforms trim a message, and with it the indentation of its first line.
    return f"(?:{exactly(pieces[1])}|^){_code(text.lstrip())}" if text[0].isspace() else pattern
