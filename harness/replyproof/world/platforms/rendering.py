"""What a person sees of ordinary Markdown and HTML, for the platforms that render them."""

# ruff: noqa: SIM905

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any

import pyromark

_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image", "TableCell"})
_MEDIA_TAGS = frozenset({"img", "video", "audio", "source", "tg-document"})
_BLOCK_TAGS = frozenset("p div li ul ol tr table pre blockquote details summary figure figcaption footer hr".split())
_BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}
_STYLE_TAGS = frozenset("a b strong i em u ins s strike del code span sub sup mark cite thead tbody".split())
_SPACING = {"br": "\n", "td": " ", "th": " "}

_TAG = re.compile(r"""</?([a-zA-Z][\w-]*+)((?>(?:"[^"<]*+"|'[^'<]*+'|[^<>])*))>""")
_ADDRESS = re.compile(r"""\s(?:href|src)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?\w{1,32};")


@dataclass(slots=True)
class Rendered:
    parts: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    """The sources of images and players."""
    starts_in_code: bool = False

    @property
    def text(self) -> str:
        return "".join(self.parts).strip("\n")

    def add(self, text: str) -> None:
        if text:
            self.parts.append(text)

    @property
    def at_line_start(self) -> bool:
        return not self.parts or self.parts[-1].endswith("\n")

    def end_line(self) -> None:
        if not self.at_line_start:
            self.parts.append("\n")


def render_markdown(source: str, *, rich: bool = False) -> Rendered:
    """With `rich`, tags are rendered, and an image that starts a line is media. Any other image is a link."""
    shown = Rendered()
    numbers: list[int | None] = []
    in_media = False
    event: Any
    for event in pyromark.events(source, options=_OPTIONS):
        match event:
            case _ if in_media:
                in_media = event != {"End": "Image"}
            case {"Text": text} | {"Code": text}:
                shown.add(text)
            case {"Html": text} | {"InlineHtml": text}:
                _add_html(text, shown) if rich else shown.add(text)
            case {"Start": {"Image": image}} if rich and shown.at_line_start:
                # Its title is its caption, and its alternative text is not shown.
                shown.media.append(image["dest_url"])
                shown.add(image["title"])
                in_media = True
            case {"Start": {"Link": link}} | {"Start": {"Image": link}}:
                shown.links.append(link["dest_url"])
            case {"Start": {"List": first}}:
                shown.end_line()
                numbers.append(first)
            case {"End": {"List": _}}:
                numbers.pop()
            case {"Start": "Item"}:
                shown.add("• " if numbers[-1] is None else f"{numbers[-1]}. ")
                numbers[-1] = None if numbers[-1] is None else numbers[-1] + 1
            case {"End": "TableCell"}:
                shown.add(" ")
            case {"End": str(name)} if name in _INLINE:
                pass
            case {"Start": {"CodeBlock": _}}:
                shown.starts_in_code |= not shown.parts
                shown.end_line()
            case {"End": _} | "SoftBreak" | "HardBreak" | "Rule":
                shown.end_line()
    return shown


def render_html(source: str) -> Rendered:
    _add_html(source, shown := Rendered())
    return shown


def _add_html(source: str, shown: Rendered) -> None:
    """A tag that we do not know stays text, since nothing says that a platform drops one."""
    # Not html.parser: on malformed input it raises, or takes quadratic time, in releases of Python that we support.
    position = 0
    for match in _TAG.finditer(source):
        shown.add(_unescape(source[position : match.start()]))
        position, tag = match.end(), match[1].lower()
        if (tag == "a" or tag in _MEDIA_TAGS) and (address := _ADDRESS.search(match[2])):
            (shown.links if tag == "a" else shown.media).append(_unescape(address[address.lastindex or 0]))
        if tag in _BLOCK_TAGS:
            shown.end_line()
        elif tag in _SPACING:
            shown.add(_SPACING[tag])
        elif not (tag in _STYLE_TAGS or tag in _MEDIA_TAGS or tag.startswith("tg-")):
            shown.add(match[0])
    shown.add(_unescape(source[position:]))


def _unescape(text: str) -> str:
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text)
