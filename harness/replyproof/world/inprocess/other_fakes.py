"""A test's own `fs` fixture, which is set aside while a target has the disk."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
