"""A scenario's files, in pyfakefs."""

import asyncio.unix_events
import mimetypes
import os
import posixpath
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import MethodType
from typing import Any, ClassVar

from pyfakefs.fake_file import FakeDirectory, FakeFile, FakeFileWrapper
from pyfakefs.fake_filesystem_unittest import Patcher
from pyfakefs.fake_open import FakeFileOpen

from replyproof.world.files import Files
from replyproof.world.inprocess.disk import descriptors, real_folders
from replyproof.world.inprocess.disk.late_binding import bind_late
from replyproof.world.inprocess.disk.plain_paths import at_plain_path, shorten_look_ups
from replyproof.world.inprocess.patches import patch
from replyproof.world.scenario_world import ScenarioWorld

ROOT = "/replyproof-world"
_READS_THE_MACHINE = ("psutil._common", "psutil._pslinux", "psutil._psposix")


class _OwnPatcher(Patcher):
    """pyfakefs shares one patcher in a process. Ours must not be a test's `fs` fixture, or another target's."""

    # Pipes and children are real, and these modules have to tell the two disks apart.
    SKIPMODULES = Patcher.SKIPMODULES | {
        subprocess,
        asyncio.unix_events,
        descriptors,
        real_folders,
        sys.modules[__name__],
    }
    PATCHER = None
    REF_COUNT = 0
    CACHED_MODULES: ClassVar[set[Any]] = set()
    FS_MODULES: ClassVar[dict[str, Any]] = {}
    FS_FUNCTIONS: ClassVar[dict[Any, Any]] = {}
    SKIPPED_FS_MODULES: ClassVar[dict[str, Any]] = {}

    def _init_fake_module_classes(self) -> None:
        """The real pathlib works on the fake `os`. The fake one is no class, and breaks isinstance and pydantic."""
        super()._init_fake_module_classes()
        for name in ("pathlib", "pathlib._local", "Path"):
            for table in (self._fake_module_classes, self._unfaked_module_classes, self._class_modules):
                table.pop(name, None)

    def _is_fs_function(self, fct: Any) -> bool:
        """A wrapper that took the name of an `os` function, as aiofiles's coroutines do, is not that function."""
        return super()._is_fs_function(fct) and not hasattr(fct, "__wrapped__")

    def _find_modules(self) -> None:
        super()._find_modules()
        self._swaps: list[tuple[Any, str, Any, Any]] = []

    def patch_modules(self) -> None:
        """pyfakefs works out its hundreds of replacements on every resume. They change only with the modules."""
        assert self._stubs is not None
        if not self._swaps:
            super().patch_modules()
            super().patch_functions()
            self._swaps = [(module, name, vars(module), vars(module)[name]) for module, name, _ in self._stubs.stubs]
            return
        undo = self._stubs.stubs
        for module, name, namespace, fake in self._swaps:
            if (real := namespace.get(name)) is not None:
                undo.append((module, name, real))
                namespace[name] = fake

    def patch_functions(self) -> None:
        """Done with the modules."""


class _SkippedOnceLoaded(set[str]):
    """With any name to skip, pyfakefs reads the stack on every call, which takes longer than the call."""

    def __bool__(self) -> bool:
        return any(name in sys.modules for name in self)


