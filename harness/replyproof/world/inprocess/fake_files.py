"""A scenario's files, in pyfakefs."""

import mimetypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from pyfakefs.fake_filesystem_unittest import Patcher

from replyproof.scenario.resources import is_within
from replyproof.world.files import Files

ROOT = "/replyproof-world"
_SYSTEM_FOLDERS = ("/etc/ssl", "/etc/pki", "/usr/share/zoneinfo", "/usr/lib/ssl")


class _OwnPatcher(Patcher):
    """pyfakefs shares one patcher in a process. Ours must not be the one that a test's `fs` fixture gets."""

    PATCHER = None
    REF_COUNT = 0
    CACHED_MODULES: ClassVar[set[Any]] = set()
    FS_MODULES: ClassVar[dict[str, Any]] = {}
    FS_FUNCTIONS: ClassVar[dict[Any, Any]] = {}
    SKIPPED_FS_MODULES: ClassVar[dict[str, Any]] = {}


class _KeepEveryModule(dict[str, Callable[[str], bool]]):
    """By default pyfakefs unloads what was imported under it, which would cost an import in every scenario."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[[str], bool]:
        return lambda _: True


class FakeFiles(Files):
    def __init__(self, project: Path, on_open: Callable[[str], None]) -> None:
        super().__init__(ROOT)
        mimetypes.init()  # It stays broken if first used on the fake disk.
        cwd = os.getcwd()
        real = _outermost({*sys.path, sys.prefix, sys.base_prefix, cwd, str(project), *_SYSTEM_FOLDERS})
        self._patcher = _OwnPatcher(use_known_patches=False)
        self._patcher.cleanup_handlers = _KeepEveryModule()
        self._patcher.setUp()
        self._patcher.pause()
        self._modules = set(sys.modules)
        assert self._patcher.fs is not None
        self._fs = self._patcher.fs
        self._fs.set_disk_usage(2**30)
        for folder in real:
            # The target can read its own code and data. What it writes there stays in memory.
            with suppress(OSError):
                self._fs.add_real_directory(folder, read_only=False)
        self._fs.cwd = cwd
        add_open_file = self._fs.add_open_file

        def opened(file: Any, new_fd: int = -1) -> int:
            on_open(file.get_object().path)
            return add_open_file(file, new_fd)

        self._fs.add_open_file = opened  # type: ignore[method-assign,assignment]

    def close(self) -> None:
        self._patcher.tearDown()

    @contextmanager
    def visible(self) -> Iterator[None]:
        if len(sys.modules) != len(self._modules):
            self._modules = set(sys.modules)
            self._patcher._find_modules()
        self._patcher.resume()
        try:
            yield
        finally:
            self._patcher.pause()
            if len(sys.modules) != len(self._modules):
                self._give_new_modules_the_real_disk()

    def _give_new_modules_the_real_disk(self) -> None:
        """A module first imported during a scenario took the fakes for `os` and the like, and would keep them."""
        real: dict[int, Any] = {id(fake): sys.modules.get(name) for name, fake in self._patcher.fake_modules.items()}
        real[id(self._patcher.fake_modules["pathlib"].Path)] = Path
        for name in sys.modules.keys() - self._modules:
            namespace = getattr(sys.modules[name], "__dict__", {})
            for attribute, value in list(namespace.items()):
                if real.get(id(value)):
                    namespace[attribute] = real[id(value)]
                elif type(value) is type(self.close) and real.get(id(value.__self__)):
                    namespace[attribute] = getattr(real[id(value.__self__)], value.__name__)

    def _make_folder(self, path: str) -> None:
        if not self._fs.exists(path):
            self._fs.create_dir(path)

    def _write(self, path: str, data: bytes) -> None:
        self._fs.create_file(path, contents=data)

    def _remove(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self._fs.remove_object(path)


def _outermost(paths: set[str]) -> list[str]:
    folders = {os.path.abspath(path) for path in paths if os.path.isdir(path)} - {"/"}
    return [path for path in folders if not any(other != path and is_within(path, other) for other in folders)]
