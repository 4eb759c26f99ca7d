import asyncio
import contextlib
import sys
import threading
import time
from pathlib import Path

import pytest

from replyproof.plan import Options
from replyproof.runner import Runner
from replyproof.scenario.loader import make_case
from replyproof.targets.config import Target, TargetSettings


def saying(text, **more):
    return make_case(
        {"id": text, "title": "t", "rule": "text.intact", "turn": [{"final": text}], "expect": {"text": text}, **more}
    )


def results_of(adapter, *cases, splits=True, **settings):
    with Runner(Target("bot", TargetSettings(**settings), Path.cwd(), adapter), Options(splits=splits)) as runner:
        return list(runner.run(cases))


async def relay(turn):
    async for event in turn:
        await turn.chat.send(event.text)


def relay_blocking(turn):
    for event in turn:
        turn.chat.send(event.text)


async def async_set_up():
    yield relay


def blocking_set_up():
    yield relay_blocking


class Bot:
    async def __aenter__(self):
        return relay

    async def __aexit__(self, *_):
        pass


@pytest.mark.parametrize(
    "adapter",
    [
        relay,
        relay_blocking,
        lambda turn: relay(turn),
        lambda turn: asyncio.run(relay(turn)),
        async_set_up,
        contextlib.asynccontextmanager(async_set_up),
        contextlib.contextmanager(blocking_set_up),
        Bot,
        Bot(),
    ],
)
def test_every_shape_of_adapter_works(adapter):
    assert [result.outcome for result in results_of(adapter, saying("one"), saying("two"))] == ["passed", "passed"]


def test_set_up_and_tear_down_happen_once():
    steps = []

    @contextlib.asynccontextmanager
    async def adapter():
        steps.append("up")
        yield relay
        steps.append("down")

    results_of(adapter, saying("one"), saying("two"))
    assert steps == ["up", "down"]


async def sleep_for_ever(turn):
    while True:
        await asyncio.sleep(60)


async def swallow_everything(turn):
    while True:
        with contextlib.suppress(BaseException):
            threading.Event().wait()


async def spin(turn):
    while True:
        pass


async def flood(turn):
    while True:
        with contextlib.suppress(Exception):
            await turn.chat.send("again")


async def print_for_ever(turn):
    while True:
        print("x" * 100_000)


async def exit_process(turn):
    sys.exit(0)


async def cancel_itself(turn):
    raise asyncio.CancelledError


@pytest.mark.parametrize(
    ("misbehave", "rule", "timeout"),
    [
        (exit_process, "target.crash", 60),
        (cancel_itself, "target.crash", 60),
        (sleep_for_ever, "target.hang", 60),
        (lambda turn: asyncio.Event().wait(), "target.hang", 1),
        (swallow_everything, "target.hang", 1),
        (spin, "target.hang", 1),
        (flood, "target.flood", 60),
        (print_for_ever, "target.flood", 60),
    ],
)
def test_a_misbehaving_adapter_fails_its_scenario_and_the_run_goes_on(misbehave, rule, timeout):
    async def adapter(turn):
        await relay(turn)
        if turn.inbound_text == "Misbehave.":
            await misbehave(turn)

    bad, good = results_of(adapter, saying("one", inbound="Misbehave."), saying("two"), timeout=timeout)
    assert (bad.outcome, bad.findings[0].rule, good.outcome) == ("failed", rule, "passed")


def test_a_throttled_preview_fires_on_the_virtual_clock_and_its_leak_is_seen():
    async def throttled(turn):
        text, preview, last = "", None, time.monotonic()
        async for event in turn:
            text += event.text
            if event.kind == "final":
                if preview:
                    await turn.chat.delete(preview)
                await turn.chat.send("Noon.", reply_to=turn.message_id)
            elif preview is None and time.monotonic() - last > 1:
                preview = await turn.chat.send(text)

    case = saying("Noon.", turn=[{"say": ["[[reply_", "to_cur", "rent]] Noon."]}])
    (result,) = results_of(throttled, case, splits=False)
    assert [finding.rule for finding in result.findings] == ["stream.no-fragments"]


def test_the_simplest_failing_split_is_reported():
    async def strips_each_delta(turn):
        deltas = [event.text.replace("[[reply_to_current]]", "") async for event in turn if event.kind == "delta"]
        await turn.chat.send("".join(deltas), reply_to=turn.message_id)

    (result,) = results_of(strips_each_delta, saying("Noon.", turn=[{"say": "[[reply_to_current]] Noon."}]))
    assert {finding.rule for finding in result.findings} == {"stream.split-invariant", "reply.current"}
    assert {finding.split for finding in result.findings} == {'["[", "[reply_to_current]] Noon."], paced'}
    assert result.replay.text == "[[reply_to_current]] Noon."


@pytest.mark.parametrize("filesystem", ["fake", "real"])
def test_an_adapter_that_deletes_what_it_sent_finds_the_file_again_in_a_replay(filesystem):
    async def tidy(turn):
        path = turn.workspace / "note.txt"
        text = path.read_text()
        path.unlink()
        async for _ in turn:
            pass
        await turn.chat.send(text)

    (result,) = results_of(
        tidy, saying("Hi", files={"note.txt": {"text": "Hi"}}, turn=[{"say": "Hi"}]), filesystem=filesystem
    )
    assert (result.outcome, result.plays > 1) == ("passed", True)


def test_work_left_running_after_the_turn_still_counts():
    tasks = set()

    async def later(turn):
        await asyncio.sleep(5)
        await turn.chat.send("one")

    async def adapter(turn):
        tasks.add(asyncio.create_task(later(turn)))

    assert results_of(adapter, saying("one"))[0].outcome == "passed"


def test_what_an_adapter_prints_is_kept_however_it_prints(capsys):
    async def adapter(turn):
        sys.stdout.reconfigure(encoding="utf-8")
        print("text é")
        sys.stderr.buffer.write(b"bytes")
        await relay(turn)

    (result,) = results_of(adapter, saying("one"))
    assert (result.outcome, result.transcript.entries[-1].text) == ("passed", "text é\nbytes")
    assert capsys.readouterr() == ("", "")


def test_a_target_can_choose_the_real_clock():
    async def adapter(turn):
        assert isinstance(time.monotonic, type(len))
        await relay(turn)

    assert results_of(adapter, saying("one"), clock="real")[0].outcome == "passed"
