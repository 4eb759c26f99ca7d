"""`replyproof rules`."""

import argparse
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from replyproof.cli.common import add_config_argument, project_of, show
from replyproof.errors import InputError, unknown
from replyproof.rules import FEATURES, FINDING_RULES, RULES, Rule

if TYPE_CHECKING:
    from replyproof.scenario.loader import Case


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="*", metavar="RULE", help="show these rules with each of their scenarios")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the scenarios of every rule")
    parser.add_argument("--markdown", action="store_true", help="print the manual's page of rules")
    add_config_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof.plan import load_suite

    if arguments.markdown:
        print("\n".join(_page()))
        return 0
    for name in arguments.rules:
        if name not in FINDING_RULES:
            raise InputError(unknown("rule", name, FINDING_RULES))
    cases = load_suite(project_of(arguments))
    for name in arguments.rules or RULES:
        own = [case for case in cases if case.scenario.rule == name]
        show(_describe(FINDING_RULES[name], own, in_full=arguments.verbose or bool(arguments.rules)))
    if not arguments.verbose and not arguments.rules:
        show([("quiet", "`replyproof rules RULE` lists a rule's scenarios.")])
    return 0


def _applies_to(rule: Rule) -> str:
    return ", ".join((*rule.needs, *(f"not {feature}" for feature in rule.unless)))


def _describe(rule: Rule, cases: "Sequence[Case]", *, in_full: bool) -> Iterator[tuple[str, str]]:
    from replyproof.results.visible import visible

    needs = f", needs {_applies_to(rule)}" if _applies_to(rule) else ""
    yield "heading", f"{rule.id} ({rule.level.upper()}{needs})  {len(cases)} scenarios"
    yield "plain", textwrap.fill(rule.statement, 100, initial_indent="  ", subsequent_indent="  ")
    if in_full:
        yield "quiet", f"  source: {rule.source}\n  hint: {rule.hint}"
        for case in cases:
            yield "plain", visible(f"    {case.id}   {case.file}:{case.line}")
            yield "quiet", visible(f"      {case.scenario.title}")
    yield "plain", ""


def _page() -> Iterator[str]:
    def cell(text: str) -> str:
        return "".join(f"\\{character}" if character in "[]<>_*|~" else character for character in text)

    yield from ("# Rules", "", "<!-- Written by `replyproof rules --markdown`; `make docs` renews it. -->", "")
    yield textwrap.dedent("""\
        A MUST rule is what OpenClaw's page "Rich output protocol" says (`docs/reference/rich-output-protocol.md` in the
        npm package `openclaw` 2026.9.6), or our reading of it. A SHOULD rule is something that the page leaves open and
        users report as a bug. Where neither speaks, scenarios accept every reasonable outcome, and a snapshot pins the
        target's choice. `replyproof rules RULE` lists a rule's scenarios.

        Not covered: the page's `message_tool_only` mode, `MEDIA:` lines in committed WebChat commentary, and a session
        whose working directory is not the workspace.""")
    for level in ("must", "should"):
        yield from ("", f"## {level.upper()}", "", "| Rule | Needs | Statement | Source |", "|---|---|---|---|")
        for rule in (rule for rule in RULES.values() if rule.level == level):
            yield f"| `{rule.id}` | {_applies_to(rule)} | {cell(rule.statement)} | {rule.source} |"
    yield from ("", "## Findings about the target", "")
    yield "No scenario is about these. A crash, a hang or a flood takes the level of the scenario that it happens in."
    yield from ("", "| Finding | Level | What should hold |", "|---|---|---|")
    for rule in (rule for rule in FINDING_RULES.values() if rule.id not in RULES):
        yield f"| `{rule.id}` | {rule.level.upper()} | {cell(rule.statement)} |"
    yield from ("", "## Features", "", "A target is judged only on the features that it declares.")
    yield from ("", "| Feature | The target… |", "|---|---|")
    yield from (f"| `{name}` | {cell(meaning)} |" for name, meaning in FEATURES.items())
