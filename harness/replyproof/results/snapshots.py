"""Snapshots of the settled chat, in one syrupy file for each target.

They go through syrupy's serializer and not its fixture, so that pytest, the command line and the explorer share them,
and so that a filtered run can never take the others for unused.
"""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from replyproof.errors import InputError
from replyproof.judge.finding import Finding
from replyproof.results.model import JUDGED, Result
from replyproof.results.visible import visible
from replyproof.world.transcript import Attachment, Transcript


def render_chat(transcript: Transcript) -> str:
    """The settled chat as lines that compare and diff well."""
    messages = transcript.messages
    numbers = {message.id: f"message {number}" for number, message in enumerate(messages, start=1)}
    several_turns = any(entry.turn for entry in transcript.entries)
    lines = []
    for message in messages:
        turn = f" (turn {message.turn + 1})" if several_turns else ""
        target = numbers.get(message.reply_to or "", message.reply_to)
        lines.append(numbers[message.id] + turn + (f", in reply to {target}" if target else ""))
        lines += [f"  | {line}" if line else "  |" for line in message.text.split("\n") if message.text]
        lines += [f"  link: {link}" for link in message.links]
        lines += [f"  alerts: {whom}" for whom in message.notifies]
        lines += [f"  {describe_attachment(item)}" for item in message.attachments]
        lines += [f"  canvas: {json.dumps(block, ensure_ascii=False, sort_keys=True)}" for block in message.canvas]
    # Editors strip a space at the end of a line.
    return (
        "\n".join(visible(line[:-1]) + "\\x20" if line.endswith(" ") else visible(line) for line in lines)
        or "(nothing)"
    )


def describe_attachment(item: Attachment) -> str:
    kind = "broken attachment" if item.broken else "voice note" if item.voice else "attachment"
    facts = (item.renaming, "(by URL)" if item.url and not item.broken else "")
    return " ".join([f"{kind}: {item.label}", *filter(None, facts)])


class Snapshots:
    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def stored(self) -> dict[str, str]:
        """Scenario id to rendered chat."""
        if not self.file.exists():
            return {}
        from syrupy.extensions.amber.serializer import AmberDataSerializer, MalformedAmberFile

        try:
            collection = AmberDataSerializer.read_file(str(self.file))
        except (MalformedAmberFile, UnicodeDecodeError, OSError) as error:
            raise InputError(f"{self.file}: not a readable snapshot file: {error}") from None
        if collection.tainted:
            raise InputError(f"{self.file}:1: this should read '# serializer version: 1', with nothing before it")
        return {snapshot.name: str(snapshot.data) for snapshot in collection}

    def compare(self, result: Result, *, update: bool = False, require: bool = False) -> Result:
        """The result with its snapshot's state. Under `update`, nothing is stored until `write`."""
        if result.outcome not in JUDGED or result.transcript.cut_short:
            return result
        stored = self.stored.get(result.id)
        actual = render_chat(result.transcript) if stored is not None else None
        if stored is not None and stored == actual:
            return replace(result, snapshot="same")
        if update:
            return replace(result, snapshot="written")
        if stored is not None:
            finding = Finding(
                "snapshot.changed", "must", "The chat differs from its snapshot.", expected=stored, actual=actual
            )
            return replace(result, snapshot="changed", outcome="failed", findings=(*result.findings, finding))
        if require:
            finding = Finding("snapshot.missing", "must", "This scenario has no snapshot.")
            return replace(result, snapshot="new", outcome="failed", findings=(*result.findings, finding))
        return replace(result, snapshot="new")

    def write(self, results: Iterable[Result]) -> None:
        """Store these results' chats, and keep every other snapshot."""
        chats = {result.id: render_chat(result.transcript) for result in results}
        if not chats:
            return
        from syrupy.data import Snapshot, SnapshotCollection
        from syrupy.extensions.amber.serializer import AmberDataSerializer

        collection = SnapshotCollection(location=str(self.file))
        for name, chat in chats.items():
            collection.add(Snapshot(name=name, data=chat))
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            AmberDataSerializer.write_file(collection, merge=True)
        except OSError as error:
            raise InputError(f"{self.file}: cannot be written: {error.strerror}") from None
        self.stored.update(chats)
