"""Faults in which attachments are picked from a turn's events, and how often."""

import re
from posixpath import basename

from replyproof.protocol import Attachment, Delivery, MediaError, Pipeline, Reply, Upload
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import InChat, fault


@fault("media.delivered")
class PluralFieldIgnored(Pipeline):
    """Reads `mediaUrl`, and not `mediaUrls`."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [item for item in (event.media_url, *reply.media) if item]


@fault("media.delivered")
class PluralFieldShadowsSingular(Pipeline):
    """Takes `mediaUrls or [mediaUrl]`, so with both the single one is lost."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [item for item in (*(event.media_urls or [event.media_url or ""]), *reply.media) if item]


@fault("media.delivered")
class MediaWithoutTextSkipped(Pipeline):
    """Takes a payload with no text for an empty one."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return super().references(event, reply) if event.text.strip() else []


@fault("media.delivered")
class ToolMediaIgnored(Pipeline):
    """Skips tool results, media and all."""

    async def handle(self, event: Event) -> list[Delivery]:
        return [] if event.kind == "tool" else await super().handle(event)


@fault("media.delivered")
class ToolMediaLostBesideText(Pipeline):
    """Hides a tool result that has text, and its media with it."""

    async def handle(self, event: Event) -> list[Delivery]:
        return [] if event.kind == "tool" and event.text else await super().handle(event)


@fault("media.delivered")
class LastToolMediaWins(Pipeline):
    """Holds tool media for the final reply in one variable, which each tool overwrites."""

    held: tuple[str, ...] = ()

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        if event.kind == "tool":
            self.held = tuple(references) or self.held
            return []
        return [*self.held, *references] if event.kind == "final" else references


@fault("media.delivered")
class BlockMediaLeftToFinal(Pipeline):
    """Sends no media with a block, trusting the final reply to repeat it."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [] if event.kind == "block" else super().references(event, reply)


@fault("media.delivered")
class ActionSendsOneAttachment(Pipeline):
    """Sends only the first of a message action's attachments."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return super().references(event, reply)[: 1 if event.kind == "message" else None]


@fault("media.delivered")
class SentSetOutlivesTurn(InChat, Pipeline):
    """Never clears what it has sent, so a file asked for again in a later turn is dropped."""

    def is_repeat(self, key: str) -> bool:
        self.sent = self.memory.setdefault("sent", self.sent)
        return super().is_repeat(key)


@fault("media.delivered")
class RepeatsJudgedByName(Pipeline):
    """Takes two files of one name, in different folders, for the same."""

    def is_repeat(self, key: str) -> bool:
        return basename(key) in map(basename, self.sent)


@fault("media.delivered")
class UploadsCachedByPath(InChat, Pipeline):
    """Caches uploads by path, and sends the old bytes of a file that has changed."""

    async def load(self, key: str) -> Upload:
        if key not in self.memory:
            self.memory[key] = await super().load(key)
        upload: Upload = self.memory[key]
        return upload


@fault("media.delivered")
class VideoUnsupported(Pipeline):
    """Has a branch for images, audio and documents, and none for video."""

    async def load(self, key: str) -> Upload:
        upload = await super().load(key)
        if upload.mime.startswith("video/"):
            raise MediaError("this type of file is not supported")
        return upload


@fault("media.once")
class NoDedupe(Pipeline):
    """Sends whatever each payload names."""

    def is_repeat(self, key: str) -> bool:
        return False


@fault("media.once")
class SingularFieldNotDeduped(Pipeline):
    """Filters the final's `mediaUrls`, and forgets its `mediaUrl`."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        if event.kind == "final" and event.media_url:
            self.sent.discard(self.key(event.media_url))
        return super().references(event, reply)


@fault("media.once")
class OnlyLastBlockRemembered(Pipeline):
    """Each block's media replaces the record of the blocks before it."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        if event.kind == "block" and references:
            self.sent = set()
        return references


@fault("media.once")
class UrlsNotDeduped(Pipeline):
    """Remembers the temporary file of a download, which is new each time."""

    def is_repeat(self, key: str) -> bool:
        return not key.startswith("https:") and super().is_repeat(key)


@fault("media.once")
class LinesNotDeduped(Pipeline):
    """Filters the fields before it parses the text, so a `MEDIA:` line repeats a block's file."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        self.sent.difference_update(map(self.key, reply.media))
        return super().references(event, reply)


@fault("media.once")
class FinalMediaDroppedAfterBlocks(Pipeline):
    """Once a block has sent media, drops all of the final's."""

    block_had_media = False

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        self.block_had_media |= event.kind == "block" and bool(references)
        return [] if event.kind == "final" and self.block_had_media else references


@fault("media.once")
class RepeatTakesFinalText(Pipeline):
    """Skips a final whose media was all sent, although its text is new."""

    async def handle(self, event: Event) -> list[Delivery]:
        deliveries = await super().handle(event)
        repeats = event.kind == "final" and (event.media_url or event.media_urls) and not self.refusals
        return [item for item in deliveries if item.attachments or not repeats]


@fault("media.references")
class QueryStringDropped(Pipeline):
    """Cuts a URL at `?` to find its extension, and then fetches what is left."""

    def key(self, reference: str) -> str:
        return super().key(re.sub(r"^(https:[^?]*)\?.*", r"\1", reference))


@fault("delivery.order")
class AttachmentsSorted(Pipeline):
    """Removes repeats with `sorted(set(...))`."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return sorted(set(super().references(event, reply)))


@fault("delivery.order")
class DownloadsGoLast(Pipeline):
    """Loads attachments side by side and keeps them in the order they finish: files first."""

    async def attach(self, references: list[str], voice: bool) -> tuple[Attachment, ...]:
        return await super().attach(sorted(references, key=lambda item: item.startswith("https:")), voice)


@fault("delivery.failure-visible")
class BadAttachmentEndsLoop(Pipeline):
    """Has one `try` around the loop, so the attachments after a bad one are lost."""

    async def attach(self, references: list[str], voice: bool) -> tuple[Attachment, ...]:
        attachments: tuple[Attachment, ...] = ()
        for reference in references:
            refused = len(self.refusals)
            attachments += await super().attach([reference], voice)
            if len(self.refusals) > refused:
                break
        return attachments


@fault("delivery.failure-visible")
class BadAttachmentTakesText(Pipeline):
    """Loses the text that was to be the caption of an attachment that failed."""

    async def handle(self, event: Event) -> list[Delivery]:
        refused = len(self.refusals)
        deliveries = await super().handle(event)
        return [item for item in deliveries if item.attachments or len(self.refusals) == refused]


@fault("media.once")
class RepeatsJudgedBySpelling(Pipeline):
    """Compares references as they were written, so `a.png` and its absolute path are two files."""

    written: tuple[str, ...] = ()

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        self.sent.difference_update(self.key(item) for item in references if item not in self.written)
        self.written += tuple(references)
        return references


@fault("media.delivered")
class RewrittenFileTakenForRepeat(Pipeline):
    """Knows a repeat by its path, so a file that was corrected during the turn is not sent."""

    def has_changed(self, key: str, content: int) -> bool:
        return False


@fault("media.references")
class RepeatsJudgedWithoutQuery(Pipeline):
    """Compares URLs up to the `?`, so two charts from one service are one."""

    def is_repeat(self, key: str) -> bool:
        return key.partition("?")[0] in (sent.partition("?")[0] for sent in self.sent)
