"""Traffic that has nothing to do with the scenario, such as telemetry. Timelines fold it."""

import re
from collections.abc import Iterable

from replyproof.judge.finding import Finding
from replyproof.world.transcript import Entry, Transcript

_URL = re.compile(r"\w+://(?:[^/@\s]*@)?(\[[^\]\s]*\]|[^/:?#\s,;]+)")


def unrelated_entries(transcript: Transcript, findings: Iterable[Finding] = ()) -> set[int]:
    """The indexes of requests to hosts that the scenario does not name, unless a finding points at them."""
    entries = transcript.entries
    hosts = {index: host for index, entry in enumerate(entries) if (host := _host_asked(entry))}
    if not hosts:
        return set()
    said = [entry for entry in entries if entry.actor in ("user", "agent")]
    redirects = (entry.note for entry in entries if entry.actor == "web")
    named = "\n".join(
        ["".join(entry.text for entry in said), *(one for entry in said for one in entry.media), *redirects]
    )
    marked = {finding.entry for finding in findings}
    # What the world served is the scenario's too, however the host was spelled.
    own = {host for index, host in hosts.items() if index in marked or _is_the_scenarios(entries[index])}
    return {index for index, host in hosts.items() if host not in own and host not in named.lower()}


def _host_asked(entry: Entry) -> str:
    if entry.actor not in ("web", "guard") or entry.action == "wrong-chat":
        return ""
    url = _URL.search(entry.url or entry.note.partition(";")[0])
    return url[1].lower() if url else ""


def _is_the_scenarios(entry: Entry) -> bool:
    return entry.status not in (0, 404) or entry.action == "handed" or bool(entry.media)
