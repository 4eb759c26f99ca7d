"""The text that is left when directives are cut out. White space changes only where one stood."""


class VisibleText:
    """Joins text around cuts. White space is kept back until the next word, since a cut or the end may change it."""

    __slots__ = ("_before_cut", "_cut_line", "_keeps_line", "_separates", "_space", "at_line_start", "parts", "started")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.started = False
        self.at_line_start = True
        self._space: list[str] = []
        self._before_cut: str | None = None
        self._cut_line = self._keeps_line = self._separates = False

    def add(self, text: str) -> None:
        body = text.rstrip()
        if body:
            if self._before_cut is not None:
                words = body.lstrip()
                self._space.append(body[: len(body) - len(words)])
                self.parts.append(self._close_cut() + words)
                self._before_cut = None
            elif self._space:
                self.parts.append("".join(self._space) + body)
                self._space.clear()
            else:
                self.parts.append(body)
            self.started, self.at_line_start = True, False
            if len(body) == len(text):
                return
            text = text[len(body) :]
        self._space.append(text)
        if "\n" in text:
            self.at_line_start = True

    def cut(self, *, is_tag: bool) -> None:
        """Note that a directive stood here. A tag separates words, and leaves a blank line if it had its own."""
        if self._before_cut is None:
            self._before_cut = "".join(self._space)
            self._space.clear()
            self._cut_line = "\n" in self._before_cut
            self._keeps_line = self._separates = is_tag
        elif "\n" in (between := "".join(self._space)):
            self._before_cut = self._close_cut()
            self._cut_line = True
            self._keeps_line = is_tag
        else:
            self._separates |= is_tag or bool(between)
            self._keeps_line &= is_tag
            self._space.clear()

    def _close_cut(self) -> str:
        before, after = self._before_cut or "", "".join(self._space)
        self._space.clear()
        if "\n" not in after:
            if not self.started:
                return ""
            if self._cut_line:
                return before
            return " " if before or after or self._separates else ""
        indent = after[after.rfind("\n") + 1 :]
        if not self.started:
            return indent
        breaks = before.count("\n") + after.count("\n") - (self._cut_line and not self._keeps_line)
        return ("\r\n" if "\r\n" in after else "\n") * min(breaks, 2) + indent
