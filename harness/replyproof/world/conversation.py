"""One chat during one play of a scenario. Platform fakes keep their state here, and record what happens in it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.scenario.model import Call, Fault, TurnSpec
from replyproof.world.scenario_world import Asset, ScenarioWorld
from replyproof.world.timeline import Flooded, Timeline
from replyproof.world.transcript import (
    DRAFT,
    NEW_THREAD,
    Actor,
    Attachment,
    Entry,
    Message,
    Style,
    Transcript,
    tidy_styles,
    user_label,
)

__all__ = ["Conversation", "Flooded", "PlayState", "StartedTurn"]

T = TypeVar("T")

_COVERED: dict[Call, tuple[Call, ...]] = {"any": ("send", "upload", "edit"), "send": ("send", "upload")}


@dataclass(eq=False, slots=True)
class StartedTurn:
    """A turn that the user, or a timer, has asked for."""

    index: int
    spec: TurnSpec
    chat: "Conversation"
    message_id: str | None
    thread_id: str | None
    token: str
    latest_event: str | None = None
    matched: dict[int, int] = field(default_factory=dict)
    """For each of its faults, how many calls it was meant for so far."""


@dataclass(eq=False, slots=True)
class PlayState:
    """What the chats of one play of a scenario share."""

    scenario_world: ScenarioWorld
    timeline: Timeline
    new_id: Callable[[], str]
    on_call: Callable[["Conversation", Entry, Sequence[bytes]], None]
    tokens: Mapping[str, str]
    """Of the first bot and the second."""
    checks_tokens: bool
    chats: dict[str, "Conversation"] = field(default_factory=dict)
    """By label."""
    running: list[StartedTurn] = field(default_factory=list)
    """The latest turn, after those that it overlaps."""


class Conversation:
    def __init__(self, play: PlayState, chat_id: str, user_id: str, label: str = "") -> None:
        self.play = play
        self.scenario_world = play.scenario_world
        self.chat_id = chat_id
        self.user_id = user_id
        self.label = label
        self.is_forum = label.endswith("forum")
        self.is_group = self.is_forum or label.endswith("group")
        self.inbound_id = ""
        """The user's latest message here. It is in the thread `thread_id`, and for the bot that has `token`."""
        self.thread_id: str | None = None
        self.token = play.tokens["first"]
        self.is_open = True
        self.messages: dict[str, Message] = {}
        """The target's messages that still stand, by the platform's id."""
        self.user_messages = {self.scenario_world.placeholders.earlier: "An earlier message."}
        """The text of the user's messages, by the platform's id."""
        self.threads: set[str] = set()
        """The ids of its threads or topics. Each is the id of the message that opened it."""
        self.reactions: set[tuple[str, str]] = set()
        """Each message id and emoji that the target has reacted with, also if it took the reaction away again."""
        self.state: dict[str, Any] = {}
        """For a platform's own bookkeeping about this chat."""
        self.entries = play.timeline.entries
        """Those of all of the scenario's chats. Only ever appended to."""
        self._timeline = play.timeline
        self._labels = play.timeline.labels
        self._states: dict[type, Any] = {}
        self._thread_of: dict[str, str | None] = {}
        self._late_files: list[bytes] = []
        self._carried: list[str] = []
        self._activities: set[tuple[int, str | None]] = set()
        self._limited: tuple[Fault, float] | None = None

    @property
    def turn_index(self) -> int:
        """Of the turn that started last, in any of the scenario's chats. Before the first it is -1."""
        return self._timeline.turn_index

    @property
    def flooded(self) -> bool:
        return self._timeline.flooded

    def state_of(self, kind: type[T]) -> T:
        """This chat's one instance of `kind`, made with no arguments: `state`, with types."""
        if kind not in self._states:
            self._states.setdefault(kind, kind())
        state: T = self._states[kind]
        return state

    def start_turn(self) -> StartedTurn:
        """Start the scenario's next turn, in whichever of its chats that is."""
        play, index = self.play, self.turn_index + 1
        spec = self.scenario_world.scenario.turn_specs[index]
        origin, (label, thread) = spec.origin, spec.origin.place
        chat = play.chats[label]
        chat.thread_id, chat.token = chat._thread_named(thread) if thread else None, play.tokens[origin.to]
        chat._thread_of.setdefault(self.scenario_world.placeholders.earlier, chat.thread_id)
        message_id = None if origin.sender == "timer" else chat._user_writes(user_label(index), origin.text)
        started = StartedTurn(index, spec, chat, message_id, chat.thread_id, chat.token)
        if spec.starts is None:
            play.running, chat._limited = [], None
        play.running.append(started)
        self._timeline.turn_index = index
        action, note = "message" if message_id else "timer", "for the second bot" * (origin.to == "second")
        self.record("user", action, text=origin.text, note=note, chat=label, thread=thread)
        return started

    def _thread_named(self, label: str) -> str:
        thread_id = next((known for known in self.threads if self._labels.get(known) == label), None)
        if thread_id is None:
            thread_id = self.open_thread()
            self._labels[thread_id] = label
            self.user_messages[thread_id] = "The start of a discussion."
        return thread_id

    def open_thread(self) -> str:
        """A new thread or topic that hangs from no message. Returns its id."""
        self.threads.add(thread_id := self.play.new_id())
        return thread_id

    def interject(self) -> None:
        """The user writes again, with no new turn and no entry. The message's id is the new `inbound_id`."""
        self._user_writes("barrier", "")

    def _user_writes(self, label: str, text: str) -> str:
        message_id = self.inbound_id = self.play.new_id()
        self._labels[message_id] = label
        self._thread_of[message_id] = self.thread_id
        self.user_messages[message_id] = text
        return message_id

    def record(self, actor: Actor, action: str, *, turn: int | None = None, **details: Any) -> None:
        """Add an `Entry`, whose docstring lists the details."""
        timeline = self._timeline
        if actor == "chat":
            details["chat"] = self.label
            turn = self._turn_in(details.get("thread", "")) if turn is None else turn
        elif turn is None:
            turn = max(timeline.turn_index, 0)
        entry = Entry(timeline.elapsed(), actor, action, turn, **details)
        if actor == "chat":
            files, self._late_files = self._late_files, []
            self.play.on_call(self, entry, files)
        elif actor == "agent":
            for started in self.play.running:
                if started.index == turn:
                    started.latest_event = action
        timeline.add(entry)

    def _turns_here(self) -> list[StartedTurn]:
        """The running turns that a call to this chat may be for."""
        running = self.play.running
        return running if len(running) < 2 else [started for started in running if started.chat is self] or running

    def _turn_in(self, thread: str) -> int:
        """A call does not say which turn it is for. Of those that overlap, the latest in its place is the likeliest."""
        if len(self.play.running) < 2:
            return max(self._timeline.turn_index, 0)
        here = self._turns_here()
        fitting = [turn for turn in here if thread in (turn.spec.origin.place[1], user_label(turn.index))]
        return (fitting or here)[-1].index

    def transcript(self) -> Transcript:
        return self._timeline.transcript()

    def thread_of(self, message_id: str) -> str | None:
        """The thread or topic that a message is in. The one that opened a thread is outside it."""
        return self._thread_of.get(message_id)

    def _thread_label(self, thread_id: str | None) -> str:
        return "" if thread_id is None else self._labels.get(thread_id, NEW_THREAD)

    def check_token(self, action: str, token: str, text: str = "") -> None:
        """Call this for what would show. A target with `accounts` must send as the bot that was asked."""
        if self.play.checks_tokens and self.is_open and all(token != turn.token for turn in self._turns_here()):
            note = f"{action} sent as another bot than the one that was asked"
            self.record("guard", "wrong-chat", turn=self._turn_in(""), note=note, text=text)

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
        thread_id: str | None = None,
    ) -> str:
        """Show a new message, with its markup already decoded, and return its id."""
        message_id, thread = self.play.new_id(), self._thread_label(thread_id)
        label = self._timeline.label_sent(message_id)
        target = None if reply_to is None else self._labels.get(reply_to, reply_to)
        shown = tuple(attachments), tuple(map(dict, canvas)), tuple(links), tuple(notifies), starts_in_code
        message = _tidied(
            Message(label, self._turn_in(thread), text, target, *shown, tuple(styles), self.label, thread)
        )
        self._thread_of[message_id] = thread_id
        self.messages[message_id] = message
        self.log(action, message=message, media=media, thread=thread)
        return message_id

    def edit(self, action: str, message_id: str, *, media: Iterable[str] = (), **changes: Any) -> None:
        """Change fields of a `Message` in `messages`. A new text keeps none of the old styles."""
        before = self.messages[message_id]
        if "text" in changes and before.styles:
            before = replace(before, styles=(), starts_in_code=False)
        message = self.messages[message_id] = _tidied(replace(before, **changes))
        self.log(action, message=message, media=media, thread=message.thread)

    def delete(self, action: str, message_id: str) -> None:
        message = self.messages.pop(message_id)
        self.log(action, removed=message.id, thread=message.thread)

    def draft(
        self,
        action: str,
        text: str,
        links: Iterable[str] = (),
        styles: Iterable[Style] = (),
        thread_id: str | None = None,
    ) -> None:
        """Show a preview that is no message, and goes away by itself."""
        thread = self._thread_label(thread_id)
        shown: dict[str, Any] = {"links": tuple(links), "styles": tuple(styles), "chat": self.label, "thread": thread}
        self.log(action, message=_tidied(Message(DRAFT, self._turn_in(thread), text, **shown)), thread=thread)

    def show_activity(self, action: str, thread_id: str | None = None, activity: str = "typing") -> None:
        """Show a sign such as "typing". It is on record where it could be misplaced, once for each turn and place."""
        if len(self.play.chats) > 1 and self.is_open and (self.turn_index, thread_id) not in self._activities:
            self._activities.add((self.turn_index, thread_id))
            self.record("chat", action, activity=activity, thread=self._thread_label(thread_id))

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
        now = self._timeline.now
        if self._limited and _covers(self._limited[0].call, call) and (left := self._limited[1] - now()) > 0.05:
            return self._limited[0].model_copy(update={"seconds": round(left, 3)})
        struck = None
        for turn in self._turns_here():
            for index, fault in enumerate(turn.spec.faults):
                if not _covers(fault.call, call) or fault.during not in (None, turn.latest_event):
                    continue
                if fault.containing is None or any(fault.containing in part for part in (text, *media, *self._carried)):
                    count = turn.matched[index] = turn.matched.get(index, 0) + 1
                    if struck is None and fault.at <= count < fault.at + fault.times:
                        struck = fault
        if struck and struck.fail == "rate-limit":
            self._limited = (struck, now() + struck.seconds)
        return struck


def _tidied(message: Message) -> Message:
    if not message.styles:
        return message
    styles = tidy_styles(message.text, message.styles)
    in_code = message.starts_in_code or any(style.kind == "code-block" and style.start == 0 for style in styles)
    return replace(message, styles=styles, starts_in_code=in_code)


def _covers(wanted: Call, call: Call) -> bool:
    return call in _COVERED.get(wanted, (wanted,))
