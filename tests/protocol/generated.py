"""Seeded Markdown in which every word is different, and what must hold for any rendering of it."""

import itertools
import re

from replyproof.protocol import DiscordMarkdown, PlainText, SlackMrkdwn, TelegramEntities, TelegramHtml

RENDERERS = [PlainText(), TelegramEntities(), TelegramHtml(), DiscordMarkdown(), SlackMrkdwn()]
WORD = re.compile(r"w\d+z")
URL = re.compile(r"https://example\.com/p\d+q")
SOURCE_MARK = re.compile(r"[*`\\#]|~~|\]\(|--|(?<!\w)_|_(?!\w)|&\w+;|</?(?:b|i|a|code|pre)\b")


class Writer:
    def __init__(self, chance):
        self.chance, self.numbers = chance, itertools.count()

    def some(self, make, most, between):
        return between.join(make() for _ in range(self.chance.randint(1, most)))

    def word(self):
        shape = self.chance.choice(["{}"] * 6 + ["{},", "я{}я", "😀{}", "Vec<{}>", "a_{}_b", "{} &", "({})"])
        return shape.format(f"w{next(self.numbers)}z") + self.chance.choice(["x", "語"])

    def words(self):
        return self.some(self.word, self.chance.choice([2, 4, 40]), " ").removeprefix("😀")

    def inline(self, marks=("**", "*", "~~", "`", "[")):
        mark = self.chance.choice([*marks, "", ""])
        if mark == "[":
            return f"[{self.words()}](https://example.com/p{next(self.numbers)}q)"
        if mark in ("", "`"):
            return f"{mark}x{self.words()}{mark}"
        inner = self.inline([other for other in marks if other != mark])
        return f"{mark}x{self.word()} {inner} {self.word()}{mark}"

    def line(self):
        return self.some(self.inline, 3, " ")

    def block(self):
        line, some = self.line, self.some
        return self.chance.choice(
            [
                lambda: some(line, 3, "\n"),
                lambda: f"## {line()}",
                lambda: some(lambda: f"- {line()}\n  - {line()}", 3, "\n"),
                lambda: some(lambda: f"1. {line()}", 4, "\n"),
                lambda: some(lambda: f"> {line()}", 3, "\n"),
                lambda: f"```py\n{some(lambda: '    ' + self.words(), 6, chr(10))}\n```",
                lambda: "| a | b |\n|---|--:|\n" + some(lambda: f"| {self.word()} | {self.inline()} |", 8, "\n"),
                lambda: "---",
            ]
        )()

    def reply(self):
        return f"{self.line()}\n\n{self.some(self.block, 5, 2 * chr(10))}"


def check_any_text(text, limit):
    """Whatever the text, every part and preview fits, and no entity leaves its message."""
    for renderer in RENDERERS:
        for part in filter(None, (*renderer.parts(text, limit), renderer.preview(text, limit))):
            size = renderer.length(part)
            assert 0 < size <= limit, (text, limit, renderer)
            assert all(0 <= item["offset"] < item["offset"] + item["length"] <= size for item in part.entities), text
