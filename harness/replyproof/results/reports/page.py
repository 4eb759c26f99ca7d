"""One web page that needs nothing else. The verdict and the rules are HTML; a script draws scenarios on demand."""

import base64
import hashlib
import shlex
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

import jinja2
import msgspec
from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.results.cause_text import counted
from replyproof.results.describe import notes_of, run_command
from replyproof.results.differences import headline, name_of
from replyproof.results.gate import KINDS, NAMES, Comparison, Difference
from replyproof.results.model import Outcome, Result, Run
from replyproof.results.reports.matrix import column_names, matrix_of
from replyproof.results.reports.page_data import scenario_of
from replyproof.results.summary import counts_of
from replyproof.results.verdict import fails, verdict_of
from replyproof.results.view import spans_of_title
from replyproof.results.visible import visible
from replyproof.rules import FINDING_RULES

_OUTCOMES: tuple[Outcome, ...] = ("failed", "error", "not-run", "known", "passed", "not-applicable")
_STATES = ("failed", "error", "not-run", "known", "unproven", "passed", "not-applicable")


def as_html(runs: Sequence[Run], comparison: Comparison | None = None) -> str:
    """A `comparison` is of an earlier run with the only one in `runs`."""
    style, script = _asset("page.css"), "".join(map(_asset, ("draw_play.js", "draw_scenario.js", "browse.js")))
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    names = column_names(runs)
    regressions = comparison.causes if comparison else ()
    runs = [replace(run, causes=regressions or run.causes) for run in runs]
    return environment.from_string(_asset("page.jinja")).render(
        columns=[_column(run, name) for run, name in zip(runs, names, strict=True)],
        rows=matrix_of(runs),
        counts_of=counts_of,
        counted=counted,
        spans_of_title=spans_of_title,
        comparison=comparison,
        gate=comparison and {"headline": headline(comparison), "old": name_of(comparison.old)},
        style=style,
        script=script,
        # Whatever a later change lets through, the browser will run and load nothing else.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'",
        data=_data(runs, names, comparison),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _column(run: Run, name: str) -> dict[str, object]:
    counts = Counter(result.outcome for result in run.results)
    return {
        "name": name,
        "causes": run.causes,
        "run": run,
        "verdict": verdict_of(run),
        "counts": [(outcome, counts[outcome]) for outcome in _OUTCOMES if counts[outcome]],
        "notes": notes_of(run),
    }


def _urgency(result: Result, difference: Difference | None) -> tuple[bool, int, int, bool]:
    change = (not difference.blocks, KINDS.index(difference.kind)) if difference else (True, len(KINDS))
    return *change, _OUTCOMES.index(result.outcome), not fails(result, "must")


def _data(runs: Sequence[Run], names: list[str], comparison: Comparison | None) -> str:
    differences = {difference.id: difference for difference in comparison.differences} if comparison else {}
    listed = [(index, result) for index, run in enumerate(runs) for result in run.results]
    listed += [(0, gone.old) for gone in differences.values() if gone.new is None and gone.old]

    causes = [(column, cause) for column, run in enumerate(runs) for cause in run.causes]
    examples = {(column, cause.example): place for place, (column, cause) in reversed(list(enumerate(causes)))}

    def order(item: tuple[int, Result]) -> tuple[object, ...]:
        """Among equals, the example of each cause comes first."""
        column, result = item
        return *_urgency(result, differences.get(result.id)), examples.get((column, result.id), len(causes))

    listed.sort(key=order)
    places = {(column, result.id): place for place, (column, result) in enumerate(listed)}
    scenarios = [
        # Each is encoded at once, so that only one is ever held as Python objects.
        msgspec.Raw(msgspec.json.encode(scenario_of(result, index, runs[index], differences.get(result.id))))
        for index, result in listed
    ]
    rules = {rule.id: {"statement": rule.statement, "hint": rule.hint} for rule in FINDING_RULES.values()}
    states = {state: state.replace("-", " ") for state in _STATES}
    data: dict[str, object] = {
        "runs": names,
        "rules": rules,
        "states": states,
        "changes": NAMES,
        "scenarios": scenarios,
    }
    data["causes"] = [
        {
            "name": visible(cause.name),
            "run": column,
            "scenarios": [(places[column, name], cause.findings[name]) for name in cause.scenarios],
            "facts": _facts_of(cause, runs[column], is_in_the_run_file=not (comparison and comparison.causes)),
        }
        for column, cause in causes
    ]
    data["old"] = name_of(comparison.old) if comparison else ""
    # Without a "<", nothing in the data can end its element.
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _facts_of(cause: Cause, run: Run, *, is_in_the_run_file: bool) -> dict[str, str]:
    facts = {"Alike, but passes": cause.passing}
    if is_in_the_run_file:
        example = next(result for result in run.results if result.id == cause.example)
        again = [
            *run_command(run.paths, run.target.name),
            "--cause",
            cause.name,
            "--from",
            "RUN.json",
            *example.options,
        ]
        accept = ["replyproof", "baseline", "RUN.json", "--cause", cause.name, "--reason", "WHY"]
        facts |= {"Run again": "" if example.test else shlex.join(again), "Accept as known": shlex.join(accept)}
    return {what: visible(fact) for what, fact in facts.items() if fact}
