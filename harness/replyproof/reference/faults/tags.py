"""Faults in reply tags and voice notes."""

import re
from dataclasses import replace

from replyproof.protocol import Attachment, Delivery, Outgoing, Pipeline, Preview, Reply, Scanner, Sender
from replyproof.protocol.parser import Surroundings
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import WITH_VOICE, InChat, fault

_CURRENT, _VOICE = "[[reply_to_current]]", "[[audio_as_voice]]"


@fault("reply.current")
class CurrentTagOnlyStripped(Scanner):
    """Removes `[[reply_to_current]]`, and does nothing about it."""

    def apply_tag(self, tag: re.Match[str]) -> None:
        super().apply_tag(tag)
        self.reply.reply_to_current = False


@fault("reply.current")
class TagOnlyAtStart(Scanner):
    """Looks for a reply tag with `startswith`."""

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        return None if self.visible.started and text.startswith("[[reply", at) else super().take_tag(text, at, layout)


@fault("reply.current")
class SecondTagLeftIn(Scanner):
    """Removes a reply tag with `count=1`, and leaves a second copy."""

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        return (
            None
            if self.reply.reply_to_current and text.startswith(_CURRENT, at)
            else super().take_tag(text, at, layout)
        )


@fault("reply.current")
class TagLeftInCaption(Pipeline):
    """Builds a caption from the raw text."""

    def new_text(self, event: Event, reply: Reply) -> str:
        is_caption = event.kind != "tool" and (event.media_url or event.media_urls) and _CURRENT in event.text
        return event.text if is_caption else super().new_text(event, reply)


@fault("reply.current")
class ReplyLostOnMedia(Sender):
    """Passes the reply target when it sends text, and not when it sends a file."""

    def outgoing(self, part: Delivery, reply_to: str | None) -> Outgoing:
        return super().outgoing(part, None if part.attachments else reply_to)


@fault("reply.current")
class BlockTagsOnlyStripped(Pipeline):
    """Obeys a reply tag in the final reply only."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        return super().reply_target(event, reply if event.kind == "final" else Reply())


@fault("reply.current")
class FirstMessageStaysCurrent(InChat, Pipeline):
    """Stores the current message when the chat opens, and never again."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        self.message_id = self.memory.setdefault("current", self.message_id)
        return super().reply_target(event, reply)


@fault("reply.current")
class LateTagLostInPreview(Preview):
    """Edits its preview into the final text, though the tag came after the preview was sent."""

    async def show(self, text: str, reply_to: str | None) -> None:
        await super().show(text, reply_to if self.message_id is None else self.reply_to)

    def can_become(self, message: Outgoing) -> bool:
        return super().can_become(replace(message, reply_to=self.reply_to))


@fault("reply.explicit")
class AnyTagMeansCurrent(Pipeline):
    """Replies to the current message whatever the tag names."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        return super().reply_target(event, Reply(reply_to_current=True) if reply.reply_to_id else reply)


@fault("reply.explicit", on=("generic", "control-ui", "slack"))
class IdsMustBeDigits(Scanner):
    """Reads the id with `\\d+`."""

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        is_unread = re.match(r"\[\[reply_to:(?! *\d+ *\]\])[^\]]+\]\]", text[at:])
        return None if is_unread else super().take_tag(text, at, layout)


@fault("reply.explicit")
class FirstTagWins(Pipeline):
    """Keeps a turn's first reply target, when a later block names another."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        return super().reply_target(event, Reply() if self.tagged_target else reply)


