"""Which characters of the agent's Markdown a person must see, and which a platform may render away."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import pyromark

PROSE, CODE, MARKUP = "p", "c", "m"
OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS

_MAY_HAVE_MARKUP = re.compile(r"[*_~`\[<>#\\&|]|^[ \t]*(?:[-+=]|\d+[.)])|^(?: {4}|\t)", re.MULTILINE)
_DIGITS = re.compile(rb"\d+")
# Kinds of MARKUP that are told apart while the offsets are still in bytes.
_NUMBER, _CELL_END, _HEADING_END = "n", "e", "h"
_AS_MARKUP = str.maketrans(dict.fromkeys((_NUMBER, _CELL_END, _HEADING_END), MARKUP))


@dataclass(frozen=True, slots=True)
class ListNumber:
    values: frozenset[int]
    """As written, and as Markdown counts: `1. 1. 1.` may show as `1. 2. 3.`"""
    nested: bool


@dataclass(frozen=True, slots=True)
class Structure:
    classes: str
    """One of PROSE, CODE and MARKUP for each character."""
    numbers: dict[int, ListNumber] = field(default_factory=dict)
    """By the offset at which each is written."""
    cell_ends: frozenset[int] = frozenset()
    heading_ends: frozenset[int] = frozenset()


def classify(text: str) -> str:
    return structure_of(text).classes


@lru_cache(maxsize=256)
def structure_of(text: str) -> Structure:
    if not _MAY_HAVE_MARKUP.search(text):
        return Structure(PROSE * len(text))
    text += "\n"  # So that every heading has a character to end at.
    source = text.encode()
    classes = bytearray(MARKUP.encode() * len(source))
    counters: list[int | None] = []
    numbers = []
    in_code = False
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        start, end = span["start"], span["end"]
        match event:
            case {"Text": str(shown)} if in_code or shown.encode() == source[start:end]:
                classes[start:end] = (CODE if in_code else PROSE).encode() * (end - start)
            case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                in_code = "Start" in event
            case {"Code": _}:
                inner = source[start:end].strip(b"`").strip(b" ")
                start = source.index(inner, start)
                classes[start : start + len(inner)] = CODE.encode() * len(inner)
            case {"Html": _} | {"InlineHtml": _}:
                classes[start:end] = PROSE.encode() * (end - start)
            case {"Start": {"List": first}}:
                counters.append(first)
            case {"End": {"List": _}}:
                counters.pop()
            case {"Start": "Item"} if (count := counters[-1]) is not None and (digits := _DIGITS.search(source, start)):
                classes[digits.start()] = ord(_NUMBER)
                numbers.append(ListNumber(frozenset({int(digits[0]), count}), nested=len(counters) > 1))
                counters[-1] = count + 1
            case {"End": "TableCell"} if source[end : end + 1] == b"|":
                classes[end] = ord(_CELL_END)
            case {"End": {"Heading": _}} if source[end - 1 : end] == b"\n":
                classes[end - 1] = ord(_HEADING_END)
    if len(source) != len(text):
        classes = bytearray(kind for kind, byte in zip(classes, source, strict=True) if byte & 0xC0 != 0x80)
    marked = classes.decode()
    return Structure(
        marked[:-1].translate(_AS_MARKUP),
        dict(zip(_offsets(_NUMBER, marked), numbers, strict=True)),
        frozenset(_offsets(_CELL_END, marked)),
        frozenset(_offsets(_HEADING_END, marked)),
    )


def _offsets(kind: str, marked: str) -> list[int]:
    return [match.start() for match in re.finditer(kind, marked)]
