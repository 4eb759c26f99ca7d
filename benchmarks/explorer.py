"""Times the explorer in a pseudo-terminal, beside Textual's stock Tree with the same ids. Prints Markdown table rows.

A time runs from starting the process, or writing a key to the terminal, until the expected text has been drawn.
"""

import argparse
import random
import statistics
import sys
import tempfile
from pathlib import Path

from harness import REPLYPROOF, WORDS, make_project
from terminal import Terminal

from replyproof.judge.finding import Finding
from replyproof.results.model import FORMAT, Result, Run, TargetInfo
from replyproof.results.run_causes import with_causes
from replyproof.results.runfile import write_run
from replyproof.rules import RULES
from replyproof.world.transcript import Attachment, Entry, Message, Transcript

FAILS_EVERY = 10
BACKSPACE, CONTROL_P = "\x7f", "\x10"
ESCAPE = "\x1b[27u"  # As the kitty keyboard protocol sends it. A bare one may start a sequence, so Textual waits.

# The peer does only the list and its filter, the way Textual's documentation suggests.
PEER = """
import json, sys
from textual.app import App
from textual.widgets import Input, Static, Tree

class Peer(App):
    BINDINGS = [("slash", "app.focus('filter')", ""), ("q", "quit", "")]
    AUTO_FOCUS = "Tree"
    results = json.load(open(sys.argv[1], encoding="utf-8"))["results"]

    def compose(self):
        yield from (Input(id="filter", placeholder="id, title or rule"), Static(), Tree("run"))

    def on_mount(self):
        self.fill("")

    def on_input_changed(self, event):
        self.fill(event.value)

    def fill(self, query):
        root = self.query_one(Tree).clear().root.expand()
        shown = [root.add_leaf(result["id"]) for result in self.results if query in result["id"]]
        self.query_one(Static).update(f"{len(shown):,} of {len(self.results):,}")

Peer().run()
"""


def make_result(number: int, count: int, chance: random.Random) -> Result:
    """Five deltas with a preview each, a file and a final message."""
    entries, text = [Entry(0, "user", "message", text="Hello.")], ""
    for step in range(5):
        delta = " ".join(chance.choices(WORDS, k=6)) + " "
        text += delta
        entries += [
            Entry(step, "agent", "delta", text=delta),
            Entry(step, "chat", "edit", message=Message("#1", text=text)),
        ]
    photo = Attachment("map.png", "map.png", "image/png", 908)
    entries += [
        Entry(5, "agent", "final", text=text, media=("map.png",)),
        Entry(5, "file", "read", text="map.png"),
        Entry(5, "chat", "send", message=Message("#2", text=f"end{number}.", attachments=(photo,))),
    ]
    rule = chance.choice(list(RULES.values()))
    failed = number % FAILS_EVERY == 0
    findings = (
        Finding(rule.id, rule.level, "A preview showed a directive.", entry=4, mark="leak", kind="directive-previewed"),
    ) * failed
    return Result(
        f"case-{number}",
        rule.id,
        rule.level,
        "failed" if failed else "passed",
        findings,
        Transcript(tuple(entries)),
        title=" ".join(chance.choices(WORDS, k=8)),
        area=f"area-{number * 5 // count}",
    )


def filter_times(terminal: Terminal, count: int) -> list[float]:
    """Each key changes how many match, from a tenth of all down to one and back."""

    def answer(query: str) -> str:
        return f"{sum(query in f'case-{number}' for number in range(count)):,} of {count:,}"

    terminal.press("/")
    times = [terminal.press("9", answer("9")), terminal.press(BACKSPACE, "id, title or rule")]
    terminal.press("case-", "case- ")
    for digits in ("123", "456", "789"):
        times += [terminal.press(digits[n], answer(f"case-{digits[: n + 1]}")) for n in range(3)]
        times += [terminal.press(BACKSPACE, answer(f"case-{digits[:n]}")) for n in (2, 1)]
        terminal.press(BACKSPACE)
    return times


def cause_times(terminal: Terminal) -> list[float]:
    """Ends with the tree by area, at the first result."""
    keys = [("l", "✗ case-"), ("j", "A preview showed"), ("n", "end"), ("h", "Cause of"), ("v", "by area")]
    times = [terminal.press(key, answer) for key, answer in keys]
    terminal.press("g")
    terminal.press("j")
    terminal.press("j", "end1.")
    return [*times, terminal.press("k", "end0.")]


