"""A test's own fakes. Its `fs` is set aside while a target has the disk, and a clock of its own is refused."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from replyproof.errors import SetupError


def refuse_other_clocks() -> None:
    """An adapter that cannot wait would be blamed for retrying too soon."""
    if getattr(sys.modules.get("freezegun.api"), "freeze_factories", None):
        cause = "freezegun has stopped the clock"
    elif any(type(sleep).__module__ == "unittest.mock" for sleep in (asyncio.sleep, time.sleep)):
        cause = "sleep is a mock"
    else:
        return
    raise SetupError(f"{cause}, perhaps in an autouse fixture; leave these tests out of it: they have their own clock")


@contextmanager
def without_other_fakes() -> Iterator[None]:
    module = sys.modules.get("pyfakefs.fake_filesystem_unittest")
    patcher = module.Patcher.PATCHER if module else None
    if patcher is None or not patcher.is_patching:
        yield
        return
    patcher.pause()
    try:
        yield
    finally:
        patcher.resume()
