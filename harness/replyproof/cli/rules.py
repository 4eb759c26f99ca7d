"""`replyproof rules`."""

import argparse
import textwrap
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import TYPE_CHECKING

from replyproof.cli.common import add_config_argument, project_of, show
from replyproof.errors import InputError, unknown
from replyproof.rules import FEATURES, FINDING_RULES, RULES, Rule

if TYPE_CHECKING:
    from replyproof.scenario.loader import Case

# What the protocol page says, in its order and in our words, with the rules that test it or the reason that none does.
SENTENCES: tuple[tuple[str, tuple[str, ...] | str], ...] = (
    ("The fields `mediaUrl` and `mediaUrls` deliver attachments.", ("media.delivered",)),
    ("A tag hints that audio is a voice note.", ("voice.hint",)),
    ("Two tags say which message is answered.", ("reply.current", "reply.explicit")),
    ("Fields and tags are metadata for delivery, not text.", ("reply.current", "reply.explicit", "voice.hint")),
    ("An embed is for the web alone, and is no way to attach.", ("embed.web-only", "directives.independent")),
    ("A remote attachment is public and https; other schemes and hosts are refused.", ("media.public-https",)),
    ("What fetches media guards the network as well.", ("media.fetch-guard",)),
    ("A local path is absolute, or starts at the workspace or at home.", ("media.local-paths",)),
    ("A local file goes through the read policy and a check of its type.", ("media.read-policy", "media.type-check")),
    ("In the Control UI, a relative path starts at the session's working directory.", ("media.web-chat",)),
    ("There, relative and absolute paths are served by one authenticated route.", "None: the user cannot see it."),
    ("There, a missing file shows an error, not its line.", ("media.web-chat",)),
    ("A file on another host must become a managed attachment first.", "None: a scenario has one host."),
    ("Tools, plugins, the browser, actions and blocks attach by fields, never by text.", ("media.structured-only",)),
    ("A message action attaches with `media` or `attachments`.", ("media.delivered",)),
    ("In the final reply, a `MEDIA:` line of its own still attaches.", ("media.lines",)),
    ("The line may start with three spaces; four or a tab make it code.", ("media.lines", "media.lines-inert")),
    ("It is text in mid-line, inside Markdown marks, and in a code block.", ("media.lines-inert",)),
    ("Double quotes keep punctuation in the reference, which is still checked.", ("media.lines", "media.public-https")),
    (
        "WebChat attaches from committed commentary while the turn goes on, with the usual checks.",
        ("media.commentary",),
    ),
    ("What a hook adds to the commentary stays text.", "None: a hook runs inside the target, where no test reaches."),
    ("That does not extend to deltas, blocks or a producer's text.", ("media.commentary", "media.structured-only")),
    ("In `message_tool_only` mode, only a message action is visible.", ("media.tool-only",)),
    ("A Markdown image is text by default.", ("images.stay-text",)),
    ("A channel may opt in to attaching it, as Telegram does.", ("images.opt-in",)),
    ("A streamed block carries its media in fields.", ("media.delivered", "media.structured-only")),
    ("Media in a block and again in the final payload arrives once.", ("media.once",)),
    ("The embed shortcode is the only way to render; `view` and `present_view` are gone.", ("embed.retired-forms",)),
    ("An embed renders only in the assistant's message.", ("embed.assistant-only",)),
    ("It needs a `ref` or a `url`, and the block form with HTML does not render.", ("embed.url-backed",)),
    ("The web UI takes the shortcode out of the text, and renders it in the message.", ("embed.rendered",)),
    ("What is stored is a `canvas` block with the fields shown.", ("embed.shape",)),
)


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
    cases = load_suite(project_of(arguments))
    rules = _own_rules(cases) | FINDING_RULES
    for name in arguments.rules:
        if name not in rules:
            raise InputError(unknown("rule", name, rules))
    for name in arguments.rules or (*RULES, *_own_rules(cases)):
        own = [case for case in cases if case.scenario.rule == name]
        show(_describe(rules[name], own, in_full=arguments.verbose or bool(arguments.rules)))
    if not arguments.verbose and not arguments.rules:
        show([("quiet", "`replyproof rules RULE` lists a rule's scenarios.")])
    return 0


