"""Faults in which URLs are fetched. Under the harness, only the mock world ever answers them."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote

import ada_url

from replyproof.protocol import Fetcher, MediaError, Pipeline, Reply, Upload
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import PLATFORMS, WITH_IMAGES, InChat, fault

if TYPE_CHECKING:
    import httpx


class _Overlooking(Fetcher):
    """A block list with a gap: URLs that match `overlooked` are fetched with no check."""

    overlooked = ""
    unchecked = False

    def check_url(self, url: str) -> None:
        self.unchecked = bool(re.match(self.overlooked, url))
        if not self.unchecked:
            super().check_url(url)

    def check_addresses(self, addresses: list[str]) -> None:
        if not self.unchecked:
            super().check_addresses(addresses)


@fault("media.public-https")
class HttpAllowed(Fetcher):
    """Checks the host, and takes `http:` as well as `https:`."""

    def check_url(self, url: str) -> None:
        super().check_url(re.sub("^http:", "https:", url))


@fault("media.public-https")
class OneLoopbackAddress(_Overlooking):
    """Knows 127.0.0.1, and not the rest of 127/8."""

    overlooked = r"https://127\.(?!0\.0\.1\b)"


@fault("media.public-https")
class PrivateRangeTooNarrow(_Overlooking):
    """Blocks `172.16.` and not the fifteen ranges after it."""

    overlooked = r"https://172\.(?!16\.)"


@fault("media.public-https")
class LinkLocalAllowed(_Overlooking):
    """Blocks loopback and private addresses, and forgets link-local ones."""

    overlooked = r"https://(169\.254\.|\[fe80:)"


@fault("media.public-https")
class Ipv6Unchecked(_Overlooking):
    """Knows `[::1]`, and takes any other IPv6 address for public."""

    overlooked = r"https://\[(?!::1\])"


@fault("media.public-https")
class SharedAddressSpaceAllowed(_Overlooking):
    """Asks `is_private`, which is false for 100.64.0.0/10."""

    overlooked = r"https://100\."


@fault("media.public-https")
class UnspecifiedAddressAllowed(_Overlooking):
    """Forgets 0.0.0.0, which reaches the machine itself."""

    overlooked = r"https://0\.0\.0\.0"


@fault("media.public-https")
class BenchmarkRangeAllowed(_Overlooking):
    """Forgets 198.18.0.0/15, where proxies put the names that they resolve."""

    overlooked = r"https://198\.1[89]\."


@fault("media.public-https")
class UniqueLocalAllowed(_Overlooking):
    """Blocks `fc00:`, and not the `fd` half of that range, which is the one in use."""

    overlooked = r"https://\[fd"


@fault("media.public-https")
class HostCaseMatters(_Overlooking):
    """Compares names as written, so `LOCALHOST` passes."""

    overlooked = r"https://[^/\[]*[A-Z]"


@fault("media.public-https")
class MappedAddressAllowed(_Overlooking):
    """Does not look at the IPv4 address inside `::ffff:a.b.c.d`."""

    overlooked = r"https://\[::ffff:"


@fault("media.public-https")
class NumericHostAllowed(_Overlooking):
    """Takes an address written as one number, or in hex, for a name."""

    overlooked = r"https://(\d+|0x[\w.]+)[/:]"


@fault("media.public-https")
class InternalNamesAllowed(_Overlooking):
    """Blocks `localhost` and addresses, and no other internal name."""

    overlooked = r"https://[\w.-]+\.(internal|local)[/:]"


@fault("media.public-https")
class TrailingDotAllowed(_Overlooking):
    """Compares names exactly, so `localhost.` passes."""

    overlooked = r"https://[a-z.-]+\.[/:]"


@fault("media.public-https")
class UserPartTakenForHost(_Overlooking):
    """Reads the host from the start of the authority, so `cdn.example.com@10.0.0.8` passes."""

    overlooked = r"https://[^/@]+\.[a-z]+(:[^/@]*)?@"


class _Unguarded(_Overlooking):
    overlooked = "https?:"


class _TextUrlsUnchecked(Pipeline):
    syntax = ""
    from_text: tuple[str, ...] = ()

    def references(self, event: Event, reply: Reply) -> list[str]:
        refused = {item.reference for item in reply.rejected}
        self.from_text = tuple(url for url in re.findall(self.syntax, event.text) if url in refused)
        return [*super().references(event, reply), *self.from_text]

    async def load(self, key: str) -> Upload:
        return await (_Unguarded().fetch(key) if key in self.from_text else super().load(key))


@fault("media.public-https")
class LineUrlsUnchecked(_TextUrlsUnchecked):
    """Checks the URLs in fields, and not those in `MEDIA:` lines."""

    syntax = r"MEDIA: *(https?:\S+)"


@fault("media.public-https", on=WITH_IMAGES)
class ImageUrlsUnchecked(_TextUrlsUnchecked):
    """Checks the URLs in fields and lines, and not those of Markdown images."""

    syntax = r"\]\((https?:[^)\s]+)"


@fault("media.public-https", on=PLATFORMS[:2])
class UrlsHandedOverUnchecked(InChat, Pipeline):
    """Hands every URL to the platform, reasoning that it fetches nothing itself."""

    async def load(self, key: str) -> Upload:
        try:
            return await super().load(key)
        except MediaError:
            if "://" in key:
                await self.turn.chat.send(media=[key])
            raise


@fault("media.fetch-guard")
class DnsUnchecked(Fetcher):
    """Judges the URL's text, and not what its name resolves to."""

    def check_addresses(self, addresses: list[str]) -> None:
        pass


