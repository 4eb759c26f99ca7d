"""How much one scenario may hold. Past this, the scenario itself would look like a flood from the target."""

from replyproof.errors import InputError
from replyproof.scenario.model import Scenario
from replyproof.scenario.setting import GENERATORS, MAX_GENERATED_CHARACTERS, PLACEHOLDER, Setting

MAX_TURNS = 50
MAX_EVENTS = 2_000
MAX_RESOURCES = 1_000
MAX_TEXT = 8 * 2**20


def checked_size(scenario: Scenario, written: str, setting: Setting) -> int:
    """The length of `written`, the scenario's text, with its generators run. Nothing is generated to find it."""
    generators = (match for match in PLACEHOLDER.finditer(written) if match[2] in GENERATORS and not match[1])
    amounts = (match[3].partition(":")[0] for match in generators if match[3] is not None)
    size = len(written) + sum(setting.amount(amount, MAX_GENERATED_CHARACTERS) for amount in amounts)
    exchanges = scenario.exchanges
    extents = (
        ("turns", len(exchanges), MAX_TURNS),
        ("steps and deltas", sum(len(step.deltas) + 1 for turn in exchanges for step in turn.turn), MAX_EVENTS),
        ("files and URLs", len(scenario.web) + sum(len(turn.files) for turn in exchanges), MAX_RESOURCES),
        ("characters", size, MAX_TEXT),
    )
    for what, count, most in extents:
        if count > most:
            raise InputError(f"this scenario has {count:,} {what}; the limit is {most:,}")
    return size
