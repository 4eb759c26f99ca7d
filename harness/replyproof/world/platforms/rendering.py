"""What a person sees of ordinary Markdown and HTML, for the platforms that render them."""

# ruff: noqa: SIM905

from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

import pyromark

_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image", "TableCell"})
_MEDIA_TAGS = frozenset({"img", "video", "audio", "source", "tg-document"})
_BLOCK_TAGS = frozenset("p div li ul ol tr table pre blockquote details summary figure figcaption footer hr".split())
_BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}
_STYLE_TAGS = frozenset("a b strong i em u ins s strike del code span sub sup mark cite td th thead tbody".split())


@dataclass(slots=True)
class Rendered:
    parts: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    """The sources of images and players."""

    @property
    def text(self) -> str:
        return "".join(self.parts).strip("\n")

    def add(self, text: str) -> None:
        if text:
            self.parts.append(text)

    def end_line(self) -> None:
        if self.parts and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")


def render_markdown(source: str, *, html: bool = False) -> Rendered:
    """With `html`, tags are rendered too. Otherwise they are text."""
    shown = Rendered()
    tags = _Html(shown)
    numbers: list[int | None] = []
    event: Any
    for event in pyromark.events(source, options=_OPTIONS):
        match event:
            case {"Text": text} | {"Code": text}:
                shown.add(text)
            case {"Html": text} | {"InlineHtml": text}:
                tags.feed(text) if html else shown.add(text)
            case {"Start": {"Link": link}}:
                shown.links.append(link["dest_url"])
            case {"Start": {"Image": image}}:
                shown.media.append(image["dest_url"])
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
            case {"End": "HtmlBlock"}:
                tags.close()
                tags.reset()
                shown.end_line()
            case {"End": str(name)} if name in _INLINE:
                pass
            case {"End": _} | {"Start": {"CodeBlock": _}} | "SoftBreak" | "HardBreak" | "Rule":
                shown.end_line()
    return shown


def render_html(source: str) -> Rendered:
    tags = _Html(Rendered())
    tags.feed(source)
    tags.close()
    return tags.shown


class _Html(HTMLParser):
    """A tag that it does not know stays text, since nothing says that a platform drops one."""

    def __init__(self, shown: Rendered) -> None:
        super().__init__()
        self.shown = shown

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "a" and (address := attributes.get("href")):
            self.shown.links.append(address)
        elif tag in _MEDIA_TAGS and (address := attributes.get("src")):
            self.shown.media.append(address)
        self.shown.add("\n") if tag == "br" else self._boundary(tag, self.get_starttag_text() or "")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag, f"</{tag}>")

    def _boundary(self, tag: str, written: str) -> None:
        if tag in _BLOCK_TAGS:
            self.shown.end_line()
        elif tag in ("td", "th"):
            self.shown.add(" ")
        elif not (tag in _STYLE_TAGS or tag in _MEDIA_TAGS or tag.startswith("tg-")):
            self.shown.add(written)

    def handle_data(self, data: str) -> None:
        self.shown.add(data)
