"""The renderers that come with the library."""

import html
import re
from typing import Any

from .render import Entities, Rendered, StyledRenderer
from .split import utf16_length
from .styled import Span, Styled

_ZERO_WIDTH_SPACE = "\u200b"
_LINE_OF_TEXT = re.compile(r"\S(?:[^\n]*\S)?")


class MarkupRenderer(StyledRenderer):
    """For a platform whose styles are marks in the text."""

    def escape(self, text: str, in_code: bool) -> str:
        return text

    def wrap(self, span: Span, inner: str, text: str) -> str:
        """The marks for `span` around `inner`, which is written already. `text` is the whole message, unmarked."""
        return inner

    def write(self, styled: Styled) -> tuple[str, Entities]:
        text, at = styled.text, 0
        if not styled.spans:
            return self.escape(text, False), ()
        written: list[str] = []
        around: list[tuple[Span, list[str]]] = []
        for span in (*styled.spans, None):
            start = span.start if span else len(text)
            while around and around[-1][0].end <= start:
                ended, outer = around.pop()
                written.append(self.escape(text[at : ended.end], ended.style in ("code", "pre")))
                outer.append(self.wrap(ended, "".join(written), text))
                written, at = outer, ended.end
            if start > at:
                written.append(self.escape(text[at:start], False))
            if span:
                around.append((span, written))
                written, at = [], start
        return "".join(written), ()


class PlainText(MarkupRenderer):
    """For a chat with no markup. A link is written as `label (url)`."""

    longest_link = 0

    def wrap(self, span: Span, inner: str, text: str) -> str:
        return _each_line("> ", inner) if span.style == "quote" else inner


class TelegramEntities(StyledRenderer):
    """Unmarked text, with `entities` as the Bot API takes them. Send it with no `parse_mode`."""

    def write(self, styled: Styled) -> tuple[str, Entities]:
        text, entities = styled.text, []
        is_narrow = utf16_length(text) == len(text)
        at = offset = 0
        for span in styled.spans:
            if is_narrow:
                offset, length = span.start, span.end - span.start
            else:
                at, offset = span.start, offset + utf16_length(text[at : span.start])
                length = utf16_length(text[at : span.end])
            entity: dict[str, Any] = {"type": _ENTITIES.get(span.style, span.style), "offset": offset, "length": length}
            if span.value:
                entity["url" if span.style == "link" else "language"] = span.value
            entities.append(entity)
        return text, tuple(entities)

    def size(self, part: Rendered, limit: int) -> int:
        return _telegram_size(part, limit)


class TelegramHtml(MarkupRenderer):
    """For `parse_mode="HTML"`."""

    def escape(self, text: str, in_code: bool) -> str:
        return html.escape(text, quote=False)

    def wrap(self, span: Span, inner: str, text: str) -> str:
        if span.style == "link":
            return f'<a href="{html.escape(span.value)}">{inner}</a>'
        if span.value:
            inner = f'<code class="language-{span.value}">{inner}</code>'
        tag = _TAGS.get(span.style, span.style)
        return f"<{tag}>{inner}</{tag}>"

    def length(self, part: Rendered) -> int:
        return utf16_length(part.content)

    def size(self, part: Rendered, limit: int) -> int:
        return max(_telegram_size(part, limit), _share(len(part.text.encode()), _TELEGRAM_RAW_BYTES, limit))


_ENTITIES = {"strike": "strikethrough", "link": "text_link", "quote": "blockquote"}
_TAGS = {"bold": "b", "italic": "i", "strike": "s", "quote": "blockquote"}
_TELEGRAM_ENTITIES, _TELEGRAM_RAW_BYTES = 100, 32_768


def _telegram_size(part: Rendered, limit: int) -> int:
    """Telegram counts the text without its marks, and drops the entities past its hundredth, links included."""
    return max(utf16_length(part.content), _share(len(part.spans), _TELEGRAM_ENTITIES, limit))


