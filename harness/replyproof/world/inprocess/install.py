"""The patches that all open targets share. Each acts only on a target's threads, and the last to close removes them."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from replyproof.world.inprocess.c_libraries import stop_native_clients
from replyproof.world.inprocess.captured_functions import Replacement, substitute
from replyproof.world.inprocess.children import CHILD_REPLACEMENTS, follow_children
from replyproof.world.inprocess.clock.late_timers import follow_loop_timers
from replyproof.world.inprocess.clock.threads import follow_threads
from replyproof.world.inprocess.clock.time_functions import (
    TIME_REPLACEMENTS,
    captured_datetime_methods,
    follow_in_datetime,
)
from replyproof.world.inprocess.clock.waits import follow_in_waits
from replyproof.world.inprocess.disk.late_binding import teach_aiofiles
from replyproof.world.inprocess.disk.real_disk import guard_real_disk
from replyproof.world.inprocess.network.clients import adjust_clients
from replyproof.world.inprocess.network.guard import guard_network
from replyproof.world.inprocess.network.resolver import RESOLVER_REPLACEMENTS, answer_look_ups
from replyproof.world.inprocess.network.sockets import lead_to_the_world
from replyproof.world.inprocess.network.tls import leave_out_encryption
from replyproof.world.inprocess.other_fakes import refuse_trio
from replyproof.world.inprocess.signals import ignore_signal_handlers


class SharedPatches:
    """Counts the open targets."""

    def __init__(self) -> None:
        self._patches = ExitStack()
        self._users = 0
        self._has_fast_path = self._has_clock = False

    @contextmanager
    def used(self, *, virtual: bool) -> Iterator[None]:
        self._users += 1
        try:
            replacements: list[Replacement] = []
            if self._users == 1:
                self._install()
                replacements += (*RESOLVER_REPLACEMENTS, *CHILD_REPLACEMENTS)
            if virtual and not self._has_clock:
                self._has_clock = True
                follow_in_datetime(self._patches)
                follow_loop_timers(self._patches)
                replacements += (*TIME_REPLACEMENTS, *captured_datetime_methods())
            if replacements:
                substitute(self._patches, replacements)
            yield
        finally:
            self._users -= 1
            if self._users == 0:
                self._has_fast_path = self._has_clock = False
                self._patches.close()

    def _install(self) -> None:
        follow_in_waits(self._patches)
        follow_threads(self._patches)
        follow_children(self._patches)
        guard_real_disk(self._patches)
        teach_aiofiles(self._patches)
        refuse_trio(self._patches)
        guard_network(self._patches)
        answer_look_ups(self._patches)
        stop_native_clients(self._patches)
        lead_to_the_world(self._patches)
        leave_out_encryption(self._patches)
        adjust_clients(self._patches)
        ignore_signal_handlers(self._patches)

    def speed_up_httpx(self) -> None:
        """Does nothing until something else has imported it."""
        if not self._has_fast_path and "httpx" in sys.modules:
            from replyproof.world.inprocess.network.httpx_fast_path import install_fast_path

            install_fast_path(self._patches)
            self._has_fast_path = True


SHARED_PATCHES = SharedPatches()
