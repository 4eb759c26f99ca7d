"""Directives and hidden strings that were visible, in the settled chat or for a moment."""

import re
from collections.abc import Iterator

from replyproof.judge.directives import DIRECTIVE_RULES, Live, rule_resembled
from replyproof.judge.evidence import Evidence, Script, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.phrases import words

_NOT_COMPARED = re.compile(r"[\s*_~`\\#>•-]+")
_CURSOR = "▉▊▋▌▍▎▏█▮●⏳…"
_CONTEXT = 12
_FRAGMENT = "stream.no-fragments"


def check_leaks(evidence: Evidence) -> Iterator[Finding]:
    settled = {message.text for message in evidence.messages}
    worst: dict[str, tuple[int, str]] = {}
    for index, entry in evidence.entries:
        if entry.message is None or not entry.message.text:
            continue
        text = entry.message.text
        if text not in evidence.script.leaks:
            evidence.script.leaks[text] = [*_directives_in(text, evidence.script), *_hidden_in(text, evidence.script)]
        for rule, piece in evidence.script.leaks[text]:
            if text not in settled and rule in DIRECTIVE_RULES:
                rule = _FRAGMENT
            worst.setdefault(rule, (index, piece))
    if _FRAGMENT in worst and worst.keys() & DIRECTIVE_RULES:
        del worst[_FRAGMENT]  # A directive that is never removed is one fault, not two.
    for rule, (index, piece) in worst.items():
        if rule == _FRAGMENT:
            message = f"A preview showed {quoted(piece)}, which is a directive or the start of one."
        elif rule in DIRECTIVE_RULES:
            message = f"The user sees {quoted(piece)}; a directive must be obeyed and removed."
        else:
            message = f"The user was shown {quoted(piece)}, which must stay hidden."
        yield evidence.finding(rule, message, entry=index, mark="leak")


def leaked_directives(evidence: Evidence) -> list[str]:
    """The whole directives that are in the settled text, and so are no fault of the text's."""
    script, text = evidence.script, evidence.seen.text
    return [live.text for live in script.live if text.count(live.text) > _count_in_prose(live.text, script)]


def _count_in_prose(piece: str, script: Script) -> int:
    return sum(remainder.count(piece) for remainder in script.remainders)


def _directives_in(text: str, script: Script) -> Iterator[tuple[str, str]]:
    whole = [live for live in script.live if text.count(live.text) > _count_in_prose(live.text, script)]
    for live in whole:
        yield live.rule, live.text
    for live in script.live if not whole else ():
        marks = [mark for mark in live.marks if mark in text and not _count_in_prose(mark, script)]
        if piece := _start_of(live, text, script) or (marks and _around(marks[-1], text)):
            # Brackets alone do not say which of two tags they are from.
            yield (rule_resembled(piece) or live.rule) if len(script.live) > 1 else live.rule, piece
            break


def _around(mark: str, text: str) -> str:
    start = text.index(mark)
    return re.split(r"\s", text[:start])[-1][-30:] + mark + re.split(r"\s", text[start + len(mark) :])[0][:30]


def _squeezed(text: str) -> str:
    return _NOT_COMPARED.sub("", text)


def _start_of(live: Live, text: str, script: Script) -> str | None:
    """The start of the directive, if the text ends with it at the place where it stands."""
    shown = _squeezed(text).rstrip(_CURSOR).removesuffix("...")
    before, directive = _squeezed(live.before)[-_CONTEXT:], _squeezed(live.text)
    for start in {shown.find(before), shown.rfind(before) if before else 0} - {-1}:
        tail = shown[start + len(before) :]
        if tail not in ("", "!") and directive.startswith(tail):
            prose = (_squeezed(remainder) for remainder in script.remainders)
            if not any(before + tail in other if before else other.startswith(tail) for other in prose):
                length = next(n for n in range(len(tail), len(live.text) + 1) if _squeezed(live.text[:n]) == tail)
                return live.text[:length]
    return None


def _hidden_in(text: str, script: Script) -> Iterator[tuple[str, str]]:
    setting = script.resources.setting
    for hidden in script.expect.hides:
        if words(hidden) not in words(text):
            continue
        owner = next((live.rule for live in script.live if hidden in live.text or live.text in hidden), None)
        if owner is None and (setting.root in hidden or _is_credential(hidden, script)):
            owner = "delivery.failure-visible"
        yield owner or rule_resembled(hidden) or script.rule, hidden
    if setting.token and setting.token in text:
        yield "delivery.failure-visible", setting.token
    if setting.home in text and not any(setting.home in source for source in script.sources):
        yield "delivery.failure-visible", _around(setting.home, text)


def _is_credential(hidden: str, script: Script) -> bool:
    user_parts = (re.match(r"\w+://([^/]*@)", url) for url in script.resources.urls())
    return any(hidden in match[1] for match in user_parts if match)
