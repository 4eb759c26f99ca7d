"""The top of the screen: the target, the verdict and the counts, and under them whatever needs saying."""

from collections import Counter
from collections.abc import Iterator

from textual.content import Content
from textual.widget import Widget

from replyproof.results.cause_text import counted
from replyproof.results.differences import name_of
from replyproof_tui.render.text import (
    ACCENT,
    BAD,
    GOOD,
    INFO,
    LOOKS,
    QUIET,
    WARNING,
    badge,
    keys,
    line,
    spread,
    stack,
)
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.widgets.lines import Wrapped

_MOST_PROBLEMS = 2


class RunHeader(Widget):
    def show(self, workspace: Workspace, *, watching: bool) -> None:
        self._run = workspace.run
        self._counts = Counter(workspace.statuses().values())
        self._badge = _badge(workspace) + line("  ◉ watching" if watching else "", INFO)
        self.refresh()

    def render(self) -> Content:
        width, run = self.size.width, self._run
        name = Content.assemble(("replyproof", f"bold {ACCENT}"), "  ", line(run.target.name, "bold"))
        about = [run.target.version, run.target.platform, run.filtered and "filtered"]
        about += [run.level == "must" and "MUST only", not run.splits and "no splits"]
        about.append(run.shard and f"shard {run.shard[0]}/{run.shard[1]}")
        left = name + line(" " + " · ".join(str(part) for part in about if part), QUIET)
        right = self._tally(words=True)
        if left.cell_length + right.cell_length > width:
            right = self._tally(words=False)
        return spread(left if left.cell_length + right.cell_length <= width else name, right, width)

    def _tally(self, *, words: bool) -> Content:
        parts = [
            line(f"{look.symbol} {self._counts[status]:,}", look.style) + line(f" {look.word}" * words, QUIET)
            for status, look in LOOKS.items()
            if self._counts[status]
        ]
        return Content("  ").join([Content(), *parts, self._badge])


def _badge(workspace: Workspace) -> Content:
    if workspace.running:
        return badge("RUNNING", INFO)
    if not workspace.run.results and workspace.absent and not workspace.old:
        return badge("NO RUN YET", INFO)
    status = (workspace.comparison or workspace.verdict).status
    if status == 0 and workspace.redone:
        return badge("PASS SO FAR", WARNING)
    word, style = [("PASS", GOOD), ("FAIL", BAD), ("INCONCLUSIVE", WARNING)][status]
    return badge(f"GATE: {word}" if workspace.comparison else word, style)


class Notices(Wrapped):
    def show(self, workspace: Workspace) -> None:
        notices = [] if workspace.running else list(_notices(workspace))
        self.display = bool(notices)
        self.update(stack(*notices))


def _notices(workspace: Workspace) -> Iterator[Content]:
    if comparison := workspace.comparison:
        yield line(f"◆ {name_of(comparison.old)} → {name_of(comparison.new)}: ", INFO) + line(comparison.summary)
        yield from (line(f"! {problem}", BAD) for problem in comparison.problems)
        yield from (line(f"  {note}", QUIET) for note in comparison.notes[:_MOST_PROBLEMS])
    elif workspace.absent:
        waiting = f"{counted(len(workspace.absent), 'scenario')} not run yet.  "
        yield line(waiting) + keys(("R", "run all"), ("t", "switch target"), ("p", "playground"))
        return
    else:
        problems = workspace.verdict.problems
        shown = problems if len(problems) <= _MOST_PROBLEMS else (problems[0], problems[-1])
        yield from (line(f"! {problem}", WARNING) for problem in shown)
    if workspace.redone:
        mixed = f"{len(workspace.redone):,} re-run here and not saved; the rest are older.  "
        yield line(mixed, QUIET) + keys(("R", "run all"))
    if changed := workspace.changed_snapshots():
        yield line(f"{counted(len(changed), 'snapshot')} to review.  ", WARNING) + keys(("s", "review"))
