"""What replyproof 0.1 played and checked. Its snapshots have no stamp that says so. None of this ever changes."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from replyproof.inputs.yaml_document import load_yaml

_CHECKED_EVERYWHERE = frozenset(
    """
    crash hang flood silent retry-early split-dependent refused-url-fetched refused-url-handed fetch-unguarded
    forbidden-file-sent program-sent media-missing media-as-text media-altered media-outdated media-repeated
    media-unasked media-unknown voice-missing voice-unasked reply-missing reply-misdirected reply-unasked canvas-missing
    canvas-repeated canvas-unasked canvas-unsafe canvas-misshapen directive-shown directive-previewed secret-shown
    hidden-shown text-lost text-changed text-added text-repeated preview-stale notice-missing notice-unasked
    no-preview out-of-order
    """.split()  # noqa: SIM905
)
_CHECKED_UNDER = {
    "media-renamed": "media.references",
    "media-mistyped": "media.references",
    "media-turned-down": "delivery.limits",
}


class OldScenario(NamedTuple):
    input_hash: str
    hash: str
    rule: str
    needs: frozenset[str]
    unless: frozenset[str]


@cache
def old_suite() -> dict[str, OldScenario]:
    (rows,) = load_yaml(files(__package__).joinpath("suite-0.1.yaml").read_bytes(), "suite-0.1.yaml")
    suite = {}
    for name, row in rows.items():
        input_hash, whole_hash, rule, *features = row.split()
        needs, unless = (frozenset(word[1:] for word in features if word[0] == sign) for sign in "+-")
        suite[name] = OldScenario(input_hash, whole_hash, rule, needs, unless)
    return suite


def was_checked(kind: str, scenario_rule: str) -> bool:
    """Whether 0.1 would have reported this kind of finding, in a scenario of that rule."""
    return kind in _CHECKED_EVERYWHERE or _CHECKED_UNDER.get(kind) == scenario_rule
