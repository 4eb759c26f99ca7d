"""Replacing things for as long as a target is open, and putting them back."""

import ctypes
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from replyproof.errors import SetupError

_ABSENT = object()
_IN_FORCE: dict[object, tuple[Any, str, Any, Any]] = {}
_AUDITED: dict[str, list[Callable[[str, tuple[Any, ...]], None]]] = {}


def patch(stack: ExitStack, owner: Any, name: str, replacement: Any) -> None:
    if not hasattr(owner, name):
        # Setting it anyway would change nothing, and the target would be blamed for the result.
        raise SetupError(
            f"replyproof needs {owner.__name__}.{name}, which this version of Python or of that library lacks; "
            "use an earlier version or a command target, and please report this"
        )
    original = vars(owner).get(name, _ABSENT)

    def undo() -> None:
        del _IN_FORCE[undo]
        # If a test's own patch was undone meanwhile, `original` may be that stale patch.
        if vars(owner).get(name) is replacement:
            _assign(owner, name, original)

    _IN_FORCE[undo] = (owner, name, getattr(owner, name), replacement)
    _assign(owner, name, replacement)
    stack.callback(undo)


def on_audit(stack: ExitStack, handlers: Mapping[str, Callable[[str, tuple[Any, ...]], None]]) -> None:
    """Call each handler on its audit event. All share one hook, since Python calls every hook on every event."""
    _add_audit_hook()
    for event, handler in handlers.items():
        _AUDITED.setdefault(event, []).append(handler)
        stack.callback(_AUDITED[event].remove, handler)


@cache
def _add_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _AUDITED:
            for handler in _AUDITED[event]:
                handler(event, arguments)

    sys.addaudithook(hook)  # It cannot be removed.


def mend_patches() -> None:
    """Between tests another plugin may put the real thing back, as pytest-socket does with `connect`."""
    for owner, name, real, replacement in list(_IN_FORCE.values()):
        if vars(owner).get(name) is real:
            _assign(owner, name, replacement)


def _assign(owner: Any, name: str, value: Any) -> None:
    try:
        delattr(owner, name) if value is _ABSENT else setattr(owner, name, value)
    except TypeError:
        # A type written in C. Replacing the whole type instead would break isinstance, pickle and pydantic.
        gc.get_referents(vars(owner))[0][name] = value
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def when_imported(stack: ExitStack, hooks: Mapping[str, Callable[[ExitStack, Any], None]]) -> None:
    """Call each hook with its module, now or once something else imports it."""
    for name, hook in hooks.items():
        if name in sys.modules:
            hook(stack, sys.modules[name])
    watcher = _ImportWatcher(stack.enter_context(ExitStack()), hooks)
    # Not in front: pyfakefs removes whichever finder is first.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), watcher)
    stack.callback(sys.meta_path.remove, watcher)


class _ImportWatcher:
    def __init__(self, stack: ExitStack, hooks: Mapping[str, Callable[[ExitStack, Any], None]]) -> None:
        self._stack = stack
        self._hooks = hooks

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in self._hooks else None
        if spec is None or spec.origin is None:
            return None
        loader: Any = spec.loader

        def exec_module(module: ModuleType) -> None:
            del loader.exec_module
            loader.exec_module(module)
            self._hooks[name](self._stack, module)

        loader.exec_module = exec_module
        return spec
