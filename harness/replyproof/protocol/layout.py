"""Where Markdown makes a directive inert."""

import re

from .outline import Outline

_RAW_HTML = re.compile(r"<(?:!--|pre|script|style|textarea)", re.IGNORECASE)


class Layout:
    """Answers questions, asked from left to right, about one text. It is parsed only if a glance cannot tell.

    Unless the text is `complete`, a question whose answer more text could change raises `Undecided`.
    """

    def __init__(self, text: str, complete: bool) -> None:
        self._text = text
        self._complete = complete
        self._markdown: Outline | None = None
        self._html: Outline | None = None
        self._has_raw_html: bool | None = None
        self._glanced = self._position = self._offset = 0
        self._may_be_code = self._may_be_wrapped = False

    def in_code(self, position: int) -> bool:
        if not position or (self._glance(position) and not self._may_be_code):
            return False
        return self._without_html().in_code(self._to_offset(position))

    def in_wrapper(self, position: int) -> bool:
        """Whether a line that starts here is inside code, emphasis, a comment or preformatted HTML."""
        if self._glance(position) and not self._may_be_code and not self._may_be_wrapped:
            return False
        offset = self._to_offset(position)
        if self._without_html().in_wrapper(offset):
            return True
        if self._has_raw_html is None:
            self._has_raw_html = bool(_RAW_HTML.search(self._text))
        return self._has_raw_html and self._with_html().in_raw_html(offset)

    def image_address(self, start: int, end: int) -> str | None:
        """The decoded address of the image that fills this range, if one does."""
        if self.in_code(start):
            return None
        return self._with_html().image_address(self._to_offset(start), self._to_offset(end))

    def restart_before(self, position: int) -> int:
        """A place before `position` from which the rest can be parsed without what came earlier."""
        offset = self._to_offset(position)
        starts = self._without_html().block_lines(offset) & self._with_html().block_lines(offset)
        return len(self._with_html().data[: max(starts, default=0)].decode())

    def _glance(self, position: int) -> bool:
        """Note the marks since the last blank line. False if something longer than a paragraph may be open."""
        if self._markdown:
            return False
        passed = self._text[self._glanced : position]
        if "```" in passed or "~~~" in passed or ("<" in passed and _RAW_HTML.search(passed)):
            return False
        _, blank_line, paragraph = passed.rpartition("\n\n")
        if blank_line:
            self._may_be_code = self._may_be_wrapped = False
        if paragraph:
            self._may_be_code |= "`" in paragraph or "\t" in paragraph or "    " in paragraph
            self._may_be_wrapped |= "*" in paragraph or "_" in paragraph
        self._glanced = position
        return True

    def _without_html(self) -> Outline:
        """A fence right under `<details>` is meant as code, though CommonMark would make it part of the HTML."""
        if self._markdown is None:
            self._markdown = Outline(self._text.replace("<", ","), self._complete)
            if "<" not in self._text:
                self._html = self._markdown
        return self._markdown

    def _with_html(self) -> Outline:
        if self._html is None:
            self._html = Outline(self._text, self._complete) if "<" in self._text else self._without_html()
        return self._html

    def _to_offset(self, position: int) -> int:
        """pyromark counts UTF-8 bytes. Measuring from the last question keeps the conversion linear."""
        if position >= self._position:
            self._offset += len(self._text[self._position : position].encode(errors="replace"))
        else:
            self._offset -= len(self._text[position : self._position].encode(errors="replace"))
        self._position = position
        return self._offset
