"""What a person sees of Discord's Markdown and of Slack's mrkdwn.

Neither has a published grammar, so only what plainly is markup is taken away, and the rest stays as written.
The mark of a heading or a quotation stays too, inside its style.
"""

import re
from collections.abc import Callable, Iterator

from replyproof.world.platforms.rendering import Rendered
from replyproof.world.transcript import Style, StyleKind


def _paired(mark: str) -> str:
    """A styled run. It stops at the next mark, which keeps matching linear and nesting shallow."""
    edge, whole = re.escape(mark[0]), re.escape(mark)
    if len(mark) > 1:  # These work inside a word, and across lines.
        return rf"(?<!{edge}){whole}(?![\s{edge}])((?>(?:(?!{whole}(?!{edge}))[\s\S])+))(?<![\s\\]){whole}"
    return rf"(?<![\w{edge}]){edge}(?![\s{edge}])([^\n{edge}]++)(?<![\s\\]){edge}(?![\w{edge}])"


def _any_of(first_characters: str, *patterns: str) -> re.Pattern[str]:
    """Looking at the first character before trying each pattern makes prose several times cheaper."""
    return re.compile(f"(?=[{first_characters}])(?:{'|'.join(patterns)})", re.MULTILINE)


_DISCORD_MARKS: dict[str, tuple[StyleKind, ...]] = {
    "***": ("bold", "italic"),
    "**": ("bold",),
    "__": ("underline",),
    "~~": ("strike",),
    "||": ("spoiler",),
    "*": ("italic",),
    "_": ("italic",),
}
_SLACK_MARKS: dict[str, StyleKind] = {"*": "bold", "_": "italic", "~": "strike"}
_CODE_STYLES: dict[str | None, tuple[StyleKind, ...]] = {
    "block": ("code-block",),
    "double": ("code",),
    "single": ("code",),
}
_CODE = (
    r"```(?:[\w+#.-]*+\n)?(?P<block>(?>(?:[^`]++|`(?!``))+))```",
    r"(?<!`)``(?P<double>(?>(?:[^`]++|`(?!`))+))``",
    r"(?<!`)`(?P<single>[^`]++)`(?!`)",
)
_DISCORD = _any_of(
    r"\\`\[<h*_~|#>",
    r"\\(?P<escaped>[^\w\s]|_)",
    *_CODE,
    r"\[(?P<label>[^\[\]\n]++)\]\(<?(?P<address>https?://(?>(?:[^\s()<>]++|\([^\s()]*+\))+))>?\)",
    r"<(?P<quiet>https?://[^\s<>]++)>",
    r"(?P<bare>https?://[^\s<>]++)",
    r"^(?P<line>(?:\#{1,3}|>|>>>) )",
    *map(_paired, _DISCORD_MARKS),
)
_SLACK_CONTROL = r"<(?P<target>(?:[@#!]|[a-z][a-z0-9+.-]*+:)[^<>|\n]*+)(?:\|(?P<label>[^<>]*+))?>"
_SLACK = _any_of("`<*_~>&", *_CODE, _SLACK_CONTROL, r"^(?P<line>(?:>|&gt;){1,3})", *map(_paired, _SLACK_MARKS))
_SLACK_LITERAL = re.compile(_SLACK_CONTROL)


def _markup_in(
    source: str, pattern: re.Pattern[str], shown: Rendered, plain: Callable[[str], str]
) -> Iterator[re.Match[str]]:
    """Adds the text around the markup, and styles the lines that start with a mark. The caller adds the rest."""
    position, first_part, begin = 0, len(shown.parts), shown.length
    lines: list[tuple[int, str]] = []
    for match in pattern.finditer(source):
        shown.add(plain(source[position : match.start()]))
        position = match.end()
        if match.lastgroup == "line":
            lines.append((shown.length, mark := plain(match[0])))
            shown.add(mark)
        else:
            yield match
    shown.add(plain(source[position:]))
    added = "".join(shown.parts[first_part:]) if lines else ""
    for start, mark in lines:
        end = 0 if mark.startswith(">>>") else added.find("\n", start - begin) + 1
        shown.styles.append(Style("heading" if mark[0] == "#" else "quote", start, begin + (end or len(added))))


def render_discord(source: str, shown: Rendered) -> None:
    for match in _markup_in(source, _DISCORD, shown, str):
        start, inner = shown.length, match[match.lastindex or 0]
        if match["address"]:
            shown.links.append(match["address"])
            render_discord(match["label"], shown)
        elif match.lastgroup:
            shown.add(inner, *_CODE_STYLES.get(match.lastgroup, ()))
        else:
            render_discord(inner, shown)
            shown.mark(start, *_DISCORD_MARKS[match[0][: (len(match[0]) - len(inner)) // 2]])


def render_mrkdwn(source: str, shown: Rendered, *, styles: bool = True) -> None:
    """Links and mentions in angle brackets work even in code, and without `styles`."""
    for match in _markup_in(source, _SLACK if styles else _SLACK_LITERAL, shown, unescape_slack):
        if target := match["target"]:
            if target[0] not in "@#!":
                shown.links.append(unescape_slack(target))
            shown.add(unescape_slack(match["label"] or ("@" + target[1:] if target[0] == "!" else target)))
        else:
            start = shown.length
            render_mrkdwn(match[match.lastindex or 0], shown, styles=not match.lastgroup)
            shown.mark(start, *_CODE_STYLES.get(match.lastgroup) or (_SLACK_MARKS[match[0][0]],))


def unescape_slack(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
