"""The `replyproof` fixture."""

from pathlib import Path
from typing import Any

from replyproof.runner import Runner
from replyproof.scenario.loader import make_case
from replyproof.targets.config import TargetSettings, find_project
from replyproof.testing.conformance import Subject, resolve_target
from replyproof.world.transcript import ENDINGS, Transcript

# Nothing is judged, but a scenario must have these.
_FILLER = {"id": "one-off", "title": "One turn", "rule": "text.intact", "expect": {"notice": True}}


class OneOff:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, target: Subject = None, **keys: Any) -> Transcript:
        """`keys` are a scenario's, such as `turn` and `files`, and a target's, such as `platform`."""
        settings = {key: keys.pop(key) for key in TargetSettings.model_fields if key in keys}
        keys["then"] = [{"expect": {}, **turn_spec} for turn_spec in keys.get("then", ())]
        with Runner(resolve_target(find_project(self._folder), target, settings, "one-off")) as runner:
            transcript = runner.play(make_case(_FILLER | keys))
        if transcript.cut_short:
            end = next(entry for entry in transcript.entries if entry.actor == "target" and entry.action in ENDINGS)
            raise AssertionError(f"the target did not finish the turn ({end.action}): {end.note}\n{end.text}")
        return transcript
