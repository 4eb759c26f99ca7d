"""The namespace's name server, which answers from the world."""

import socket
import threading
from contextlib import suppress

import dns.exception

from replyproof.world.dns import Resolve, answer


class NameServer:
    def __init__(self, udp: socket.socket, resolve: Resolve) -> None:
        udp.bind(("127.0.0.1", 53))
        self._socket = udp
        self._thread = threading.Thread(target=self._serve, args=(resolve,), daemon=True)
        self._thread.start()

    def _serve(self, resolve: Resolve) -> None:
        # Only a socket that was shut down gives no sender.
        while (received := self._socket.recvfrom(4096))[1]:
            with suppress(dns.exception.DNSException, OSError):
                self._socket.sendto(answer(received[0], resolve), received[1])

    def close(self) -> None:
        with suppress(OSError):  # It reports that nothing is connected, but wakes the reader.
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._socket.close()
