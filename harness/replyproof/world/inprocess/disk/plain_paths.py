"""pyfakefs resolves a path afresh a dozen times for one `open`. Most paths need no resolving, and take a short way."""

import stat
from collections.abc import Callable
from typing import Any

from pyfakefs.fake_file import FakeDirectory
from pyfakefs.fake_filesystem import FakeFilesystem


def at_plain_path(fs: FakeFilesystem, path: str) -> Any:
    """The file or folder, if the path is absolute and has no link, no `..` and nothing unreadable in it. Else None."""
    found: Any = fs.root
    for name in path.split("/")[1:]:
        if not isinstance(found, FakeDirectory) or not found.st_mode & stat.S_IXUSR:
            return None
        found = found.entries.get(name)
        if found is None or stat.S_ISLNK(mode := found.st_mode) or not mode & stat.S_IRUSR:
            return None
    return found


def shorten_look_ups(fs: FakeFilesystem, folder: str) -> None:
    """For paths in `folder`, where all belongs to this user."""

    def shorten(name: str, answer: Callable[[str, Any], Any]) -> None:
        the_long_way = getattr(fs, name)

        def look_up(path: Any, *args: Any, **keywords: Any) -> Any:
            if type(path) is str and path.startswith(folder) and (found := at_plain_path(fs, path)) is not None:
                return answer(path, found)
            return the_long_way(path, *args, **keywords)

        setattr(fs, name, look_up)

    shorten("exists", lambda _, found: True)
    shorten("resolve_path", lambda path, _: path)
    for name in ("resolve", "lresolve", "get_object_from_normpath"):
        shorten(name, lambda _, found: found)
