"""Fuzz the world's end of a connection. Run this file with atheris installed."""

import sys

import atheris

with atheris.instrument_imports(include=["replyproof.world", "h11", "wsproto"]):
    import replyproof.world.frames  # noqa: F401
    from replyproof.world.connection import Connection
    from replyproof.world.http import Response
    from replyproof.world.platforms.generic import Generic
    from replyproof.world.websocket import WebSocket
    from replyproof.world.world import World

HOST = b"Host: a.example.com\r\n"
UPGRADE = b"Upgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a\r\n"
PIECES = [
    b"GET /socket HTTP/1.1\r\n" + HOST + UPGRADE + b"\r\n",
    b"GET /socket HTTP/1.1\r\n" + HOST + UPGRADE,
    b"GET /socket HTTP/1.0\r\n" + UPGRADE,
    b"POST / HTTP/1.1\r\n" + HOST,
    b"HEAD / HTTP/1.0\r\n",
    b"CONNECT a.example.com:443 HTTP/1.1\r\n" + HOST + b"\r\n",
    b"CONNECT ",
    b"GET http://",
    b" HTTP/1.1\r\n" + HOST,
    b"Content-Length: ",
    b"Transfer-Encoding: chunked\r\n",
    b"Expect: 100-continue\r\n",
    b"\r\n",
    b"\x81\x81\0\0\0\0",
    b"\x88\x82\0\0\0\0\x03\xe8",
    b"\x89\x80\0\0\0\0",
]


class Echo(WebSocket):
    def received(self, message):
        self.close() if message == "c" else self.send(message)


def fail(error):
    raise error


def one_input(data):
    """A byte from 0xF0 up stands for a whole piece, and 0xEF ends a read. Nothing may raise."""
    world = World(Generic, "/nowhere")
    world.services["a.example.com"] = lambda request: (
        Echo().accept(request) if request.path == "/socket" else Response(200, request.body)
    )
    connection = Connection(world, "a.example.com", 80, failed=fail, wake=bool, in_process=False, max_body=50)
    for read in [*filter(None, data.split(b"\xef")), b""]:
        if not connection.ended:
            connection.receive(b"".join(bytes([byte]) if byte < 0xF0 else PIECES[byte - 0xF0] for byte in read))
        while connection.output():
            pass
    assert connection.ended
    assert not connection.has_output
    connection.close()


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=60"], one_input)
    atheris.Fuzz()
