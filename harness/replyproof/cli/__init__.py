"""The command line's entry. It imports next to nothing before it can answer Ctrl-C."""

import signal
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    # A CI system cancels with SIGTERM; that too should leave a run file, and no process behind.
    heeded = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        from replyproof.cli.commands import run_command

        return run_command(sys.argv[1:] if argv is None else list(argv))
    except (Exception, KeyboardInterrupt) as error:
        # An import that is interrupted may raise something else, such as an ImportError.
        if not (interrupted or isinstance(error, KeyboardInterrupt)):
            raise
        print("replyproof: interrupted", file=sys.stderr)
        return 2
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
