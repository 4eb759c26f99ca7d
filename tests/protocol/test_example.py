from pathlib import Path

from replyproof.plan import Options
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import find_project

EXAMPLE = Path(__file__).parents[2] / "examples" / "aiogram"


def test_the_aiogram_bot_is_short_and_conforms():
    assert len((EXAMPLE / "bot.py").read_text().splitlines()) <= 60
    cases = load_cases()
    target = find_project(EXAMPLE).target()
    with Runner(target, Options(splits=False)) as runner:
        results = [result for result in runner.run(cases) if result.outcome != "not-applicable"]
    assert [(result.id, result.findings) for result in results if result.outcome != "passed"] == []
    assert len(results) > len(cases) / 2
