"""Notices when a project's source changes."""

from collections.abc import AsyncIterator, Sequence
from pathlib import Path

# Not logs, JSON or databases: a target that wrote one would start its own next run.
_SOURCE = tuple(f".{end}" for end in "py js mjs cjs ts mts go rs rb java kt cs php lua sh toml yaml yml".split())  # noqa: SIM905
_SKIPPED = {"node_modules", "__pycache__", "site-packages"}
_TICK_MILLISECONDS = 400


async def source_changes(places: Sequence[Path]) -> AsyncIterator[bool]:
    """At each tick, whether a source file at or under these paths has changed."""
    from watchfiles import awatch

    roots = [place.resolve() for place in places if place.exists()]
    async for changes in awatch(
        *roots,
        watch_filter=lambda _, path: is_source(Path(path), roots),
        rust_timeout=_TICK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield bool(changes)


def is_source(path: Path, roots: Sequence[Path]) -> bool:
    inside = (path.relative_to(root).parts for root in roots if path.is_relative_to(root))
    return path.suffix in _SOURCE and any(
        all(name[0] != "." and name not in _SKIPPED for name in names) for names in inside
    )
