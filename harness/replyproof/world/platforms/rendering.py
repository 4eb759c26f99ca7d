"""What a person sees of ordinary Markdown and HTML, for the platforms that render them."""

# ruff: noqa: SIM905

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any

import pyromark

from replyproof.world.transcript import Style, StyleKind

_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
# The names of pyromark's events, and of HTML's tags.
_STYLES: dict[str, StyleKind] = {
    **dict.fromkeys(("Strong", "b", "strong"), "bold"),
    **dict.fromkeys(("Emphasis", "i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("Strikethrough", "s", "strike", "del"), "strike"),
    **dict.fromkeys(("CodeBlock", "pre"), "code-block"),
    **dict.fromkeys(("BlockQuote", "blockquote"), "quote"),
    **dict.fromkeys(("Heading", "h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    "tg-spoiler": "spoiler",
    "code": "code",
}
_FORMS = {
    **dict.fromkeys("png jpg jpeg gif webp avif".split(), "photo"),
    **dict.fromkeys("mp4 mov webm".split(), "video"),
    **dict.fromkeys("mp3 ogg oga opus wav m4a flac".split(), "audio"),
}
_MEDIA_TAGS = frozenset({"img", "video", "audio", "source", "tg-document"})
_BLOCK_TAGS = frozenset("p div li ul ol tr table pre blockquote details summary figure figcaption footer hr".split())
_BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}
_STYLE_TAGS = frozenset("a b strong i em u ins s strike del code span sub sup mark cite thead tbody".split())
_SPACING = {"br": "\n", "td": " ", "th": " "}

_TAG = re.compile(r"""</?([a-zA-Z][\w-]*+)((?>(?:"[^"<]*+"|'[^'<]*+'|[^<>])*))>""")
_ADDRESS = re.compile(r"""\s(?:href|src)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.IGNORECASE)
_START = re.compile(r"""\sstart\s*+=\s*+["']?([0-9]{1,9})""", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?\w{1,32};")


def form_by_name(name: str, otherwise: str = "document") -> str:
    """How a platform that goes by a file's name, or a URL's, presents it."""
    return _FORMS.get(name.partition("?")[0].rpartition(".")[2].lower(), otherwise)


@dataclass(slots=True)
class Rendered:
    """A message's text as it is built up, with its formatting set apart."""

    parts: list[str] = field(default_factory=list)
    length: int = 0
    links: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    """The sources of images and players."""
    styles: list[Style] = field(default_factory=list)
    _opened: dict[str, list[int]] = field(default_factory=dict)
    _numbers: list[int | None] = field(default_factory=list)
    """For each open list, its next number."""

    @property
    def text(self) -> str:
        return "".join(self.parts).strip("\n")

    @property
    def seen(self) -> dict[str, Any]:
        """Its part of a transcript's `Message`."""
        text = "".join(self.parts)
        cut = len(text) - len(text.lstrip("\n"))
        styles = tuple(Style(style.kind, style.start - cut, style.end - cut) for style in self.styles)
        return {"text": text.strip("\n"), "links": tuple(self.links), "styles": styles}

    def add(self, text: str, *kinds: StyleKind) -> None:
        if text:
            self.parts.append(text)
            self.length += len(text)
            self.mark(self.length - len(text), *kinds)

    def mark(self, start: int, *kinds: StyleKind) -> None:
        """Format what was added since `start`."""
        for kind in kinds:
            self.styles.append(Style(kind, start, self.length))

    @property
    def at_line_start(self) -> bool:
        return not self.parts or self.parts[-1].endswith("\n")

    def end_line(self) -> None:
        if not self.at_line_start:
            self.add("\n")

    def add_markdown(self, source: str, *, rich: bool = False) -> None:
        """With `rich`, tags are rendered, and an image that starts a line is media. Any other image is a link."""
        in_media = False
        event: Any
        for event in pyromark.events(source, options=_OPTIONS):
            match event:
                case _ if in_media:
                    in_media = event != {"End": "Image"}
                case {"Text": text}:
                    self.add(text)
                case {"Code": text}:
                    self.add(text, "code")
                case {"Html": text} | {"InlineHtml": text}:
                    self.add_html(text) if rich else self.add(text)
                case {"Start": {"Image": image}} if rich and self.at_line_start:
                    # Its title is its caption, and its alternative text is not shown.
                    self.media.append(image["dest_url"])
                    self.add(image["title"])
                    in_media = True
                case {"Start": {"Link": link}} | {"Start": {"Image": link}}:
                    self.links.append(link["dest_url"])
                case {"Start": {"List": first}}:
                    self.end_line()
                    self._numbers.append(first)
                case {"End": {"List": _}}:
                    del self._numbers[-1:]
                case {"Start": "Item"}:
                    self.add(self._next_number() or "• ")
                case {"End": "TableCell"}:
                    self.add(" ")
                case {"Start": tag}:
                    if (name := _name_of(tag)) == "CodeBlock":
                        self.end_line()
                    self._open(name)
                case {"End": tag}:
                    self._close(name := _name_of(tag))
                    if name not in _INLINE:
                        self.end_line()
                case "SoftBreak" | "HardBreak" | "Rule":
                    self.end_line()

    def add_html(self, source: str) -> None:
        """A tag that we do not know stays text, since nothing says that a platform drops one."""
        # Not html.parser: on malformed input it raises, or takes quadratic time, in releases of Python that we support.
        position = 0
        for match in _TAG.finditer(source):
            self.add(_unescape(source[position : match.start()]))
            position, tag = match.end(), match[1].lower()
            if (tag == "a" or tag in _MEDIA_TAGS) and (address := _ADDRESS.search(match[2])):
                (self.links if tag == "a" else self.media).append(_unescape(address[address.lastindex or 0]))
            if closes := match[0][1] == "/":
                self._close(tag)
            if tag in _BLOCK_TAGS:
                self.end_line()
            elif tag in _SPACING:
                self.add(_SPACING[tag])
            elif not (tag in _STYLE_TAGS or tag in _MEDIA_TAGS or tag.startswith("tg-")):
                self.add(match[0])
            if not closes:
                self._open(tag, match[2])
        self.add(_unescape(source[position:]))

    def _open(self, name: str, attributes: str = "") -> None:
        if name in _STYLES:
            self._opened.setdefault(name, []).append(self.length)
        elif name in ("ol", "ul"):
            first = _START.search(attributes)
            self._numbers.append(None if name == "ul" else int(first[1]) if first else 1)
        elif name == "li":
            self.add(self._next_number())

    def _close(self, name: str) -> None:
        if self._opened.get(name):
            self.mark(self._opened[name].pop(), _STYLES[name])
        elif name in ("ol", "ul"):
            del self._numbers[-1:]

    def _next_number(self) -> str:
        if not self._numbers or (number := self._numbers[-1]) is None:
            return ""
        self._numbers[-1] = number + 1
        return f"{number}. "


def _name_of(tag: str | dict[str, Any]) -> str:
    return tag if isinstance(tag, str) else next(iter(tag))


def _unescape(text: str) -> str:
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text)