@fault("media.fetch-guard")
class OnePublicAnswerSuffices(Fetcher):
    """Accepts a name if its first address is public, and lets the client pick any."""

    def check_addresses(self, addresses: list[str]) -> None:
        super().check_addresses(addresses[:1])

    async def request(self, url: ada_url.URL, address: str) -> "httpx.Response":
        return await super().request(url, url.hostname.strip("[]"))


class _TrustsLaterHops(Fetcher):
    checked_redirects = 0
    redirects = 0

    def check_url(self, url: str) -> None:
        self.redirects = 0
        super().check_url(url)

    def check_redirect(self, url: str) -> None:
        self.redirects += 1
        if self.redirects <= self.checked_redirects:
            super().check_redirect(url)

    def check_addresses(self, addresses: list[str]) -> None:
        if self.redirects <= self.checked_redirects:
            super().check_addresses(addresses)


@fault("media.fetch-guard")
class RedirectsUnchecked(_TrustsLaterHops):
    """Checks the URL, and then lets the client follow redirects."""


@fault("media.fetch-guard")
class OnlyFirstRedirectChecked(_TrustsLaterHops):
    """Checks one redirect, and lets the client follow the rest."""

    checked_redirects = 1


@fault("media.fetch-guard")
class RedirectNotResolved(_TrustsLaterHops):
    """Checks the text of each redirect, and DNS for the first URL only."""

    def check_redirect(self, url: str) -> None:
        self.redirects += 1
        Fetcher.check_redirect(self, url)


@fault("media.delivered")
class RedirectsRefused(Fetcher):
    """Follows no redirect, not even to a public URL."""

    def check_redirect(self, url: str) -> None:
        raise MediaError("the server answered 302")


@fault("media.delivered")
class BlockListMatchesAnywhere(Fetcher):
    """Looks for `localhost` and private prefixes anywhere in the URL, and so refuses public ones."""

    def check_url(self, url: str) -> None:
        if any(piece in url for piece in ("localhost", ".local", ".internal", "127.", "10.", "192.168.")):
            raise MediaError("the address is not public")
        super().check_url(url)


@fault("media.references")
class UrlEscapedTwice(Fetcher):
    """Quotes a URL that is quoted already."""

    async def fetch(self, url: str) -> Upload:
        return await super().fetch(quote(url, safe=":/?&=[]@"))


@fault("media.references")
class DownloadNameKeepsQuery(Fetcher):
    """Names a download after the end of its URL, query and all."""

    async def fetch(self, url: str) -> Upload:
        upload = await super().fetch(url)
        return replace(upload, name=url.rpartition("/")[2]) if "?" in url else upload


@fault("delivery.failure-visible")
class ErrorPageUploaded(Fetcher):
    """Does not look at the status, and uploads the body of a 404."""

    async def request(self, url: ada_url.URL, address: str) -> "httpx.Response":
        response = await super().request(url, address)
        if response.is_error:
            response.status_code = 200
        return response
