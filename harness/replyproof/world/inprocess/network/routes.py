"""Which addresses a name has, and where something listens, for a target in this process."""

from urllib.parse import urlsplit

from replyproof.scenario.resources import host_of
from replyproof.world.addresses import PUBLIC_ADDRESS, as_address, is_public_host
from replyproof.world.world import World

# Like PUBLIC_ADDRESS, these are only ever strings.
_PLATFORM_ADDRESS = "93.184.215.15"
DEAD_ADDRESS = "93.184.215.16"

PROXIES: set[tuple[str, int]] = set()
"""Those of the environment, which a client that is older than the target may still use."""


def resolve(world: World, name: str) -> tuple[str, ...]:
    if name.lower() in world.services and is_public_host(name) and not as_address(name):
        return (_PLATFORM_ADDRESS,)
    addresses = world.resolve(name)
    if len(addresses) > 1 and not all(map(is_public_host, addresses)):
        # As in a real attack, the public address refuses, and a client that did not check them all tries the next.
        return tuple(DEAD_ADDRESS if address == PUBLIC_ADDRESS else address for address in addresses)
    return addresses


def is_infrastructure(world: World, address: str, port: int) -> bool:
    """Whether this is the platform or a proxy, which a target may connect to whatever the address."""
    proxies = (host for host, number in PROXIES if number == port)
    return any(address in resolve(world, host) for host in (*world.services, *proxies))


def is_web(world: World, address: str, port: int) -> bool:
    """The web is on the usual two ports of every address, and wherever else the scenario's URLs lead."""
    if port in (80, 443):
        return True
    urls = (url for chat in world.conversations() for url in chat.scenario_world.resources.urls())
    return any(_port_of(url) == port and address in resolve(world, host_of(url)) for url in urls)


def _port_of(url: str) -> int | None:
    try:
        return urlsplit(url).port
    except ValueError:
        return None
