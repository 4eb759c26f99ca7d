"""Runs code as a target would run it."""

import inspect
import subprocess
import sys
import textwrap
from pathlib import Path

from replyproof.runner import Runner
from replyproof.scenario.loader import make_case
from replyproof.targets.config import Target, TargetSettings

FILLER = {"id": "x", "title": "x", "rule": "text.intact", "turn": [{"final": "Done."}], "expect": {"notice": True}}


def opened(adapter, **settings):
    return Runner(Target("test", TargetSettings(**settings), Path(__file__).parent, adapter))


def case(**keys):
    return make_case(FILLER | keys)


def play(adapter, **keys):
    """`keys` are a scenario's and a target's."""
    settings = {key: keys.pop(key) for key in TargetSettings.model_fields if key in keys}
    with opened(adapter, **settings) as runner:
        return runner.play(case(**keys))


def finished(adapter, **keys):
    transcript = play(adapter, **keys)
    assert not transcript.cut_short, entries(transcript, "target")
    return transcript


def entries(transcript, actor):
    return [entry for entry in transcript.entries if entry.actor == actor]


class Probe:
    """One open target that runs whichever function it is given, since opening one costs more than most tests."""

    def __init__(self, **settings):
        self.runner = opened(lambda turn: self._deliver(turn), **settings)

    def _deliver(self, turn):
        result = self._job(turn)
        if inspect.isawaitable(result):
            return self._keep(result)
        self.result = result
        return None

    async def _keep(self, pending):
        self.result = await pending

    def __call__(self, job, **keys):
        """Returns what the job returned. What happened is in `transcript`."""
        self._job, self.result = job, None
        self.transcript = self.runner.play(case(**keys))
        assert not self.transcript.cut_short, entries(self.transcript, "target")
        return self.result

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runner.close()


def in_a_new_process(code):
    """What the code prints, in an interpreter that has imported no client yet."""
    header = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r}); from world.inside import *\n"
    done = subprocess.run([sys.executable, "-c", header + textwrap.dedent(code)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
