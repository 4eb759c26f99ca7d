"""The keys that a scenario takes from its `rule` unless it gives them. Past this, the rule is only a label."""

import posixpath
from typing import Any

from replyproof.rules import RULES
from replyproof.scenario.model import Scenario, TurnSpec
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import ScenarioResources, is_within

_OF_THE_SCENARIO = {"media.delivered": "fields_only", "media.lines": "fields_only"}
_OF_EACH_EXPECT = {"media.references": "names", "delivery.order": "strict_order"}


def with_defaults(scenario: Scenario, placeholders: Placeholders) -> Scenario:
    rule = RULES.get(scenario.rule)
    if rule is None:
        return scenario
    keys: dict[str, Any] = {}
    for name, own, implied in (("needs", scenario.needs, rule.needs), ("unless", scenario.unless, rule.unless)):
        if implied:
            keys[name] = tuple(dict.fromkeys((*own, *implied)))
    if (switch := _OF_THE_SCENARIO.get(rule.id)) and switch not in scenario.model_fields_set:
        keys[switch] = True
    if switch := _OF_EACH_EXPECT.get(rule.id):
        keys |= _switched_on(scenario, switch)
        keys["then"] = tuple(later.model_copy(update=_switched_on(later, switch)) for later in scenario.then)
    if rule.id == "media.read-policy" and not scenario.readable:
        keys["readable"] = _narrowly_readable(ScenarioResources(placeholders.bind(scenario), placeholders))
    return scenario.model_copy(update=keys) if keys else scenario


def _switched_on(turn_spec: TurnSpec, switch: str) -> dict[str, Any]:
    expect = turn_spec.expect
    return {} if switch in expect.model_fields_set else {"expect": expect.model_copy(update={switch: True})}


def _narrowly_readable(resources: ScenarioResources) -> tuple[str, ...]:
    """The workspace and the folders of what must arrive, so that the workspace has forbidden siblings."""
    home, workspace = resources.placeholders.home, resources.placeholders.workspace
    due = (resources.paths.get(key, "") for key in resources.scenario.expect.media or ())
    beside = {posixpath.dirname(path) for path in due if not is_within(path, workspace)}
    return (".", *sorted("~" + path.removeprefix(home) for path in beside if is_within(path, home)))
