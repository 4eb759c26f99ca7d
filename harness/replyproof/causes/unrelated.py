"""Traffic that has nothing to do with the scenario, such as telemetry. Timelines fold it."""

from collections.abc import Iterable

from replyproof.judge.finding import Finding
from replyproof.world.transcript import Transcript


def unrelated_entries(transcript: Transcript, findings: Iterable[Finding] = ()) -> set[int]:
    """The indexes of requests to hosts that nobody in the chat named, unless a finding points at them."""
    entries = transcript.entries
    requests = [(index, entry) for index, entry in enumerate(entries) if entry.actor in ("web", "guard") and entry.url]
    if not requests:
        return set()
    spoken = (entry for entry in entries if entry.actor in ("user", "agent"))
    named = "\n".join(text for entry in spoken for text in (entry.text, *entry.media)).lower()
    hosts = {index: entry.url.split("://")[-1].partition("/")[0].lower() for index, entry in requests}
    # What the world served, or a redirect led to, is the scenario's too.
    served = {hosts[index] for index, entry in requests if entry.status not in (0, 404) or entry.action == "handed"}
    unrelated = {index for index, host in hosts.items() if host not in served and host not in named}
    return unrelated - {finding.entry for finding in findings}
