import socket

import pytest

from world.inside import Probe


@pytest.fixture(scope="module")
def probe():
    with Probe(platform="telegram") as probe:
        yield probe


@pytest.fixture
def listener():
    """The port of a real listener, which nothing may reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
