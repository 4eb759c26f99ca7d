"""Which remote references may be attached. Nothing here touches the network."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import ada_url

_PRIVATE_SUFFIXES = (
    ".localhost", ".local", ".internal", ".lan", ".home", ".home.arpa", ".corp", ".intranet", ".localdomain",
)  # fmt: skip

# `is_global` differs between Python releases for these.
_SPECIAL_V4 = (IPv4Network("192.0.0.0/24"), IPv4Network("192.88.99.0/24"))
_SPECIAL_V6 = (IPv6Network("2001::/23"), IPv6Network("2001:db8::/32"), IPv6Network("3fff::/20"))
_UNICAST_V6 = IPv6Network("2000::/3")
_ENDS_IN_V4 = (IPv6Network("::/96"), IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))

_AUTHORITY = re.compile(r"https://([^/?#]*)", re.IGNORECASE | re.ASCII)
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")
_LEADING_ZERO = re.compile(r"(?:^|[.@])0+(?:[1-9]\d|[89])")

_AMBIGUOUS = "the URL is malformed or ambiguous"
_NOT_PUBLIC = "the address is not public"


def is_public_https(url: str) -> bool:
    """Whether the URL may be attached, judged by its text alone. Whoever fetches it must still check DNS."""
    return url_refusal(url) is None


def url_refusal(url: str) -> str | None:
    """Why the URL may not be attached, or None if it may."""
    url = url.strip()
    authority = _AUTHORITY.match(url)
    if not authority:
        return _AMBIGUOUS if url[:6].lower() == "https:" else "only https URLs are allowed"
    # Browsers drop tabs and newlines before they parse, and other parsers do not.
    if _CONTROL.search(url) or len(authority[1]) > 1024:
        return _AMBIGUOUS
    return _authority_refusal(authority[1])


@lru_cache(maxsize=1024)
def _authority_refusal(authority: str) -> str | None:
    if "\\" in authority:
        return _AMBIGUOUS
    try:
        url = ada_url.URL(f"https://{authority}/")
    except ValueError:
        return _AMBIGUOUS
    if url.username or url.password:
        return "the URL holds credentials"
    if url.host_type == ada_url.HostType.DEFAULT:
        name = url.hostname.rstrip(".")
        labels = name.split(".")
        if "" in labels or _NUMBER.fullmatch(labels[-1]):
            return _AMBIGUOUS
        return _NOT_PUBLIC if len(labels) == 1 or f".{name}".endswith(_PRIVATE_SUFFIXES) else None
    if not is_public_address(url.hostname.strip("[]")):
        return _NOT_PUBLIC
    # 010.8.8.8 is 8.8.8.8 to a browser and 10.8.8.8 to a parser that knows no octal.
    return _AMBIGUOUS if url.host_type == ada_url.HostType.IPV4 and _LEADING_ZERO.search(authority) else None


@lru_cache(maxsize=1024)
def is_public_address(address: str) -> bool:
    """Whether an IP address is on the public internet. One that wraps an IPv4 address is judged by that."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    return _is_public_v4(parsed) if isinstance(parsed, IPv4Address) else _is_public_v6(parsed)


def _is_public_v4(address: IPv4Address) -> bool:
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL_V4)


def _is_public_v6(address: IPv6Address) -> bool:
    low = IPv4Address(address.packed[12:])
    if any(address in net for net in _ENDS_IN_V4):
        return _is_public_v4(low)
    isatap = address.packed[8:12] in (b"\0\0\x5e\xfe", b"\2\0\x5e\xfe")
    if isatap and not _is_public_v4(low):
        return False
    if address.sixtofour is not None:
        return _is_public_v4(address.sixtofour)
    if address.teredo is not None:
        return all(map(_is_public_v4, address.teredo))
    return address in _UNICAST_V6 and not any(address in net for net in _SPECIAL_V6)


def canonical_url(url: str) -> str:
    """One spelling for every URL that asks a server for the same thing. A refused URL stays as it was written."""
    return url if url_refusal(url) else ada_url.URL(url).href.partition("#")[0]


def without_credentials(url: str) -> str:
    """The URL with no user name, password, query or fragment, since any of them can hold a secret."""
    scheme, slashes, rest = url.partition("//")
    if not slashes:
        scheme, slashes, rest = url.partition(":")
    address = re.split(r"[?#]", rest, maxsplit=1)[0]
    host = address.partition("/")[0]
    # A password may hold an unescaped "/", "?" or "#", so after a colon everything up to the last "@" is suspect.
    if "@" in rest and ("@" in host or ":" in host.rpartition("]")[2] or not host):
        address = re.split(r"[?#]", rest.rpartition("@")[2], maxsplit=1)[0]
    return scheme + slashes + address
