"""A target's snapshots on disk, in syrupy's format."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from replyproof.errors import InputError
from replyproof.inputs.files import read_bytes, refuse_conflicts
from replyproof.results.runfile import MAX_BYTES, locked, write_atomically

_HEADER = "# serializer version: 1"
_STAMP = "recorded: "


class Stamp(NamedTuple):
    """Digests that let `upgrade` tell what a newer replyproof changed from what the target changed."""

    input: str
    conduct: str
    findings: tuple[str, ...] = ()


class Snapshot(NamedTuple):
    chat: str
    stamp: Stamp | None = None
    """None in format 1, whose chats have no styles, forms or places."""


def read_snapshots(file: Path) -> dict[str, Snapshot]:
    """Syrupy's own reader skips what it does not understand, which would lose snapshots in silence."""
    if not file.exists():
        return {}
    data = read_bytes(file, MAX_BYTES)
    refuse_conflicts(data, str(file))
    try:
        first, *lines = re.split(r"\r\n?|\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not a readable snapshot file ({error.reason}); save it as UTF-8") from None
    if first.rstrip() != _HEADER:
        raise InputError(f"{file}:1: this should read {_HEADER!r}, with nothing before it")
    bodies: dict[str, list[str]] = {}
    name = None
    for number, line in enumerate((line.rstrip(" \t") for line in lines), start=2):
        if line.startswith("# name: ") and name is None:
            name = line.removeprefix("# name: ")
            if name in bodies:
                raise InputError(f"{file}:{number}: a second snapshot of {name!r}; delete one of them")
            bodies[name] = []
        elif line == "# ---":
            name = None
        elif line.startswith("  ") and name is not None:
            bodies[name].append(line[2:])
        elif line.startswith("# name: "):
            raise InputError(f"{file}:{number}: the snapshot of {name!r} should end with '# ---' before this line")
        elif line and not line.startswith("#"):
            raise InputError(f"{file}:{number}: a snapshot's lines follow its '# name:', and start with two spaces")
    if name is not None:
        raise InputError(f"{file}: truncated: the snapshot of {name!r} does not end with '# ---'")
    return {name: _snapshot(body) for name, body in bodies.items()}


def _snapshot(lines: list[str]) -> Snapshot:
    if lines and lines[-1].startswith(_STAMP) and len(words := lines[-1].split()[1:]) >= 2:
        return Snapshot("\n".join(lines[:-1]), Stamp(words[0], words[1], tuple(words[2:])))
    return Snapshot("\n".join(lines))


def merge_snapshots(file: Path, snapshots: Mapping[str, Snapshot]) -> None:
    """Store these and keep the others, even those that another run stored a moment ago."""
    import syrupy.data
    from syrupy.extensions.amber.serializer import AmberDataSerializer

    with locked(file), tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.ambr")
        collection = syrupy.data.SnapshotCollection(location=str(draft))
        for name, (chat, stamp) in (read_snapshots(file) | dict(snapshots)).items():
            last = f"\n{_STAMP}{' '.join((stamp.input, stamp.conduct, *stamp.findings))}" if stamp else ""
            collection.add(syrupy.data.Snapshot(name=name, data=chat + last))
        AmberDataSerializer.write_file(collection)
        write_atomically(file, draft.read_bytes())
