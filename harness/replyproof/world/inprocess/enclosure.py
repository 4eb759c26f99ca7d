"""The patches that all open targets share. Each acts only on a target's threads, and the last to close removes them."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from replyproof.world.inprocess.clients import adjust_clients
from replyproof.world.inprocess.doubles import substitute
from replyproof.world.inprocess.guard import guard_network
from replyproof.world.inprocess.handoffs import follow_handoffs
from replyproof.world.inprocess.native import stop_native_clients
from replyproof.world.inprocess.resolver import RESOLVER_DOUBLES, answer_look_ups
from replyproof.world.inprocess.signals import ignore_signal_handlers
from replyproof.world.inprocess.sockets import lead_to_the_world
from replyproof.world.inprocess.timing import TIME_DOUBLES, follow_in_datetime
from replyproof.world.inprocess.tls import leave_out_encryption
from replyproof.world.inprocess.waits import follow_in_waits


class Enclosure:
    def __init__(self) -> None:
        self._patches = ExitStack()
        self._users = 0
        self._has_shortcut = self._has_clock = False

    @contextmanager
    def used(self, *, virtual: bool) -> Iterator[None]:
        self._users += 1
        try:
            doubles = []
            if self._users == 1:
                self._install()
                doubles += RESOLVER_DOUBLES
            if virtual and not self._has_clock:
                self._has_clock = True
                follow_in_datetime(self._patches)
                doubles += TIME_DOUBLES
            if doubles:
                substitute(self._patches, doubles)
            yield
        finally:
            self._users -= 1
            if self._users == 0:
                self._has_shortcut = self._has_clock = False
                self._patches.close()

    def _install(self) -> None:
        follow_in_waits(self._patches)
        follow_handoffs(self._patches)
        guard_network(self._patches)
        answer_look_ups(self._patches)
        stop_native_clients(self._patches)
        lead_to_the_world(self._patches)
        leave_out_encryption(self._patches)
        adjust_clients(self._patches)
        ignore_signal_handlers(self._patches)

    def speed_up_httpx(self) -> None:
        """Does nothing until something else has imported it."""
        if not self._has_shortcut and "httpx" in sys.modules:
            from replyproof.world.inprocess.shortcut import open_shortcut

            open_shortcut(self._patches)
            self._has_shortcut = True


ENCLOSURE = Enclosure()
