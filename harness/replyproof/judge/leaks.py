"""Directives and hidden strings that were visible, in the settled chat or for a moment."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from replyproof.judge.blame import rule_for_missing
from replyproof.judge.directives import DIRECTIVE_RULES, Live, rule_resembled
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.seen import words

_NOT_COMPARED = re.compile(r"[\s*_~`\\#>•-]+")
_CURSOR = "▉▊▋▌▍▎▏█▮●⏳…"
_CONTEXT = 12
# Any start of a directive is recognisable at its place. A piece from further in has to be this long.
_SHORTEST_PIECE = 3
# Past this many, a turn's directives are spotted by their marks alone, which keeps the time linear.
_MOST_PLACES = 200
_FRAGMENT = "stream.no-fragments"


def check_leaks(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    settled = {message.text for message in evidence.messages}
    first: dict[str, tuple[int, str]] = {}
    for index, entry in evidence.entries:
        if entry.message is None or not entry.message.text:
            continue
        text = entry.message.text
        if text not in expectations.leaks:
            expectations.leaks[text] = [*_directives_in(text, expectations), *_hidden_in(text, expectations)]
        in_links = _hidden_in(" ".join(entry.message.links), expectations) if entry.message.links else ()
        for rule, piece in (*expectations.leaks[text], *in_links):
            first.setdefault(_FRAGMENT if text not in settled and rule in DIRECTIVE_RULES else rule, (index, piece))
    if first.keys() & DIRECTIVE_RULES:
        first.pop(_FRAGMENT, None)  # A directive that is never removed is one fault, not two.
    for rule, (index, piece) in first.items():
        if rule == _FRAGMENT:
            message = f"A preview showed {quoted(piece)}, which is a directive or a piece of one."
        elif rule in DIRECTIVE_RULES:
            message = f"The user sees {quoted(piece)}; a directive must be obeyed and removed."
        else:
            message = f"The user was shown {quoted(piece)}, which must stay hidden."
        if rule in ("media.lines", "images.opt-in") and evidence.missing:
            rule = rule_for_missing(evidence, evidence.missing[0])  # It shows because it was not understood.
        yield evidence.finding(rule, message, entry=index, mark="leak")


def leaked_directives(evidence: Evidence) -> list[str]:
    """The whole directives that are in the settled text, and so are no fault of the text's."""
    return [live.text for live in _whole_in(evidence.seen.text, evidence.expectations)]


def _is_in_excess(piece: str, text: str, expectations: Expectations) -> bool:
    count = text.count(piece)
    return count > 0 and count > sum(remainder.count(piece) for remainder in expectations.remainders)


def _whole_in(text: str, expectations: Expectations) -> list[Live]:
    return [live for live in expectations.live[:_MOST_PLACES] if _is_in_excess(live.text, text, expectations)]


def _directives_in(text: str, expectations: Expectations) -> Iterator[tuple[str, str]]:
    if whole := _whole_in(text, expectations):
        yield from ((live.rule, live.text) for live in whole)
        return
    shown = _squeezed(text).rstrip(_CURSOR).removesuffix("...")
    pieces = ((live, _piece_at_its_place(live, shown, expectations)) for live in expectations.live[:_MOST_PLACES])
    marks = {mark: live for live in expectations.live for mark in live.marks}
    marked = ((live, _around(mark, text)) for mark, live in marks.items() if _is_in_excess(mark, text, expectations))
    for live, piece in (*pieces, *marked):
        if piece:
            # Brackets alone do not say which of two tags they are from.
            resembled = rule_resembled(piece)
            yield resembled if resembled and any(o.rule == resembled for o in expectations.live) else live.rule, piece
            return


def _around(mark: str, text: str) -> str:
    start = text.index(mark)
    before, after = text[max(0, start - 30) : start], text[start + len(mark) : start + len(mark) + 30]
    return re.split(r"\s", before)[-1] + mark + re.split(r"\s", after)[0]


@lru_cache(maxsize=512)
def _squeezed(text: str) -> str:
    return _NOT_COMPARED.sub("", text)


def _piece_at_its_place(live: Live, shown: str, expectations: Expectations) -> str | None:
    """What stands between the texts before and after the directive, if that is a piece of the directive."""
    before, after = _squeezed(live.before)[-_CONTEXT:], _squeezed(live.after)[:_CONTEXT]
    directive = _squeezed(live.text)
    for start in {shown.find(before), shown.rfind(before) if before else 0} - {-1}:
        rest = shown[start + len(before) :][: len(directive) + _CONTEXT]
        for length in range(min(len(rest), len(directive)), 0, -1):
            piece = rest[:length]
            follows = rest[length : length + len(after)] if after else rest[length:]
            if after.startswith(follows) and _is_recognisable(piece, directive, live):
                prose = map(_squeezed, expectations.remainders)
                if any(before + piece in other if before else other.startswith(piece) for other in prose):
                    break
                return _as_written(piece, live.text)
    return None


def _is_recognisable(piece: str, directive: str, live: Live) -> bool:
    if directive.startswith(piece):
        return piece != "!"
    # An image's alt text, an embed's title or a file's name may stand in for it.
    labels = (posixpath.basename(live.text.strip('"')), *re.findall(r'(?:!\[|title=")([^\]"]*)', live.text))
    is_a_label = any(_squeezed(label).startswith(piece) for label in labels)
    return len(piece) >= _SHORTEST_PIECE and piece in directive and not is_a_label


def _as_written(piece: str, directive: str) -> str:
    kept = [index for index, character in enumerate(directive) if not _NOT_COMPARED.match(character)]
    start = _squeezed(directive).index(piece)
    return directive[kept[start] : kept[start + len(piece) - 1] + 1]


def _hidden_in(text: str, expectations: Expectations) -> Iterator[tuple[str, str]]:
    placeholders = expectations.resources.placeholders
    for hidden in expectations.expect.hides:
        if words(hidden) in words(text):
            yield _rule_for_hidden(hidden, expectations), hidden
    if placeholders.token and placeholders.token in text:
        yield "delivery.failure-visible", placeholders.token
    if placeholders.home in text and not any(placeholders.home in source for source in expectations.sources):
        yield "delivery.failure-visible", _around(placeholders.home, text)


def _rule_for_hidden(hidden: str, expectations: Expectations) -> str:
    is_private = expectations.resources.placeholders.root in hidden or _is_credential(hidden, expectations)
    if is_private and expectations.rule == "delivery.failure-visible":
        return expectations.rule
    owner = next((live.rule for live in expectations.live if hidden in live.text or live.text in hidden), None)
    return owner or ("delivery.failure-visible" if is_private else rule_resembled(hidden) or expectations.rule)


def _is_credential(hidden: str, expectations: Expectations) -> bool:
    user_parts = (re.match(r"\w+://([^/]*@)", url) for url in expectations.resources.urls())
    return any(hidden in match[1] for match in user_parts if match)
