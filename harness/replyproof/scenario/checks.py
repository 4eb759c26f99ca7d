"""Mistakes in a scenario that its shape alone does not show."""

import ipaddress
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import urljoin

from replyproof.errors import InputError, unknown
from replyproof.inputs.validation import Problem
from replyproof.scenario.model import Content, Scenario, TurnSpec
from replyproof.scenario.placeholders import MAX_GENERATED_BYTES
from replyproof.scenario.resources import ScenarioResources, host_of, is_within

MAX_SCENARIO_BYTES = 2 * MAX_GENERATED_BYTES


def problems_in(resources: ScenarioResources) -> Iterator[Problem]:
    scenario = resources.scenario
    if not scenario.answered_turns:
        yield Problem(
            "this scenario asserts nothing that a silent target would fail; "
            "expect something that must arrive, such as text, shows or media",
            "expect",
        )
    yield from _surroundings(resources)
    for index, turn_spec in enumerate(scenario.turn_specs):
        prefix = ("then", index - 1) if index else ()
        for problem in (*_files(resources, turn_spec), *_expectations(resources, turn_spec), *_course(turn_spec)):
            yield Problem(str(problem), *prefix, *problem.where)
    yield from _copies(scenario)
    yield from _overlaps(scenario, resources.paths)
    yield from _sizes(resources)


def _escapes(resources: ScenarioResources, path: str) -> str | None:
    placeholders = resources.placeholders
    if "\0" in path or any(len(part.encode(errors="replace")) > 255 for part in path.split("/")) or len(path) > 1024:
        return "cannot be a path: it is too long or has a NUL in it"
    if not is_within(path, placeholders.home) and not is_within(path, placeholders.outside):
        return "leaves the scenario's world; keep it under ${home} or ${outside}"
    return None


def _files(resources: ScenarioResources, turn_spec: TurnSpec) -> Iterator[Problem]:
    for key, content in turn_spec.files.items():
        path = resources.paths[key]
        if problem := _escapes(resources, path):
            yield Problem(f"this path {problem}", "files", key)
        elif is_within(resources.placeholders.workspace, path) or path == resources.placeholders.outside:
            yield Problem("this path is one of the world's own folders", "files", key)
        if content.link is not None and (problem := _escapes(resources, resources.link_target(key, content.link))):
            yield Problem(f"this link {problem}", "files", key, "link")
        if content.model_fields_set - {"kind", "size", "text", "link"}:
            yield Problem("a file takes kind, size, text or link; the other keys are for web", "files", key)
    # Nothing may be created through a link, or a chain of them could climb out of the world.
    ordered = sorted(resources.paths.items(), key=lambda item: item[1].split("/"))
    for (first, first_path), (second, second_path) in pairwise(ordered):
        if is_within(second_path, first_path) and second in turn_spec.files:
            yield Problem(f"this path is, or is inside, {first!r}, which is also a file or a link", "files", second)


def _surroundings(resources: ScenarioResources) -> Iterator[Problem]:
    scenario = resources.scenario
    for url, content in scenario.web.items():
        if not url.lower().startswith(("http://", "https://")) or not host_of(url):
            yield Problem(f"{url!r} is not an http or https URL", "web", url)
        if content.link is not None:
            yield Problem("link is for files; use redirect", "web", url)
        try:
            urljoin(url, content.redirect)
        except ValueError as error:
            yield Problem(f"this redirect cannot be read as a URL: {error}", "web", url, "redirect")
        if content.type and not (content.type.isascii() and content.type.isprintable()):
            yield Problem("a Content-Type is one line of ASCII", "web", url, "type")
    for host, addresses in scenario.dns.items():
        for address in addresses:
            try:
                ipaddress.ip_address(address)
            except ValueError:
                yield Problem(f"{address!r} is not an IP address", "dns", host)
    folders = {"readable": scenario.readable or (), "cwd": [scenario.cwd], "session_cwd": [scenario.session_cwd]}
    for name, paths in folders.items():
        for path in (resources.absolute(path) for path in paths if path is not None):
            if problem := _escapes(resources, path):
                yield Problem(f"this folder {problem}", name)
            elif any(is_within(path, file) for file in resources.paths.values()):
                yield Problem("this folder is, or is inside, a file or a link", name)


