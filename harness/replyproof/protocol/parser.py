"""Take the directives out of a reply. The streaming filter runs the same scanner, so the two cannot disagree."""

import re
from typing import Protocol

from . import grammar
from .embeds import canvas_from_shortcode
from .layout import Layout
from .outline import Undecided
from .references import Piece, find_references, remote_refusal
from .reply import Rejected, Reply
from .urls import without_credentials
from .visible import VisibleText

MAX_ID_LENGTH = 256

_NOT_IN_ID = re.compile(r"[\x00-\x1f\x7f-\x9f\[\]]")


class Surroundings(Protocol):
    """The questions that a scan asks about Markdown. Each may raise `Undecided`."""

    def in_code(self, position: int) -> bool: ...

    def in_wrapper(self, position: int) -> bool: ...

    def image_address(self, start: int, end: int) -> str | None: ...


def parse_reply(text: str, markdown_images: bool = False, embeds: bool = False) -> Reply:
    """What a final reply means: its visible text, attachments, tags and canvases."""
    return Scanner(markdown_images, embeds).parse(text)


class Scanner:
    """Reads one reply, whole or in pieces.

    `media_lines=False` is for text that may not attach anything. `redact=True` hides refused paths, and the
    credentials of refused URLs, which stay in the text.

    Each `take_` step returns where its directive ends, or None for prose.
    """

    def __init__(
        self, markdown_images: bool = False, embeds: bool = False, *, media_lines: bool = True, redact: bool = False
    ) -> None:
        self.markdown_images = markdown_images
        self.embeds = embeds
        self.media_lines = media_lines
        self.redact = redact
        self.reply = Reply()
        self.visible = VisibleText()
        self._complete = True
        self._dropped_broken_tag = False

    def openings(self, complete: bool) -> re.Pattern[str]:
        return grammar.openings(self.media_lines, self.markdown_images, self.embeds, complete)

    def parse(self, text: str) -> Reply:
        if "[" in text or "MEDIA:" in text:
            self.scan(text, Layout(text, True), True)
            return self.settle("".join(self.visible.parts))
        return self.settle(text.rstrip())

    def settle(self, text: str) -> Reply:
        self.reply.silent = len(text) <= grammar.MAX_SILENCE and bool(grammar.SILENCE.whole.fullmatch(text))
        self.reply.text = "" if self.reply.silent else text
        return self.reply

    def scan(self, text: str, layout: Surroundings, complete: bool) -> int:
        """Read as much of `text` as is certain, and return how much that was."""
        self._complete = complete
        search, add = self.openings(complete).search, self.visible.add
        done = at = 0
        while opening := search(text, at):
            at = opening.start()
            if at > done:
                add(text[done:at])
                done = at
            try:
                end = self.take(opening[0], text, at, layout)
            except Undecided:
                return at
            if end is None:
                at += 1
            else:
                done = at = end
        if done < len(text):
            add(text[done:])
        return len(text)

    def take(self, opening: str, text: str, at: int, layout: Surroundings) -> int | None:
        if opening == "[[":
            return self.take_tag(text, at, layout)
        if opening[0] == "M":
            return self.take_media_line(text, at, layout)
        if opening.endswith("!["):
            return self.take_image(grammar.image_syntax(opening), text, at, layout)
        if opening.lower() == "[embed":
            return self.take_embed(text, at, layout)
        if at + len(opening) == len(text) and not self._complete:
            raise Undecided
        return None

    def _match(self, syntax: grammar.Syntax, text: str, at: int) -> re.Match[str] | None:
        match = syntax.whole.match(text, at)
        if not match and not self._complete and syntax.unfinished.match(text, at):
            raise Undecided
        return match

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        tag = self._match(grammar.TAG, text, at)
        if not tag:
            return self.take_broken_tag(text, at, layout)
        if layout.in_code(at):
            return None
        self.apply_tag(tag)
        self.visible.cut(is_tag=True)
        return tag.end()

    def apply_tag(self, tag: re.Match[str]) -> None:
        named = tag["id"]
        if tag["current"]:
            self.reply.reply_to_current = True
        elif named is None:
            self.reply.audio_as_voice = True
        else:
            if "[[" in named:
                named = grammar.VOICE_TAG.whole.sub(" ", named)
                self.reply.audio_as_voice = True
            self.reply.reply_to_id = _NOT_IN_ID.sub("", named).strip()[:MAX_ID_LENGTH] or self.reply.reply_to_id

    def take_broken_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        """Models drop a closing bracket from the tag that opens a reply. It is hidden, and targets nothing."""
        if self.visible.started or self._dropped_broken_tag:
            return None
        if not self._complete and grammar.BROKEN_TAG.unfinished.match(text, at):
            raise Undecided
        tag = grammar.BROKEN_TAG.whole.match(text, at)
        if not tag or layout.in_code(at):
            return None
        self._dropped_broken_tag = True
        self.visible.cut(is_tag=True)
        return tag.end()

    def take_embed(self, text: str, at: int, layout: Surroundings) -> int | None:
        shortcode = self._match(grammar.EMBED, text, at)
        if not shortcode or not (canvas := canvas_from_shortcode(shortcode["attributes"])) or layout.in_code(at):
            return None
        self.reply.canvas.append(canvas)
        self.visible.cut(is_tag=False)
        return shortcode.end()

    def take_image(self, syntax: grammar.Syntax, text: str, at: int, layout: Surroundings) -> int | None:
        image = self._match(syntax, text, at)
        if not image or not (url := layout.image_address(*image.span("image"))):
            return None
        if refusal := remote_refusal(url):
            if text[at] != "!":
                return None  # It comes up again without its wrapper.
            self.reply.rejected.append(Rejected(url, refusal))
            if self.redact and (safe := without_credentials(url)) != url:
                self.visible.add(f"!{image['alt']}({safe})")
                return image.end()
            return None
        self.reply.media.append(url)
        if text[at] == "[":
            # The link outlives its picture, so it needs a label.
            self.visible.add(image["alt"] + image["link"] if image["alt"][1:-1].strip() else image["link"][1:-1])
        else:
            self.visible.cut(is_tag=False)
        return image.end()

    def take_media_line(self, text: str, at: int, layout: Surroundings) -> int | None:
        if not self.visible.at_line_start:
            return None
        end = text.find("\n", at)
        if end < 0:
            if not self._complete:
                if text.startswith("MEDIA:", at) and layout.in_wrapper(at):
                    return None
                raise Undecided
            end = len(text)
        line = text[at + len("MEDIA:") : end].rstrip()
        end = at + len("MEDIA:") + len(line)
        bare = self._without_directives(line, apply=False) if "[" in line else line
        pieces = find_references(bare)
        if not pieces or layout.in_wrapper(at):
            return None
        if bare != line:
            self._without_directives(line, apply=True)
        self.apply_media_line(bare, pieces)
        return end

    def _without_directives(self, line: str, apply: bool) -> str:
        """A tag or shortcode beside a reference is no part of it."""

        def cut_tag(tag: re.Match[str]) -> str:
            if apply:
                self.apply_tag(tag)
            return " "

        def cut_embed(shortcode: re.Match[str]) -> str:
            canvas = canvas_from_shortcode(shortcode["attributes"])
            if canvas and apply:
                self.reply.canvas.append(canvas)
            return " " if canvas else shortcode[0]

        line = grammar.TAG.whole.sub(cut_tag, line)
        return grammar.EMBED.whole.sub(cut_embed, line) if self.embeds else line

    def apply_media_line(self, line: str, pieces: list[Piece]) -> None:
        attaches = False
        for piece in pieces:
            if piece.refusal:
                self.reply.rejected.append(Rejected(piece.reference, piece.refusal))
            else:
                self.reply.media.append(piece.reference)
                attaches = True
        # A line that only names refused URLs stays as written, keyword included.
        if not attaches and all(piece.remote for piece in pieces):
            self.visible.add("MEDIA:")
        else:
            self.visible.cut(is_tag=False)
        done = 0
        for piece in pieces:
            if piece.start > done:
                self.visible.add(line[done : piece.start])
            done = piece.end
            if piece.refusal and piece.remote and self.redact:
                self.visible.add(without_credentials(piece.reference))
            elif piece.refusal and (piece.remote or attaches) and not self.redact:
                self.visible.add(line[piece.start : done])
            elif piece.start:
                self.visible.cut(is_tag=False)
        if done < len(line):
            self.visible.add(line[done:])
