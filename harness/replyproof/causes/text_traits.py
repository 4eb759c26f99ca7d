"""What sets one text apart from another. Whatever looks like a directive counts, live or not."""

import re
from collections.abc import Iterator

from replyproof.causes.reference_traits import traits_of_reference

Found = Iterator[tuple[str, str]]
"""Each trait, with the piece of text that has it."""

DIRECTIVES = {
    "line": "a `MEDIA:` line",
    "image": "a Markdown image",
    "current": "`[[reply_to_current]]`",
    "explicit": "`[[reply_to:ID]]`",
    "voice": "`[[audio_as_voice]]`",
    "embed": "an `[embed]`",
    "view": "a `[view]`",
    "other": "a `[[` that opens no tag",
}
_DIRECTIVE = re.compile(
    r"(?P<line>(?i:MEDIA):[^\r\n`]{0,500})|(?P<image>!\[[^\]\n]{0,300}\](?:\([^\n]{0,500}\))?)"
    r"|\[\[\s{0,9}(?i:(?P<current>reply_to_current)|(?P<explicit>reply_to:[^\]\n]{0,300})|(?P<voice>audio_as_voice))"
    r"\s{0,9}\]\]|(?P<embed>\[embed\b[^\]]{0,500}\]?)|(?P<view>\[(?:present_)?view\b[^\]]{0,500}\]?)|(?P<other>\[\[)"
)
_FENCE = re.compile(r"^[ >]{0,9}(`{3,}|~{3,})(?s:.*?)(?:^[ >]{0,9}\1|\Z)", re.MULTILINE)
_BEFORE = {
    "after spaces": re.compile(r" {1,3}\Z"),
    "in a list": re.compile(r" *([-*+]|\d+[.)]) "),
    "in a quote": re.compile(r" *>"),
    "in a table": re.compile(r" *\|"),
    "in bold": re.compile(r".*(\*\*|__)\Z"),
    "in mid-line": re.compile(r".*\w"),
}
_MARKDOWN = {
    "a table": re.compile(r"^ *\|.*\|", re.MULTILINE),
    "a list": re.compile(r"^ *([-*+]|\d+[.)]) ", re.MULTILINE),
    "a heading": re.compile(r"^#{1,6} ", re.MULTILINE),
    "a quote": re.compile(r"^>", re.MULTILINE),
    "an indented line": re.compile(r"^(  |\t)", re.MULTILINE),
}
_PIECES = {
    "a link": "](",
    "bold text": "**",
    "CRLF line ends": "\r\n",
    "a run of spaces": "  ",
    "several lines": "\n",
    "several paragraphs": "\n\n",
    "code in the text": "`",
}
_SIGNS = frozenset('<>&"_*\\@[')
_WORD_IN_CAPITALS = re.compile(r"\b[A-Z]{2,20}_[A-Z_]{2,20}\b|</?[a-z_]{2,20}>")
_REFERENCE = re.compile(r"(?<=[\"'])[^\"']+(?=[\"'])|(?<=\]\()[^)]+|(?<=:)\s*[^\s\"']+")
_ATTRIBUTE = re.compile(r"(\w{1,20})=[\"']?(\w{1,12}:|//)?")
_LONG_TEXT = 1000
_MOST_READ = 20_000
_MOST_DIRECTIVES = 20


def traits_of_text(text: str, carrier: str) -> Found:
    """`carrier` names the event that has the text, as in "a block"."""
    if len(text) > _LONG_TEXT:
        yield "a long text", ""
        text = text[:_MOST_READ]
    prose, count = _DIRECTIVE.subn("", text)
    yield from ((trait, "") for trait, piece in _PIECES.items() if piece in prose)
    yield from ((f"`{sign}` in the text", "") for sign in _SIGNS.intersection(prose))
    if "_" in prose or "<" in prose:
        yield from ((f"`{word.replace('/', '')}`", word) for word in _WORD_IN_CAPITALS.findall(prose)[:5])
    if not prose.isascii():
        yield "text that is not ASCII", ""
    if "\n" in text:
        yield from ((trait, "") for trait, pattern in _MARKDOWN.items() if pattern.search(prose))
    fences = list(_FENCE.finditer(text)) if "```" in text or "~~~" in text else []
    if fences:
        yield "a code block", ""
    if count and not prose.strip():
        yield "a text of directives alone", ""
    seen: set[str] = set()
    for match, _ in zip(_DIRECTIVE.finditer(text), range(min(count, _MOST_DIRECTIVES)), strict=False):
        name = DIRECTIVES[match.lastgroup or ""]
        names = (name, *["a reply tag"] * (match.lastgroup in ("current", "explicit")))
        for place in (f"in {carrier}", *_places(match, fences), *_spellings(match)):
            yield from ((f"{one} {place}", match[0]) for one in (*names, "a directive"))
        if name in seen:
            yield f"{name} after another", match[0]
        elif seen:
            yield "several kinds of directive", ""
        seen.add(name)
        yield from ((one, match[0]) for one in names)
        if match.lastgroup in ("line", "image") and (reference := _REFERENCE.search(match[0])):
            yield from ((trait, match[0]) for trait in traits_of_reference(reference[0].strip()))


def _places(match: re.Match[str], fences: list[re.Match[str]]) -> Iterator[str]:
    text, start = match.string, match.start()
    if fence := next((fence for fence in fences if fence.start() < start < fence.end()), None):
        yield from ("in code", "in a code block", "in a `~~~` fence" if fence[1][0] == "~" else "in a backtick fence")
        return
    before = text[text.rfind("\n", 0, start) + 1 : start][-200:]
    if "`" in before and "`" in text[match.end() :].partition("\n")[0]:
        yield from ("in code", "in inline code")
    elif before.startswith(("    ", "\t")):
        yield from ("in code", "in indented code")
    else:
        yield from (place for place, pattern in _BEFORE.items() if before and pattern.match(before))
        if start and match.lastgroup != "line":
            yield "after text"


def _spellings(match: re.Match[str]) -> Iterator[str]:
    written = match[0]
    if match.lastgroup in ("embed", "view"):
        attributes = _ATTRIBUTE.findall(written)
        yield from (f"with `{name}`" for name, _ in attributes)
        yield from (f"with `{name}={scheme}…`" for name, scheme in attributes if scheme)
        yield f"that starts with `{attributes[0][0]}`" if attributes else "with no attribute"
        if not written.endswith("/]"):
            yield "in the block form"
    elif match.lastgroup == "line":
        if '"' in written:
            yield "with quotes"
        if not written.startswith("MEDIA"):
            yield "in lower case"
    elif match.lastgroup != "image" and " " in written:
        yield "with a space"
