"""Faults in the mode where only message actions show, and in the web UI's commentary and working directory."""

from replyproof.protocol import Delivery, FilePolicy, Pipeline, Reply, TurnRunner, Upload
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.files import NoReadPolicy, TypeFromExtension
from replyproof.reference.faults.registry import WEB_UI, InChat, changed, fault


class _AlsoShows(Pipeline):
    kinds: tuple[str, ...] = ()

    def shows(self, kind: str) -> bool:
        return kind in self.kinds or super().shows(kind)


@fault("media.tool-only")
class ToolOnlyModeIgnored(_AlsoShows):
    """Delivers the final reply in every mode."""

    kinds = ("final",)


@fault("media.tool-only")
class ToolOnlyShowsBlocks(_AlsoShows):
    """Holds back the final reply in that mode, and not blocks."""

    kinds = ("block",)


@fault("media.tool-only")
class ToolOnlyShowsPreviews(_AlsoShows):
    """Holds back payloads in that mode, and still streams."""

    kinds = ("delta",)


@fault("media.tool-only", on=WEB_UI)
class ToolOnlyShowsCommentary(_AlsoShows):
    """Shows commentary in every mode."""

    kinds = ("commentary",)


@fault("media.tool-only")
class ToolOnlyObeysLines(InChat, ToolOnlyModeIgnored):
    """Hides the final's text in that mode, and still attaches its `MEDIA:` lines."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return "" if self.turn.message_tool_only and event.kind == "final" else super().new_text(event, reply)


@fault("media.tool-only")
class ToolOnlyDropsActionMedia(InChat, Pipeline):
    """Attaches nothing in that mode, not even for a message action."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [] if self.turn.message_tool_only else super().references(event, reply)


@fault("media.commentary", on=WEB_UI)
class CommentaryLinesIgnored(Pipeline):
    """Reads commentary as it does a block, where a `MEDIA:` line attaches nothing."""

    def text_attaches(self, kind: str) -> bool:
        return kind == "final"


@fault("media.commentary", on=WEB_UI)
class CommentaryMediaHeldToEnd(Pipeline):
    """Attaches commentary's files only with the final reply."""

    held: tuple[str, ...] = ()

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        if event.kind == "commentary":
            self.held += tuple(references)
            return []
        return [*self.held, *references] if event.kind == "final" else references


@fault("media.commentary", on=WEB_UI)
class UncommittedLinesAttach(TurnRunner):
    """Takes commentary's files from the deltas, and not from the text that was committed."""

    async def on_payload(self, event: Event) -> None:
        if event.kind == "commentary" and self.stream:
            self.stream.finish()
            event = changed(event, media_urls=tuple(self.stream.reply.media))
        await super().on_payload(event)


class _CommentaryLoadsItself(Pipeline):
    policy = FilePolicy
    in_commentary = False

    async def handle(self, event: Event) -> list[Delivery]:
        self.in_commentary = event.kind == "commentary"
        return await super().handle(event)

    async def load(self, key: str) -> Upload:
        if self.in_commentary and key.startswith("/"):
            return self.policy(self.files.workspace, self.files.home, self.files.readable).load(key)
        return await super().load(key)


@fault("media.read-policy", on=WEB_UI)
class CommentarySkipsPolicy(_CommentaryLoadsItself):
    """Applies the read policy to the final reply, and not to commentary."""

    policy = NoReadPolicy


@fault("media.type-check", on=WEB_UI)
class CommentarySkipsTypeCheck(_CommentaryLoadsItself):
    """Believes the name of a file that commentary attaches."""

    policy = TypeFromExtension


@fault("media.web-chat", on=WEB_UI)
class SessionFolderIgnored(InChat, FilePolicy):
    """Starts relative paths at the workspace, wherever the session works."""

    def locate(self, reference: str) -> str:
        self.workspace = str(self.turn.workspace)
        return super().locate(reference)


@fault("media.web-chat", on=WEB_UI)
class MissingFileShowsItsLine(InChat, Pipeline):
    """Puts a `MEDIA:` line back when the session's folder does not have its file."""

    def notice(self) -> Delivery:
        lines = [f"MEDIA:{item.reference}" for item in self.refusals.values() if self.turn.session_cwd]
        return Delivery("\n".join(lines)) or super().notice()
