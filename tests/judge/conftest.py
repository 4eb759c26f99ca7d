import textwrap
from contextlib import ExitStack
from functools import cache

import pytest

from replyproof.plan import Options
from replyproof.runner import Runner
from replyproof.scenario.loader import make_case, parse_cases
from suite.playing import target_of


def _case_of(written, keys):
    if not written:
        return make_case({"id": "a", "title": "A", "rule": "text.intact", **keys})
    return parse_cases("scenarios:\n- id: a\n  title: A\n" + textwrap.indent(textwrap.dedent(written), "  "), "a")[0]


@pytest.fixture(scope="module")
def judge():
    """Plays a scenario, given as its keys or as YAML, into an adapter, and returns the findings."""
    adapters = []

    async def latest(turn):
        await adapters[-1](turn)

    @cache
    def runner(platform, without, splits):
        return runners.enter_context(Runner(target_of(latest, platform, without), Options(splits=splits)))

    def judge(adapter, written="", *, platform="generic", without=(), splits=False, **keys):
        adapters.append(adapter)
        result = runner(platform, tuple(without), splits).run_case(_case_of(written, keys))
        assert result.outcome in ("passed", "failed"), result.reason
        return list(result.findings)

    with ExitStack() as runners:
        yield judge
