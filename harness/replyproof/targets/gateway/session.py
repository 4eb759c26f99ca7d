"""Plays scenarios into a whole gateway: we are its user, its model and its platform."""

import re
import shlex
import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from replyproof.agent import Split, events_of, planned_waits
from replyproof.errors import SetupError
from replyproof.scenario.model import Scenario
from replyproof.targets.gateway.exclusive_lock import ExclusiveLock
from replyproof.targets.gateway.marker_words import BARRIER_REPLY, is_barrier, without_marker_words
from replyproof.targets.gateway.model import HOST, Model, ModelAnswers
from replyproof.targets.gateway.model_answers import answers_for, payload_for
from replyproof.targets.gateway.rewrite import Unplayable, rewrite
from replyproof.targets.sandbox.namespace import WAYS_OUT
from replyproof.targets.sandbox.process import Process
from replyproof.targets.sandbox.session import SandboxedSession
from replyproof.targets.session import Playable, Skip
from replyproof.targets.target import Target
from replyproof.world.conversation import Conversation
from replyproof.world.scenario_world import ScenarioWorld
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


class Rewritten(ScenarioWorld):
    """A scenario as a gateway gets it, with what was changed in each turn."""

    notes: list[list[str]]


class GatewaySession(SandboxedSession):
    def __init__(self, target: Target) -> None:
        assert target.settings.gateway
        self.gateway = target.settings.gateway
        self.model = Model(with_tools=bool(self.gateway.message_tool or self.gateway.read_tool))
        self.timeout = target.settings.timeout if "timeout" in target.settings.model_fields_set else TURN_TIMEOUT
        self._start_timeout = target.settings.start_timeout or START_TIMEOUT
        self._exclusive_lock = ExclusiveLock()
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
            path = Path(self.placeholders.home, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.fill(content), encoding="utf-8")
        for command in self.gateway.set_up:
            if failure := self._failure_of(command):
                raise SetupError(f"{self.target.name} could not be set up: {failure}")
        self._boot()

    def _failure_of(self, command: Sequence[str]) -> str | None:
        """Run a command to its end."""
        process = self.spawn(command, piped=False)
        while not (ending := process.ending(_POLL)) and process.clock() < self._start_timeout:
            pass
        process.stop()
        if ending and process.popen.returncode == 0:
            return None
        ending = ending or f"it did not end within {self._start_timeout:g} s"
        return f"`{shlex.join(map(self.fill, command))}`: {ending}; it printed:\n{process.output()}"

    def _boot(self) -> None:
        self.process: Process = self.spawn(self.target.settings.command or (), piped=False)
        self._starting = True
        try:
            with self.world.open(ScenarioWorld(Scenario.model_validate(_WARM_UP), self.placeholders)) as conversation:
                conversation.start_turn()
                self.warm_up(conversation, self._start_timeout)
            self._check_log()
        except Stopped as stop:
            error = self.start_failure(str(stop), self.process)
            more = self.gateway.diagnose and stop.kind == "crash" and self._failure_of(self.gateway.diagnose)
            raise SetupError(f"{error}\n{more}") if more else error from None
        self._starting = False

    def _check_log(self) -> None:
        """A gateway may go on running although the part under test has failed."""
        lines = self.process.first_lines()
        for pattern, advice in self.gateway.start_errors.items():
            if line := next(filter(re.compile(pattern).search, lines), None):
                raise SetupError(f"{self.target.name} could not be started; it printed:\n{line}\n{advice}".rstrip())

    def warm_up(self, conversation: Conversation, limit: float) -> None:
        """One whole turn, so that a wrong set-up is one error and not a failure of every scenario."""
        if not self.world.platform.hosts:
            raise SetupError("a gateway needs a chat service that it can get messages from; set `platform` to one")
        self.wait(self.world.platform.is_listening, "ask the platform for messages", limit, since=0)
        with self.model.scripted([[BARRIER_REPLY]]) as model_answers:
            self._receive(conversation, model_answers.cue)
            self.wait(lambda: model_answers.is_consumed, "ask the model at ${model_url}", limit, since=0)
            self.wait(lambda: any(map(is_barrier, conversation.entries)), "send the model's reply", limit, since=0)
        self._await_done_signs(conversation, self.timeout)

    def wait(self, condition: Callable[[], object], what: str, limit: float, since: float | None = None) -> None:
        """`limit` and `since` are on the process's clock."""
        clock = self.process.clock
        end = (clock() if since is None else since) + limit
        while not condition():
            if self.closed.wait(_POLL):
                raise SetupError("the target has been stopped")
            if self._starting:
                self._check_log()
            if cause := self.process.ending():
                raise Stopped("crash", cause)
            if clock() > end:
                raise Stopped("hang", f"it did not {what} within {limit:g} s")

    def prepare(self, scenario_world: ScenarioWorld) -> Skip | Playable:
        try:
            scenario, notes = rewrite(scenario_world.resources, self.gateway, self.target.features)
        except Unplayable as reason:
            return Skip("not-applicable", str(reason))
        rewritten = Rewritten(scenario, self.placeholders)
        rewritten.notes = notes
        return super().prepare(rewritten)

    def play(self, scenario_world: ScenarioWorld, split: Split) -> Transcript:
        with self._exclusive_lock.held(alone=self._broken.is_set()) as holder:
            transcript = self._attempt(scenario_world, split, alone=holder.alone)
        stop = next((entry for entry in transcript.entries if entry.action in ("crash", "hang")), None)
        if stop is None or not holder.was_shared:
            return transcript
        # Any of the chats may have caused it. Only one that does so alone is to blame.
        with self._exclusive_lock.held(alone=True):
            again = self._attempt(scenario_world, split, alone=True)
        note = f"played again alone, because beside other chats {stop.note}"
        return Transcript((Entry(0, "target", "note", note=note, text=stop.text), *again.entries))

    def _attempt(self, scenario_world: ScenarioWorld, split: Split, *, alone: bool) -> Transcript:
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
        return without_marker_words(super().play(scenario_world, split))

    def play_turns(self, conversation: Conversation, split: Split) -> None:
        assert isinstance(conversation.scenario_world, Rewritten)
        try:
            for turn, notes in enumerate(conversation.scenario_world.notes):
                self.bookings.lay(conversation.scenario_world, turn)
                chat = conversation.start_turn().chat
                for note in notes:
                    conversation.record("target", "note", note=note)
                with self._scripted(chat, split) as model_answers:
                    self.play_turn(chat, model_answers, self.timeout + planned_waits(conversation, split))
                if conversation.flooded:
                    self._broken.set()
                    return
        except Stopped as stop:
            self._broken.set()
            if not conversation.flooded:
                conversation.record("target", stop.kind, note=str(stop), text=self.process.output())

    @contextmanager
    def _scripted(self, conversation: Conversation, split: Split) -> Iterator[ModelAnswers]:
        turn_spec = conversation.scenario_world.scenario.turn_specs[conversation.turn_index]
        events = list(events_of(turn_spec, conversation.turn_index, split))
        paced = not self.target.features.isdisjoint(("previews", "blocks"))
        answers = answers_for(events, self.gateway, conversation, paced=paced)
        with self.model.scripted(answers, payload_for(events)) as model_answers:
            yield model_answers
        for result in model_answers.results:
            conversation.record("target", "output", text=f"a tool returned: {textwrap.shorten(result, 600)}")

    def play_turn(self, conversation: Conversation, model_answers: ModelAnswers, limit: float) -> None:
        turn_spec = conversation.scenario_world.scenario.turn_specs[conversation.turn_index]
        self._receive(conversation, f"{turn_spec.inbound}\n\n{model_answers.cue}")
        self.wait(lambda: model_answers.started, "ask the model", self.timeout)
        # A gateway may say at once that it is done with a message that it has only queued behind the turn before.
        queued = conversation.turn_index > 0 and conversation.inbound_id in self.model.done
        if self.gateway.done_reactions or (self.gateway.hooks and not queued):
            self._await_done_signs(conversation, limit)
        else:
            idle = self._unchanged(lambda: model_answers.finished, ABANDONED)
            self.wait(
                lambda: model_answers.is_consumed or (idle() and model_answers.started == model_answers.finished),
                "take the model's answer",
                limit,
            )
            self._pass_barrier(conversation, limit)
        if not model_answers.is_consumed:
            conversation.record("target", "note", note="the gateway ended the turn before the model had finished")
        # A call that was turned away may be tried again in the background.
        waits = [entry.retry_after + 5 for entry in conversation.entries if entry.actor == "chat" and entry.status]
        self._await_quiet(conversation, max([self.gateway.settle, *(waits if turn_spec.faults else ())]), limit)

    def _await_done_signs(self, conversation: Conversation, limit: float) -> None:
        """Wait for each sign that the gateway has for the end of a turn."""
        message = conversation.inbound_id
        if self.gateway.hooks:
            self.wait(lambda: conversation.flooded or message in self.model.done, "finish the turn", limit)
        if done := {(message, emoji) for emoji in self.gateway.done_reactions}:
            self.wait(
                lambda: conversation.flooded or done & conversation.reactions, "mark the user's message as done", limit
            )

    def _pass_barrier(self, conversation: Conversation, limit: float) -> None:
        """A gateway takes a chat's messages in order, so once it has answered a further one, this turn is over."""
        # Some gateways fold a message into a turn that is still running, so the turn gets a head start.
        given_up = self.process.clock() + HEAD_START
        self.wait(lambda: _has_answered(conversation) or self.process.clock() > given_up, "answer", limit + HEAD_START)
        self._await_quiet(conversation, LULL, limit)
        seen = len(conversation.entries)
        with self.model.scripted([[BARRIER_REPLY]]) as barrier:
            conversation.interject()
            self._receive(conversation, barrier.cue)
            self.wait(
                lambda: conversation.flooded or any(map(is_barrier, conversation.entries[seen:])),
                "answer a further message",
                limit,
            )

    def _await_quiet(self, conversation: Conversation, seconds: float, limit: float) -> None:
        self.wait(self._unchanged(lambda: len(conversation.entries), seconds), "stop sending", limit + seconds)

    def _unchanged(self, count: Callable[[], int], seconds: float) -> Callable[[], bool]:
        """A condition that holds once `count` has stayed the same for so long."""
        clock = self.process.clock
        seen, since = count(), clock()

        def holds() -> bool:
            nonlocal seen, since
            if seen != count():
                seen, since = count(), clock()
            return clock() >= since + seconds

        return holds

    def _receive(self, conversation: Conversation, text: str) -> None:
        with self.world.lock:
            self.world.platform.receive(conversation, text)


def _has_answered(conversation: Conversation) -> bool:
    """Whether something was sent after the final reply."""
    for entry in reversed(conversation.entries):
        if entry.actor == "agent":
            return False
        if entry.actor == "chat" and (entry.message or entry.status):
            return next(last.action for last in reversed(conversation.entries) if last.actor == "agent") == "final"
    return False
