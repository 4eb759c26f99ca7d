"""Plays of one scenario, one after another on the adapter's thread: changing threads costs more than a short play."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from replyproof.agent import Split, paced_events, planned_waits, start_times
from replyproof.errors import SetupError
from replyproof.targets.python.adapter import Adapter
from replyproof.targets.python.debugging import is_quit, keep_crash
from replyproof.targets.python.output import Output
from replyproof.targets.python.tracebacks import describe
from replyproof.targets.python.worker import Worker
from replyproof.turn import Turn
from replyproof.world.conversation import Conversation, Flooded
from replyproof.world.files import Files
from replyproof.world.inprocess.children import check_forks
from replyproof.world.inprocess.clock.virtual_clock import Hung
from replyproof.world.inprocess.disk.real_disk import blame_the_disk
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Transcript
from replyproof.world.world import World

VIRTUAL_TURN_LIMIT = 3600
# How long everything runs on after a turn. After that, the virtual clock jumps from one late timer to the next.
SETTLE_VIRTUAL, SETTLE_REAL = 30.0, 0.5
_MOMENT = 0.01


class TurnPlayer:
    """Gives a scenario's turns to an adapter, and records how each ended."""

    def __init__(
        self, scenario_world: ScenarioWorld, world: World, files: Files, output: Output, timeout: float
    ) -> None:
        self.transcripts: list[Transcript] = []
        self.needs_restart = False
        self._scenario_world = scenario_world
        self._rounds = scenario_world.scenario.rounds
        self._world = world
        self._files = files
        self._output = output
        self._timeout = timeout
        self._conversation: Conversation | None = None
        self._chat = ExitStack()
        self._workspace, self._home = (
            Path(scenario_world.placeholders.workspace),
            Path(scenario_world.placeholders.home),
        )
        self._readable = tuple(map(Path, scenario_world.resources.readable))

    def run(self, splits: Sequence[Split], adapter: Adapter, worker: Worker) -> None:
        """Adds a transcript for each split, up to the first play that the adapter does not finish."""
        for split in splits:
            if self._conversation and not self._files.is_intact(self._scenario_world):
                self._files.clear(self._scenario_world)
                self._files.lay(self._scenario_world)
            conversation = self._conversation = self._chat.enter_context(self._world.open(self._scenario_world))
            finished = all(self._play_round(conversation, turns, split, adapter, worker) for turns in self._rounds)
            self._end_play(conversation)
            if not finished:
                return

    def give_up(self, place: str) -> None:
        """Called from another thread, when the adapter's has not come back in time."""
        assert self._conversation is not None
        self._conversation.record("target", "hang", note=f"it did not finish within {self._timeout:g} s", text=place)
        self._end_play(self._conversation)

    def _end_play(self, conversation: Conversation) -> None:
        if printed := self._output.take():
            conversation.record("target", "output", text=printed)
        self.transcripts.append(conversation.transcript())
        self._chat.close()

    def _play_round(
        self, conversation: Conversation, turns: Sequence[int], split: Split, adapter: Adapter, worker: Worker
    ) -> bool:
        """Play one turn, or those that overlap. Returns whether the adapter finished."""
        for index in filter(None, turns):
            self._files.lay(self._scenario_world, index)
        delays = start_times(self._scenario_world.scenario, turns)[1:] if len(turns) > 1 else ()
        waits = planned_waits(conversation, split, turns)
        worker.context.begin_turn()
        clock = worker.context.clock
        worker.allow(self._timeout + (0 if clock else waits + SETTLE_REAL))
        if clock:
            clock.deadline = clock.now + VIRTUAL_TURN_LIMIT + waits
        settle = SETTLE_VIRTUAL if clock else SETTLE_REAL
        start_turn = partial(self._start_turn, conversation, split)
        finished = self._attempt(conversation, worker, partial(adapter.deliver, start_turn, delays, settle))
        if worker.late_timers is None or self.needs_restart:
            return finished

        def let_run() -> None:
            worker.allow(self._timeout)
            adapter.wait(_MOMENT)

        # Also after a crash, whose timers would otherwise fire in the next scenario.
        last_turn = not finished or turns == self._rounds[-1]
        run_out = partial(worker.late_timers.run_out, let_run, last_turn=last_turn)
        return self._attempt(conversation, worker, run_out) and finished

    def _attempt(self, conversation: Conversation, worker: Worker, step: Callable[[], None]) -> bool:
        """Run the adapter's code. Returns whether it ended well, and otherwise records how it ended."""
        clock, failure = worker.context.clock, None
        try:
            step()
        except SetupError:
            raise
        except BaseException as error:
            failure = error
        finally:
            if clock:
                clock.deadline = math.inf
        worker.check_in()
        check_forks(worker.context)
        if failure is not None:
            worker.context.problem = worker.context.problem or blame_the_disk(worker.context, failure)
            self._record(conversation, failure)
        return failure is None

    def _record(self, conversation: Conversation, error: BaseException) -> None:
        if is_quit(error):
            raise KeyboardInterrupt
        cause, place = describe(error)
        self.needs_restart = isinstance(error, Hung | Flooded)
        if isinstance(error, Hung):
            conversation.record("target", "hang", note=str(error), text=place)
        elif not isinstance(error, Flooded):
            keep_crash(error)
            conversation.record("target", "crash", note=cause, text=place)
        elif not conversation.flooded:
            conversation.record("target", "flood", note=str(error))

    def _start_turn(self, conversation: Conversation, split: Split) -> Turn:
        with self._world.lock:
            started = conversation.start_turn()
        session_cwd = self._scenario_world.resources.session_cwd
        return Turn(
            message_id=started.message_id,
            chat_id=started.chat.chat_id,
            inbound_text=started.spec.inbound,
            workspace=self._workspace,
            home=self._home,
            readable=self._readable,
            token=started.token,
            _events=paced_events(conversation, split, started.index),
            _chat=partial(self._world.platform.chat, started.chat),
            thread_id=started.thread_id,
            is_group=started.chat.is_group,
            message_tool_only=started.spec.mode == "message-tool-only",
            session_cwd=Path(session_cwd) if session_cwd else None,
        )
