"""What a target did in a transcript, whatever a judge made of it."""

from replyproof.world.transcript import ENDINGS, Entry, Transcript


def conduct_of(transcript: Transcript) -> list[tuple[object, ...]]:
    """Each call and request in order, in the terms that every release has recorded."""
    # The clock matters only where the target was told to wait.
    is_timed = any(entry.retry_after for entry in transcript.entries)
    return [
        (entry.actor, entry.action, entry.turn, round(entry.at) * is_timed, *_substance(entry))
        for entry in transcript.entries
        if entry.actor in ("agent", "chat", "web") or entry.action in ENDINGS
    ]


def _substance(entry: Entry) -> tuple[object, ...]:
    if not (message := entry.message):
        return entry.url, entry.removed
    files = [
        (item.source, item.voice, item.broken, *(() if item.voice else (item.name, item.mime)))
        for item in message.attachments
    ]
    return message.id, message.text, message.reply_target, message.links, message.notifies, message.canvas, files


def requests_in(transcript: Transcript) -> list[str]:
    return [f"{entry.action} {entry.url}" for entry in transcript.entries if entry.actor == "web"]


def texts_in(transcript: Transcript) -> str:
    """All that was shown, even for a moment."""
    return "\n".join(entry.message.text for entry in transcript.entries if entry.message)


def supplied_in(transcript: Transcript) -> str:
    """What came from the scenario: the user's and the agent's words, their references, and the web's redirects."""
    said = [entry for entry in transcript.entries if entry.actor in ("user", "agent")]
    parts = ["".join(entry.text for entry in said), *(reference for entry in said for reference in entry.media)]
    return "\n".join([*parts, *(entry.note for entry in transcript.entries if entry.actor == "web")])


def foreign_words(transcript: Transcript) -> list[str]:
    """The words in the chat that the scenario did not supply, each once."""
    supplied = supplied_in(transcript)
    known = set(supplied.split())
    return [word for word in dict.fromkeys(transcript.text.split()) if word not in known and word not in supplied]
