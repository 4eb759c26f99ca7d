"""Expected against actual, with nothing left invisible."""

import re
import unicodedata
from collections.abc import Iterator

from textual.content import Content

from replyproof.results.cause_text import counted
from replyproof.results.diffs import LineMatcher, common_length
from replyproof.results.visible import visible
from replyproof_tui.render.text import BAD, GOOD, HANG, QUIET, WARNING, hanging, stack

_CONTEXT = 2
_MOST_LINES = 300
_MOST_CHARACTERS = 600
_SIGNS = {" ": "·", "\t": "→", "\n": "↵"}
_UNSEEN = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")


def revealed(text: str, style: str = "") -> Content:
    """One line, with white space as signs and every other invisible character as an escape."""
    parts: list[str | tuple[str, str]] = []
    for piece in re.findall(r"[!-~]+|.", text, re.DOTALL):
        if piece in _SIGNS:
            parts.append((_SIGNS[piece], "dim"))
        elif len(piece) == 1 and (unicodedata.category(piece)[0] in "CZ" or _UNSEEN.match(piece)):
            parts.append((ascii(piece)[1:-1], f"bold {WARNING}"))
        else:
            parts.append(visible(piece))
    return Content.assemble(*parts).stylize_before(style)


def diff_of(
    before: str, after: str, names: tuple[str, str] = ("expected", "actual"), styles: tuple[str, str] = (GOOD, BAD)
) -> Content:
    legend = Content.assemble((f"- {names[0]}", styles[0]), "  ", (f"+ {names[1]}", styles[1]))
    rows = []
    for row in _rows(before.split("\n"), after.split("\n"), styles):
        rows.append(row)
        if len(rows) == _MOST_LINES:
            rows.append(Content.styled("… and more", QUIET))
            break
    return stack(legend, *rows)


def _rows(before: list[str], after: list[str], styles: tuple[str, str]) -> Iterator[Content]:
    for tag, start, end, other_start, other_end in LineMatcher(None, before, after).get_opcodes():
        old, new = before[start:end], after[other_start:other_end]
        if tag == "equal":
            same = [_same(text) for text in (old if len(old) <= 4 * _CONTEXT else old[:_CONTEXT] + old[-_CONTEXT:])]
            if len(same) < len(old):
                same.insert(_CONTEXT, Content.styled(f"  … {counted(len(old) - len(same), 'equal line')}", QUIET))
            yield from same
            continue
        yield from (_changed("-", text, new[n] if n < len(new) else None, styles[0]) for n, text in enumerate(old))
        yield from (_changed("+", text, old[n] if n < len(old) else None, styles[1]) for n, text in enumerate(new))


def _same(text: str) -> Content:
    return hanging(Content("  "), revealed(_shortened(text), QUIET))


def _changed(sign: str, text: str, other: str | None, style: str) -> Content:
    """The stretch that differs from the line opposite stands out."""
    if other is None:
        return hanging(Content.styled(f"{sign} ", style), revealed(_shortened(text) or "\n", style))
    start = common_length(text, other)
    end = len(text) - common_length(text[start:][::-1], other[start:][::-1])
    return Content.assemble(
        (f"{sign} {HANG}", style),
        revealed(_shortened(text[:start]), style),
        revealed(_shortened(text[start:end]), f"bold reverse {style}"),
        revealed(_shortened(text[end:]), style),
    )


def _shortened(text: str) -> str:
    half = _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}…{text[-half:]}"
