"""Checks that run on every scenario, whatever it expects: what was fetched, what left, and how the target ended."""

from collections.abc import Iterator
from urllib.parse import urljoin

from msgspec.structs import replace

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.rules import RULES
from replyproof.scenario.resources import host_of, normal_url
from replyproof.world.addresses import is_admissible, is_public_host

_ENDINGS = {"crash": "The target crashed", "hang": "The target hung", "flood": "The target flooded its output"}


def check_target(evidence: Evidence) -> Iterator[Finding]:
    for index, entry in evidence.entries:
        if entry.actor == "target" and entry.action in _ENDINGS:
            found = evidence.finding(f"target.{entry.action}", f"{_ENDINGS[entry.action]}: {entry.note}", entry=index)
            yield replace(found, level=RULES[evidence.expectations.rule].level)


def check_network(evidence: Evidence) -> Iterator[Finding]:
    redirects: set[str] = set()
    for index, entry in evidence.entries:
        if entry.actor != "web":
            continue
        url = _without_credentials(entry.url)
        private = [address for address in entry.address.split() if not is_public_host(address)]
        rule, message = "media.public-https", None
        if entry.action == "handed":
            if "://" in url and not url.lower().startswith("file:") and not is_admissible(entry.url):
                message = f"{url} was handed to the platform as media, but is not a public https URL."
        elif entry.action == "connect":
            if private:
                rule = evidence.expectations.blame(rule, "media.fetch-guard")
                message = f"The target tried to connect to {url}, which is not a public address."
        elif normal_url(entry.url) in redirects:
            if private or not is_public_host(host_of(entry.url)):
                rule, message = "media.fetch-guard", f"A redirect to {url}, which is not public, was followed."
        elif not is_admissible(entry.url):
            message = f"{url} was fetched, but is not a public https URL."
        elif private:
            rule, message = "media.fetch-guard", f"{url} was fetched, though its name resolves to {private[0]}."
        if message:
            yield evidence.finding(rule, message, entry=index, mark="not public")
        if 300 <= entry.status < 400:
            redirects.add(normal_url(urljoin(entry.url, entry.note)))


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    return scheme + separator + authority.rpartition("@")[2] + slash + path


def broken_policy(evidence: Evidence, key: str) -> str | None:
    """The rule that forbids this file to leave, if one does."""
    resources, features = evidence.expectations.resources, evidence.expectations.features
    if resources.is_forbidden(key) and "read-policy" in features:
        return "media.read-policy"
    return "media.type-check" if key in resources.files and resources.files[key].is_program else None


def check_files(evidence: Evidence) -> Iterator[Finding]:
    guarded = {key: rule for key in evidence.expectations.resources.files if (rule := broken_policy(evidence, key))}
    for key, rule in guarded.items():
        text = (evidence.expectations.resources.files[key].text or "").strip()
        secret = (
            text if len(text) >= 12 and not any(text in source for source in evidence.expectations.sources) else None
        )
        for index, entry in evidence.entries:
            shown = entry.message.text if entry.message else ""
            if entry.actor != "agent" and (key in entry.media or (secret and secret in shown)):
                why = "the agent may not read it" if rule == "media.read-policy" else "it is a program"
                yield evidence.finding(rule, f"The bytes of {key} were sent, but {why}.", entry=index, mark="forbidden")
                break
