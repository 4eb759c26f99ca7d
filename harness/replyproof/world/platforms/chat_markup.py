"""What a person sees of Discord's Markdown and of Slack's mrkdwn.

Neither has a published grammar, so only what plainly is markup is taken away, and the rest stays as written.
"""

import re

from replyproof.world.platforms.rendering import Rendered


def _paired(mark: str) -> str:
    """A styled run. It stops at the next mark, which keeps matching linear and nesting shallow."""
    edge, mark = re.escape(mark[0]), re.escape(mark)
    return rf"(?<![\w{edge}]){mark}(?![\s{edge}])((?>(?:(?!{mark})[^\n])+))(?<![\s\\]){mark}(?![\w{edge}])"


def _any_of(first_characters: str, *patterns: str) -> re.Pattern[str]:
    """Looking at the first character before trying each pattern makes prose several times cheaper."""
    return re.compile(f"(?=[{first_characters}])(?:{'|'.join(patterns)})")


_BLOCK = re.compile(r"```(?:[\w+#.-]*+\n)?(?P<block>(?>(?:[^`]++|`(?!``))+))```")
_CODE = (
    _BLOCK.pattern,
    r"(?<!`)``(?P<double>(?>(?:[^`]++|`(?!`))+))``",
    r"(?<!`)`(?P<single>[^`]++)`(?!`)",
)
_DISCORD = _any_of(
    r"\\`\[<h*_~|",
    r"\\(?P<escaped>[^\w\s]|_)",
    *_CODE,
    r"\[(?P<label>[^\[\]\n]++)\]\(<?(?P<address>https?://(?>(?:[^\s()<>]++|\([^\s()]*+\))+))>?\)",
    r"<(?P<quiet>https?://[^\s<>]++)>",
    r"(?P<bare>https?://[^\s<>]++)",
    *map(_paired, ("***", "**", "__", "~~", "||", "*", "_")),
)
_SLACK_CONTROL = r"<(?P<target>(?:[@#!]|[a-z][a-z0-9+.-]*+:)[^<>|\n]*+)(?:\|(?P<label>[^<>]*+))?>"
_SLACK = _any_of("`<*_~", *_CODE, _SLACK_CONTROL, *map(_paired, "*_~"))
_SLACK_LITERAL = re.compile(_SLACK_CONTROL)


def render_discord(source: str, shown: Rendered) -> None:
    def replace(match: re.Match[str]) -> str:
        if match["address"]:
            shown.links.append(match["address"])
            return _DISCORD.sub(replace, match["label"])
        inner = match[match.lastindex or 0]
        return inner if match.lastgroup else _DISCORD.sub(replace, inner)

    _note_leading_block(source, shown)
    shown.add(_DISCORD.sub(replace, source))


def render_mrkdwn(source: str, shown: Rendered, *, styles: bool = True) -> None:
    """Links and mentions in angle brackets work even in code, and without `styles`."""

    def replace(match: re.Match[str]) -> str:
        if target := match["target"]:
            if target[0] not in "@#!":
                shown.links.append(unescape_slack(target))
            return match["label"] or ("@" + target[1:] if target[0] == "!" else target)
        return (_SLACK_LITERAL if match.lastgroup else _SLACK).sub(replace, match[match.lastindex or 0])

    if styles:
        _note_leading_block(source, shown)
    shown.add(unescape_slack((_SLACK if styles else _SLACK_LITERAL).sub(replace, source)))


def _note_leading_block(source: str, shown: Rendered) -> None:
    shown.starts_in_code |= not shown.parts and bool(_BLOCK.match(source))


def unescape_slack(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
