import pytest

from world.inside import Probe


@pytest.fixture(scope="module")
def probe():
    with Probe() as probe:
        yield probe


@pytest.fixture(scope="module")
def probe_on_disk():
    with Probe(filesystem="real") as probe:
        yield probe
