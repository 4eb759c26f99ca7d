"""Times the harness through pytest and the command line, each figure beside its peer. Prints Markdown table rows."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

WORKLOAD = Path(__file__).parent / "workload"
REPLYPROOF = (sys.executable, "-m", "replyproof")
# These two plugins are for our own tests, and an install does not bring them.
OWN_PLUGINS = ("-p", "no:textual-snapshot", "-p", "no:socket")
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *OWN_PLUGINS)
WITHOUT_US = (*PYTEST, "-p", "no:replyproof")
WORDS = [
    "harbour",
    "lantern",
    "meadow",
    "copper",
    "signal",
    "window",
    "thistle",
    "orchard",
    "granite",
    "ferry",
    "résumé",
    "港口",
]


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(command: Sequence[str], folder: Path, repeats: int = 1) -> Cost:
    """The wall time of the quickest of several runs of the whole process, and its peak memory."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
            costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss / 1024))
            output.seek(0)
            if status:
                sys.exit(f"{' '.join(command)} failed:\n{output.read()[-3000:]}")
    return min(costs, key=lambda cost: cost.seconds)


def in_turns(commands: Sequence[Sequence[str]], folder: Path, rounds: int) -> list[float]:
    """The quickest time of each. They take turns, so that a slow spell of the machine does not fall on one alone."""
    times = [[measure(command, folder).seconds for command in commands] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def make_project(folder: Path, count: int, chance: random.Random) -> Path:
    """Each scenario has a text, a local file and a URL; half of them have a reply tag."""
    folder.mkdir()
    cases: list[dict[str, Any]] = []
    scenarios = []
    for number in range(count):
        shown = " ".join(chance.choices(WORDS, k=chance.randint(3, 60)))
        text = chance.choice(["", "[[reply_to_current]] "]) + shown
        local, remote = f"report-{number}.pdf", f"https://cdn.example.com/{number}/map.png"
        cases.append({"id": f"case-{number}", "text": text, "shown": shown, "media": [local, remote]})
        scenarios.append(
            {
                "id": f"case-{number}",
                "title": "Text, a file and a URL arrive",
                "rule": "media.delivered",
                "files": {local: "pdf"},
                "web": {remote: "png"},
                "turn": [{"final": {"text": text, "mediaUrls": [local, remote]}}],
                "expect": {"text": shown, "media": [local, remote]},
            }
        )
    (folder / "cases.json").write_text(json.dumps(cases))
    (folder / "cases.yaml").write_text(yaml.dump({"scenarios": scenarios}, Dumper=yaml.CDumper, allow_unicode=True))
    (folder / "replyproof.toml").write_text('[targets.bot]\nadapter = "bot:deliver"\nplatform = "telegram"\n')
    (folder / "test_ours.py").write_text(
        "from replyproof import conformance\ntest_bot = conformance('bot', scenarios='cases.yaml')\n"
    )
    (folder / "test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    shutil.copy(WORKLOAD / "bot.py", folder)
    shutil.copy(WORKLOAD / "by_hand.py", folder / "test_by_hand.py")
    measure([*REPLYPROOF, "run", "cases.yaml", "--snapshot-update"], folder)
    return folder


def row(what: str, ours: str, peer: str, outcome: str) -> None:
    print(f"| {what} | {ours} | {peer} | {outcome} |", flush=True)


def against_hand_written(folder: Path, count: int) -> float:
    """Returns the seconds of one hand-written test."""
    measure([*WITHOUT_US, "test_by_hand.py", "--snapshot-update"], folder)
    interfaces = {"`replyproof run`": [*REPLYPROOF, "run", "cases.yaml"], "pytest": [*PYTEST, "test_ours.py"]}
    commands = [[*command, "--require-snapshots"] for command in interfaces.values()]
    by_hand, *times = in_turns([[*WITHOUT_US, "test_by_hand.py"], *commands], folder, 3)
    for name, ours in zip(interfaces, times, strict=True):
        row(f"{count:,} scenarios, {name}", f"{ours:.2f} s", f"{by_hand:.2f} s by hand", f"{by_hand / ours:.1f}x")
    return by_hand / count


def replays(folder: Path, one_by_hand: float) -> None:
    for target in ("reference", "reference-telegram"):
        command = [*REPLYPROOF, "run", "--target", target, "--out", "run.json"]
        without, whole = in_turns([[*command, "--no-splits"], command], folder, 3)
        results = json.loads((folder / "run.json").read_text())["results"]
        count = sum(result["plays"] - 1 for result in results if result["plays"])
        each = (whole - without) / count
        row(f"The bundled suite on `{target}`", f"{whole:.1f} s", "", f"{len(results)} cases, {count:,} replays")
        by_hand = f"{one_by_hand * 1e3:.1f} ms for a test by hand"
        row(f"One replay on `{target}`", f"{each * 1e3:.2f} ms", by_hand, f"{one_by_hand / each:.0f}x")


def scaling(small: Path, large: Path) -> None:
    commands = {
        "run": ["run", "cases.yaml", "--out", "run.json"],
        "gate": ["gate", "run.json", "run.json"],
        "report": ["report", "run.json", "--format", "html", "--out", "report.html"],
    }
    for name, words in commands.items():
        few, many = (measure([*REPLYPROOF, *words], folder, 2) for folder in (small, large))
        ours = f"{many.seconds:.2f} s, {many.megabytes:.0f} MB"
        row(f"10,000 scenarios, `{name}`", ours, f"{few.seconds:.2f} s for 1,000", f"{many.seconds / few.seconds:.1f}x")


def start_up(folder: Path) -> None:
    on, off = in_turns([[*how, "test_unrelated.py"] for how in (PYTEST, WITHOUT_US)], folder, 15)
    row("An unrelated pytest run", f"{on:.3f} s", f"{off:.3f} s without the plugin", f"{(on - off) * 1e3:+.0f} ms")
    row("`replyproof --help`", f"{measure([*REPLYPROOF, '--help'], folder, 5).seconds:.2f} s", "", "")
    one = [*REPLYPROOF, "run", "--target", "reference", "-k", "block-media-repeated-in-final"]
    row("One scenario of the bundled suite", f"{measure(one, folder, 5).seconds:.2f} s", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="for the scenarios' texts; new ones each time by default")
    chance = random.Random(parser.parse_args().seed)
    with tempfile.TemporaryDirectory() as temporary:
        projects = {count: make_project(Path(temporary, str(count)), count, chance) for count in (50, 1000, 10_000)}
        against_hand_written(projects[50], 50)
        replays(projects[50], against_hand_written(projects[1000], 1000))
        scaling(projects[1000], projects[10_000])
        start_up(projects[50])


if __name__ == "__main__":
    main()
