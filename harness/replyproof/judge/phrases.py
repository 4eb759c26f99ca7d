"""Finding expected text in the chat as a person would: whatever the message boundaries and the rendering."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from replyproof.errors import ReplyproofError
from replyproof.judge.code_layout import has_a_shifted_line, keeps_first_indent
from replyproof.judge.gaps import Gap, LayoutFault
from replyproof.judge.markup import CODE, MARKUP, PROSE, structure_of
from replyproof.judge.seen import BOUNDARY, Seen, tokens, words
from replyproof.judge.tables import with_tables_as_lists

URL = re.compile(r"https?://(?>(?:[^\s<>()\"]++|\([^\s<>()\"]*+\))+)")
# Keeps the search linear where the words themselves look like decoration.
_MOST_READINGS = 6
# How many times over a search may read the text. Only text that is one word again and again gets there.
_MOST_PASSES = 4


class Undecided(ReplyproofError):
    """The search for a phrase was given up, so neither a pass nor a failure would be true."""

    def __init__(self, text: str) -> None:
        super().__init__(f"{text[:40]!r} repeats itself too much to be looked for in the chat; vary its words")


class Step(NamedTuple):
    """A word that must show, and what the agent wrote before it."""

    gap: Gap
    word: str


class Misplaced(NamedTuple):
    """A word that is shown, but not where its line, list or table puts it."""

    fault: LayoutFault
    before: str
    word: str


def _bracketed(text: str) -> str:
    """A link may have its round brackets percent-encoded, so that they do not end it."""
    return text.replace("%28", "(").replace("%29", ")")


class Phrase:
    """Expected text. Its markup is optional, and its white space counts only inside code."""

    def __init__(self, text: str, sources: Sequence[str] = ()) -> None:
        self.text = text
        self._sources = sources
        # A fragment cannot tell that it is code; the agent's text around it can.
        source = next((source for source in sources if text in source), text)
        self._is_quoted = source in sources
        self._structure, self._offset = structure_of(source), source.find(text)
        self._classes = self._structure.classes[self._offset : self._offset + len(text)]
        marked = re.finditer(f"{MARKUP}+", self._classes)
        self._is_plain = CODE not in self._classes and all(text[run.start() : run.end()].isspace() for run in marked)
        self._words = words(text)

    @cached_property
    def tokens(self) -> list[str]:
        """Those that show however it is rendered."""
        return tokens("".join(" " * bool(gap.text) + word for gap, word in self.steps))

    def spans(self, seen: Seen) -> list[tuple[int, int]]:
        """Where it is in `seen.text`, without overlaps."""
        return self._spans(seen) or next(filter(None, (other._spans(seen) for other in self._others)), [])

    def is_all_of(self, seen: Seen) -> bool:
        return self._is_all_of(seen) or any(other._is_all_of(seen) for other in self._others)

    def lost_links(self, seen: Seen) -> list[str]:
        places = [_bracketed(place) for place in (seen.text, *seen.links)] if self._addresses else ()
        return [url for url in self._addresses if not any(url in place for place in places)]

    def misplaced(self, seen: Seen) -> Misplaced | None:
        """The first fault in its layout, if it is shown, but nowhere laid out as it was written."""
        if not ("\n" in self.text or self._structure.numbers) or set(map(words, self.text.split("\n"))) <= seen.lines:
            return None
        found = [self._misplaced_from(seen.text, start) for start, _ in self._spans(seen)] if self.steps else []
        return found[0] if found and all(found) else None

    def _spans(self, seen: Seen) -> list[tuple[int, int]]:
        if not self.steps:  # All markup, such as an image with no alt text.
            needle = next(iter(URL.findall(self.text)), self.text.strip())
            return [match.span() for match in re.finditer(re.escape(needle), seen.text)] if needle else []
        if not (self._words in seen.words if self._is_plain else self._may_be_in(seen)):
            return []
        found: list[tuple[int, int]] = []
        first, after = self.steps[0].word, self._last_gap
        start = seen.text.find(first)
        budget = _MOST_PASSES * len(seen.text) + 10_000
        while start >= 0:
            if budget < 0:
                raise Undecided(self.text)
            ends, reached = self._follow(seen.text, {start + len(first)})
            budget -= reached - start
            resume = start + 1
            if ends and self._starts_at(seen.text, start):
                found.append((start, min(ends)))
                # A link's address may have the link's own words in it.
                resume = max(after.ends(seen.text, min(ends)) if tokens(after.text) else (), default=min(ends))
            start = seen.text.find(first, resume)
        return found

    def _is_all_of(self, seen: Seen) -> bool:
        if self._is_plain or seen.text == self.text:
            return self._words == seen.words
        if not self._may_be_in(seen):
            return False
        text = f" {seen.text} "
        ends = {0}
        if self.steps:
            before, first = self.steps[0]
            starts = (at for at in before.markup_ends(text, 0) if text.startswith(first, at))
            ends, _ = self._follow(text, {at + len(first) for at in starts if self._starts_at(seen.text, at - 1)})
        return any(not text[rest:].strip() for end in ends for rest in self._last_gap.ends(text, end))

    def _may_be_in(self, seen: Seen) -> bool:
        """What is quick to check: its words come in their order, and its links and blocks are whole."""
        position = 0
        for _, word in self.steps:
            if (position := seen.text.find(word, position)) < 0:
                return False
            position += len(word)
        return not self.lost_links(seen) and not has_a_shifted_line(self.text, self._classes, seen.text)

    def _starts_at(self, shown: str, start: int) -> bool:
        gap = self.steps[0].gap
        return gap.kind != CODE or keeps_first_indent(gap.text, shown, start)

    def _follow(self, shown: str, ends: set[int]) -> tuple[set[int], int]:
        """From the first word's end to the last's, in each way that decoration can be read, and how far it got."""
        reached, dropped_some = 0, False
        for gap, word in islice(self.steps, 1, None):
            reached = max(ends, default=reached)
            ends = {at + len(word) for end in ends for at in gap.ends(shown, end) if shown.startswith(word, at)}
            if not ends:
                if dropped_some:
                    raise Undecided(self.text)
                break
            if len(ends) > _MOST_READINGS:
                ends, dropped_some = set(sorted(ends)[:_MOST_READINGS]), True
        return ends, max(ends, default=reached)

    def _misplaced_from(self, shown: str, start: int) -> Misplaced | None:
        gap, before = self.steps[0]
        if gap.number and (fault := gap.fault_in(BOUNDARY + shown[max(0, start - 400) : start])):
            return Misplaced(fault, "", before)
        ends = {start + len(before)}
        for gap, word in islice(self.steps, 1, None):
            readings = [(end, at) for end in ends for at in gap.ends(shown, end) if shown.startswith(word, at)]
            faults = [gap.fault_in(shown[end:at]) for end, at in readings]
            kept = {at + len(word) for (_, at), fault in zip(readings, faults, strict=True) if not fault}
            if not kept:
                return Misplaced(faults[0], before, word) if faults and faults[0] else None
            ends, before = set(sorted(kept)[:_MOST_READINGS]), word or before
        return None

    @cached_property
    def _others(self) -> list["Phrase"]:
        return [Phrase(text) for text in with_tables_as_lists(self.text)] if self._structure.cell_ends else []

    @cached_property
    def _addresses(self) -> list[str]:
        return [_bracketed(match[0]) for match in URL.finditer(self.text) if self._classes[match.start()] == MARKUP]

    @cached_property
    def steps(self) -> list[Step]:
        """Each word with the gap before it."""
        steps, position = [], 0
        for start, end in self._word_spans:
            gap = self._gap(position, start)
            if gap.kind == MARKUP and (indent := re.search(f"{CODE}+$", self._classes[position:start])):
                # The indentation of a code block's first line, after its fence.
                steps.append(Step(self._gap(position, position + indent.start()), ""))
                gap = self._gap(position + indent.start(), start)
            steps.append(Step(gap, self.text[start:end]))
            position = end
        return steps[1:] if steps and not steps[0].word else steps

    @cached_property
    def _last_gap(self) -> Gap:
        return self._gap(self._word_spans[-1][1] if self._word_spans else 0, len(self.text))

    @cached_property
    def _word_spans(self) -> list[tuple[int, int]]:
        def within(run: re.Match[str]) -> Iterator[tuple[int, int]]:
            for word in re.finditer(r"\S+", self.text[run.start() : run.end()]):
                yield run.start() + word.start(), run.start() + word.end()

        return [span for run in re.finditer(f"[^{MARKUP}]+", self._classes) for span in within(run)]

    def _gap(self, start: int, end: int) -> Gap:
        text, classes = self.text[start:end], self._classes[start:end]
        if text == " " and classes == PROSE:
            return _ONE_SPACE
        sides = {self._classes[max(start - 1, 0) : start], self._classes[end : end + 1]}
        # Indented code may have been given a fence.
        is_an_edge = CODE in sides and sides != {CODE} and (MARKUP in classes or end == len(self.text))
        if CODE in classes and not (text.strip() or is_an_edge):
            return Gap(text, CODE, "".join(space for space, kind in zip(text, classes, strict=True) if kind == CODE))
        # Where two payloads meet, the break is the scenario's and not the agent's.
        around = self.text[max(start - 4, 0) : end + 4]
        breaks_line = "\n" in text and (self._is_quoted or any(around in source for source in self._sources))
        offsets = range(self._offset + start, self._offset + end)
        numbers = [self._structure.numbers[at] for at in offsets if at in self._structure.numbers]
        ends_a_heading = not self._structure.heading_ends.isdisjoint((*offsets, offsets.stop))
        return Gap(
            text,
            MARKUP if text.strip() or is_an_edge or ends_a_heading else PROSE,
            breaks_line=breaks_line,
            parts_cells=not self._structure.cell_ends.isdisjoint(offsets),
            number=numbers[-1] if numbers else None,
        )


_ONE_SPACE = Gap(" ", PROSE)
