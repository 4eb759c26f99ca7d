"""Libraries that wrap `os` functions as they are imported, as aiofiles does, and so would keep one disk for good."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from replyproof.world.inprocess.patches import when_imported

_OWNERS = {"posix": "os", "os": "os", "pyfakefs.fake_os": "os"} | dict.fromkeys(
    ("posixpath", "genericpath", "pyfakefs.fake_path"), "path"
)


def bind_late(modules: Iterable[str]) -> None:
    """Make the functions of these modules look up the `os` function that they closed over each time they call it."""
    for name in modules:
        if name.partition(".")[0] in sys.stdlib_module_names or name.startswith(("pyfakefs", "replyproof")):
            continue
        for function in list(getattr(sys.modules.get(name), "__dict__", {}).values()):
            for cell in function.__closure__ or () if type(function) is FunctionType else ():
                with suppress(ValueError):  # The cell is empty.
                    held = cell.cell_contents
                    if type(held) in (BuiltinFunctionType, FunctionType, MethodType) and (late := _late(held)):
                        cell.cell_contents = late


def _late(held: Any) -> Callable[..., Any] | None:
    owner, name = _OWNERS.get(held.__module__), held.__name__
    if owner is None or not hasattr(os if owner == "os" else os.path, name):
        return None
    # pyfakefs replaces this module's `os` while the fake disk is in use.
    return lambda *args, **keywords: getattr(os if owner == "os" else os.path, name)(*args, **keywords)


def teach_aiofiles(stack: ExitStack) -> None:
    """Its temporary files know each of the standard binary files, but not their base class, which the fake one has."""

    def teach(_: ExitStack, module: Any) -> None:
        module.wrap.register(io.BufferedIOBase, module.wrap.dispatch(io.BufferedRandom))

    when_imported(stack, {"aiofiles.tempfile": teach})
