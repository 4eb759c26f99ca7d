"""Stand-ins for functions that code keeps its own copy of: `from time import time`, `clock=time.monotonic`."""

import gc
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from types import CellType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from pydantic import BaseModel
from pydantic.dataclasses import is_pydantic_dataclass, rebuild_dataclass

from replyproof.world.inprocess.target_threads import own_context

# These need the real thing even on a target's thread.
_LEFT_ALONE = ("replyproof.world.inprocess.", "replyproof.world.fair_time", "replyproof.targets.", "subprocess")


class Replacement:
    """Calls `inside(context, ...)` on a target's threads, and the real function on all others.

    It is an object because a function that is stored on a class would become a method, which a builtin does not.
    """

    __slots__ = ("inside", "real")

    def __init__(self, real: Callable[..., Any], inside: Callable[..., Any]) -> None:
        self.real = real
        self.inside = inside

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        context = own_context()
        return self.inside(context, *args, **keywords) if context else self.real(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def __reduce__(self) -> str:
        return self.real.__name__


def substitute(stack: ExitStack, replacements: Iterable[Replacement]) -> None:
    """Put each replacement wherever its real function is held."""
    pairs = [(replacement.real, replacement) for replacement in replacements]
    _swap(pairs)
    stack.callback(_swap, [(replacement, real) for real, replacement in pairs])


def _swap(pairs: list[tuple[Any, Any]]) -> None:
    new = {id(old): replacement for old, replacement in pairs}
    gc.unfreeze()  # What is frozen is not searched.
    holders = gc.get_referrers(*(old for old, _ in pairs))
    # Default arguments and class attributes can be changed only through their owner.
    owned = [each for each in holders if _needs_its_owner(each, pairs)]
    owners = gc.get_referrers(*owned) if owned else []
    for owner in owners:
        if type(owner) is FunctionType and owner.__defaults__:
            owner.__defaults__ = tuple(new.get(id(value), value) for value in owner.__defaults__)
        elif issubclass(type(owner), type):
            for name, value in list(vars(owner).items()):
                if id(value) in new:
                    type.__setattr__(owner, name, new[id(value)])
    for holder in holders:
        _swap_in(holder, new)
    _rebuild_models(holders)


def _rebuild_models(holders: list[Any]) -> None:
    """A pydantic validator keeps each `default_factory` where Python cannot change it, and so is made again."""
    validators = [holder for holder in holders if type(holder).__name__ == "SchemaValidator"]
    if not validators:
        return
    users = gc.get_referrers(*validators)
    for owner in gc.get_referrers(*(user for user in users if type(user) is dict)):
        if isinstance(owner, type) and issubclass(owner, BaseModel):
            owner.model_rebuild(force=True, raise_errors=False)
        elif isinstance(owner, type) and is_pydantic_dataclass(owner):
            rebuild_dataclass(owner, force=True, raise_errors=False)
    _rebuild_models(users)  # A model shares the validators of those nested in it.


def _needs_its_owner(holder: Any, pairs: list[tuple[Any, Any]]) -> bool:
    if type(holder) is tuple:
        return not any(
            Replacement in map(type, holder) and holder[0] is old and holder[-1] is new for old, new in pairs
        )
    return type(holder) is dict and "__module__" in holder


def _swap_in(holder: Any, new: dict[int, Any]) -> None:
    kind = type(holder)
    if kind is CellType:
        holder.cell_contents = new.get(id(holder.cell_contents), holder.cell_contents)
    elif kind is partial:
        if id(holder.func) in new:
            holder.__setstate__((new[id(holder.func)], holder.args, holder.keywords, vars(holder)))
    elif kind is dict:
        if not str(holder.get("__name__")).startswith(_LEFT_ALONE):
            holder.update({key: new[id(value)] for key, value in holder.copy().items() if id(value) in new})
    elif kind not in (Replacement, ModuleType) and kind.__module__ != "builtins":
        with suppress(AttributeError):
            _swap_in(object.__getattribute__(holder, "__dict__"), new)
        for slot in (value for base in kind.__mro__ for value in vars(base).values()):
            with suppress(AttributeError):
                if type(slot) is MemberDescriptorType and id(slot.__get__(holder)) in new:
                    slot.__set__(holder, new[id(slot.__get__(holder))])