def move_times(terminal: Terminal, count: int) -> list[float]:
    times = cause_times(terminal)
    times += [terminal.press("j", f"end{number}.") for number in range(1, FAILS_EVERY)]
    times += [terminal.press("n", f"end{number * FAILS_EVERY}.") for number in range(1, 6)]
    times += [terminal.press("[", f"frame {frame}/") for frame in range(13, 8, -1)]
    keys = [("f", "Failures by"), ("f", "Scenarios by"), ("v", "by rule"), ("v", "by cause"), ("v", "by area")]
    keys += [("G", f"end{count - 1}."), ("g", "end0.")]
    return times + [terminal.press(key, answer) for key, answer in keys]


def pane_times(terminal: Terminal) -> list[float]:
    keys = [("b", "frame 5/"), ("4", "to fix"), ("3", "not on this machine"), ("2", "Expected"), ("1", "agent delta")]
    keys += [("z", "agent delta"), ("z", "Scenarios by"), (ESCAPE, "Open")]
    return [terminal.press(key, answer) for key, answer in keys]


def dialog_times(terminal: Terminal) -> list[float]:
    """Each is opened for the first time."""
    times = []
    dialogs = {"?": "Next pane", "t": "Switch target", "m": "as known", "p": "Playground"}
    for key, answer in (dialogs | {CONTROL_P: "Search for commands", "T": "Search for themes"}).items():
        times += [terminal.press(key, answer), terminal.press(ESCAPE, "Scenarios by")]
    return times


def times_while_running(folder: Path, count: int, chance: random.Random) -> list[float]:
    """Moves down the tree, at a person's pace, from the start of a real run to its end."""
    project = make_project(folder / f"project-{count}", count, chance)
    terminal = Terminal([*REPLYPROOF, "tui"], project, "report-0.pdf")
    run_file = project / ".replyproof/runs/bot.json"
    written = run_file.stat().st_mtime_ns
    times = [terminal.press("R", "RUNNING")]
    while run_file.stat().st_mtime_ns == written:
        times.append(terminal.press("j", f"report-{len(times)}.pdf", after=chance.uniform(0.05, 0.3)))
    terminal.close()
    return times


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} / {max(times):.0f} ms"


def measure(command: list[str], folder: Path, count: int, *, ours: bool) -> dict[str, str]:
    first_screen = "Cause of" if ours else "case-0"
    starts = []
    for _ in range(3):
        terminal = Terminal(command, folder, first_screen)
        starts.append(terminal.start)
        terminal.close()
    terminal = Terminal(command, folder, first_screen)
    figures = {"First screen": f"{statistics.median([*starts[1:], terminal.start]):.2f} s"}
    if ours:
        figures["Move, step, regroup"] = spread(move_times(terminal, count))
        figures["Tabs and zoom"] = spread(pane_times(terminal))
        figures["Open or close a dialog or the playground"] = spread(dialog_times(terminal))
    figures["Filter"] = spread(filter_times(terminal, count))
    return figures | {"Peak memory": f"{terminal.close():.0f} MB"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1000, 10_000], help="results in the run; 1000 or more")
    parser.add_argument("--cpu-time", action="store_true", help="count the program's CPU time, for a busy machine")
    parser.add_argument("--quick", action="store_true", help="leave out the peer and the real run")
    arguments = parser.parse_args()
    Terminal.cpu_time = arguments.cpu_time
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in arguments.counts:
            chance = random.Random(count)
            results = tuple(make_result(number, count, chance) for number in range(count))
            write_run(with_causes(Run(FORMAT, "0", TargetInfo("bench"), True, results)), folder / "run.json")
            ours = columns[f"{count:,} results"] = measure([*REPLYPROOF, "tui", "run.json"], folder, count, ours=True)
            if not arguments.quick:
                ours["Move during a run"] = spread(times_while_running(folder, count, chance))
                peer = [sys.executable, "-c", PEER, "run.json"]
                columns[f"Peer, {count:,}"] = measure(peer, folder, count, ours=False)
    print("| Median / worst |", " | ".join(columns), "|")
    print("|---|" + "--:|" * len(columns))
    for what in next(iter(columns.values())):
        print(f"| {what} |", " | ".join(figures.get(what, "n/a") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