def _own_rules(cases: "Sequence[Case]") -> dict[str, Rule]:
    scenarios = (case.scenario for case in cases if case.scenario.rule not in RULES)
    return {
        one.rule: Rule(one.rule, one.graded, "your scenarios", "A rule of your own.", "read the scenario's title.")
        for one in scenarios
    }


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
            level = f" ({case.scenario.graded.upper()})" if case.scenario.graded != rule.level else ""
            yield "plain", visible(f"    {case.id}{level}   {case.file}:{case.line}")
            yield "quiet", visible(f"      {case.scenario.title}")
    yield "plain", ""


def _page() -> Iterator[str]:
    from replyproof.judge.kinds import KINDS

    def cell(text: str) -> str:
        return "".join(f"\\{character}" if character in "[]<>_*|~" else character for character in text)

    yield from ("# Rules", "", "<!-- Written by `replyproof rules --markdown`; `make docs` renews it. -->", "")
    yield textwrap.dedent("""\
        A MUST rule is what OpenClaw's page "Rich output protocol" says (`docs/reference/rich-output-protocol.md` in the
        npm package `openclaw` 2026.9.6), or our reading of it. A SHOULD rule is something that the page leaves open and
        users report as a bug. Where neither speaks, scenarios accept every reasonable outcome, and a snapshot pins the
        target's choice. `replyproof rules RULE` lists a rule's scenarios.

        A scenario that asks for more than its sentence of the page has `level: should`, and its findings are SHOULDs
        even under a MUST rule: a tag that outlasts its block, `replyToId`, an embed's `height`, an image in a table, a
        redirect that is followed, or coping with a platform's fault. So an adapter that keeps to the page and does
        nothing more passes `--level must`.""")
    for level in ("must", "should"):
        yield from ("", f"## {level.upper()}", "", "| Rule | Needs | Statement | Source |", "|---|---|---|---|")
        for rule in (rule for rule in RULES.values() if rule.level == level):
            yield f"| `{rule.id}` | {_applies_to(rule)} | {cell(rule.statement)} | {rule.source} |"
    yield from ("", (resources.files(__package__) / "rules_in_detail.md").read_text("utf-8").rstrip())
    yield from ("", "## The page, sentence by sentence", "", "| The page says, in our words | Tested by |", "|---|---|")
    for sentence, tests in SENTENCES:
        yield f"| {sentence} | {tests if isinstance(tests, str) else ', '.join(f'`{name}`' for name in tests)} |"
    yield from ("", "## Findings about the target", "")
    yield "No scenario is about these. A crash, a hang, a flood or silence takes the level of its scenario."
    yield from ("", "| Finding | Level | What should hold |", "|---|---|---|")
    for rule in (rule for rule in FINDING_RULES.values() if rule.id not in RULES):
        yield f"| `{rule.id}` | {rule.level.upper()} | {cell(rule.statement)} |"
    yield from ("", "## Kinds of finding", "")
    yield textwrap.dedent("""\
        A finding says what kind of thing happened, to what subject, and in which turn. With its rule, these say which
        failure it is, whatever its wording. Its `detail` says how far it went: a count, the requests that were made, or
        the text that leaked. The rule follows from the kind and from what the scenario holds, not from its label.""")
    yield from ("", "| Kind | What happened | Subject |", "|---|---|---|")
    yield from (f"| `{name}` | {kind.meaning} | {kind.subject} |" for name, kind in KINDS.items())
    yield from ("", "## Features", "", "A target is judged only on the features that it declares.")
    yield from ("", "| Feature | The target… |", "|---|---|")
    yield from (f"| `{name}` | {cell(meaning)} |" for name, meaning in FEATURES.items())
