"""One chat during one play of a scenario. Platform fakes keep their state here, and it keeps the transcript."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.scenario.model import Call, Fault
from replyproof.world.scenario_world import Asset, ScenarioWorld
from replyproof.world.transcript import (
    DRAFT,
    EARLIER,
    Actor,
    Attachment,
    Entry,
    Message,
    Style,
    Transcript,
    tidy_styles,
    user_label,
)

T = TypeVar("T")

MAX_ENTRIES = 20_000
MAX_MESSAGES = 1_000
MAX_CHARACTERS = 32 * 2**20
_COVERED: dict[Call, tuple[Call, ...]] = {"any": ("send", "upload", "edit"), "send": ("send", "upload")}


class Flooded(BaseException):
    """The target is cut off. Not an Exception, so that the target's own error handling lets it through."""


class Conversation:
    def __init__(
        self,
        scenario_world: ScenarioWorld,
        chat_id: str,
        now: Callable[[], float],
        new_id: Callable[[], str],
        on_call: Callable[["Conversation", Entry, Sequence[bytes]], None],
    ) -> None:
        self.scenario_world = scenario_world
        self.chat_id = chat_id
        self.turn_index = -1
        self.inbound_id = ""
        self.is_open = True
        self.flooded = False
        self.messages: dict[str, Message] = {}
        """The target's messages that still stand, by the platform's id."""
        self.user_messages = {scenario_world.placeholders.earlier: "An earlier message."}
        """The text of the user's messages, by the platform's id."""
        self.reactions: set[tuple[str, str]] = set()
        """Each message id and emoji that the target has reacted with, also if it took the reaction away again."""
        self.state: dict[str, Any] = {}
        """For a platform's own bookkeeping about this chat."""
        self.entries: list[Entry] = []
        """Only ever appended to."""
        self._states: dict[type, Any] = {}
        self._connections: dict[str, list[Entry]] = {}
        self._used_connections: set[int] = set()
        self._now = now
        self._started = now()
        self._new_id = new_id
        self._on_call = on_call
        self._late_files: list[bytes] = []
        self._labels = {scenario_world.placeholders.earlier: EARLIER}
        self._sent = 0
        self._characters = 0
        self._carried: list[str] = []
        self._latest_event: str | None = None
        self._matched: list[int] = []
        self._limited: tuple[Fault, float] | None = None
        self._lock = threading.Lock()

    def state_of(self, kind: type[T]) -> T:
        """This chat's one instance of `kind`, made with no arguments: `state`, with types."""
        if kind not in self._states:
            self._states.setdefault(kind, kind())
        state: T = self._states[kind]
        return state

    def begin_turn(self) -> str:
        """The user writes. Returns the id of their message."""
        self.turn_index += 1
        turn_spec = self.scenario_world.scenario.turn_specs[self.turn_index]
        self._matched = [0] * len(turn_spec.faults)
        self._latest_event = self._limited = None
        self._user_writes(user_label(self.turn_index), turn_spec.inbound)
        self.record("user", "message", text=turn_spec.inbound)
        return self.inbound_id

    def interject(self) -> None:
        """The user writes again, with no new turn and no entry. The message's id is the new `inbound_id`."""
        self._user_writes("barrier", "")

    def _user_writes(self, label: str, text: str) -> None:
        self.inbound_id = self._new_id()
        self._labels[self.inbound_id] = label
        self.user_messages[self.inbound_id] = text

    def record(self, actor: Actor, action: str, **details: Any) -> None:
        """Add an `Entry`, whose docstring lists the details."""
        entry = Entry(round(self._now() - self._started, 3), actor, action, max(self.turn_index, 0), **details)
        if actor == "chat":
            files, self._late_files = self._late_files, []
            self._on_call(self, entry, files)
        if actor == "agent":
            self._latest_event = action
        elif actor != "target":
            self._characters += len(entry.message.text if entry.message else entry.text)
            if len(self.entries) > MAX_ENTRIES or self._sent > MAX_MESSAGES or self._characters > MAX_CHARACTERS:
                self._cut_off()
        self.entries.append(entry)

    def _cut_off(self) -> None:
        with self._lock:
            if not self.flooded:
                self.flooded = True
                limits = f"{MAX_MESSAGES:,} messages, {MAX_ENTRIES:,} calls or {MAX_CHARACTERS // 2**20} MiB of text"
                self.record("target", "flood", note=f"it was cut off after more than {limits}")
        raise Flooded

    def connection_opened(self, url: str, address: str) -> None:
        self.record("web", "connect", url=url, address=address)
        self._connections.setdefault(url, []).append(self.entries[-1])

    def connection_used(self, url: str) -> None:
        """A request says more than the connection that carried it, and one fault should be reported once."""
        if self._connections.get(url):
            self._used_connections.add(id(self._connections[url].pop()))

    def transcript(self) -> Transcript:
        used = self._used_connections
        return Transcript(
            tuple(entry for entry in self.entries if id(entry) not in used) if used else tuple(self.entries)
        )

    def exists(self, message_id: str) -> bool:
        """Whether this message, the user's or the target's, is in the chat to be replied to."""
        return message_id in self.user_messages or message_id in self.messages

    def upload(self, file: Upload, *, voice: bool = False, named: bool = True, form: str = "") -> Attachment:
        """`identify` for a fake that passes no `media`: the file goes on record with the next call that is logged."""
        attachment, keys = self.identify(file)
        self._carried += keys
        attachment = replace(attachment, voice=voice, form=form)
        return attachment if named and not voice else attachment.unnamed()

    def identify(self, file: Upload) -> tuple[Attachment, tuple[str, ...]]:
        """Uploaded bytes as an attachment, and the keys of the scenario's files in them, for the call's `media`."""
        if not self.is_open:
            self._late_files.append(file.data)  # They may be another scenario's.
        asset = self.scenario_world.identify(file.data, file.name, self.turn_index)
        source = asset.key if asset else self.scenario_world.original_of(file.data, self.turn_index)
        inside = () if asset else self.scenario_world.traces_in(file.data)
        traces = tuple(dict.fromkeys((source, *inside))) if source else inside
        altered_from = traces[0] if traces and not asset else None
        return Attachment(file.name, source, file.mime, len(file.data), altered_from=altered_from), traces

    def hand_over(self, url: str, *, voice: bool = False, form: str = "") -> tuple[Attachment, Asset | None]:
        """The target gave the platform a URL to fetch. With no asset the fetch failed, and the attachment is broken."""
        asset = self.scenario_world.fetch_for_platform(url)
        self.record("web", "handed", url=url, status=200 if asset else 0)
        if asset is None:
            return Attachment(url=url, broken=True, form=form), None
        return Attachment("", asset.key, asset.mime, len(asset.data), voice, url, form=form), asset

    def post(
        self,
        action: str,
        text: str = "",
        *,
        attachments: Iterable[Attachment] = (),
        reply_to: str | None = None,
        canvas: Iterable[Mapping[str, Any]] = (),
        links: Iterable[str] = (),
        notifies: Iterable[str] = (),
        starts_in_code: bool = False,
        styles: Iterable[Style] = (),
        media: Iterable[str] = (),
    ) -> str:
        """Show a new message, with its markup already decoded, and return its id."""
        message_id = self._new_id()
        self._sent += 1
        label = self._labels[message_id] = f"#{self._sent}"
        target = None if reply_to is None else self._labels.get(reply_to, reply_to)
        shown = tuple(attachments), tuple(map(dict, canvas)), tuple(links), tuple(notifies)
        message = _tidied(Message(label, self.turn_index, text, target, *shown, starts_in_code, tuple(styles)))
        self.messages[message_id] = message
        self.log(action, message=message, media=media)
        return message_id

    def edit(self, action: str, message_id: str, *, media: Iterable[str] = (), **changes: Any) -> None:
        """Change fields of a `Message` in `messages`. A new text keeps none of the old styles."""
        before = self.messages[message_id]
        if "text" in changes and before.styles:
            before = replace(before, styles=(), starts_in_code=False)
        message = self.messages[message_id] = _tidied(replace(before, **changes))
        self.log(action, message=message, media=media)

    def delete(self, action: str, message_id: str) -> None:
        self.log(action, removed=self.messages.pop(message_id).id)

    def draft(self, action: str, text: str, links: Iterable[str] = (), styles: Iterable[Style] = ()) -> None:
        """Show a preview that is no message, and goes away by itself."""
        self.log(
            action, message=_tidied(Message(DRAFT, self.turn_index, text, links=tuple(links), styles=tuple(styles)))
        )

    def react(self, message_id: str, emoji: str) -> None:
        """The target reacts to a message. Some gateways mark the end of a turn so."""
        self.reactions.add((message_id, emoji))

    def refuse(
        self,
        action: str,
        status: int,
        reason: str,
        *,
        text: str = "",
        retry_after: float = 0,
        media: Iterable[str] = (),
    ) -> None:
        """Record a call that the platform turned down. `text` is what it would have shown."""
        self.log(action, status=status, note=reason, text=text, retry_after=retry_after, media=media)

    def log(self, action: str, *, media: Iterable[str] = (), **details: Any) -> None:
        """Record a platform call. `media` has the keys of the files that it carried."""
        carried, self._carried = (*media, *self._carried), []
        self.record("chat", action, media=carried, **details)

    def fault(self, call: Call, text: str = "", media: Sequence[str] = ()) -> Fault | None:
        """What the scenario makes go wrong with this call. Ask once for each, after `upload` and before storing it.

        A rate limit holds until its wait is over, with `seconds` counting down.
        """
        if not self.is_open:
            return None
        if self._limited and _covers(self._limited[0].call, call) and (left := self._limited[1] - self._now()) > 0.05:
            return self._limited[0].model_copy(update={"seconds": round(left, 3)})
        struck = None
        for index, fault in enumerate(self.scenario_world.scenario.turn_specs[self.turn_index].faults):
            if not _covers(fault.call, call) or fault.during not in (None, self._latest_event):
                continue
            if fault.containing is None or any(fault.containing in part for part in (text, *media, *self._carried)):
                self._matched[index] += 1
                if struck is None and fault.at <= self._matched[index] < fault.at + fault.times:
                    struck = fault
        if struck and struck.fail == "rate-limit":
            self._limited = (struck, self._now() + struck.seconds)
        return struck


def _tidied(message: Message) -> Message:
    if not message.styles:
        return message
    styles = tidy_styles(message.text, message.styles)
    in_code = message.starts_in_code or any(style.kind == "code-block" and style.start == 0 for style in styles)
    return replace(message, styles=styles, starts_in_code=in_code)


def _covers(wanted: Call, call: Call) -> bool:
    return call in _COVERED.get(wanted, (wanted,))
