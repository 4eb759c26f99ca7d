"""JUnit XML: a suite for each run, and a test for each scenario."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from replyproof.results.describe import describe_result
from replyproof.results.model import Result, Run
from replyproof.results.reports.matrix import column_names
from replyproof.results.verdict import fails, verdict_of
from replyproof.results.visible import visible, visible_lines

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(runs: Sequence[Run]) -> str:
    root = Element("testsuites", name="replyproof")
    for run, name in zip(runs, column_names(runs), strict=True):
        suite = _add(root, "testsuite", name=name, time=f"{run.seconds:.3f}")
        if run.started:
            suite.set("timestamp", visible(run.started[:19]))
        for result in run.results:
            _add_case(suite, result, run)
        # Otherwise an incomplete run, or a stale baseline, would read as all green.
        if (verdict := verdict_of(run)).problems:
            case = _add(suite, "testcase", classname=run.target.name, name="the run as a whole", time="0")
            tag = "error" if verdict.status == 2 else "failure"
            _add(case, tag, "\n".join(verdict.problems), message=verdict.problems[0])
    for group in (*root, root):
        group.set("tests", str(sum(1 for _ in group.iter("testcase"))))
        for attribute, tag in _COUNTED.items():
            group.set(attribute, str(sum(1 for _ in group.iter(tag))))
    del root.attrib["skipped"]  # Jenkins's schema allows it only on a suite.
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_case(suite: Element, result: Result, run: Run) -> None:
    group = f"{run.target.name}.{result.rule}"
    case = _add(suite, "testcase", classname=group, name=result.id, time=f"{result.seconds:.3f}")
    reason = (result.reason or "").strip().rpartition("\n")[2]
    if fails(result, run.level):
        first = min((found for found in result.findings if not found.known), key=lambda found: found.level)
        _add(case, "failure", describe_result(result, run.target.name), type=first.rule, message=first.message)
    elif result.outcome == "error" or (result.outcome == "not-run" and not run.allow_not_run):
        _add(case, "error", describe_result(result, run.target.name), type=result.outcome, message=reason)
    elif result.findings:
        why = "known failure" if result.outcome == "known" else "SHOULD finding, which does not count at level must"
        message = f"{why}: {reason or result.findings[0].message}"
        _add(case, "skipped", describe_result(result, run.target.name), message=message)
    elif result.outcome != "passed":
        _add(case, "skipped", message=f"{result.outcome}: {reason}")


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    """XML has no way to spell most control characters, so they are written as escapes."""
    element = SubElement(parent, tag, {name: visible(value) for name, value in attributes.items()})
    element.text = visible_lines(text) or None
    return element
