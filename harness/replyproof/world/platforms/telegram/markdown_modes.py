"""`parse_mode=MarkdownV2`, and the legacy `Markdown`."""

import re
from typing import NamedTuple

from replyproof.world.platforms.telegram.spans import TIME_FORMAT, Builder, Span

# Telegram's name for a span in its errors, then the text that closes it and its type on the wire.
_SPANS = {
    "Bold": ("*", "bold"),
    "Italic": ("_", "italic"),
    "Underline": ("__", "underline"),
    "Strikethrough": ("~", "strikethrough"),
    "Spoiler": ("||", "spoiler"),
    "Code": ("`", "code"),
    "Pre": ("```", "pre"),
    "PreCode": ("```", "pre"),
    "TextUrl": ("]", "text_link"),
    "CustomEmoji": ("]", "custom_emoji"),
    "BlockQuote": ("", "blockquote"),
}
_OPENED_BY = {
    "*": "Bold",
    "_": "Italic",
    "__": "Underline",
    "~": "Strikethrough",
    "||": "Spoiler",
    "`": "Code",
    "```": "Pre",
    "[": "TextUrl",
    "![": "CustomEmoji",
}

_TOKEN = re.compile(r"\\[\x01-\x7e]|__|\|\||```|!\[|[_*\[\]()~`>#+\-=|{}.!\n]")
_TOKEN_IN_CODE = re.compile(r"\\[\x01-\x7e]|`")
_ADDRESS = re.compile(r"\(((?>(?:\\[\x01-\x7e]|[^)])*))(\)?)")
_ESCAPE = re.compile(r"\\([\x01-\x7e])")
_FENCE_HEAD = re.compile(r"(?:([^\s\0`]++)(?=[\s\0]))?(?:\r\n|\n\r|\n|\r)?", re.ASCII)
_EMOJI_OR_TIME = re.compile(
    rf"tg:(?://)?(?:emoji/?\?id=-?[1-9][0-9]*+|time/?\?unix=[1-9][0-9]*+(?:&format={TIME_FORMAT})?)(?:&(?!format=)|#|$)"
)
_LEGACY_TOKEN = re.compile(r"\\[_*`\[]|```|[_*`\[]")


class _Open(NamedTuple):
    name: str
    position: int
    start: int
    details: dict[str, str]


def parse_markdown_v2(source: str) -> tuple[str, list[Span]]:
    return _V2(source).parse()


class _V2(Builder):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.opened: list[_Open] = []
        self.quoting = False
        self.at_line_start = True

    def add(self, text: str) -> None:
        super().add(text)
        if counted := text.rstrip("\r"):
            self.at_line_start = counted[-1] == "\n"

    def parse(self) -> tuple[str, list[Span]]:
        source, position = self.source, 0
        while True:
            in_code = self.opened and self.opened[-1].name in ("Code", "Pre", "PreCode")
            token = (_TOKEN_IN_CODE if in_code else _TOKEN).search(source, position)
            if token is None:
                break
            self.add(source[position : token.start()])
            position = self._take(token[0], token.start())
        self.add(source[position:])
        if self.quoting:
            self._end_quote(len(source))
        if self.opened:
            raise self._unclosed()
        return self.result()

    def _take(self, token: str, at: int) -> int:
        """Act on a token, and return where reading goes on."""
        innermost = self.opened[-1].name if self.opened else None
        closer = _SPANS[innermost][0] if innermost else ""
        if token[0] == "\\":
            self.add(token[1])
        elif closer and (innermost, token) != ("Italic", "__") and self.source.startswith(closer, at):
            return self._close(at + len(closer))
        elif token in _OPENED_BY:
            return self._open(_OPENED_BY[token], at, at + len(token))
        elif token == "\n":
            if self.quoting and not self.source.startswith(">", at + 1):
                self._end_quote(at)
            self.add(token)
        elif token == ">" and self.at_line_start:
            if not self.quoting:
                self.quoting = True
                self._open("BlockQuote", at, at + 1)
        else:
            raise self.error(f"Character '{token}' is reserved and must be escaped with the preceding '\\'")
        return at + len(token)

    def _open(self, name: str, at: int, after: int) -> int:
        details: dict[str, str] = {}
        if name == "Pre":
            details, after = _fence_head(self.source, after)
        self.opened.append(_Open("PreCode" if details else name, at, self.length, details))
        return after

    def _close(self, after: int) -> int:
        name, _, start, details = self.opened.pop()
        if name not in ("TextUrl", "CustomEmoji"):
            self.mark(start, _SPANS[name][1], **details)
        elif address := _ADDRESS.match(self.source, after):
            if not address[2]:
                raise self.error("Can't find end of a URL", after + 1)
            if name == "TextUrl":
                self.link(start, _ESCAPE.sub(r"\1", address[1]))
            elif not _EMOJI_OR_TIME.match(_ESCAPE.sub(r"\1", address[1])):
                raise self.error("Invalid tg://emoji or tg://time URL specified")
            return address.end()
        elif name == "CustomEmoji":
            raise self.error("The entity must contain a tg://emoji or tg://time URL")
        else:
            self.link(start, "")
        return after

    def _end_quote(self, at: int) -> None:
        last = self.opened[-1]
        endings = ("||", "||\r") if at < len(self.source) else ("||",)
        expandable = last.name == "Spoiler" and self.source[last.position : at] in endings
        if expandable:
            self.opened.pop()
        if self.opened[-1].name != "BlockQuote":
            raise self._unclosed()
        self.mark(self.opened.pop().start, "expandable_blockquote" if expandable else "blockquote")
        self.quoting = False

    def _unclosed(self) -> Exception:
        return self.error(f"Can't find end of {self.opened[-1].name} entity", self.opened[-1].position)


def _fence_head(source: str, position: int) -> tuple[dict[str, str], int]:
    """The language after an opening fence, and where the code starts."""
    head = _FENCE_HEAD.match(source, position)
    assert head, "the pattern also matches nothing"
    return {"language": head[1]} if head[1] else {}, head.end()


def parse_legacy_markdown(source: str) -> tuple[str, list[Span]]:
    out, position = Builder(source), 0
    while token := _LEGACY_TOKEN.search(source, position):
        out.add(source[position : token.start()])
        position = token.end()
        if token[0][0] == "\\":
            out.add(token[0][1])
            continue
        closer, kind = _SPANS[_OPENED_BY[token[0]]]
        details, position = _fence_head(source, position) if kind == "pre" else ({}, position)
        if (end := source.find(closer, position)) < 0:
            raise out.error("Can't find end of the entity starting", token.start())
        start = out.length
        out.add(source[position:end])
        position = end + len(closer)
        if kind != "text_link":
            out.mark(start, kind, **details)
        elif start == out.length:
            pass  # Empty brackets are no link, so what follows them is text.
        elif not source.startswith("(", position):
            out.link(start, "")
        else:
            end = end if (end := source.find(")", position)) >= 0 else len(source)
            out.link(start, source[position + 1 : end])
            position = end + 1
    out.add(source[position:])
    return out.result()
