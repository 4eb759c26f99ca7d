"""Notices when a project's source changes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from replyproof.errors import SetupError

MOST_FILES = 50_000

# Not logs, JSON or databases: a target that wrote one would start its own next run.
_SOURCE = tuple(f".{end}" for end in "py js mjs cjs ts mts go rs rb java kt cs php lua sh toml yaml yml".split())  # noqa: SIM905
_SKIPPED = {"node_modules", "__pycache__", "site-packages"}

Fingerprint = dict[str, tuple[int, int]]


def fingerprint(places: Iterable[Path]) -> Fingerprint:
    """The time and size of each source file at or under these paths."""
    files = []
    seen = 0
    for place in places:
        files += [str(place)] if place.is_file() else []
        for folder, folders, names in os.walk(place):
            if "pyvenv.cfg" in names and folder != str(place):
                folders.clear()
                continue
            folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED]
            files += [os.path.join(folder, name) for name in names if name.endswith(_SOURCE) and name[0] != "."]
            if (seen := seen + len(names) + 1) > MOST_FILES:
                raise SetupError(f"{place} has over {MOST_FILES:,} files, which is too many to watch.")
    found = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            found[file] = (status.st_mtime_ns, status.st_size)
    return found
