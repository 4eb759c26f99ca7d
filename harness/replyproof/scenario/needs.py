"""The features that a scenario depends on, whether it lists them or only uses them."""

from replyproof.scenario.model import TurnSpec
from replyproof.scenario.resources import ScenarioResources

_OF_SPELLING = {"line": "media-lines", "image": "markdown-images"}


def features_of(resources: ScenarioResources) -> tuple[frozenset[str], frozenset[str]]:
    """What a target must declare, and what it must not."""
    scenario = resources.scenario
    unless = set(scenario.unless)
    used = {"embeds"} if scenario.session_cwd else set()
    for turn_spec in scenario.turn_specs:
        expect = turn_spec.expect
        used |= _of_the_conversation(turn_spec)
        for kind, payload in turn_spec.payloads():
            if kind == "block":
                used.add("blocks")
            elif kind == "message":
                used.add("message-actions")
            elif kind == "tool" and payload.references:
                used.add("tool-media")
        for key in {*(expect.media or ()), *(expect.voice or ())}:
            used.add("media")
            if key in scenario.web:
                used.add("remote-media")
            if feature := _OF_SPELLING.get(resources.spelling(key, turn_spec) or ""):
                used.add(feature)
        if expect.voice:
            used.add("voice")
        if expect.canvas:
            used.add("embeds")
        if expect.replies or expect.reply_to not in (None, "none"):
            used.add("reply-tags")
    return frozenset({*scenario.needs} | (used - unless)), frozenset(unless)


def _of_the_conversation(turn_spec: TurnSpec) -> set[str]:
    origin, steps, expect = turn_spec.origin, turn_spec.steps, turn_spec.expect
    is_timed = turn_spec.starts is not None or expect.within is not None or any(step.pause for step in steps)
    uses = {
        "threads": origin.asked_in != "direct" or origin.sender == "timer",
        "overlap": origin.chat or is_timed,
        "internal-text": expect.silent or any(step.internal for step in steps),
        "formatting": expect.rendered,
        "accounts": origin.to == "second",
        "message-tool-only": turn_spec.mode,
        "commentary": any(step.commentary for step in steps),
    }
    return {feature for feature, is_used in uses.items() if is_used}
