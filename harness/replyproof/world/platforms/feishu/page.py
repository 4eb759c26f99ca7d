"""What a person sees of a text, a post, and the Markdown in posts and cards."""

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any, Literal

import pyromark

from replyproof.world.platforms.feishu.answers import invalid
from replyproof.world.platforms.rendering import Rendered
from replyproof.world.transcript import StyleKind

Dialect = Literal["post", "card-1", "card-2"]

# A noncharacter, put before a line's first mark so that it starts no block, and taken out of what is shown.
_INERT = "\ufdd0"
# No dialect has blocks of HTML, and the first schema of cards has no headings, quotations or tables either.
_HTML_BLOCK = re.compile(r"^(?>(?:[ >]|[-*+] |\d{1,9}[.)] )*)(?=<)", re.MULTILINE)
_NEWER_BLOCK = re.compile(r"^ *+(?=[#>|]|:?-++:? *+\|)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([a-z_]++)(\s[^<>]*+|/)?>")
_SILENT_TAGS = frozenset({"font", "text_tag", "number_tag", "person", "local_datetime", "raw", "at", "a", "link"})
_STYLE_TAGS = frozenset({"b", "i", "u", "s"})
_IN_TEXT = re.compile(
    r"<at(?P<who>\s[^<>]*+)>(?P<name>[^<>]*+)</at>"
    r"|\[(?P<label>[^\[\]\n]++)\]\((?P<url>https?://(?>(?:[^\s()]++|\([^\s()]*+\))+))\)"
    r"|(?P<tag></?[bius]>)"
)
_POST_STYLES: dict[str, StyleKind] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "lineThrough": "strike",
}


def _attribute(names: str, attributes: str) -> str:
    found = re.search(rf"""\s(?:{names})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""", attributes)
    return found[found.lastindex or 0] if found else ""


@dataclass(slots=True)
class Page(Rendered):
    """One message as it is read. `files` has the key and the `msg_type` of each picture or player in it."""

    files: list[tuple[str, str]] = field(default_factory=list)
    notifies: list[str] = field(default_factory=list)
    tables: int = 0
    _style_tags: frozenset[str] = frozenset()

    def add(self, text: str, *kinds: StyleKind) -> None:
        Rendered.add(self, text.replace(_INERT, ""), *kinds)

    def mention(self, who: str, name: str = "") -> None:
        """Each chat's user has another id, so the transcript gets a fixed one."""
        self.notifies.append("everyone" if who == "all" else "user:ou_user")
        self.add(f"@{name or ('all' if who == 'all' else 'user')}")

    def plain(self, source: str) -> None:
        """A `text` message has mentions, links and four tags, and no other Markdown."""
        position = 0
        for match in _IN_TEXT.finditer(source):
            self.add(source[position : match.start()])
            position = match.end()
            if match["who"]:
                self.mention(_attribute("user_id|open_id", match["who"]), match["name"])
            elif match["url"]:
                self.links.append(match["url"])
                self.add(match["label"])
            else:
                Rendered.add_html(self, match["tag"])
        self.add(source[position:])

    def markdown(self, source: str, dialect: Dialect) -> None:
        self._style_tags = _STYLE_TAGS if dialect == "post" else frozenset()
        if "<" in source:
            source = _HTML_BLOCK.sub(rf"\g<0>{_INERT}", source)
        if dialect == "card-1":
            source = _NEWER_BLOCK.sub(rf"\g<0>{_INERT}", source)
        if "![" in source or "|" in source:
            source = self._without_images(source, dialect)
        self.end_line()
        self.add_markdown(source, rich=True)

    def _without_images(self, source: str, dialect: Dialect) -> str:
        """An image names an upload's key. In a post, one that names anything else is a link. Also counts the tables."""
        data, kept, position = source.encode(), [], 0
        event: Any
        for event, span in pyromark.events_with_range(source, options=pyromark.Options.ENABLE_TABLES):
            match event:
                case {"Start": {"Table": _}}:
                    self.tables += 1
                case {"Start": {"Image": {"dest_url": key}}} if span["start"] >= position:
                    kept.append(data[position : span["start"]])
                    if dialect == "post" and not key.startswith("img_"):
                        position = span["start"] + 1
                    else:
                        self.files.append((key, "image"))
                        position = span["end"]
        return b"".join((*kept, data[position:])).decode()

    def add_html(self, source: str) -> None:
        """One tag. One that Feishu does not know stays text."""
        tag = _TAG.fullmatch(source)
        closes, name, attributes = tag.groups("") if tag else ("", "", "")
        if name == "br":
            self.add("\n")
        elif name == "hr":
            self.end_line()
        elif name in self._style_tags:
            Rendered.add_html(self, source)
        elif name not in _SILENT_TAGS:
            self.add(source)
        elif name == "at" and not closes:
            self.mention(_attribute("user_id|open_id|ids?|email", attributes))
        elif url := _attribute("href|url", attributes):
            self.links.append(unescape(url))

    def post(self, content: dict[str, Any]) -> None:
        """A post has a version for each language. The first is read."""
        match next(iter(content.values()), None) if "content" not in content else content:
            case {"content": list(paragraphs), **rest} if all(isinstance(each, list) for each in paragraphs):
                self.add(str(rest.get("title") or ""), "heading")
            case _:
                raise invalid("content format of the post type is incorrect")
        for paragraph in paragraphs:
            self.add("\n" if not paragraph and self.at_line_start else "")
            self.end_line()
            for element in paragraph:
                self._post_element(element)

    def _post_element(self, element: Any) -> None:
        start = self.length
        match element:
            case {"tag": "text", "text": str(text)}:
                self.add(unescape(text) if element.get("un_escape") else text)
            case {"tag": "a", "text": str(text), "href": str(url)}:
                self.links.append(url)
                self.add(text)
            case {"tag": "at", "user_id": str(who)}:
                self.mention(who)
            case {"tag": "md", "text": str(text)}:
                self.markdown(text, "post")
            case {"tag": "code_block", "text": str(text)}:
                self.end_line()
                self.add(text, "code-block")
                self.end_line()
            case {"tag": "img", "image_key": str(key)}:
                self.files.append((key, "image"))
            case {"tag": "media", "file_key": str(key)}:
                self.files.append((key, "media"))
            case {"tag": "emotion" | "hr"}:
                pass
            case _:
                raise invalid("content format of the post type is incorrect")
        if isinstance(styles := element.get("style"), list):
            self.mark(start, *(kind for name, kind in _POST_STYLES.items() if name in styles))
