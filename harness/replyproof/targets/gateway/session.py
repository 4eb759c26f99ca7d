"""Plays scenarios into a whole gateway: we are its user, its model and its platform."""

import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from replyproof.agent import Split, events_of, scripted_waits
from replyproof.errors import SetupError
from replyproof.scenario.model import Scenario
from replyproof.targets.config import Target
from replyproof.targets.gateway.acting import answers_for
from replyproof.targets.gateway.express import Inexpressible, express
from replyproof.targets.gateway.model import HOST, Model, Script
from replyproof.targets.gateway.scaffolding import BARRIER_REPLY, is_barrier, without_scaffolding
from replyproof.targets.gateway.turnstile import Turnstile
from replyproof.targets.sandbox.namespace import WAYS_OUT
from replyproof.targets.sandbox.process import Process
from replyproof.targets.sandbox.session import SandboxedSession
from replyproof.targets.session import Skip
from replyproof.world.conversation import Conversation
from replyproof.world.stage import Stage
from replyproof.world.transcript import Entry, Transcript

PARALLEL = 8
START_TIMEOUT = 180
TURN_TIMEOUT = 60
# A gateway that does not bring a tool's result back for this long has ended the turn by itself.
ABANDONED = 20
HEAD_START, LULL = 4, 0.3

_POLL = 0.03
_WARM_UP = {"id": "warm-up", "title": "", "rule": "text.intact", "turn": [{"final": "Ready."}], "expect": {}}


class Stopped(Exception):
    """The gateway crashed or hung."""

    def __init__(self, kind: str, note: str) -> None:
        super().__init__(note)
        self.kind = kind


class Expressed(Stage):
    notes: list[list[str]]


