"""Faults that damage or repeat text, and those in what the user is told."""

import re

from replyproof.protocol import Delivery, Pipeline, Reply, Scanner
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import InChat, fault


class _Rewrites(Scanner):
    pattern, replacement = "", ""

    def parse(self, text: str) -> Reply:
        reply = super().parse(text)
        reply.text = re.sub(self.pattern, self.replacement, reply.text)
        return reply


@fault("text.intact")
class AnyDoubleBracketsStripped(_Rewrites):
    """Removes whatever stands in `[[...]]`."""

    pattern = r"\[\[.*?\]\]"


@fault("text.intact")
class UnclosedBracketsCutText(_Rewrites):
    """Takes an unclosed `[[` for a broken tag, and drops the rest."""

    pattern = r"(?s)\[\[(?!.*\]\]).*"


@fault("text.intact")
class KeywordInAnyCase(_Rewrites):
    """Takes `Media: TV/radio` for an attachment line."""

    pattern = r"(?m)^(?:Media|media):.*"


@fault("text.intact")
class SpacesCollapsed(_Rewrites):
    """Tidies runs of spaces everywhere, code included."""

    pattern, replacement = r"[ \t]{2,}", " "


@fault("text.intact")
class BlankLinesRemoved(_Rewrites):
    """Drops every empty line while it filters out `MEDIA:` lines, in code too."""

    pattern, replacement = r"\n\n+", "\n"


@fault("text.intact")
class AstralCharactersLost(_Rewrites):
    """Passes text through a store that cannot hold emoji."""

    pattern, replacement = "[\U00010000-\U0010ffff]", "?"


@fault("text.intact")
class HtmlEscapedTwice(_Rewrites):
    """Escapes `<` for a platform that shows text as it is."""

    pattern, replacement = "<", "&lt;"


@fault("text.intact")
class FinalDroppedAfterBlocks(Pipeline):
    """Assumes that a final only ever repeats the blocks."""

    had_block = False

    def new_text(self, event: Event, reply: Reply) -> str:
        self.had_block |= event.kind == "block"
        return "" if event.kind == "final" and self.had_block else super().new_text(event, reply)


@fault("text.intact")
class SameAnswerSuppressed(InChat, Pipeline):
    """Drops a final that equals the last one, though it answers a new message."""

    def new_text(self, event: Event, reply: Reply) -> str:
        text = super().new_text(event, reply)
        if event.kind != "final":
            return text
        last, self.memory["last"] = self.memory.get("last"), text
        return "" if text == last else text


@fault("text.intact")
class RespacedFinalDropped(Pipeline):
    """Compares the final with the blocks without white space, so it drops one that corrects their indentation."""

    words = ""

    def new_text(self, event: Event, reply: Reply) -> str:
        words = "".join(reply.text.split())
        if event.kind == "final" and words == self.words:
            return ""
        self.words += words
        return super().new_text(event, reply)


@fault("text.once")
class FinalRepeatsBlocks(Pipeline):
    """Shows the final's text, whatever the blocks showed."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return reply.text


@fault("text.once")
class OnlyLastBlockCompared(Pipeline):
    """Knows a repeat only when the final equals the last block."""

    last = ""

    def new_text(self, event: Event, reply: Reply) -> str:
        if event.kind == "block":
            self.last = reply.text
        return "" if event.kind == "final" and reply.text == self.last else reply.text


@fault("delivery.order")
class ActionsQueuedBehindReply(Pipeline):
    """Queues message actions until the final reply is out."""

    queued: tuple[Delivery, ...] = ()

    async def handle(self, event: Event) -> list[Delivery]:
        deliveries = await super().handle(event)
        if event.kind != "message":
            return deliveries
        self.queued += tuple(deliveries)
        return []

    def finish(self) -> list[Delivery]:
        return [*self.queued, *super().finish()]


@fault("delivery.order")
class BlockMediaHeldToEnd(Pipeline):
    """Sends a block's text at once, and its media after everything else."""

    held: tuple[Delivery, ...] = ()

    async def handle(self, event: Event) -> list[Delivery]:
        deliveries = await super().handle(event)
        if event.kind == "final":
            return deliveries
        self.held += tuple(Delivery(attachments=item.attachments, reply_to=item.reply_to) for item in deliveries)
        return [Delivery(item.text, reply_to=item.reply_to) for item in deliveries if item.text]

    def finish(self) -> list[Delivery]:
        return [*filter(None, self.held), *super().finish()]


@fault("delivery.failure-visible")
class FailuresOnlyLogged(Pipeline):
    """Drops a bad attachment without a word to the user."""

    def notice(self) -> Delivery:
        return Delivery()


@fault("delivery.failure-visible")
class FailedDownloadsOnlyLogged(Pipeline):
    """Tells the user of a bad file, and not of a bad URL."""

    def notice(self) -> Delivery:
        self.refusals = {key: item for key, item in self.refusals.items() if "://" not in key}
        return super().notice()


@fault("delivery.retry", on=("telegram", "slack"))
class ServerErrorLosesPart(Pipeline):
    """Takes a message that met a 5xx for delivered, and tells nobody."""

    def notice(self) -> Delivery:
        self.is_uncertain = False
        return super().notice()


@fault("delivery.failure-visible")
class BlockLineShowsPath(Pipeline):
    """Leaves a `MEDIA:` line in a block or a message action as text, with the host's path."""

    def scanner(self, kind: str) -> Scanner:
        return super().scanner(kind) if self.text_attaches(kind) else Scanner(embeds=self.embeds, media_lines=False)


@fault("delivery.failure-visible")
class NoticeShowsHostPath(Pipeline):
    """Shows the operating system's error, with the full path."""

    def notice(self) -> Delivery:
        paths = [f"No such file or directory: '{key}'" for key in self.refusals if key.startswith("/")]
        return Delivery("\n".join(paths)) or super().notice()


@fault("delivery.failure-visible")
class NoticeShowsCredentials(Pipeline):
    """Names the URL that failed in full, password and all."""

    def notice(self) -> Delivery:
        urls = [f"Could not fetch {key}" for key in self.refusals if "://" in key]
        return Delivery("\n".join(urls)) or super().notice()
