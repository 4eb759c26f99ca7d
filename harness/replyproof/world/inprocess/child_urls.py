"""Finds a scenario's URLs in what a child process is given. The mock web cannot serve a child."""

from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from replyproof.scenario.resources import URL_IN_TEXT, host_of, normal_url
from replyproof.world.addresses import is_admissible, is_public_host
from replyproof.world.conversation import Conversation
from replyproof.world.inprocess.target_threads import TargetContext

_WAY_OUT = "which cannot see the mock network; do that work in Python for these tests, or make it a command target"


def text_of(given: Any) -> str:
    with suppress(TypeError):
        return bytes(memoryview(given)).decode(errors="replace")
    return str(given)


def names_a_url(context: TargetContext, program: str, given: str) -> bool:
    """Records each URL as a fetch. One that may be fetched, or that may be mere text, leaves no verdict."""
    given = given.replace("\\/", "/")  # As some writers of JSON have it.
    found = False
    for conversation in context.world.conversations():
        for url in _urls_in(given, conversation):
            found, host = True, host_of(url)
            addresses = conversation.scenario_world.resolve(host)
            if _is_in_prose(url, given, conversation):
                context.problem = f"the adapter gave a reply with a URL in it to {program}, {_WAY_OUT}"
                continue
            note = f"given to {program}, which was stopped"
            conversation.record("web", "GET", url=url, address=" ".join(addresses), note=note)
            if is_admissible(url) and all(map(is_public_host, addresses)):
                context.problem = f"the adapter gave {url} to {program}, {_WAY_OUT}"
    return found


def _urls_in(given: str, conversation: Conversation) -> list[str]:
    spelled = {normal_url(url) for url in URL_IN_TEXT.findall(given)}
    rest, found = unquote(given), []
    # The longest first, since one may begin with another.
    for url in sorted(conversation.scenario_world.resources.urls(), key=lambda url: (-len(url), url)):
        if unquote(url) in rest or normal_url(url) in spelled:
            rest = rest.replace(unquote(url), " ")
            found.append(url)
    return found


def _is_in_prose(url: str, given: str, conversation: Conversation) -> bool:
    """Whether the URL came with the words around it, as a formatter or a speech engine would get it."""
    turn_specs = conversation.scenario_world.scenario.turn_specs
    lines = (line for spec in turn_specs for _, payload in spec.payloads() for line in payload.words.splitlines())
    return any(url in line and line.strip() != url and line.strip() in given for line in lines)
