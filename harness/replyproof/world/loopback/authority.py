"""A throw-away certificate authority that vouches for any host."""

import ssl
import threading
from pathlib import Path

import trustme

from replyproof.world.addresses import as_address


class Authority:
    def __init__(self, ca_file: Path) -> None:
        self._ca = trustme.CA()
        self._ca.cert_pem.write_to_path(ca_file)
        self._contexts: dict[str, ssl.SSLContext] = {}
        self._lock = threading.Lock()

    def context(self, host: str) -> ssl.SSLContext:
        """For a connection to `host`. A client that pinned an address may name another host in its handshake."""
        with self._lock:
            if host not in self._contexts:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.set_alpn_protocols(["http/1.1"])
                context.sni_callback = self._switch  # type: ignore[assignment]
                self._certificate(host).configure_cert(context)
                self._contexts[host] = context
            return self._contexts[host]

    def _certificate(self, host: str) -> trustme.LeafCert:
        try:
            return self._ca.issue_cert(str(as_address(host) or host.rstrip(".")))
        except ValueError:
            # No real authority would sign this name either, so the handshake fails as it would outside.
            return self._ca.issue_cert("invalid")

    def _switch(self, connection: ssl.SSLSocket, name: str | None, _: ssl.SSLContext) -> None:
        if name:
            connection.context = self.context(name)
