"""The namespace's name server, which answers from the world."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import dns.exception
import dns.message
import dns.rdatatype
import dns.rrset

Resolve = Callable[[str], tuple[str, ...]]


def answer(packet: bytes, resolve: Resolve) -> bytes:
    query = dns.message.from_wire(packet)
    response = dns.message.make_response(query, recursion_available=True)
    for question in query.question[:1]:
        addresses = resolve(question.name.to_text(omit_final_dot=True))
        found = [
            item for item in addresses if question.rdtype == (dns.rdatatype.AAAA if ":" in item else dns.rdatatype.A)
        ]
        if found:
            response.answer.append(dns.rrset.from_text_list(question.name, 0, "IN", question.rdtype, found))
    return response.to_wire(want_shuffle=False)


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