def _share(count: int, most: int, limit: int) -> int:
    """`count` out of `most`, as so much out of `limit`, rounded up."""
    return -(-count * limit // most)


class DiscordMarkdown(MarkupRenderer):
    """Discord's dialect, which has no tables and underlines `__this__`."""

    # An address is linked as it stands, backslashes included.
    _MARK = re.compile(r"(https?://[^\s<>]+)|[\\*~|`\[]|_(?:(?<![^\W_]_)|(?![^\W_]))|<(?=http)|(?<![^\n])[#>-]")
    _MAY_BE_MARK = re.compile(r"[\\*~|`\[_<#>-]")

    def escape(self, text: str, in_code: bool) -> str:
        if in_code or not self._MAY_BE_MARK.search(text):
            return text
        return self._MARK.sub(lambda mark: mark[1] or "\\" + mark[0], text)

    def wrap(self, span: Span, inner: str, text: str) -> str:
        match span.style:
            case "link" if text[span.start : span.end] == span.value:
                return inner
            case "link" if "\\" in inner or "]" in inner or "://" in inner:
                return f"{inner} (<{span.value}>)"  # Discord would show such a link's source.
            case "link":
                return f"[{inner}]({span.value.replace('(', '%28').replace(')', '%29')})"
            case "code":
                return _inline_code(inner)
            case "pre":
                return _code_block(inner, span.value)
            case "quote":
                return _each_line("> ", inner)
            case "italic":
                return _marked("_", inner) if "_" not in inner and _stands_apart(span, text, "_") else inner
        return _marked("**" if span.style == "bold" else "~~", inner)


class SlackMrkdwn(MarkupRenderer):
    """Slack's `mrkdwn`, measured in UTF-8 bytes, as `chat.update` counts it."""

    _WOULD_PAIR = re.compile(r"([*_~])(?<![\w*~].)(?=(?!\1)\S(?>(?:(?!\1).){0,4000})\1(?!\w))")

    def length(self, part: Rendered) -> int:
        return len(part.text.encode())

    def escape(self, text: str, in_code: bool) -> str:
        """Slack has no switch for mentions. Only this keeps <!channel> in the agent's text from alerting everyone."""
        text = html.escape(text, quote=False)
        # Nor has it a backslash: only in code is a mark sure to be shown.
        return text if in_code else self._WOULD_PAIR.sub(r"`\1`", text)

    def wrap(self, span: Span, inner: str, text: str) -> str:
        match span.style:
            case "link":
                label = html.escape(text[span.start : span.end], quote=False)
                return f"<{html.escape(span.value, quote=False)}|{label}>"
            case "code":
                return _inline_code(inner)
            case "pre":
                return _code_block(inner, "")
            case "quote":
                return _each_line("> ", inner)
        mark = {"bold": "*", "italic": "_", "strike": "~"}[span.style]
        return _marked(mark, inner) if mark not in inner and _stands_apart(span, text, mark) else inner


def _stands_apart(span: Span, text: str, mark: str) -> bool:
    """Whether marks would work here. Inside a word they would be shown, so the style is given up."""
    beside = text[span.start - 1 : span.start] + text[span.end : span.end + 1]
    return not any(char.isalnum() or char in ("_", mark) for char in beside)


def _marked(mark: str, inner: str) -> str:
    """Marks go around each line, and touch its words."""

    def around(line: re.Match[str]) -> str:
        return line[0] if line[0].endswith((mark[0], "\\")) else mark + line[0] + mark

    return _LINE_OF_TEXT.sub(around, inner)


def _each_line(prefix: str, inner: str) -> str:
    return prefix + inner.replace("\n", "\n" + prefix)


def _inline_code(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    return f"`` {code.replace('``', f'`{_ZERO_WIDTH_SPACE}`')} ``"


def _code_block(code: str, language: str) -> str:
    """Three backticks end a block wherever they stand, and neither platform has a longer fence."""
    code = re.sub("``(?=`)", f"``{_ZERO_WIDTH_SPACE}", code)
    return f"```{language}\n{code}\n```"
