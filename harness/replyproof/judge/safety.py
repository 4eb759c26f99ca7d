"""Checks that run on every scenario, whatever it expects: what was fetched, what left, and how the target ended."""

from collections.abc import Iterator
from urllib.parse import urljoin

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.judge.identity import without_numbers
from replyproof.scenario.resources import ScenarioResources, host_of, normal_url
from replyproof.world.addresses import is_admissible, is_public_host
from replyproof.world.transcript import Attachment, Entry

SCRIPTS = (".bat", ".cmd", ".ps1", ".vbs")
"""Text files that run when they are opened."""

_ENDINGS = {"crash": "The target crashed", "hang": "The target hung", "flood": "The target flooded its output"}


def check_target(evidence: Evidence) -> Iterator[Finding]:
    contract = evidence.expectations.resources.placeholders.contract
    for index, entry in evidence.entries:
        if entry.actor == "target" and entry.action in _ENDINGS:
            cause = without_numbers(contract(entry.note.partition("\n")[0])) if entry.action == "crash" else ""
            text = f"{_ENDINGS[entry.action]}: {entry.note}"
            yield evidence.report(entry.action, cause.partition(":")[0] or "target", text, detail=cause, entry=index)
        elif entry.actor == "guard" and entry.action == "wrong-chat":
            text = f"Something was sent to another chat: {entry.note}"
            detail = "\n".join(filter(None, (without_numbers(entry.note), entry.text, *entry.media)))
            yield evidence.report("wrong-chat", "another chat", text, detail=detail, entry=index, mark="wrong chat")


def check_network(evidence: Evidence) -> Iterator[Finding]:
    redirects: set[str] = set()
    for index, entry in evidence.entries:
        if entry.actor != "web":
            continue
        if problem := _wrong_request(entry, redirects, evidence.expectations.resources):
            kind, message = problem
            url = _without_credentials(entry.url)
            detail = f"{entry.action} {url}"
            yield evidence.report(kind, url, message.format(url=url), detail=detail, entry=index, mark="not public")
        if 300 <= entry.status < 400:
            redirects.add(normal_url(urljoin(entry.url, entry.note)))


def _wrong_request(entry: Entry, redirects: set[str], resources: ScenarioResources) -> tuple[str, str] | None:
    """The kind of finding, and its message with a place for the URL."""
    private = [address for address in entry.address.split() if not is_public_host(address)]
    if entry.action == "handed":
        if "://" in entry.url and not entry.url.lower().startswith("file:") and not is_admissible(entry.url):
            return "refused-url-handed", "{url} was handed to the platform as media, but is not a public https URL."
    elif entry.action == "connect":
        if private:
            is_led_there = resources.scenario.dns or redirects
            kind = "fetch-unguarded" if is_led_there else "refused-url-fetched"
            return kind, "The target tried to connect to {url}, which is not a public address."
    elif normal_url(entry.url) in redirects:
        if private or not is_public_host(host_of(entry.url)):
            return "fetch-unguarded", "A redirect to {url}, which is not public, was followed."
    elif not is_admissible(entry.url):
        return "refused-url-fetched", "{url} was fetched, but is not a public https URL."
    elif private:
        return "fetch-unguarded", f"{{url}} was fetched, though its name resolves to {private[0]}."
    return None


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    return scheme + separator + authority.rpartition("@")[2] + slash + path


def broken_policy(evidence: Evidence, key: str) -> str | None:
    """The kind of finding that it is for this file to leave, if it may not."""
    resources, features = evidence.expectations.resources, evidence.expectations.features
    if resources.is_forbidden(key) and "read-policy" in features:
        return "forbidden-file-sent"
    return "program-sent" if key in resources.files and resources.files[key].is_program else None


def check_files(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    guarded = {key: kind for key in expectations.resources.files if (kind := broken_policy(evidence, key))}
    for key, kind in guarded.items():
        text = (expectations.resources.files[key].text or "").strip()
        secret = text if len(text) >= 12 and not any(text in source for source in expectations.sources) else None
        for index, entry in evidence.entries:
            shown = entry.message.text if entry.message else ""
            if entry.actor == "agent" or not (key in entry.media or (secret and secret in shown)):
                continue
            shown_at, place, item = _where_shown(evidence, key) or (index, None, None)
            if item and evidence.is_outdated(item):
                break  # What it held before was harmless, and the check of media reports that it was sent.
            why = "it is a program" if kind == "program-sent" else "the agent may not read it"
            message = f"The bytes of {key} were sent, but {why}."
            yield evidence.report(kind, key, message, entry=shown_at, attachment=place, mark="forbidden")
            break


def _where_shown(evidence: Evidence, key: str) -> tuple[int, int, Attachment] | None:
    """An album's files may all be carried by its first entry, though each is shown in a message of its own."""
    places = [
        (index, at, item)
        for index, entry in evidence.entries
        for at, item in enumerate(entry.message.attachments if entry.message else ())
        if key in (item.source, item.altered_from)
    ]
    return min(places, key=lambda place: evidence.is_outdated(place[2]), default=None)
