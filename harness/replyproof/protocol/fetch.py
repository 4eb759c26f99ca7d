"""Download a remote attachment without ever connecting to an address that is not public."""

import asyncio
import gzip
import io
import re
import socket
import zlib
from functools import cache
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote

import ada_url

from .channel import Upload
from .files import DEFAULT_MAX_BYTES
from .filetypes import downloaded_type, with_extension
from .reply import MediaError
from .urls import is_public_address, url_refusal

if TYPE_CHECKING:
    import httpx

_FAILED = "the download failed"
_CUT_OFF = "the download was cut off"
_TOO_LARGE = "the file is too large"
_UNSAFE_IN_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def _shared_transport() -> "httpx.AsyncBaseTransport":
    import httpx

    # A bare transport has no cookies, proxies or redirects of its own. Connections are not kept: they are pooled
    # by address, so one that was verified for one name would be reused for another.
    return httpx.AsyncHTTPTransport(limits=httpx.Limits(max_connections=None, max_keepalive_connections=0))


class Fetcher:
    """Checks the URL, every DNS answer and every redirect, and connects to the address that it checked."""

    def __init__(
        self,
        max_bytes: int = DEFAULT_MAX_BYTES,
        timeout: float = 30.0,
        max_redirects: int = 5,
        transport: "httpx.AsyncBaseTransport | None" = None,
    ) -> None:
        self.max_bytes = max_bytes
        self.timeout = timeout
        self.max_redirects = max_redirects
        self._transport = transport

    async def fetch(self, url: str) -> Upload:
        """Raises `MediaError` if the URL is refused or cannot be had within the limits."""
        self.check_url(url)
        import httpx

        try:
            async with asyncio.timeout(self.timeout):
                return await self._follow(ada_url.URL(url))
        except TimeoutError:
            raise MediaError("the download took too long") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, zlib.error) as error:
            raise MediaError(_FAILED) from error

    async def _follow(self, url: ada_url.URL) -> Upload:
        asked_for = url
        for _ in range(self.max_redirects + 1):
            response = await self._connect(url)
            try:
                if not response.has_redirect_location:
                    return await self._download(response, asked_for)
                target = ada_url.join_url(url.href, response.headers["location"])
            finally:
                await response.aclose()
            self.check_redirect(target)
            url = ada_url.URL(target)
        raise MediaError("there were too many redirects")

    def check_url(self, url: str) -> None:
        if refusal := url_refusal(url):
            raise MediaError(refusal)

    def check_redirect(self, url: str) -> None:
        if url_refusal(url):
            raise MediaError("it redirects to an address that is not allowed")

    def check_addresses(self, addresses: list[str]) -> None:
        if not all(map(is_public_address, addresses)):
            raise MediaError("the address is not public")

    async def resolve(self, host: str, port: int) -> list[str]:
        answers = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(str(answer[4][0]) for answer in answers))

    async def _connect(self, url: ada_url.URL) -> "httpx.Response":
        import httpx

        host = url.hostname.strip("[]")
        is_name = url.host_type == ada_url.HostType.DEFAULT
        addresses = await self.resolve(host, int(url.port or 443)) if is_name else [host]
        self.check_addresses(addresses)
        for address in addresses:
            try:
                return await self.request(url, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        raise MediaError(_FAILED)

    async def request(self, url: ada_url.URL, address: str) -> "httpx.Response":
        """Ask `address` for the URL. The name goes only into the Host header and the certificate check."""
        import httpx

        host = f"[{address}]" if ":" in address else address
        request = httpx.Request(
            "GET",
            f"{url.protocol}//{host}{':' if url.port else ''}{url.port}{url.pathname}{url.search}",
            headers={"Host": url.host, "Accept": "*/*", "Accept-Encoding": "identity", "User-Agent": "replyproof"},
            extensions={"sni_hostname": url.hostname.strip("[]."), "timeout": {"connect": self.timeout / 4}},
        )
        response = await (self._transport or _shared_transport()).handle_async_request(request)
        response.request = request
        return response

    async def _download(self, response: "httpx.Response", url: ada_url.URL) -> Upload:
        if response.status_code != 200:
            raise MediaError(f"the server answered {response.status_code}")
        data = await self.read_body(response)
        name = self.file_name(response.headers.get("content-disposition"), url.pathname)
        mime = self.check_type(name, data, response.headers.get("content-type", "").partition(";")[0].strip().lower())
        return Upload(with_extension(name, mime), data, mime)

    def check_type(self, name: str, data: bytes, declared: str) -> str:
        return downloaded_type(name, data, declared)

    async def read_body(self, response: "httpx.Response") -> bytes:
        """The whole body. httpx's own decoding takes a stream that was cut off for a finished one."""
        encoding = response.headers.get("content-encoding", "").lower()
        if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
            raise MediaError(_FAILED)
        promised = int(response.headers.get("content-length", 0))
        if promised > self.max_bytes:
            raise MediaError(_TOO_LARGE)
        chunks, size = [], 0
        async for chunk in cast("httpx.AsyncByteStream", response.stream):
            size += len(chunk)
            if size > self.max_bytes:
                raise MediaError(_TOO_LARGE)
            chunks.append(chunk)
        if size < promised:
            raise MediaError(_CUT_OFF)
        data = b"".join(chunks)
        return data if encoding in ("", "identity") else _decompressed(data, encoding, self.max_bytes)

    def file_name(self, disposition: str | None, path: str) -> str:
        name = (disposition and _declared_name(disposition)) or unquote(path)
        name = _UNSAFE_IN_NAME.sub("", name.replace("\\", "/").rpartition("/")[2]).strip(" .")
        return name[-200:] or "download"


def _decompressed(data: bytes, encoding: str, most: int) -> bytes:
    try:
        if encoding == "deflate":
            # Some servers leave out zlib's header.
            has_header = data[:1] != b"" and data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0
            stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
            whole = stream.decompress(data, most + 1)
            if len(whole) <= most and not stream.eof:
                raise EOFError
        else:
            whole = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
    except EOFError:
        raise MediaError(_CUT_OFF) from None
    if len(whole) > most:
        raise MediaError(_TOO_LARGE)
    return whole


def _declared_name(disposition: str) -> str | None:
    from email.message import Message
    from email.utils import collapse_rfc2231_value

    header = Message()
    header["content-disposition"] = disposition
    try:
        names = [value for key, value in header.get_params([], "content-disposition") if key == "filename"]
    except TypeError:  # How the email package reports a mix of numbered and unnumbered parts.
        return None
    # The encoded `filename*` comes last, and is the better one.
    return collapse_rfc2231_value(names[-1]) if names else None
