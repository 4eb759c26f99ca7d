"""`parse_mode=HTML`."""

import re
from typing import NamedTuple

from replyproof.world.platforms.telegram.spans import TIME_FORMAT, Builder, Span

_STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("span", "tg-spoiler"), "spoiler"),
}
_TAGS = {*_STYLES, "a", "code", "pre", "blockquote", "tg-emoji", "tg-time"}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}

_REFERENCE = re.compile(
    r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#([0-9]{1,7}+)(?![0-9])|#x([0-9a-fA-F]{1,6}+)(?![0-9a-fA-F]));?"
)
_TAG_NAME = re.compile(r"[^\s>]*+", re.ASCII)
_END_TAG = re.compile(r"</([^\s>]*+)\s*+(>?)", re.ASCII)
_ATTRIBUTE = re.compile(r"""\s*+([^\s=>/"']*+)\s*+(=\s*+)?""", re.ASCII)
_VALUE = re.compile(r""""([^"]*+)"?|'([^']*+)'?|([a-zA-Z0-9.-]*+)""")


class _Open(NamedTuple):
    tag: str
    start: int
    attributes: dict[str, str]


def parse_html(source: str) -> tuple[str, list[Span]]:
    out = Builder(source)
    opened: list[_Open] = []
    position = 0
    while (begin := source.find("<", position)) >= 0:
        out.add(_unescape(source[position:begin]))
        if end_tag := _END_TAG.match(source, begin):
            _close(out, opened, end_tag)
            position = end_tag.end()
        else:
            position = _open(out, opened, begin)
    out.add(_unescape(source[position:]))
    if opened:
        raise out.error(f'Can\'t find end tag corresponding to start tag "{opened[-1].tag}"')
    text, spans = out.result()
    try:
        text.encode()
    except UnicodeEncodeError:
        raise out.error(
            "Text contains invalid Unicode characters after decoding HTML entities, "
            "check for unmatched surrogate code units"
        ) from None
    return text, spans


def _unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    name, decimal, hexadecimal = reference.groups()
    if name:
        return _NAMED[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code < 0x10FFFF else reference[0]


def _lower(name: str) -> str:
    """Only ASCII letters."""
    return name.encode().lower().decode()


def _at(pattern: re.Pattern[str], source: str, position: int) -> re.Match[str]:
    match = pattern.match(source, position)
    assert match, "the pattern also matches nothing"
    return match


def _open(out: Builder, opened: list[_Open], begin: int) -> int:
    """Read a start tag, and return where it ends."""
    source = out.source
    position = _at(_TAG_NAME, source, begin + 1).end()
    if position == len(source):
        raise out.error("Unclosed start tag", begin)
    tag = _lower(source[begin + 1 : position])
    if tag not in _TAGS:
        raise out.error(f'Unsupported start tag "{tag}"', begin)
    attributes = {}
    while source[position] != ">":
        attribute = _at(_ATTRIBUTE, source, position)
        name, position = attribute[1], attribute.end()
        if not name and not source.startswith(">", attribute.start(1)):
            raise out.error(f'Empty attribute name in the tag "{tag}"', begin)
        if position == len(source):
            raise out.error(f'Unclosed start tag "{tag}"', begin)
        attributes[name] = ""
        if attribute[2]:
            value = _at(_VALUE, source, position)
            position = value.end()
            if position == len(source):
                raise out.error("Unclosed start tag", begin)
            if value[3] is not None and source[position] not in (">", *" \t\r\n\v\f"):
                raise out.error("Unexpected end of name token", value.start())
            attributes[name] = _unescape(value[1] or value[2] or (value[3] or "").lower())
    if tag == "span" and attributes.get("class") != "tg-spoiler":
        raise out.error('Tag "span" must have class "tg-spoiler"', begin)
    opened.append(_Open(tag, out.length, attributes))
    return position + 1


def _close(out: Builder, opened: list[_Open], end_tag: re.Match[str]) -> None:
    if not opened:
        raise out.error("Unexpected end tag", end_tag.start())
    if not end_tag[2]:
        raise out.error("Unclosed end tag", end_tag.start())
    tag, start, attributes = opened.pop()
    if (found := _lower(end_tag[1])) not in ("", tag):
        raise out.error("Unmatched end tag", end_tag.start(), f', expected "</{tag}>", found "</{found}>"')
    if tag in _STYLES:
        out.mark(start, _STYLES[tag])
    elif tag == "a":
        out.link(start, attributes.get("href", ""))
    elif tag == "blockquote":
        out.mark(start, "expandable_blockquote" if "expandable" in attributes else "blockquote")
    elif tag == "tg-emoji" and start < out.length:
        if not re.fullmatch("-?[1-9][0-9]{0,18}", emoji := attributes.get("emoji-id", "")):
            raise out.error("Invalid custom emoji identifier specified")
        out.mark(start, "custom_emoji", custom_emoji_id=emoji)
    elif tag == "tg-time" and start < out.length:
        if not re.fullmatch(TIME_FORMAT, attributes.get("format", "")):
            raise out.error("Invalid date format used")
    elif tag == "code":
        language = attributes.get("class", "")
        if opened and opened[-1].tag == "pre" and language.startswith("language-"):
            opened[-1].attributes["code-language"] = language.removeprefix("language-")
        else:
            out.mark(start, "code")
    elif tag == "pre":
        out.mark(start, "pre", **({"language": name} if (name := attributes.get("code-language")) else {}))
