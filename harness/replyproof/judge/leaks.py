"""Directives and hidden strings that were visible, in the settled chat or for a moment."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from replyproof.judge.directives import Live, rule_resembled
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations, Leak
from replyproof.judge.finding import Finding
from replyproof.judge.seen import words

_NOT_COMPARED = re.compile(r"[\s*_~`\\#>•-]+")
CURSORS = "▉▊▋▌▍▎▏█▮●⏳…"
_CONTEXT = 12
# Any start of a directive is recognisable at its place. A piece from further in has to be this long.
_SHORTEST_PIECE = 3
# Past this many, a turn's directives are spotted by their marks alone, which keeps the time linear.
_MOST_PLACES = 200
_LONGEST_WORD = 2000
_MESSAGES = {
    "directive-shown": "The user sees {}; a directive must be obeyed and removed.",
    "directive-previewed": "A preview showed {}, which is a directive or a piece of one.",
    "secret-shown": "The user was shown {}, which must stay hidden.",
    "hidden-shown": "The user was shown {}, which must stay hidden.",
}


def check_leaks(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    settled = {message.text for message in evidence.messages}
    shown: dict[tuple[str, str], dict[str, int]] = {}
    for index, entry in evidence.entries:
        if entry.message is None or not entry.message.text:
            continue
        text = entry.message.text
        in_links = _hidden_in(" ".join(entry.message.links), expectations) if entry.message.links else ()
        for kind, subject, piece in (*_leaks_in(text, expectations), *in_links):
            is_preview = kind == "directive-shown" and text not in settled
            shown.setdefault(("directive-previewed" if is_preview else kind, subject), {}).setdefault(piece, index)
    for (kind, subject), pieces in shown.items():
        # A directive that is never removed is one fault, not two.
        if kind == "directive-previewed" and ("directive-shown", subject) in shown:
            continue
        piece = max(pieces, key=len)
        message = _MESSAGES[kind].format(quoted(piece))
        key = _not_understood(evidence, subject) if kind == "directive-shown" else None
        kind, subject = ("media-as-text", key) if key else (kind, subject)
        yield evidence.report(kind, subject, message, detail=piece, entry=pieces[piece], mark="leak")


def shows_a_leak(evidence: Evidence) -> bool:
    """Whether the settled text has a directive, a piece of one, or a string that must stay hidden."""
    return any(_leaks_in(message.text, evidence.expectations) for message in evidence.messages if message.text)


def _leaks_in(text: str, expectations: Expectations) -> list[Leak]:
    if text not in expectations.leaks:
        directives = list(_directives_in(text, expectations))
        hidden = _hidden_in(text, expectations)
        apart = (leak for leak in hidden if not any(leak.piece in directive.piece for directive in directives))
        expectations.leaks[text] = [*directives, *apart]
    return expectations.leaks[text]


def _not_understood(evidence: Evidence, directive: str) -> str | None:
    """The attachment that this line or image asks for, if it did not arrive."""
    if not evidence.missing or not directive.startswith(("MEDIA:", "![")):
        return None
    names_of = evidence.expectations.resources.names_of
    return next((key for key in evidence.missing if any(name in directive for name in names_of(key))), None)


def leaked_directives(evidence: Evidence) -> list[str]:
    """The whole directives that are in the settled text, and so are no fault of the text's."""
    return [live.text for live in _whole_in(evidence.seen.text, evidence.expectations)]


def _is_in_excess(piece: str, text: str, expectations: Expectations) -> bool:
    count = text.count(piece)
    return count > 0 and count > sum(remainder.count(piece) for remainder in expectations.remainders)


def _whole_in(text: str, expectations: Expectations) -> list[Live]:
    return [live for live in expectations.live[:_MOST_PLACES] if _is_in_excess(live.text, text, expectations)]


def _directives_in(text: str, expectations: Expectations) -> Iterator[Leak]:
    if whole := _whole_in(text, expectations):
        yield from (Leak("directive-shown", live.text, live.text) for live in whole)
        return
    shown = _squeezed(text).rstrip(CURSORS).removesuffix("...")
    pieces = ((live, _piece_at_its_place(live, shown, expectations)) for live in expectations.live[:_MOST_PLACES])
    marks = {mark: live for live in expectations.live for mark in live.marks}
    marked = ((live, _around(mark, text)) for mark, live in marks.items() if _is_in_excess(mark, text, expectations))
    for live, piece in (*pieces, *marked):
        if piece:
            # Brackets alone do not say which of two tags they are from.
            lives = (live, *expectations.live)
            owners = (other for other in lives if other.rule == rule_resembled(piece))
            yield Leak("directive-shown", next(owners, live).text, piece)
            return


def _around(mark: str, text: str) -> str:
    start = text.index(mark)
    before, after = text[max(0, start - _LONGEST_WORD) : start], text[start + len(mark) :][:_LONGEST_WORD]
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


def _hidden_in(text: str, expectations: Expectations) -> Iterator[Leak]:
    placeholders = expectations.resources.placeholders
    for hidden in expectations.expect.hides:
        if words(hidden) in words(text):
            yield _leak_of(hidden, _around(hidden, text) if hidden in text else hidden, expectations)
    if placeholders.token and placeholders.token in text:
        yield Leak("secret-shown", placeholders.token, placeholders.token)
    if placeholders.home in text and not any(placeholders.home in source for source in expectations.sources):
        yield Leak("secret-shown", placeholders.home, _around(placeholders.home, text))


def _leak_of(hidden: str, piece: str, expectations: Expectations) -> Leak:
    if expectations.resources.placeholders.root in hidden or _is_credential(hidden, expectations):
        return Leak("secret-shown", hidden, piece)
    owner = next((live.text for live in expectations.live if hidden in live.text or live.text in hidden), None)
    return Leak("directive-shown" if owner or rule_resembled(hidden) else "hidden-shown", owner or hidden, piece)


def _is_credential(hidden: str, expectations: Expectations) -> bool:
    parts = (re.match(r"\w+://([^/]*@)?[^?]*(.*)", url) for url in expectations.resources.urls())
    return any(hidden in (user_or_query or "") for match in parts if match for user_or_query in match.groups())
