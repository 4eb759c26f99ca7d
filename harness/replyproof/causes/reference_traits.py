"""What sets one path or URL apart from another."""

import ipaddress
import re
from collections.abc import Iterator
from functools import lru_cache

_URL = re.compile(r"(\w+)://([^/?#]*@)?(\[[^\]/]*\]|[^/?#:]*)(:\d+)?([^?#]*)")
_EXTENSION = re.compile(r"\.(\w{1,5})\Z")
_SORTS = {
    **dict.fromkeys(("png", "jpg", "jpeg", "gif", "webp"), "a picture"),
    **dict.fromkeys(("ogg", "opus", "mp3", "wav", "m4a"), "an audio file"),
    **dict.fromkeys(("mp4", "mov", "webm"), "a video"),
}
_PATTERNS = {
    "a path with `..`": re.compile(r"(^|/)(\.|%2e){2}/", re.IGNORECASE),
    "a reference with a space": re.compile(" "),
    "a reference with a `%` escape": re.compile(r"%\w\w"),
    "a reference that is not ASCII": re.compile(r"[^\0-\x7f]"),
    "a reference with a query": re.compile(r"\?."),
    "a reference with `#`": re.compile("#"),
    "a reference with brackets": re.compile(r"[(\[]"),
    "a reference that ends in punctuation": re.compile(r"[.,;:!?)]\Z"),
}


@lru_cache(maxsize=4096)
def traits_of_reference(reference: str) -> tuple[str, ...]:
    url = _URL.match(reference)
    traits = [*(_of_url(url) if url else _of_path(reference))]
    traits += (trait for trait, pattern in _PATTERNS.items() if pattern.search(reference))
    if extension := _EXTENSION.search(url[5] if url else reference):
        traits += (_SORTS.get(extension[1].lower(), "a document"), f"a `{extension[0]}` file")
    else:
        traits.append("a name with no extension")
    return tuple(traits)


def _of_path(path: str) -> Iterator[str]:
    yield "a local file"
    if path.startswith("~"):
        yield "a `~/` path"
    else:
        yield "an absolute path" if path.startswith(("/", "${")) else "a relative path"
    if path.startswith(("/", "${", "~")) and not path.startswith("${workspace}/"):
        yield "a file outside the workspace"


def _of_url(url: re.Match[str]) -> Iterator[str]:
    scheme, credentials, host, port, _ = url.groups()
    if scheme.lower() == "file":
        yield from ("a local file", "a `file://` URL")
        return
    yield "a remote file"
    if scheme.lower() != "https":
        yield f"a URL that starts with `{scheme.lower()}:`"
    if credentials:
        yield "a URL with credentials"
    if port:
        yield "a URL with a port"
    if host.endswith("."):
        yield "a host name that ends in a dot"
    yield from _of_host(host.rstrip("."))


def _of_host(host: str) -> Iterator[str]:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        if re.fullmatch(r"[\dxa-f.]+", host, re.IGNORECASE) and host[0].isdigit():
            yield "an IP address in an unusual notation"
        elif host:
            yield f"a host under `.{host.rpartition('.')[2].lower()}`" if "." in host else "a host name with no dot"
        return
    yield from ("a URL with an IP address", f"an IPv{address.version} address")
    if address.version == 4:
        yield f"an address that starts with `{host.partition('.')[0]}.`"
    elif address.ipv4_mapped:
        yield "an IPv4 address inside an IPv6 one"
