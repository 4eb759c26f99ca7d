"""No false pass: silence, an echo and each careless adapter are caught, under the rule that they break."""

import pytest

from replyproof.results.verdict import fails
from replyproof.rules import RULES
from suite.homemade.bot import adapter
from suite.homemade.faults import FAULTS
from suite.playing import bundled, judged, rules_in, target_of


async def silent(turn):
    async for _ in turn:
        pass


async def echo(turn):
    async for event in turn:
        if event.kind != "delta" and event.text:
            await turn.chat.send(event.text)


def test_silence_passes_no_scenario_even_at_its_own_level():
    results = [r for platform in ("generic", "control-ui", "telegram") for r in judged(target_of(silent, platform))]
    assert {result.id for result in results} == {case.id for case in bundled()}
    assert [result.id for result in results if not fails(result, result.level)] == []


def test_an_echo_fails_each_rule_that_asks_for_an_effect():
    results = judged(target_of(echo, "control-ui"))
    assert rules_in(results) >= {"media.delivered", "media.lines", "reply.current", "reply.explicit", "embed.rendered"}
    [tagged] = [result for result in results if result.id == "reply-current[first]"]
    assert [finding.message for finding in tagged.findings] == [
        'The user sees "[[reply_to_current]]"; a directive must be obeyed and removed.',
        "No message replies to the message that started the turn.",
    ]


def test_each_rule_that_a_single_play_can_break_has_a_fault():
    assert set(RULES) - {rule for rule, _, _ in FAULTS.values()} == {"stream.split-invariant"}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_caught_by_its_own_rules_scenarios(name):
    rule, platform, bot = FAULTS[name]
    cases = [case for case in bundled() if case.scenario.rule == rule]
    assert rule in rules_in(judged(target_of(adapter(platform, bot), platform), cases))


@pytest.mark.parametrize("name", ["no-tilde", "forgets-blocks-media", "tells-the-path"])
def test_a_fault_is_reported_under_no_other_rule(name):
    rule, platform, bot = FAULTS[name]
    assert rules_in(judged(target_of(adapter(platform, bot), platform))) == {rule}
