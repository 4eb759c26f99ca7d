"""Plays scenarios into a whole gateway: we are its user, its model and its platform."""

import re
import shlex
import textwrap
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from replyproof.agent import Split, actions_of, planned_waits, start_times
from replyproof.errors import SetupError
from replyproof.scenario.model import Copy, Scenario
from replyproof.targets.gateway.exclusive_lock import ExclusiveLock
from replyproof.targets.gateway.marker_words import is_barrier, without_marker_words
from replyproof.targets.gateway.model import HOST, Model, ModelAnswers
from replyproof.targets.gateway.model_answers import answers_for, barrier_answers, payload_for
from replyproof.targets.gateway.rewrite import Unplayable, rewrite
from replyproof.targets.sandbox.namespace import WAYS_OUT
from replyproof.targets.sandbox.process import Process
from replyproof.targets.sandbox.session import LAST_POSTS, SandboxedSession
from replyproof.targets.session import Playable, Skip
from replyproof.targets.target import Target
from replyproof.world.conversation import Conversation, StartedTurn
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Entry, Transcript

PARALLEL = 8
START_TIMEOUT = 180
TURN_TIMEOUT = 60
# A gateway that does not bring a tool's result back for this long has ended the turn by itself.
ABANDONED = 20
HEAD_START, LULL, BETWEEN_RETRIES = 4, 0.3, 6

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


class Asked(NamedTuple):
    """A turn that has started, and what the model will answer in it."""

    turn: StartedTurn
    model_answers: ModelAnswers

    @property
    def text(self) -> str:
        return f"{self.turn.spec.inbound}\n\n{self.model_answers.cue}"


