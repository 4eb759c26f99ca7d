"""What sets one text apart from another. Whatever looks like a directive counts, live or not."""

import re
from collections.abc import Iterator
from itertools import islice, repeat

from replyproof.causes.reference_traits import traits_of_reference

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
_FENCE = re.compile(r"^([ >]{0,9})(`{3,}|~{3,})(?s:.*?)(?:^\1 {0,3}\2[`~]*[ \r]*$|\Z)", re.MULTILINE)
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
_SIGNS = '<>&"_*\\@['
_SPECIAL_WORD = re.compile(r"\b[A-Z]{2,20}_[A-Z_]{2,20}\b|</?[a-z_]{2,20}>")
_REFERENCE = re.compile(r"(?<=[\"'])[^\"']+(?=[\"'])|(?<=\]\()[^)]+|(?<=MEDIA:)\s*[^\s\"'][^\[]*")
_ATTRIBUTE = re.compile(r"(\w{1,20})=[\"']?(\w{1,12}:|//)?")
_PLAIN = re.compile(r"[A-Za-z0-9.,:;!?-]*( [A-Za-z0-9.,:;!?-]+)* ?")
_LONG_TEXT = 1000
_MOST_READ = 20_000
_MOST_DIRECTIVES = 20


def traits_of_text(text: str, carrier: str) -> list[tuple[str, str]]:
    """Each with the piece of text that has it. `carrier` names the event that has the text, as in "a block"."""
    traits = ["a long text"] * (len(text) > _LONG_TEXT)
    text = text[:_MOST_READ]
    prose = _DIRECTIVE.sub("", text) if "[" in text or "media:" in text.lower() else text
    if not _PLAIN.fullmatch(prose):
        traits += _of_prose(prose)
    if "```" in text or "~~~" in text:
        traits.append("a code block")
    found = [(trait, "") for trait in traits]
    if "_" in prose or "<" in prose:
        found += ((f"`{word.replace('/', '')}`", word) for word in _SPECIAL_WORD.findall(prose)[:5])
    if prose != text:
        found += _of_directives(text, carrier)
        found += [("a text of directives alone", "")] * (not prose.strip())
    return found


def _of_prose(prose: str) -> list[str]:
    traits = [trait for trait, piece in _PIECES.items() if piece in prose]
    traits += [f"`{sign}` in the text" for sign in _SIGNS if sign in prose]
    if not prose.isascii():
        traits.append("text that is not ASCII")
    if "\n" in prose.strip():
        traits += [trait for trait, pattern in _MARKDOWN.items() if pattern.search(prose)]
    return traits


def _of_directives(text: str, carrier: str) -> list[tuple[str, str]]:
    fences = list(_FENCE.finditer(text)) if "```" in text or "~~~" in text else []
    found: list[tuple[str, str]] = []
    seen: set[str] = set()
    for match in islice(_DIRECTIVE.finditer(text), _MOST_DIRECTIVES):
        name = DIRECTIVES[match.lastgroup or ""]
        traits = [name, *["a reply tag"] * (match.lastgroup in ("current", "explicit"))]
        places = (f"in {carrier}", *_places(match, fences), *_spellings(match))
        traits += [f"{one} {place}" for one in (*traits, "a directive") for place in places]
        if seen:
            traits.append(f"{name} after another" if name in seen else "one of several kinds of directive")
        seen.add(name)
        if match.lastgroup in ("line", "image") and (reference := _REFERENCE.search(match[0])):
            traits += traits_of_reference(reference[0].strip())
        found += zip(traits, repeat(match[0]))
    return found


def _places(match: re.Match[str], fences: list[re.Match[str]]) -> Iterator[str]:
    text, start = match.string, match.start()
    if fence := next((fence for fence in fences if fence.start() < start < fence.end()), None):
        yield from ("in code", "in a code block", "in a `~~~` fence" if fence[2][0] == "~" else "in a backtick fence")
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
