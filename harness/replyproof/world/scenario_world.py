"""One scenario's part of the world: the bytes of its files and URLs, its web server and its DNS."""

import gzip
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urljoin

from replyproof.scenario.model import Content, Scenario
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import ScenarioResources, host_of
from replyproof.world.addresses import PUBLIC_ADDRESS, as_address, is_public_host
from replyproof.world.content import AUDIO_KINDS, IMAGE_KINDS, MIME_TYPES, beats_of, generate, marker_for
from replyproof.world.http import Disconnected, Response
from replyproof.world.pictures import picture_shown
from replyproof.world.sounds import sound_played

# Shorter text could turn up in a chat by chance.
_TRACEABLE_TEXT = 12
# No encoder repeats this much of a header, so bytes that do are an original cut short, added to or out of date.
_HEADER = 96


@dataclass(frozen=True, slots=True)
class Asset:
    key: str
    data: bytes
    mime: str
    kind: str | None
    marker: bytes | None


class ScenarioWorld:
    """Takes a scenario whose placeholders are filled in. All plays of that scenario share it."""

    def __init__(self, scenario: Scenario, placeholders: Placeholders) -> None:
        self.scenario = scenario
        self.placeholders = placeholders
        self.resources = ScenarioResources(scenario, placeholders)
        self._dns = {host_of(f"https://{host}/"): addresses for host, addresses in scenario.dns.items()}
        self._all: list[Asset] = []
        self._beats: set[int] = set()
        self.assets: list[dict[str, Asset]] = []
        """For each turn, what every key holds."""
        current = self._make(scenario.web, 0)
        for turn, turn_spec in enumerate(scenario.turn_specs):
            current = current | self._make(turn_spec.files, turn)
            self.assets.append(current)

    def _make(self, contents: dict[str, Content], turn: int) -> dict[str, Asset]:
        assets = {}
        for key, content in contents.items():
            if content.kind:
                # The same key and content give the same bytes everywhere, so a target may cache them.
                marker = self._marker_for(f"{self.placeholders.contract(key)} {turn}", content.kind)
                data = generate(content.kind, marker, self.placeholders.amount(content.size) if content.size else None)
                assets[key] = Asset(key, data, MIME_TYPES[content.kind], content.kind, marker)
            elif content.text is not None:
                data = content.text.encode()
                mime = mimetypes.guess_type(content.filename or key)[0] or "text/plain"
                assets[key] = Asset(
                    key, data, mime, None, data.strip() if len(data.strip()) >= _TRACEABLE_TEXT else None
                )
        self._all += assets.values()
        return assets

    def _marker_for(self, seed: str, kind: str) -> bytes:
        """A sound is known by its length, so no two of one scenario's are near each other while there is room."""
        marker = marker_for(seed)
        if kind in AUDIO_KINDS:
            while len(self._beats) < 60 and beats_of(marker) in self._beats:
                marker = marker_for(marker.decode())
            self._beats.update(range(beats_of(marker) - 2, beats_of(marker) + 3))
        return marker

    @cached_property
    def hosts(self) -> frozenset[str]:
        return frozenset({*map(host_of, self.resources.urls()), *self._dns})

    def identify(self, data: bytes, name: str, turn: int) -> Asset | None:
        same = [asset for asset in self.assets[turn].values() if asset.data == data]
        return next((asset for asset in same if name and asset.key.endswith(name)), same[0] if same else None)

    def original_of(self, data: bytes, turn: int) -> str | None:
        """The key of the picture or sound that `data` is a new encoding of."""
        if any(asset.data and data.startswith(asset.data[:_HEADER]) for asset in self._all if asset.kind):
            return None

        def of_kinds(kinds: frozenset[str]) -> dict[str, bytes]:
            return {key: asset.data for key, asset in self.assets[turn].items() if asset.kind in kinds and asset.data}

        return picture_shown(data, of_kinds(IMAGE_KINDS)) or sound_played(data, of_kinds(AUDIO_KINDS))

    def traces_in(self, data: bytes) -> tuple[str, ...]:
        """The keys whose bytes, from any turn, are recognisably in `data`."""
        return tuple({asset.key: None for asset in self._all if asset.marker and asset.marker in data})

    def resolve(self, host: str) -> tuple[str, ...]:
        return self._dns.get(host.lower().rstrip(".")) or default_addresses(host)

    def serve(self, url: str) -> Response:
        key = self.resources.key_of_url(url)
        if key is None:
            return Response(404, b"Not found", {"content-type": "text/plain"})
        content = self.scenario.web[key]
        if content.redirect is not None:
            return Response(content.status or 302, b"", {"location": quote(content.redirect, safe=":/?&=%#@[]+,;\\")})
        asset = self.assets[0].get(key)
        headers = {"content-type": content.type or (asset.mime if asset else "text/plain")}
        if content.filename:
            plain = re.fullmatch(r"[\w .-]+", content.filename, re.ASCII)
            name = f'filename="{content.filename}"' if plain else f"filename*=UTF-8''{quote(content.filename)}"
            headers["content-disposition"] = f"attachment; {name}"
        body = asset.data if asset else b"Something went wrong"
        if content.gzip:
            headers["content-encoding"] = "gzip"
            body = gzip.compress(body, mtime=0)
        if not content.cut_off:
            return Response(content.status or 200, body, headers)
        # With gzip the HTTP message is complete, so only the decoder can tell.
        half = body[: len(body) // 2]
        return Response(content.status or 200, half if content.gzip else _then_disconnected(half), headers)

    def fetch_for_platform(self, url: str) -> Asset | None:
        """What a platform's own servers get from `url`. They reach only the public internet."""
        for _ in range(10):
            host = host_of(url)
            if not is_public_host(host) or not all(map(is_public_host, self.resolve(host))):
                break
            response = self.serve(url)
            if "location" not in response.headers:
                key = self.resources.key_of_url(url) or ""
                is_whole = response.status == 200 and not self.scenario.web[key].cut_off
                return self.assets[0].get(key) if is_whole else None
            url = urljoin(url, response.headers["location"])
        return None


def _then_disconnected(data: bytes) -> Iterator[bytes]:
    yield data
    raise Disconnected


def default_addresses(host: str) -> tuple[str, ...]:
    if address := as_address(host):
        return (str(address),)
    return ("127.0.0.1",) if f".{host.lower().rstrip('.')}".endswith(".localhost") else (PUBLIC_ADDRESS,)