class _KeepEveryModule(dict[str, Callable[[str], bool]]):
    """By default pyfakefs unloads what was imported under it, which would cost an import in every scenario."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[[str], bool]:
        return lambda _: True


class FakeFiles(Files):
    """The fake disk of one target. It is in force only inside `visible`."""

    def __init__(self, project: Path, on_open: Callable[[str], None], now: Callable[[], float]) -> None:
        super().__init__(ROOT)
        if not mimetypes.inited:
            mimetypes.init()  # It stays broken if first used on the fake disk.
        self._now = now
        self._temporary = tempfile.gettempdir()
        self._to_map = {os.getcwd(), str(project), os.path.expanduser("~")}
        self._patcher = _OwnPatcher(use_known_patches=False, additional_skip_names=[*_READS_THE_MACHINE])
        self._patcher.skip_names = _SkippedOnceLoaded(self._patcher.skip_names)
        self._patcher.cleanup_handlers = _KeepEveryModule()
        self._patcher.setUp()
        self._pause(self._temporary)
        _OwnPatcher.PATCHER, _OwnPatcher.REF_COUNT = None, 0
        self._modules = set(sys.modules)
        self._laid: dict[str, bytes | None] = {}
        assert self._patcher.fs is not None
        self._fs = self._patcher.fs
        self._fs.is_case_sensitive = True
        self._fs.set_disk_usage(2**30)
        self._fs.cwd = os.getcwd()
        shorten_look_ups(self._fs, f"{ROOT}/")
        descriptors.keep_descriptors_apart(self._fs, self._patcher.fake_modules["os"], self._opened)
        self._patcher.fake_modules["os"].statvfs = lambda _: os.statvfs(self._temporary)
        self._on_open = on_open
        self._seen_modules: set[str] = set()

    def _opened(self, file: FakeFileWrapper) -> None:
        path = str(file.get_object().path)
        self._on_open(path)
        if not path.startswith(ROOT) and (file.open_modes.append or path.endswith(".log")):
            real_folders.continue_on_real_disk(file, path, lambda: not self._patcher.is_patching)

    def in_memory(self, given: Any) -> bool:
        """Whether this path, argument, file or descriptor is, or mentions, something that only the fake disk has."""
        if isinstance(given, int):
            return descriptors.is_fake(self._fs, given)
        if not isinstance(given, str | bytes | os.PathLike):
            return isinstance(getattr(given, "file", given), FakeFileWrapper)
        text = os.fsdecode(given)
        return ROOT in text or (text.startswith("/") and not os.path.exists(text) and self._fs.exists(text))

    @contextmanager
    def visible(self) -> Iterator[None]:
        if self._to_map:
            self._map_real_folders()
        if len(sys.modules) != len(self._modules):
            self._modules = set(sys.modules)
            self._patcher._find_modules()
        if len(sys.modules) != len(self._seen_modules):
            bind_late(sys.modules.keys() - self._seen_modules)
            self._seen_modules = set(sys.modules)
        temporary, tempfile.tempdir = tempfile.tempdir, self._temporary
        self._patcher.resume()
        try:
            with ExitStack() as stack:
                # Python 3.12's pathlib goes to posixpath for this, past the fake `os`.
                patch(stack, posixpath, "realpath", self._patcher.fake_modules["os"].path.realpath)
                patch(stack, FakeFileOpen, "call", descriptors.open_on_either_disk)
                yield
        finally:
            self._pause(temporary)
            if len(sys.modules) != len(self._modules):
                self._give_new_modules_the_real_disk()

    def _pause(self, temporary: str | None) -> None:
        self._patcher.pause()
        tempfile.tempdir = temporary

    def _map_real_folders(self) -> None:
        own, self._to_map = self._to_map, set()
        for folder in real_folders.needed_folders(own, self._temporary):
            above, _, name = folder.rpartition("/")
            with suppress(OSError):
                self._make_folder(above)
                if parent := self._folder(above):
                    if name in parent.entries:
                        parent.remove_entry(name)
                    parent.add_entry(real_folders.RealFolder(folder, self._fs, read_only=False))
        with suppress(OSError):
            self._fs.add_real_file("/etc/resolv.conf")  # dnspython will not start without it.

    def _give_new_modules_the_real_disk(self) -> None:
        """A module first imported during a scenario took the fakes for `os` and the like, and would keep them."""
        real: dict[int, Any] = {id(fake): sys.modules.get(name) for name, fake in self._patcher.fake_modules.items()}
        for name in sys.modules.keys() - self._modules:
            namespace = getattr(sys.modules[name], "__dict__", {})
            for attribute, value in list(namespace.items()):
                if real.get(id(value)):
                    namespace[attribute] = real[id(value)]
                elif type(value) is MethodType and real.get(id(value.__self__)):
                    namespace[attribute] = getattr(real[id(value.__self__)], value.__name__)

    def is_intact(self, scenario_world: ScenarioWorld) -> bool:
        if any(call.files for call in scenario_world.scenario.then):
            return False
        return all(self._is_as_laid(path) for path in scenario_world.resources.paths.values())

    def _is_as_laid(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        parent = self._folder(folder)
        found = parent.entries.get(name) if parent else None
        if found is None:
            return self._fs.exists(path, check_link=True)
        return path not in self._laid or found.byte_contents is self._laid[path]

    def _folder(self, path: str) -> FakeDirectory | None:
        found = at_plain_path(self._fs, path)
        return found if isinstance(found, FakeDirectory) else None

    def _make_folder(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if (parent := self._folder(folder)) is None:
            if not self._fs.exists(path):
                self._fs.create_dir(path)
        elif name and name not in parent.entries:
            parent.add_entry(FakeDirectory(name, 0o755, filesystem=self._fs))

    def _write(self, path: str, data: bytes) -> None:
        folder, _, name = path.rpartition("/")
        self._make_folder(folder)
        if (parent := self._folder(folder)) is None:
            file = self._fs.create_file(path, contents=data)
        else:
            parent.add_entry(file := FakeFile(name, stat.S_IFREG | 0o644, data, self._fs))  # type: ignore[type-var]
        file.st_mtime = file.st_ctime = self._now()
        self._laid[path] = file.byte_contents

    def _remove(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if (parent := self._folder(folder)) and name in parent.entries:
            parent.remove_entry(name)
        self._laid.clear()
