"""Finding expected text in the chat as a person would: whatever the message boundaries and the rendering."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from replyproof.judge.markup import CODE, MARKUP, PROSE, classify
from replyproof.judge.seen import BOUNDARY, IN_A_FENCE, Seen, tokens, words

# What rendered or rewritten markup may leave behind.
_DECORATION = re.compile(r"[\s*_~`#>\-+=•◦·▪‣─━—│┃▎▌┼|!\[\]()\\.:&<\"']{0,200}")
_SPACE = re.compile(r"\s*")
# Emphasis that was closed at the end of one message and opened again in the next.
_REOPENED = re.compile(rf"[*_~`]{{0,3}}\s{{0,9}}{BOUNDARY}\s{{0,9}}[*_~`]{{1,3}}")
_URL = re.compile(r"https?://(?>(?:[^\s<>()\"]++|\([^\s<>()\"]*+\))+)")
_TWO_INDENTED_LINES = re.compile(r"(?:\A|(?<=\n\n))( {4,}+)(\S.*+)\n( {4,}+)(\S.*+)")
# Keeps the search linear where the words themselves look like decoration.
_MOST_READINGS = 6
# How many times over a search may read the text. Only text that is one word again and again gets there.
_MOST_PASSES = 4


@dataclass(frozen=True, slots=True)
class _Gap:
    """What the agent wrote between two words that must show."""

    text: str
    kind: str
    rendered: str = ""
    """In code: what is left of it without the indentation that makes a code block."""

    def ends(self, shown: str, start: int) -> Iterable[int]:
        """Where it may end in `shown`, if it starts at `start`."""
        if self.kind == MARKUP:
            return self._markup_ends(shown, start)
        end = _SPACE.match(shown, start).end()  # type: ignore[union-attr]
        space = shown[start:end]
        if self.kind == CODE:
            if IN_A_FENCE in space and "\n" in self.text:
                # Nothing trims a line that follows a fence. Blank lines at the cut cannot be counted.
                readings = (space.replace(IN_A_FENCE, cut) for cut in ("\n", ""))
                fits = (_same_indent(written, read) for read in readings for written in (self.text, self.rendered))
                return (end,) if any(fits) else ()
            layouts = (_same_layout(written, space) for written in (self.text, self.rendered))
            return (end,) if BOUNDARY in space or any(layouts) else ()
        reopened = _REOPENED.match(shown, start)
        return ((end,) if space or not self.text else ()) + ((reopened.end(),) if reopened else ())

    def _markup_ends(self, shown: str, start: int) -> list[int]:
        ends = _decorated(shown, start)
        for piece in _optional_in(self.text):
            ends += _decorated(
                shown, max((end + len(piece) for end in ends if shown.startswith(piece, end)), default=-1)
            )
        if shown.startswith(self.text, start):
            ends.append(start + len(self.text))
        # Rendering may take the markup from between two words, but not the space.
        return [end for end in ends if end > start] if any(map(str.isspace, self.text)) else ends


@lru_cache(maxsize=256)
def _optional_in(markup: str) -> tuple[str, ...]:
    """A link's address, a fence's language, a list's number and an entity may stay or go."""
    return (*re.findall(r"\w[^\s()<>\"`*]*", markup), *re.findall(r"[^\x00-\x7f]", html.unescape(markup)))


def _decorated(shown: str, start: int) -> list[int]:
    run = _DECORATION.match(shown, start) if start >= 0 else None
    return list(range(start, run.end() + 1)) if run else []


def _bracketed(text: str) -> str:
    """A link may have its round brackets percent-encoded, so that they do not end it."""
    return text.replace("%28", "(").replace("%29", ")")


def _same_layout(written: str, shown: str) -> bool:
    return written.count("\n") == shown.count("\n") and _same_indent(written, shown)


def _same_indent(written: str, shown: str) -> bool:
    """Spaces at the end of a line cannot be seen, and a platform may turn a tab into spaces."""
    indent, shown_indent = written.rpartition("\n")[2], shown.rpartition("\n")[2]
    widths = (indent, *(indent.replace("\t", " " * width) for width in (1, 2, 4, 8)))
    return shown_indent in widths


