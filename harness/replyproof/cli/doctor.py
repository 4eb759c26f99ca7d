"""`replyproof doctor`: goes through the set-up step by step, and stops at the first thing that is wrong."""

import argparse
import platform
import textwrap
from typing import TYPE_CHECKING

from replyproof import __version__
from replyproof.cli.common import add_target_arguments, project_of, show
from replyproof.errors import ReplyproofError
from replyproof.results.visible import visible_lines

if TYPE_CHECKING:
    from replyproof.scenario.loader import Case
    from replyproof.targets.config import Project

_PLAIN_REPLY = {
    "id": "plain-reply",
    "title": "A plain reply reaches the chat",
    "rule": "text.intact",
    "turn": [{"final": "The kettle is on"}],
    "expect": {"shows": "The kettle is on"},
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof.plan import load_suite

    _say("good", f"replyproof {__version__} on Python {platform.python_version()}")
    try:
        project = project_of(arguments)
        _say("good", f"configuration: {project.file or 'none, so the references only; `replyproof init` writes one'}")
        cases = load_suite(project)
        _say("good", f"scenarios: {len(cases)} load")
    except ReplyproofError as error:
        _say("bad", str(error))
        return 2
    names = [arguments.target] if arguments.target else list(project.settings.targets) or ["reference"]
    status = max([_examine(project, name, cases) for name in names])
    if status == 0:
        show([("plain", "The set-up is sound: a failure in `replyproof run` is the target's.")])
    return status


def _examine(project: "Project", name: str, cases: "list[Case]") -> int:
    from replyproof.results.describe import describe_entry
    from replyproof.results.snapshots import Snapshots
    from replyproof.runner import Runner
    from replyproof.scenario.loader import make_case

    try:
        target = project.target(name)
        snapshots = Snapshots(project.snapshot_file(name))
        _say("good", f"{name}: {len(snapshots.stored)} snapshots")
        with Runner(target) as runner:
            features = target.features
            claimed = sum(case.applies_to(features) for case in cases)
            _say("good", f"{name}: starts on {target.settings.platform}, and its features claim {claimed} scenarios")
            result = runner.run_case(make_case(_PLAIN_REPLY))
    except ReplyproofError as error:
        _say("bad", str(error))
        return 2
    if result.outcome == "passed":
        _say("good", f"{name}: a plain reply reaches the chat")
        return 0
    lines = [f"{name}: a plain reply does not get through, so it is not wired to the mock platform yet"]
    lines += [result.reason] if result.reason else [finding.message for finding in result.findings]
    for entry in result.transcript.entries[:20]:
        lines += [f"  {entry.actor:<6} {describe_entry(entry)}", *(entry.text.splitlines() * (entry.actor == "target"))]
    how = "turn.chat.send" if target.settings.platform in ("generic", "control-ui") else "turn.token, to turn.chat_id"
    _say("bad", "\n".join((*lines, *[f"An adapter here sends with {how}."] * bool(target.settings.adapter))))
    return 2


def _say(tone: str, text: str) -> None:
    label = "ok      " if tone == "good" else "PROBLEM "
    show([(tone if tone == "bad" else "plain", label + textwrap.indent(visible_lines(text), " " * 8).lstrip())])
