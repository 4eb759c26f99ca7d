"""The record of what happened at the world's edge, and the chat that it adds up to."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

Actor = Literal["user", "agent", "chat", "web", "file", "guard", "target"]

# Message ids differ from one play to the next, so the transcript uses labels: these two, "user-2" for
# the second turn's message, and "#1", "#2" for the target's own. An id that is none of them stays as given.
EARLIER = "earlier"
DRAFT = "draft"
NEW_THREAD = "new thread"
ENDINGS = ("crash", "hang", "flood")


def user_label(turn: int) -> str:
    return f"user-{turn + 1}"


def name_of_place(place: tuple[str, str]) -> str:
    chat, thread = place
    name = {"": "the direct chat", "other": "the other direct chat"}.get(chat, f"the {chat}")
    if not thread:
        return f"{name}'s General topic" if chat.endswith("forum") else name
    return f"{name}'s {thread}" if thread.endswith(("thread", "topic")) else f"a thread on {thread} in {name}"


class Attachment(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str = ""
    """Empty where the platform shows no name, as for a photo."""
    source: str | None = None
    """The key in the scenario's `files` or `web`, if these are its bytes or its picture, or the platform fetched it."""
    mime: str = ""
    size: int = 0
    voice: bool = False
    url: str | None = None
    """Set when the target handed the platform a URL instead of bytes."""
    broken: bool = False
    """The user sees an attachment that does not load."""
    altered_from: str | None = None
    """The key of a file that these bytes came from, but are not the current content of."""
    form: str = ""
    """How it is presented, where the target has a choice: photo, document, video, audio, animation or sticker."""
    hidden_name: str = ""
    """The name that it was uploaded under, where the platform shows none."""
    hidden_mime: str = ""
    """The type that it was uploaded as, where the platform ignores that and goes by the content."""

    def unnamed(self, **changes: Any) -> "Attachment":
        """This file, presented so that nobody sees its name."""
        return replace(self, name="", hidden_name=self.name or self.hidden_name, **changes)

    @property
    def label(self) -> str:
        return self.source or self.url or self.name or "an unknown file"

    @property
    def marked_label(self) -> str:
        return self.label + " (voice)" * self.voice + " (broken)" * self.broken

    @property
    def renaming(self) -> str:
        """The words "as NAME", if it went under a name that its label does not show."""
        return f"as {self.name}" if self.name and not self.label.endswith(self.name) else ""


StyleKind = Literal["bold", "italic", "underline", "strike", "spoiler", "code", "code-block", "quote", "heading"]


class Style(Struct, frozen=True, gc=False):
    """Formatting that a person sees on `text[start:end]`."""

    kind: StyleKind
    start: int
    end: int


def tidy_styles(text: str, styles: Iterable[Style]) -> tuple[Style, ...]:
    """One spelling for what looks the same: inside the text, in order, and joined where they touch."""
    joined: list[Style] = []
    for style in sorted(styles, key=lambda style: (style.kind, style.start)):
        start, end = max(style.start, 0), min(style.end, len(text))
        if joined and (last := joined[-1]).kind == style.kind and start <= last.end:
            start, end = joined.pop().start, max(end, last.end)
        joined.append(Style(style.kind, start, end))
    blocks = {style.start for style in joined if style.kind == "code-block"}
    kept = [
        Style(style.kind, style.start, style.start + len(inside.rstrip("\n")))
        for style in joined
        if (inside := text[style.start : max(style.end, 0)]).strip()
        and (style.kind != "code" or style.start not in blocks)
    ]
    return tuple(sorted(kept, key=lambda style: (style.start, -style.end)))


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    """One of the target's messages as a person sees it: `text` has the platform's markup decoded."""

    id: str
    turn: int = 0
    text: str = ""
    reply_to: str | None = None
    attachments: tuple[Attachment, ...] = ()
    canvas: tuple[dict[str, Any], ...] = ()
    links: tuple[str, ...] = ()
    """Where the text's links lead, when the text itself does not show it."""
    notifies: tuple[str, ...] = ()
    """Whom its mentions would alert, on Discord and Slack: everyone, here, channel, user:ID or role:ID."""
    starts_in_code: bool = False
    """Its first line is in a rendered code block, where no platform trims the indentation."""
    styles: tuple[Style, ...] = ()
    chat: str = ""
    """Empty for the user's direct chat. Else group or forum, or for a second chat: other, other group, other forum."""
    thread: str = ""
    """The scenario's thread or topic, or its other one. One that the target opened has its first message's label."""

    @property
    def place(self) -> tuple[str, str]:
        return self.chat, self.thread

    @property
    def reply_target(self) -> str | None:
        """The message that it quotes, or else the one that the target opened its thread on."""
        if self.reply_to is not None or not self.thread or self.thread.endswith(("thread", "topic")):
            return self.reply_to
        return self.thread


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of the timeline.

    - user: `message` or `timer`, with its `text`, `chat` and `thread`. `note` says if the second bot is asked.
    - agent: the event's kind, with its `text` and its references in `media`.
    - chat: the platform's method. `message` is the message as it now stands, or `removed` its id, or `status` and
      `note` say why the call was refused. `media` has the keys of the files that the call carried. A sign such as
      "typing" is an `activity`. Each has its `chat`, and what shows has its `thread`.
    - web: an HTTP method, `handed` for a URL given to the platform, or `connect`; with `url`, `address` and `status`.
    - file: `read`, with the path in `text`.
    - guard: `unknown` for a request that nothing in the world serves, or `blocked`; explained in `note`. Also
      `wrong-chat`: `note` says where a call went, `text` what it would have shown, and `media` what it carried.
    - target: `crash`, `hang` or `flood`, with the cause in `note` and a traceback or stderr in `text`. Also `output`,
      for what it printed, and `note`.
    """

    at: float
    actor: Actor
    action: str
    turn: int = 0
    text: str = ""
    media: tuple[str, ...] = ()
    message: Message | None = None
    removed: str | None = None
    url: str = ""
    address: str = ""
    status: int = 0
    retry_after: float = 0
    note: str = ""
    chat: str = ""
    thread: str = ""
    activity: str = ""

    @property
    def place(self) -> tuple[str, str]:
        return self.chat, self.thread


def preview_of(block: dict[str, Any]) -> dict[str, Any]:
    """The fields of a canvas, also if a target stored it without a `preview`."""
    preview = block.get("preview")
    return preview if isinstance(preview, dict) else block


def chat_after(entries: Iterable[Entry]) -> list[Message]:
    """The target's messages once these entries have happened, with the draft, if one is showing."""
    shown: dict[str, Message] = {}
    for entry in entries:
        if entry.message is not None:
            if entry.message.id not in shown:
                shown.pop(DRAFT, None)
            shown[entry.message.id] = entry.message
        elif entry.removed is not None:
            shown.pop(entry.removed, None)
    return list(shown.values())


class Transcript(Struct, frozen=True, omit_defaults=True, gc=False):
    entries: tuple[Entry, ...] = ()

    @property
    def messages(self) -> list[Message]:
        """The settled chat."""
        return [message for message in chat_after(self.entries) if message.id != DRAFT]

    @property
    def cut_short(self) -> bool:
        """Whether the target crashed, hung or flooded."""
        return any(entry.actor == "target" and entry.action in ENDINGS for entry in self.entries)

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages if message.text)

    @property
    def attachments(self) -> list[Attachment]:
        return [attachment for message in self.messages for attachment in message.attachments]

    @property
    def canvas(self) -> list[dict[str, Any]]:
        return [canvas for message in self.messages for canvas in message.canvas]
