"""No false pass: silence, an echo and each careless adapter are caught, under the rule that they break."""

from zlib import crc32

import pytest

from replyproof.results.verdict import fails
from replyproof.rules import RULES
from suite.homemade.bot import adapter
from suite.homemade.faults import FAULTS
from suite.playing import bundled, judged, rules_in, target_of, with_every_feature


async def silent(turn):
    async for _ in turn:
        pass


async def echo(turn):
    async for event in turn:
        if event.kind != "delta" and event.text:
            await turn.chat.send(event.text)


def test_silence_passes_no_scenario_even_at_its_own_level():
    results = [
        r for platform in ("generic", "control-ui", "telegram") for r in judged(with_every_feature(silent, platform))
    ]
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


# These faults also break what scenarios of other rules use as their control, or two rules at once.
ALSO_BREAKS = {
    "relative-to-cwd": {"media.delivered", "media.references", "delivery.failure-visible"},
    "skips-payloads-without-text": {"delivery.failure-visible", "delivery.retry", "media.references"},
    "lines-need-a-slash": {"media.lines"},
    "no-urls-from-tools": {"delivery.failure-visible"},
    "no-code-by-tab": {"media.lines-inert"},
    "no-tilde-fences": {"code.inert"},
    "remembers-media-for-ever": {"media.lines"},
    "remembers-the-target": {"delivery.place"},
    "previews-unfinished-lines": {"text.internal"},
    "keeps-previews": {"delivery.turns-apart", "delivery.limits", "text.rendered"},
    "forgets-blocks-media": {"delivery.retry"},
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_caught_by_its_own_rules_scenarios_and_reported_under_no_other_rule(name):
    rule, platform, bot = FAULTS[name]
    target = with_every_feature(adapter(platform, bot), platform, ["formatting"] * (platform == "telegram"))
    results = judged(target, [case for case in bundled() if case.scenario.rule == rule])
    assert rule in rules_in(results)
    # Each fault meets another sample of the rest of the suite.
    results += judged(target, [case for case in bundled() if crc32(f"{name} {case.id}".encode()) % 12 == 0])
    assert rules_in(results) - {rule} <= ALSO_BREAKS.get(name, set())
