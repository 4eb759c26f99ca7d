import runpy
from pathlib import Path

from replyproof.scenario.loader import load_cases
from world.inside import opened

BOT = Path(__file__).parents[2] / "examples" / "aiogram" / "bot.py"


def test_the_aiogram_bot_is_short_and_conforms():
    assert len(BOT.read_text().splitlines()) <= 60
    # A bot for each turn is slow to make, so this takes the scenarios in which the bot's own code decides.
    cases = [case for case in load_cases() if case.scenario.rule.startswith(("delivery.", "voice.", "text.rendered"))]
    with opened(runpy.run_path(str(BOT))["deliver"], platform="telegram") as runner:
        results = [result for result in runner.run(cases) if result.outcome != "not-applicable"]
    assert [(result.id, result.findings) for result in results if result.outcome != "passed"] == []
    assert len(results) > len(cases) / 2
