"""Gives the library its name when it is installed alone.

Its files are in `_protocol`, because the harness has a folder `protocol`, and uninstalling one of two distributions
removes the files that they share. Where both are installed, Python prefers that folder to this module.
For the same reason `py.typed` is not beside this file, but in `protocol/` and `_protocol/`.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from replyproof._protocol import *  # noqa: F403
else:
    _spec = spec_from_file_location(__name__, Path(__file__).with_name("_protocol") / "__init__.py")
    sys.modules[__name__] = module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