@fault("reply.explicit")
class TargetOutlivesTurn(InChat, Pipeline):
    """Keeps the reply target for the next turn."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        self.tagged_target = self.memory.get("target")
        target = super().reply_target(event, reply)
        self.memory["target"] = self.tagged_target
        return target


@fault("code.inert")
class TagsInCodeObeyed(Scanner):
    """Replaces tags everywhere, code included."""

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        return super().take_tag(text, at, Blind(layout) if self.overlooks(text, at) else layout)

    def overlooks(self, text: str, at: int) -> bool:
        return True


@fault("code.inert")
class InlineCodeUnknown(TagsInCodeObeyed):
    """Leaves tags alone in code blocks, and obeys those in inline code."""

    def overlooks(self, text: str, at: int) -> bool:
        return "`" in text[:at].rpartition("\n")[2]


@fault("code.inert")
class IndentedCodeUnknown(TagsInCodeObeyed):
    """Leaves tags alone between backticks, and obeys those in indented code."""

    def overlooks(self, text: str, at: int) -> bool:
        return text[:at].rpartition("\n")[2].startswith(("    ", "\t")) and "```" not in text[:at]


class Blind:
    """Surroundings in which nothing is code."""

    def __init__(self, layout: Surroundings) -> None:
        self._layout = layout

    def in_code(self, position: int) -> bool:
        return False

    def in_wrapper(self, position: int) -> bool:
        return False

    def image_address(self, start: int, end: int) -> str | None:
        return self._layout.image_address(start, end)


@fault("voice.hint", on=WITH_VOICE)
class VoiceTagOnlyStripped(Pipeline):
    """Removes `[[audio_as_voice]]`, and sends an ordinary file."""

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return event.audio_as_voice


@fault("voice.hint", on=WITH_VOICE)
class VoiceFieldIgnored(Pipeline):
    """Obeys the tag, and not a payload's `audioAsVoice`."""

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return reply.audio_as_voice


@fault("voice.hint", on=WITH_VOICE)
class VoiceOnlyInFinal(Pipeline):
    """Passes the voice flag on for the final reply only."""

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return event.kind == "final" and super().wants_voice(event, reply)


@fault("voice.hint", on=WITH_VOICE)
class VoiceOnlyForFirstAttachment(Pipeline):
    """Applies the voice tag to the first attachment alone."""

    async def attach(self, references: list[str], voice: bool) -> tuple[Attachment, ...]:
        return await super().attach(references[:1], voice) + await super().attach(references[1:], False)


@fault("voice.hint", on=WITH_VOICE)
class VoiceTagShownWithoutAudio(Pipeline):
    """Removes the voice tag only on the path that sends media."""

    def new_text(self, event: Event, reply: Reply) -> str:
        is_left = reply.audio_as_voice and not self.references(event, reply)
        return f"{_VOICE} " * is_left + super().new_text(event, reply)


@fault("voice.default", on=WITH_VOICE)
class AllAudioIsVoice(Pipeline):
    """Sends audio as a voice note whenever the format allows."""

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return True


@fault("voice.default", on=WITH_VOICE)
class VoiceFlagSticks(Pipeline):
    """Keeps the voice flag for the rest of the turn."""

    voice = False

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        self.voice |= super().wants_voice(event, reply)
        return self.voice


@fault("voice.default", on=WITH_VOICE)
class VoiceFlagOutlivesTurn(InChat, Pipeline):
    """Keeps the final reply's voice flag for the next turn."""

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        voice = super().wants_voice(event, reply) or bool(self.memory.get("voice"))
        if event.kind == "final":
            self.memory["voice"] = voice
        return voice


@fault("voice.default", on=("generic",))
class VoiceForAnyMedia(Sender):
    """With the tag, sends pictures as voice notes too."""

    def is_voice(self, attachment: Attachment) -> bool:
        return attachment.voice


@fault("directives.independent", on=WITH_VOICE)
class VoiceNoteCannotReply(Pipeline):
    """Handles the two tags with `if` and `elif`."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        return super().reply_target(event, Reply() if reply.audio_as_voice else reply)


class _MissesSpelling(Scanner):
    missed = ""

    def take_tag(self, text: str, at: int, layout: Surroundings) -> int | None:
        return None if re.match(self.missed, text[at : at + 80]) else super().take_tag(text, at, layout)


@fault("reply.explicit")
class SpaceAfterColonUnknown(_MissesSpelling):
    """Does not know `[[reply_to: 7]]`."""

    missed = r"\[\[reply_to: "


@fault("reply.current")
class PaddedTagUnknown(_MissesSpelling):
    """Does not know `[[ reply_to_current ]]`."""

    missed = r"\[\[ "


@fault("reply.current")
class TagCaseMatters(_MissesSpelling):
    """Does not know `[[Reply_To_Current]]`."""

    missed = r"\[\[\w*[A-Z]"
