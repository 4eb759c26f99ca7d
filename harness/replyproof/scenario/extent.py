"""How much one scenario may hold. Past this, the scenario itself would look like a flood from the target."""

from replyproof.errors import InputError
from replyproof.scenario.model import Scenario
from replyproof.scenario.placeholders import GENERATORS, MAX_GENERATED_CHARACTERS, PLACEHOLDER, Placeholders

MAX_TURNS = 50
MAX_EVENTS = 2_000
MAX_RESOURCES = 1_000
MAX_TEXT = 8 * 2**20


def checked_size(scenario: Scenario, written: str, placeholders: Placeholders) -> int:
    """The length of `written`, the scenario's text, with its generators run. Nothing is generated to find it."""
    generators = (match for match in PLACEHOLDER.finditer(written) if match[2] in GENERATORS and not match[1])
    amounts = (match[3].partition(":")[0] for match in generators if match[3] is not None)
    size = len(written) + sum(placeholders.amount(amount, MAX_GENERATED_CHARACTERS) for amount in amounts)
    turn_specs = scenario.turn_specs
    events = sum(len(step.deltas) + len(step.reasoning or ()) + 1 for turn in turn_specs for step in turn.steps)
    extents = (
        ("turns", len(turn_specs), MAX_TURNS),
        ("steps and deltas", events, MAX_EVENTS),
        ("files and URLs", len(scenario.web) + sum(len(turn.files) for turn in turn_specs), MAX_RESOURCES),
        ("characters", size, MAX_TEXT),
    )
    for what, count, most in extents:
        if count > most:
            raise InputError(f"this scenario has {count:,} {what}; the limit is {most:,}")
    return size
