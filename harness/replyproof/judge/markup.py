"""Which characters of the agent's Markdown a person must see, and which a platform may render away."""

import re
from functools import lru_cache

import pyromark

PROSE, CODE, MARKUP = "p", "c", "m"

_MAY_HAVE_MARKUP = re.compile(r"[*_~`\[<>#\\&|]|^[ \t]*(?:[-+=]|\d+[.)])|^(?: {4}|\t)", re.MULTILINE)
_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES


@lru_cache(maxsize=256)
def classify(text: str) -> str:
    """One of PROSE, CODE and MARKUP for each character."""
    if not _MAY_HAVE_MARKUP.search(text):
        return PROSE * len(text)
    source = text.encode()
    classes = bytearray(MARKUP.encode() * len(source))
    in_code = False
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        start, end = span["start"], span["end"]
        match event:
            case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                in_code = "Start" in event
            case {"Code": _}:
                inner = source[start:end].strip(b"`").strip(b" ")
                start = source.index(inner, start)
                classes[start : start + len(inner)] = CODE.encode() * len(inner)
            case {"Text": str(shown)} if in_code or shown.encode() == source[start:end]:
                classes[start:end] = (CODE if in_code else PROSE).encode() * (end - start)
            case {"Html": _} | {"InlineHtml": _}:
                classes[start:end] = PROSE.encode() * (end - start)
    if len(source) != len(text):
        classes = bytearray(kind for kind, byte in zip(classes, source, strict=True) if byte & 0xC0 != 0x80)
    return classes.decode()