class Phrase:
    """Expected text. Its markup is optional, and its white space counts only inside code."""

    def __init__(self, text: str, sources: Sequence[str] = ()) -> None:
        self.text = text
        # A fragment cannot tell that it is code; the agent's text around it can.
        source = next((source for source in sources if text in source), text)
        start = source.find(text)
        self._classes = classify(source)[start : start + len(text)]
        marked = re.finditer(f"{MARKUP}+", self._classes)
        self._is_plain = CODE not in self._classes and all(text[run.start() : run.end()].isspace() for run in marked)
        self._words = words(text)

    @cached_property
    def tokens(self) -> list[str]:
        """Those that show however it is rendered."""
        return tokens("".join(" " * bool(gap.text) + word for gap, word in self._steps[0]))

    def spans(self, seen: Seen) -> list[tuple[int, int]]:
        """Where it is in `seen.text`, without overlaps."""
        steps, after = self._steps
        if not steps:  # All markup, such as an image with no alt text.
            needle = next(iter(_URL.findall(self.text)), self.text.strip())
            return [match.span() for match in re.finditer(re.escape(needle), seen.text)] if needle else []
        may_be_there = self._words in seen.words if self._is_plain else steps[-1][1] in seen.text
        if not may_be_there or not self._keeps_links(seen) or self._has_a_shifted_line(seen):
            return []
        found: list[tuple[int, int]] = []
        before, first = steps[0]
        start = seen.text.find(first)
        budget = _MOST_PASSES * len(seen.text) + 10_000
        while start >= 0 and budget > 0:
            ends, reached = self._follow(seen.text, {start + len(first)})
            budget -= reached - start
            resume = start + 1
            if ends and _is_indented(before, seen.text, start):
                found.append((start, min(ends)))
                # A link's address may have the link's own words in it.
                resume = max(after.ends(seen.text, min(ends))) if tokens(after.text) else min(ends)
            start = seen.text.find(first, resume)
        return found

    def is_all_of(self, seen: Seen) -> bool:
        if self._is_plain or seen.text == self.text:
            return self._words == seen.words
        steps, after = self._steps
        text = f" {seen.text} "
        ends = {0}
        if steps:
            before, first = steps[0]
            starts = _Gap(before.text, MARKUP).ends(text, 0)
            found = (at for at in starts if text.startswith(first, at) and _is_indented(before, seen.text, at - 1))
            ends, _ = self._follow(text, {at + len(first) for at in found})
        rests = (text[rest:] for end in ends for rest in after.ends(text, end))
        return (
            self._keeps_links(seen) and any(not rest.strip() for rest in rests) and not self._has_a_shifted_line(seen)
        )

    def _follow(self, shown: str, ends: set[int]) -> tuple[set[int], int]:
        """From the first word's end to the last's, in each way that decoration can be read, and how far it got."""
        reached = 0
        steps = iter(self._steps[0])
        next(steps)
        for gap, word in steps:
            reached = max(ends, default=reached)
            ends = {at + len(word) for end in ends for at in gap.ends(shown, end) if shown.startswith(word, at)}
            if not ends:
                break
            if len(ends) > _MOST_READINGS:
                ends = set(sorted(ends)[:_MOST_READINGS])
        return ends, max(ends, default=reached)

    def _keeps_links(self, seen: Seen) -> bool:
        places = [_bracketed(place) for place in (seen.text, *seen.links)] if self._addresses else ()
        return all(any(url in place for place in places) for url in self._addresses)

    def _has_a_shifted_line(self, seen: Seen) -> bool:
        """An indented block may lose its margin, but not on its first line alone. A message's first line is trimmed."""
        for block in islice(_TWO_INDENTED_LINES.finditer(self.text), _MOST_PASSES):
            if self._classes[block.start()] == MARKUP and self._classes[block.start(2)] == CODE:
                shown = re.findall(rf"\n( *+){re.escape(block[2])}\n( *+){re.escape(block[4])}", seen.text)
                steps = {len(second) - len(first) for first, second in shown}
                if steps and len(block[3]) - len(block[1]) not in steps:
                    return True
        return False

    @cached_property
    def _addresses(self) -> set[str]:
        return {_bracketed(match[0]) for match in _URL.finditer(self.text) if self._classes[match.start()] == MARKUP}

    @cached_property
    def _steps(self) -> tuple[list[tuple[_Gap, str]], _Gap]:
        """Each word with the gap before it, and the gap after the last."""
        steps, position = [], 0
        for start, end in self._word_spans():
            gap = self._gap(position, start)
            if gap.kind == MARKUP and (indent := re.search(f"{CODE}+$", self._classes[position:start])):
                # The indentation of a code block's first line, after its fence.
                steps.append((self._gap(position, position + indent.start()), ""))
                gap = self._gap(position + indent.start(), start)
            steps.append((gap, self.text[start:end]))
            position = end
        return steps[1:] if steps and not steps[0][1] else steps, self._gap(position, len(self.text))

    def _word_spans(self) -> Iterator[tuple[int, int]]:
        for run in re.finditer(f"[^{MARKUP}]+", self._classes):
            for word in re.finditer(r"\S+", self.text[run.start() : run.end()]):
                yield run.start() + word.start(), run.start() + word.end()

    def _gap(self, start: int, end: int) -> _Gap:
        text, classes = self.text[start:end], self._classes[start:end]
        sides = {self._classes[max(start - 1, 0) : start], self._classes[end : end + 1]}
        # Indented code may have been given a fence.
        is_an_edge = CODE in sides and sides != {CODE} and (MARKUP in classes or end == len(self.text))
        if text.strip() or is_an_edge:
            return _Gap(text, MARKUP)
        if CODE not in classes:
            return _Gap(text, PROSE)
        return _Gap(text, CODE, "".join(space for space, kind in zip(text, classes, strict=True) if kind == CODE))


def _is_indented(gap: _Gap, shown: str, start: int) -> bool:
    """Whether a phrase that starts with indented code has its indentation. A platform trims a message's first line."""
    if gap.kind != CODE:
        return True
    indent = gap.text.rpartition("\n")[2]
    line = re.split(f"[\n{BOUNDARY}]", shown[max(0, start - 8 * len(indent) - 1) : start])[-1]
    trimmed = start == 0 or shown[start - 1] == BOUNDARY
    return trimmed or line.endswith((indent, indent.replace("\t", " ")))
