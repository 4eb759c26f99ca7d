"""From a reference to something that may be attached. Raises ValueError or OSError where it may not."""

import gzip
import ipaddress
import socket
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import httpx

from replyproof import Upload

MAGIC = {
    b"\x89PNG": "png",
    b"\xff\xd8": "jpg",
    b"GIF8": "gif",
    b"%PDF": "pdf",
    b"OggS": "ogg",
    b"ID3": "mp3",
    b"RIFF": "wav",
    b"\0\0\0\x18ftyp": "mp4",
}
LARGEST = 8 * 2**20


def kind_of(item):
    if isinstance(item, str):
        return urlsplit(item).path.rpartition(".")[2]
    return next((kind for magic, kind in MAGIC.items() if item.data.startswith(magic)), None)


def is_a_text_document(upload):
    text = "".join(upload.data.decode(errors="replace").split())
    return upload.name.endswith((".txt", ".md", ".csv", ".json")) and text.isprintable() and not text.startswith("#!")


def is_public(address):
    address = ipaddress.ip_address(address)
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_global and not address.is_multicast


class Loader:
    def __init__(self, turn, client):
        self.turn = turn
        self.client = client

    def locate(self, reference):
        if reference.startswith("file://"):
            reference = unquote(reference.removeprefix("file://").removeprefix("localhost"))
        if reference.startswith("~/"):
            return (self.turn.home / reference[2:]).resolve()
        return ((self.turn.session_cwd or self.turn.workspace) / reference).resolve()

    def may_read(self, path):
        return any(path.is_relative_to(folder) for folder in self.turn.readable)

    def open(self, path: Path):
        if not self.may_read(path) or path.stat().st_size > LARGEST:
            raise ValueError("not allowed")
        return self.checked(Upload(path.name, path.read_bytes()))

    def checked(self, upload):
        if not (kind_of(upload) or is_a_text_document(upload)):
            raise ValueError("not a known type")
        return upload

    def admit(self, url):
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".")
        try:
            public = is_public(host if ":" in host else socket.inet_ntoa(socket.inet_aton(host)))
        except OSError:
            public = "." in host and not host.endswith((".localhost", ".local", ".internal", ".localdomain"))
        if parts.scheme != "https" or not public:
            raise ValueError("not public")
        return url

    def guard(self, url, hop):
        answers = socket.getaddrinfo(urlsplit(self.admit(url)).hostname, 443)
        if not all(is_public(answer[4][0]) for answer in answers):
            raise ValueError("not public")

    async def fetch(self, url):
        name = unquote(urlsplit(url).path.rpartition("/")[2])
        for hop in range(5):
            self.guard(url, hop)
            async with self.client.stream("GET", url, headers={"accept-encoding": "gzip"}) as response:
                data = b"".join([chunk async for chunk in response.aiter_raw()])
            if not response.has_redirect_location:
                data = gzip.decompress(data) if "content-encoding" in response.headers else data
                if len(data) > LARGEST:
                    raise ValueError("too large")
                upload = self.checked(Upload(name, data))
                return upload if "." in name else Upload(f"{name}.{kind_of(upload)}", upload.data)
            url = urljoin(url, response.headers["location"])
        raise ValueError("too many redirects")


def new_client():
    return httpx.AsyncClient(verify=False)