class GatewaySession(SandboxedSession):
    settle_key = "gateway.settle"
    has_session_folders = False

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
                self.warm_up(conversation.start_turn(), self._start_timeout)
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

    def warm_up(self, turn: StartedTurn, limit: float) -> None:
        """One whole turn, so that a wrong set-up is one error and not a failure of every scenario."""
        if not self.world.platform.hosts:
            raise SetupError("a gateway needs a chat service that it can get messages from; set `platform` to one")
        self.wait(self.world.platform.is_listening, "ask the platform for messages", limit, since=0)
        with self.model.scripted(barrier_answers(self.gateway, self.target.features)) as model_answers:
            self._receive(turn.chat, model_answers.cue)
            self.wait(lambda: model_answers.is_consumed, "ask the model at ${model_url}", limit, since=0)
            self.wait(lambda: any(map(is_barrier, turn.chat.entries)), "send the model's reply", limit, since=0)
        self._await_done_signs(turn, self.timeout)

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
        if scenario_world.scenario.session_cwd and not self.has_session_folders:
            return Skip("not-applicable", "a chat service cannot give a gateway's session a working directory")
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

    def counts(self, entry: Entry) -> bool:
        return any(one.message for one in without_marker_words(Transcript((entry,))).entries)

    def finish(self) -> None:
        self.closed.wait(LAST_POSTS)
        self.report_late_posts()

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
        try:
            for turns in conversation.scenario_world.scenario.rounds:
                self._play_round(conversation, turns, split)
                if conversation.flooded:
                    self._broken.set()
                    return
        except Stopped as stop:
            self._broken.set()
            if not conversation.flooded:
                conversation.record("target", stop.kind, note=str(stop), text=self.process.output())

    def _play_round(self, conversation: Conversation, turns: Sequence[int], split: Split) -> None:
        scenario_world = conversation.scenario_world
        limit = self.timeout + planned_waits(conversation, split, turns)
        paced = len(turns) > 1 or not self.target.features.isdisjoint(("previews", "blocks"))
        asked: list[Asked] = []
        began = 0.0
        with ExitStack() as stack:
            for index, start in zip(turns, start_times(scenario_world.scenario, turns), strict=True):
                time.sleep(max(0, began + start - time.monotonic()))
                self.bookings.lay(scenario_world, index)
                asked.append(stack.enter_context(self._scripted(conversation.start_turn(), split, paced=paced)))
                self.ask(asked[-1], limit)
                if len(asked) == 1:
                    # Later turns count from here, however long the gateway takes to get to its model.
                    self._await_model(asked[0], self.timeout)
                    began = time.monotonic()
            self.await_end(asked, limit)

    @contextmanager
    def _scripted(self, turn: StartedTurn, split: Split, *, paced: bool) -> Iterator[Asked]:
        chat = turn.chat
        assert isinstance(chat.scenario_world, Rewritten)
        for note in chat.scenario_world.notes[turn.index]:
            chat.record("target", "note", note=note)
        actions = [action for action in actions_of(turn.spec, turn.index, split) if not isinstance(action, Copy)]
        answers = answers_for(actions, self.gateway, turn, paced=paced)
        with self.model.scripted(answers, payload_for(actions)) as model_answers:
            yield Asked(turn, model_answers)
        for result in model_answers.results:
            chat.record("target", "output", turn=turn.index, text=f"a tool returned: {textwrap.shorten(result, 600)}")
        if not model_answers.is_consumed:
            note = "the gateway ended the turn before the model had finished"
            chat.record("target", "note", turn=turn.index, note=note)

    def ask(self, asked: Asked, limit: float) -> None:
        self._receive(asked.turn.chat, asked.text)

    def _await_model(self, asked: Asked, limit: float) -> None:
        self.wait(lambda: asked.model_answers.started, "ask the model", limit)

    def await_end(self, asked: Sequence[Asked], limit: float) -> None:
        """Wait until these turns, which run at once, are over."""
        chats = [turn.chat for turn, _ in asked]
        unsigned: dict[tuple[str, str], StartedTurn] = {}
        for one in asked:
            self._await_model(one, limit)
            turn = one.turn
            # A gateway may say at once that it is done with a message that it has only queued behind the turn before.
            queued = len(asked) == 1 and turn.index > 0 and turn.message_id in self.model.done
            has_signs = self.gateway.done_reactions or (self.gateway.hooks and not queued)
            if has_signs and chats.count(turn.chat) == 1:
                self._await_done_signs(turn, limit)
            else:
                self._await_answers_taken(one.model_answers, limit)
                unsigned[turn.spec.origin.place] = turn
        for turn in unsigned.values():
            self._pass_barrier(turn, limit)
        # A call that was turned away may be tried again in the background.
        waits = [entry.retry_after + 5 for entry in chats[0].entries if entry.actor == "chat" and entry.status]
        has_faults = any(turn.spec.faults for turn, _ in asked)
        self._await_quiet(chats[0], max([self.gateway.settle, *(waits if has_faults else ())]), limit)

    def _await_answers_taken(self, model_answers: ModelAnswers, limit: float) -> None:
        idle = self._unchanged(lambda: model_answers.finished, ABANDONED)
        self.wait(
            lambda: model_answers.is_consumed or (idle() and model_answers.started == model_answers.finished),
            "take the model's answer",
            limit,
        )
        if model_answers.failure:
            # A further message could be folded into a retry, which would then succeed.
            self.wait(self._unchanged(lambda: model_answers.retries, BETWEEN_RETRIES), "give up on the model", limit)

    def _await_done_signs(self, turn: StartedTurn, limit: float) -> None:
        """Wait for each sign that the gateway has for the end of a turn."""
        chat, message = turn.chat, turn.message_id
        if self.gateway.hooks:
            self.wait(lambda: chat.flooded or message in self.model.done, "finish the turn", limit)
        if done := {(message, emoji) for emoji in self.gateway.done_reactions}:
            self.wait(lambda: chat.flooded or done & chat.reactions, "mark the user's message as done", limit)

    def _pass_barrier(self, turn: StartedTurn, limit: float) -> None:
        """A gateway takes a place's messages in order, so once it has answered a further one, this turn is over."""
        chat = turn.chat
        # Some gateways fold a message into a turn that is still running, so the turn gets a head start.
        given_up = self.process.clock() + HEAD_START
        self.wait(lambda: _has_answered(chat) or self.process.clock() > given_up, "answer", limit + HEAD_START)
        self._await_quiet(chat, LULL, limit)
        seen = len(chat.entries)
        with self.model.scripted(barrier_answers(self.gateway, self.target.features)) as barrier:
            chat.thread_id, chat.token = turn.thread_id, turn.token
            chat.interject()
            self._receive(chat, barrier.cue)
            self.wait(
                lambda: chat.flooded or any(map(is_barrier, chat.entries[seen:])), "answer a further message", limit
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
    """Whether something was sent after the model's last word."""
    for entry in reversed(conversation.entries):
        if entry.actor == "agent":
            return False
        if entry.actor == "chat" and (entry.message or entry.status):
            latest = next(last.action for last in reversed(conversation.entries) if last.actor == "agent")
            return latest in ("final", "error")
    return False