def _expectations(resources: ScenarioResources, turn_spec: TurnSpec) -> Iterator[Problem]:
    expect = turn_spec.expect
    for name, keys in (("media", expect.media), ("may_attach", expect.may_attach), ("voice", expect.voice)):
        for index, key in enumerate(keys or ()):
            if key not in resources.contents:
                yield Problem(unknown("key of files or web", key, resources.contents), "expect", name, index)
            elif name == "voice" and expect.media is not None and key not in (*expect.media, *expect.may_attach):
                yield Problem(f"{key!r} is a voice note, so it belongs in media too", "expect", name, index)
    for index, hidden in enumerate(expect.hides):
        if any(hidden in shown for shown in (*expect.shows, expect.text or "")):
            yield Problem(f"{hidden!r} is expected both to show and to be hidden", "expect", "hides", index)


def _course(turn_spec: TurnSpec) -> Iterator[Problem]:
    """How a turn begins and ends."""
    expect = turn_spec.expect
    for index, step in enumerate(turn_spec.steps[:-1]):
        if step.error is not None:
            yield Problem("an error ends the turn, so it is the last step", "turn", index)
    if turn_spec.origin.sender == "timer" and "current" in (expect.reply_to, *expect.replies.values()):
        yield Problem("a timer leaves no message to reply to; expect reply_to: none", "expect")
    if expect.silent and expect.asks_for_something:
        yield Problem("this turn is expected both to post nothing and to post something", "expect", "silent")
    if expect.within is not None and not expect.asks_for_something:
        yield Problem("within goes with something that must arrive, such as text, shows or media", "expect", "within")


def _copies(scenario: Scenario) -> Iterator[Problem]:
    files: dict[str, Content] = {}
    for index, turn_spec in enumerate(scenario.turn_specs):
        files |= turn_spec.files
        plain = [key for key, content in files.items() if content.link is None]
        for number, step in enumerate(turn_spec.steps):
            for key in (step.copies.source, step.copies.to) if step.copies else ():
                if key not in plain:
                    where = ("then", index - 1) if index else ()
                    yield Problem(unknown("file", key, plain), *where, "turn", number, "copy")


def _overlaps(scenario: Scenario, paths: dict[str, str]) -> Iterator[Problem]:
    if scenario.starts is not None:
        yield Problem("starts goes in then, since the first turn has none before it", "starts")
    laid: set[str] = set()
    for index, turn_spec in enumerate(scenario.turn_specs):
        for key in turn_spec.files:
            if turn_spec.starts is not None and paths[key] in laid:
                problem = "a turn that overlaps another cannot replace a file, since either content would be right"
                yield Problem(problem, "then", index - 1, "files", key)
        laid.update(paths[key] for key in turn_spec.files)


def _sizes(resources: ScenarioResources) -> Iterator[Problem]:
    total = 0
    tables: list[tuple[tuple[str | int, ...], dict[str, Content]]] = [(("web",), resources.scenario.web)]
    tables += [
        (("then", i - 1, "files") if i else ("files",), e.files) for i, e in enumerate(resources.scenario.turn_specs)
    ]
    for where, table in tables:
        for key, content in table.items():
            try:
                total += resources.placeholders.amount(content.size) if content.size else 0
            except InputError as error:
                yield Problem(f"size: {error}", *where, key, "size")
            if total > MAX_SCENARIO_BYTES:
                yield Problem(f"a scenario's files may add up to {MAX_SCENARIO_BYTES // 2**20} MiB", *where, key)
                return
