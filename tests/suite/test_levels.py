"""A MUST finding needs a sentence of the protocol page behind it."""

import pytest

from replyproof.cli.rules import SENTENCES
from replyproof.plan import Options
from replyproof.results.verdict import fails
from replyproof.rules import RULES
from replyproof.runner import Runner
from replyproof.search.fuzz.search import Budget, Search
from suite.homemade.must_only import must_only
from suite.playing import judged, rules_in, target_of, with_every_feature

SHOULDS = {rule.id for rule in RULES.values() if rule.level == "should"}


@pytest.mark.parametrize(
    ("platform", "out_of_reach"),
    [
        ("generic", {"embed.safe-url", "delivery.limits"}),
        ("telegram", {"embed.safe-url"}),
        ("control-ui", {"delivery.limits", "voice.default", "text.rendered", "delivery.place"}),
    ],
)
def test_an_adapter_that_keeps_every_must_and_no_should_passes_at_must(platform, out_of_reach):
    results = judged(with_every_feature(must_only(platform), platform))
    musts = [(result.id, found.message) for result in results for found in result.findings if found.level == "must"]
    assert musts == []
    assert not any(fails(result, "must") for result in results)
    # Only replays show stream.split-invariant.
    assert SHOULDS - rules_in(results) <= out_of_reach | {"stream.split-invariant"}


def test_the_fuzzer_finds_no_must_in_it_either():
    with Runner(target_of(must_only("generic")), Options(level="must", splits=False)) as runner:
        search = Search(runner, 0, Budget(cases=200), lambda: None)
        assert [failure.findings[0] for failure in search.failures(shrink=False)] == []


def test_each_must_rule_stands_beside_a_sentence_of_the_page():
    named = {name for _, tests in SENTENCES if not isinstance(tests, str) for name in tests}
    assert named == RULES.keys() - SHOULDS
