"""A bot sets signal handlers as it starts, which Python allows only on the main thread. That one is the harness's."""

import signal
from collections.abc import Callable
from contextlib import ExitStack

from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.patches import patch

# With no handler to catch it, an alarm would end the whole run.
_ANSWERS = {"signal": signal.SIG_DFL, "set_wakeup_fd": -1, "siginterrupt": None, "alarm": 0, "setitimer": (0.0, 0.0)}


def ignore_signal_handlers(stack: ExitStack) -> None:
    for name, answer in _ANSWERS.items():
        patch(stack, signal, name, Replacement(getattr(signal, name), _always(answer)))


def _always(answer: object) -> Callable[..., object]:
    return lambda *_, **__: answer
