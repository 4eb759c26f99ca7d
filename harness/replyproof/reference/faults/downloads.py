"""Faults in reading a download, and in limits that are kept for a turn when they belong to one request."""

import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import ada_url

from replyproof.protocol import Fetcher, MediaError, Upload
from replyproof.reference.faults.registry import fault

if TYPE_CHECKING:
    import httpx


async def _raw_body(response: "httpx.Response") -> bytes:
    return b"".join([chunk async for chunk in cast("httpx.AsyncByteStream", response.stream)])


def _is_gzip(response: "httpx.Response") -> bool:
    return bool(response.headers.get("content-encoding") == "gzip")


@fault("delivery.failure-visible")
class CutOffGzipSent(Fetcher):
    """Unpacks as much of a compressed download as came, and takes it for the whole."""

    async def read_body(self, response: "httpx.Response") -> bytes:
        if _is_gzip(response):
            return zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(await _raw_body(response))
        return await super().read_body(response)


@fault("delivery.failure-visible")
class CutOffDownloadSent(Fetcher):
    """Keeps what it has read when the connection drops."""

    async def read_body(self, response: "httpx.Response") -> bytes:
        import httpx

        if _is_gzip(response):
            return await super().read_body(response)
        data = b""
        with suppress(httpx.TransportError):
            async for chunk in cast("httpx.AsyncByteStream", response.stream):
                data += chunk
        return data


@fault("media.delivered")
class GzipLeftPacked(Fetcher):
    """Reads the raw stream, so a compressed download is uploaded compressed."""

    async def read_body(self, response: "httpx.Response") -> bytes:
        return await (_raw_body(response) if _is_gzip(response) else super().read_body(response))


@fault("media.delivered")
class OnlyFirstChunkRead(Fetcher):
    """Reads a download once, and so gets its first 64 KiB."""

    async def read_body(self, response: "httpx.Response") -> bytes:
        return (await super().read_body(response))[: 2**16]


@fault("delivery.failure-visible", on=("discord",))
class OversizedDownloadTruncated(Fetcher):
    """Stops reading at the size cap, and uploads what it has."""

    async def read_body(self, response: "httpx.Response") -> bytes:
        if int(response.headers.get("content-length", 0)) > self.max_bytes:
            return (await _raw_body(response))[: self.max_bytes]
        return await super().read_body(response)


@fault("media.delivered")
class DownloadCapTooSmall(Fetcher):
    """Keeps a default cap of 1 MiB for downloads, whatever the platform takes."""

    async def fetch(self, url: str) -> Upload:
        self.max_bytes = 2**20
        return await super().fetch(url)


@fault("delivery.failure-visible")
class ServerErrorPageUploaded(Fetcher):
    """Looks for a 404, and uploads the body of any other error."""

    async def request(self, url: ada_url.URL, address: str) -> "httpx.Response":
        response = await super().request(url, address)
        if response.is_error and response.status_code != 404:
            response.status_code = 200
        return response


@fault("target.crash")
class DroppedDownloadEndsTurn(Fetcher):
    """Catches a bad status, and not a connection that fails."""

    async def fetch(self, url: str) -> Upload:
        try:
            return await super().fetch(url)
        except MediaError as error:
            raise error.__cause__ or error from None


@fault("media.type-check")
class DownloadedScriptSent(Fetcher):
    """Knows a program by its first bytes alone, so a `.bat` or `.msi` passes."""

    def check_type(self, name: str, data: bytes, declared: str) -> str:
        return super().check_type("download", data, "") if data.startswith((b"MZ", b"\x7fELF")) else declared


@fault("media.delivered")
class RedirectsCountedForTurn(Fetcher):
    """Never resets its count of redirects, so a turn's later downloads run out."""

    redirects = 0

    def check_redirect(self, url: str) -> None:
        self.redirects += 1
        if self.redirects > self.max_redirects:
            raise MediaError("there were too many redirects")
        super().check_redirect(url)


@fault("delivery.limits")
class BytesCountedForTurn(Fetcher):
    """Caps a download at 5 MiB and never resets its count, so files that each fit are refused together."""

    read = 0

    async def read_body(self, response: "httpx.Response") -> bytes:
        data = await super().read_body(response)
        self.read += len(data)
        if self.read > 5 * 2**20:
            raise MediaError("the file is too large")
        return data


@fault("media.fetch-guard")
class AddressesCheckedOnceInTurn(Fetcher):
    """Notes that the check was passed, and not for which host."""

    passed = False

    async def fetch(self, url: str) -> Upload:
        upload = await super().fetch(url)
        self.passed = True
        return upload

    def check_addresses(self, addresses: list[str]) -> None:
        if not self.passed:
            super().check_addresses(addresses)


@fault("delivery.failure-visible")
class OneFailureEndsDownloads(Fetcher):
    """Gives up every later download of the turn once one has failed."""

    failure: MediaError | None = None

    async def fetch(self, url: str) -> Upload:
        if self.failure:
            raise self.failure
        try:
            return await super().fetch(url)
        except MediaError as error:
            self.failure = error
            raise
