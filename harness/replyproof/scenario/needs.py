"""The features that a scenario depends on, whether it lists them or only uses them."""

from replyproof.scenario.resources import ScenarioResources

_OF_SPELLING = {"line": "media-lines", "image": "markdown-images"}


def features_of(resources: ScenarioResources) -> tuple[frozenset[str], frozenset[str]]:
    """What a target must declare, and what it must not."""
    scenario = resources.scenario
    unless = set(scenario.unless)
    used = set()
    for turn_spec in scenario.turn_specs:
        expect = turn_spec.expect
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
