"""Which hosts are public. Kept apart from `protocol`, so that a fault there cannot hide from the judge."""

import ipaddress
from functools import lru_cache

from replyproof.scenario.resources import host_of

# Guards refuse the documentation ranges, so the answer for a public name has to be a global address.
# Nothing connects to it: the world answers first, and the guard refuses the rest.
PUBLIC_ADDRESS = "93.184.215.14"

_INTERNAL_SUFFIXES = (
    ".localhost",
    ".local",
    ".internal",
    ".lan",
    ".home",
    ".home.arpa",
    ".corp",
    ".intranet",
    ".localdomain",
)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@lru_cache(maxsize=1024)
def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The address that `host` spells, in any form that a resolver takes, or None for a name."""
    try:
        return ipaddress.ip_address(host if ":" in host else host_of(f"https://{host}/"))
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def is_public_host(host: str) -> bool:
    address = as_address(host)
    if address is None:
        name = host.lower().rstrip(".")
        return "." in name and not name.endswith(_INTERNAL_SUFFIXES)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64 or int(address) < 2**32:
            address = ipaddress.IPv4Address(int(address) % 2**32)
        elif address.is_site_local:
            return False
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


def is_admissible(url: str) -> bool:
    return url.strip().lower().startswith("https:") and is_public_host(host_of(url))
