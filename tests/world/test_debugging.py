import io
import time

import pytest

from replyproof.targets.python.debugging import crashes
from world.inside import finished, play


class SlowTypist(io.StringIO):
    def readline(self):
        time.sleep(0.4)
        return super().readline()


def stopping_at(commands, monkeypatch):
    def deliver(turn):
        answer = "42"
        breakpoint()
        turn.chat.send(answer)

    def prompt():
        import pdb
        import sys

        pdb.Pdb(stdin=SlowTypist(commands), stdout=sys.stdout, readrc=False).set_trace(sys._getframe(1))

    monkeypatch.setattr("sys.breakpointhook", prompt)
    return deliver


def test_a_breakpoint_prompts_for_longer_than_the_timeout(monkeypatch, capsys):
    deliver = stopping_at("p answer\n" * 3 + "continue\n", monkeypatch)
    assert finished(deliver, clock="real", timeout=0.5).text == "42"
    assert "(Pdb) '42'" in capsys.readouterr().out


def test_quitting_the_debugger_ends_the_run(monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        play(stopping_at("quit\ny\n", monkeypatch))


def test_a_crash_is_kept_for_a_post_mortem():
    with crashes() as gathered:
        play(lambda turn: 1 / 0)
    assert [type(error) for error in gathered] == [ZeroDivisionError]