class GatewaySession(SandboxedSession):
    def __init__(self, target: Target) -> None:
        assert target.settings.gateway
        self.gateway = target.settings.gateway
        self.model = Model(with_tools=bool(self.gateway.message_tool or self.gateway.read_tool))
        self.timeout = target.settings.timeout if "timeout" in target.settings.model_fields_set else TURN_TIMEOUT
        self._turnstile = Turnstile()
        self._broken = threading.Event()
        self._unstartable: SetupError | None = None
        super().__init__(target, PARALLEL)

    def require_namespace(self) -> None:
        if obstacle := self.namespace.obstacle:
            raise SetupError(
                f"{self.target.name} is a gateway, which may reach for the internet, so it runs only in a network "
                f"namespace. None can be made here ({obstacle}). {WAYS_OUT}"
            )

    def start(self, stack: ExitStack) -> None:
        self.require_namespace()
        self.world.services[HOST] = self.model.handle
        self.places["model_url"] = f"{self.server.origin(HOST)}/v1"
        for name, content in self.gateway.files.items():
            path = Path(self.setting.home, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.fill(content), encoding="utf-8")
        self._boot()

    def _boot(self) -> None:
        self.process: Process = self.spawn(self.target.settings.command or (), piped=False)
        try:
            with self.world.open(Stage(Scenario.model_validate(_WARM_UP), self.setting)) as conversation:
                conversation.begin_turn()
                self.warm_up(conversation, self.target.settings.start_timeout or START_TIMEOUT)
        except Stopped as error:
            raise self.start_failure(str(error), self.process) from None

    def warm_up(self, conversation: Conversation, limit: float) -> None:
        """One whole turn, so that a wrong set-up is one error and not a failure of every scenario."""
        since = time.monotonic()
        polled: Callable[[], bool] = getattr(self.world.platform, "has_polled", lambda: True)
        if not self.world.platform.hosts:
            raise SetupError('a gateway needs a platform that it can get messages from, such as platform = "telegram"')
        self.wait(polled, "ask the platform for messages", limit, since)
        with self.model.scripted([[BARRIER_REPLY]]) as script:
            self._receive(conversation, script.cue)
            self.wait(lambda: script.is_consumed, "ask the model at ${model_url}", limit, since)
            self.wait(lambda: any(map(is_barrier, conversation.entries)), "send the model's reply", limit, since)
        if self.gateway.done_reactions:
            self._await_reaction(conversation, self.timeout)

    def wait(self, condition: Callable[[], object], what: str, limit: float, since: float | None = None) -> None:
        end = (since or time.monotonic()) + limit
        while not condition():
            if self.closed.wait(_POLL):
                raise SetupError("the target has been stopped")
            if cause := self.process.ending():
                raise Stopped("crash", cause)
            if time.monotonic() > end:
                raise Stopped("hang", f"it did not {what} within {limit:g} s")

    def cannot_play(self, stage: Stage) -> Skip | None:
        try:
            express(stage.resources, self.gateway, self.target.features)
        except Inexpressible as reason:
            return Skip("not-applicable", str(reason))
        return super().cannot_play(stage)

    def as_played(self, stage: Stage) -> Stage:
        scenario, notes = express(stage.resources, self.gateway, self.target.features)
        expressed = Expressed(scenario, self.setting)
        expressed.notes = notes
        return expressed

    def play(self, stage: Stage, split: Split) -> Transcript:
        with self._turnstile.entered(alone=self._broken.is_set()) as visit:
            transcript = self._attempt(stage, split, alone=visit.alone)
        stop = next((entry for entry in transcript.entries if entry.action in ("crash", "hang")), None)
        if stop is None or not visit.had_company:
            return transcript
        # Any of the chats may have caused it. Only one that does so alone is to blame.
        with self._turnstile.entered(alone=True):
            again = self._attempt(stage, split, alone=True)
        note = f"played again alone, because beside other chats {stop.note}"
        return Transcript((Entry(0, "target", "note", note=note, text=stop.text), *again.entries))

    def _attempt(self, stage: Stage, split: Split, *, alone: bool) -> Transcript:
        if self._unstartable:
            raise self._unstartable
        if alone and self._broken.is_set():
            self.process.stop()
            try:
                self._boot()
            except SetupError as error:
                self._unstartable = error
                raise
            self._broken.clear()
        return without_scaffolding(super().play(stage, split))

    def converse(self, conversation: Conversation, split: Split) -> None:
        assert isinstance(conversation.stage, Expressed)
        try:
            for turn, notes in enumerate(conversation.stage.notes):
                self.bookings.lay(conversation.stage, turn)
                conversation.begin_turn()
                for note in notes:
                    conversation.record("target", "note", note=note)
                with self._scripted(conversation, split) as script:
                    self.play_turn(conversation, script, self.timeout + scripted_waits(conversation, split))
                if conversation.flooded:
                    self._broken.set()
                    return
        except Stopped as stop:
            self._broken.set()
            if not conversation.flooded:
                conversation.record("target", stop.kind, note=str(stop), text=self.process.output())

    @contextmanager
    def _scripted(self, conversation: Conversation, split: Split) -> Iterator[Script]:
        exchange = conversation.stage.scenario.exchanges[conversation.turn]
        events = list(events_of(exchange, conversation.turn, split))
        paced = not self.target.features.isdisjoint(("previews", "blocks"))
        with self.model.scripted(answers_for(events, self.gateway, conversation, paced=paced)) as script:
            yield script
        for result in script.results:
            conversation.record("target", "output", text=f"a tool returned: {textwrap.shorten(result, 600)}")

    def play_turn(self, conversation: Conversation, script: Script, limit: float) -> None:
        exchange = conversation.stage.scenario.exchanges[conversation.turn]
        self._receive(conversation, f"{exchange.inbound}\n\n{script.cue}")
        self.wait(lambda: script.started, "ask the model", self.timeout)
        if self.gateway.done_reactions:
            self._await_reaction(conversation, limit)
        else:
            self.wait(lambda: script.is_consumed or _is_abandoned(script), "take the model's answer", limit)
            self._pass_barrier(conversation, limit)
        if not script.is_consumed:
            conversation.record("target", "note", note="the gateway ended the turn before the model had finished")
        # A call that was turned away may be tried again in the background.
        waits = [entry.retry_after + 5 for entry in conversation.entries if entry.actor == "chat" and entry.status]
        quiet = max([self.gateway.settle, *(waits if exchange.faults else ())])
        self.wait(_quiet(conversation, quiet), "stop sending", limit + quiet)

    def _await_reaction(self, conversation: Conversation, limit: float) -> None:
        done = {(conversation.inbound_id, emoji) for emoji in self.gateway.done_reactions}
        self.wait(
            lambda: conversation.flooded or done & conversation.state.get("reacted", set()),
            "mark the user's message as done",
            limit,
        )

    def _pass_barrier(self, conversation: Conversation, limit: float) -> None:
        """A gateway takes a chat's messages in order, so once it has answered a further one, this turn is over."""
        # Some gateways fold a message into a turn that is still running, so the turn gets a head start.
        given_up = time.monotonic() + HEAD_START
        self.wait(lambda: _has_answered(conversation) or time.monotonic() > given_up, "answer", limit + HEAD_START)
        self.wait(_quiet(conversation, LULL), "stop sending", limit)
        seen = len(conversation.entries)
        with self.model.scripted([[BARRIER_REPLY]]) as barrier:
            conversation.interject()
            self._receive(conversation, barrier.cue)
            self.wait(
                lambda: conversation.flooded or any(map(is_barrier, conversation.entries[seen:])),
                "answer a further message",
                limit,
            )

    def _receive(self, conversation: Conversation, text: str) -> None:
        with self.world.lock:
            self.world.platform.receive(conversation, text)


def _is_abandoned(script: Script) -> bool:
    return script.started == script.finished and time.monotonic() > script.active_at + ABANDONED


def _has_answered(conversation: Conversation) -> bool:
    """Whether something was sent after the final reply."""
    for entry in reversed(conversation.entries):
        if entry.actor == "agent":
            return False
        if entry.actor == "chat" and (entry.message or entry.status):
            return next(last.action for last in reversed(conversation.entries) if last.actor == "agent") == "final"
    return False


def _quiet(conversation: Conversation, seconds: float) -> Callable[[], bool]:
    seen, since = len(conversation.entries), time.monotonic()

    def holds() -> bool:
        nonlocal seen, since
        if seen != len(conversation.entries):
            seen, since = len(conversation.entries), time.monotonic()
        return time.monotonic() >= since + seconds

    return holds
