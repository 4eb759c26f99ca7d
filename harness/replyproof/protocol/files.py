"""Read local attachments under the agent's read policy."""

import errno
import os
import re
import stat
from collections.abc import Iterable

from .channel import Upload
from .filetypes import checked_type
from .references import file_url_path, is_file_url
from .reply import MediaError

StrPath = str | os.PathLike[str]

DEFAULT_MAX_BYTES = 50 * 1024 * 1024

_NOT_IN_PATH = re.compile(r"[\0\ud800-\udfff]")
_FORBIDDEN = "the agent may not read this file"


class FilePolicy:
    """Turns a local reference into an upload, if it is inside one of the `readable` folders."""

    def __init__(
        self,
        workspace: StrPath,
        home: StrPath,
        readable: StrPath | Iterable[StrPath],
        max_bytes: int = DEFAULT_MAX_BYTES,
    ) -> None:
        self.workspace = os.fspath(workspace)
        self.home = os.fspath(home)
        # Iterating over one path would give its characters, and "/" is one of them.
        folders = [readable] if isinstance(readable, str | os.PathLike) else readable
        self.readable = [os.fspath(folder) for folder in folders if folder]
        self.max_bytes = max_bytes

    def locate(self, reference: str) -> str:
        """The absolute path that a reference names, in one spelling."""
        path = file_url_path(reference) if is_file_url(reference) else reference
        if path is None or _NOT_IN_PATH.search(path):
            raise MediaError("this is not a file on this machine")
        if path.startswith("~/"):
            path = self.home + path[1:]
        elif not path.startswith("/"):
            path = f"{self.workspace}/{path}"
        if "/.." in path:
            # After a symlink, ".." is not the folder that the text suggests.
            return os.path.realpath(path)
        return os.path.abspath(path) if "//" in path or "/." in path or path[0] != "/" else path

    def load(self, path: str) -> Upload:
        """Read and check the file at a path from `locate`. Raises `MediaError`."""
        try:
            descriptor = self.open(path)
            try:
                data = self.read(descriptor)
            finally:
                os.close(descriptor)
        except (FileNotFoundError, NotADirectoryError):
            raise MediaError("the file was not found") from None
        except (OSError, ValueError):
            raise MediaError("the file could not be read") from None
        name = path.rpartition("/")[2]
        return Upload(name, data, self.check_type(name, data))

    def open(self, path: str) -> int:
        """Open the file if the policy allows it. No link is followed after the check, so none can be swapped in."""
        if folder := self.folder_of(path, self.readable):
            try:
                return _open_beneath(folder, path)
            except OSError as error:
                if error.errno not in (errno.ELOOP, errno.ENOTDIR, errno.EMLINK):
                    raise
        real = os.path.realpath(path)
        if folder := self.folder_of(real, map(os.path.realpath, self.readable)):
            return _open_beneath(folder, real)
        raise MediaError(_FORBIDDEN)

    def folder_of(self, path: str, folders: Iterable[str]) -> str | None:
        """The folder that holds `path`, with a closing slash."""
        prefixes = (folder.rstrip("/") + "/" for folder in folders if folder)
        return next((prefix for prefix in prefixes if path.startswith(prefix)), None)

    def read(self, descriptor: int) -> bytes:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise MediaError("this is not a regular file")
        if status.st_size > self.max_bytes:
            raise MediaError("the file is too large")
        data = os.read(descriptor, status.st_size)
        while len(data) < status.st_size and (more := os.read(descriptor, status.st_size - len(data))):
            data += more
        return data

    def check_type(self, name: str, data: bytes) -> str:
        return checked_type(name, data)


def _open_beneath(folder: str, path: str) -> int:
    *parents, name = path[len(folder) :].split("/")
    if ".." in parents:
        raise MediaError(_FORBIDDEN)
    # O_NONBLOCK keeps a named pipe from hanging the open.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    if not parents:
        return os.open(path, flags)
    directory = os.open(folder + parents[0], flags | os.O_DIRECTORY)
    try:
        for parent in parents[1:]:
            outer, directory = directory, os.open(parent, flags | os.O_DIRECTORY, dir_fd=directory)
            os.close(outer)
        return os.open(name, flags, dir_fd=directory)
    finally:
        os.close(directory)
