"""Times the explorer in a pseudo-terminal, beside Textual's stock Tree with the same ids. Prints Markdown table rows.

A time runs from starting the process, or writing a key to the terminal, until the expected text has been drawn.
"""

import argparse
import fcntl
import os
import pty
import random
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from replyproof.judge.finding import Finding
from replyproof.results.model import FORMAT, Result, Run, TargetInfo
from replyproof.results.runfile import write_run
from replyproof.rules import RULES
from replyproof.world.transcript import Attachment, Entry, Message, Transcript

COLUMNS, ROWS = 120, 40
WORDS = ["harbour", "lantern", "meadow", "copper", "signal", "window", "thistle", "orchard", "ferry", "résumé", "港口"]
FAILS_EVERY = 10
STYLE = re.compile(rb"\x1b\[[0-9;]*m")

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
        yield from (Input(id="filter"), Static(), Tree("run"))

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
    findings = (Finding(rule.id, rule.level, "A preview showed a directive.", entry=4, mark="leak"),) * failed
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


class Terminal:
    cpu_time = False

    def __init__(self, command: list[str], folder: Path, first_screen: str) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        # Compiled modules are kept, as they are after `pip install`.
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PYTHONPYCACHEPREFIX": str(folder / "compiled")}
        started = 0 if self.cpu_time else time.perf_counter()
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.read_until(first_screen)
        self.start = self.now() - started

    def now(self) -> float:
        # Linux's id for another process's CPU clock.
        return time.clock_gettime(~self.process.pid << 3 | 2) if self.cpu_time else time.perf_counter()

    def read_until(self, text: str) -> None:
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in STYLE.sub(b"", seen):
            if time.monotonic() > deadline or not select.select([self.master], [], [], 60)[0]:
                self.process.kill()
                sys.exit(f"{text!r} was never drawn")
            seen += os.read(self.master, 2**16)

    def settle(self) -> None:
        """Wait until it neither draws nor works, so that a key is not charged for what came before it."""
        status = Path(f"/proc/{self.process.pid}/stat")
        quiet = 0
        while quiet < 4:
            if drew := select.select([self.master], [], [], 0.04)[0]:
                os.read(self.master, 2**16)
            quiet = 0 if drew or (status.exists() and ") R " in status.read_text()) else quiet + 1

    def press(self, key: str, answer: str = "") -> float:
        self.settle()
        started = self.now()
        os.write(self.master, key.encode())
        self.read_until(answer)
        return (self.now() - started) * 1000

    def close(self) -> float:
        """Its peak memory in MB."""
        self.process.kill()
        _, self.process.returncode, usage = os.wait4(self.process.pid, 0)
        os.close(self.master)
        return usage.ru_maxrss / 1024


def filter_times(terminal: Terminal, count: int) -> list[float]:
    """Each key changes how many match, from a tenth of all down to one and back."""

    def answer(query: str) -> str:
        return f"{sum(query in f'case-{number}' for number in range(count)):,} of {count:,}"

    terminal.press("/")
    terminal.press("case-", "case- ")
    times = []
    for digits in ("123", "456", "789"):
        times += [terminal.press(digits[n], answer(f"case-{digits[: n + 1]}")) for n in range(3)]
        times += [terminal.press("\x7f", answer(f"case-{digits[:n]}")) for n in (2, 1)]
        terminal.press("\x7f")
    return times


def key_times(terminal: Terminal) -> list[float]:
    times = [terminal.press("j", f"end{number}.") for number in range(1, FAILS_EVERY)]
    times += [terminal.press("n", f"end{number * FAILS_EVERY}.") for number in range(1, 6)]
    times += [terminal.press("[", f"frame {frame}/") for frame in range(13, 8, -1)]
    for key, answer in (("f", "Failures by"), ("f", "Scenarios by"), ("v", "by rule"), ("v", "by area")):
        times.append(terminal.press(key, answer))
    return times


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} / {max(times):.0f} ms" if times else "n/a"


def measure(name: str, command: list[str], folder: Path, count: int, *, ours: bool) -> str:
    first_screen = "end0." if ours else "case-0"
    starts = []
    for _ in range(3):
        terminal = Terminal(command, folder, first_screen)
        starts.append(terminal.start)
        terminal.close()
    terminal = Terminal(command, folder, first_screen)
    keys = key_times(terminal) if ours else []
    filters = filter_times(terminal, count)
    start = statistics.median([*starts[1:], terminal.start])
    return f"| {name} | {count:,} | {start:.2f} s | {spread(keys)} | {spread(filters)} | {terminal.close():.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1000, 10_000], help="results in the run; 1000 or more")
    parser.add_argument("--cpu-time", action="store_true", help="count the program's CPU time, for a busy machine")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    Terminal.cpu_time = arguments.cpu_time
    print("| Program | Results | First screen | Key: median / worst | Filter: median / worst | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in arguments.counts:
            chance = random.Random(count)
            results = tuple(make_result(number, count, chance) for number in range(count))
            write_run(Run(FORMAT, "0", TargetInfo("bench"), True, results), folder / "run.json")
            ours, peer = [sys.executable, "-m", "replyproof", "tui"], [sys.executable, "-c", PEER]
            print(measure("`replyproof tui`", [*ours, "run.json"], folder, count, ours=True), flush=True)
            if not arguments.no_peer:
                print(measure("Textual's `Tree` alone", [*peer, "run.json"], folder, count, ours=False), flush=True)


if __name__ == "__main__":
    main()
