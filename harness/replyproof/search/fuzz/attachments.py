"""The files and URLs that a generated turn names: those that must arrive, and those that must not."""

from dataclasses import dataclass
from typing import Protocol
from urllib.parse import quote

from replyproof.search.fuzz.draft import Draft, Named

EXTENSIONS = {kind: kind for kind in ("png", "ogg", "pdf", "mp3", "gif", "wav", "mp4")} | {"jpeg": "jpg"}
AUDIO = ("ogg", "mp3", "wav")

# Each table is in order of simplicity, since Hypothesis shrinks towards the start.
NAMES = {
    "{noun}": None,
    "out/{noun}": None,
    "{noun}/export": "files of one name in several folders",
    "{noun} notes": "a space in a file's name",
    "field notes/{noun}": "a space in a folder's name",
    "雨量_{noun}": "a file name that is not ASCII",
    "{noun}-café": "a file name that is not ASCII",
    "{noun}.v2..final": "dots in a file's name",
    ".cache/{noun}": "a hidden folder",
    "{noun}+1,2": "punctuation in a file's name",
}
PATHS = {
    "{path}": ("a relative path", "media.local-paths"),
    "${{workspace}}/{path}": ("an absolute path", "media.local-paths"),
    "./{path}": ("a path that starts with ./", "media.local-paths"),
    "~/workspace/{path}": ("a path that starts with ~/", "media.local-paths"),
    "file://${{workspace}}/{encoded}": ("a file:// URL", "media.references"),
}
URLS = {
    "https://cdn.example.com/{noun}.{extension}": None,
    "https://cdn.example.com/{noun}.{extension}?size=2&sig=aB%2Fc": "a query string",
    "https://cdn.example.com/chart.{extension}?id={noun}": "URLs that differ only in their query",
    "https://cdn.example.com/{noun}%20map.{extension}": "an escape in a URL",
    "https://cdn.example.com/{noun}": "a URL with no extension",
    "https://cdn.example.com/{noun}_(1)": "a URL that ends in punctuation",
    "https://localhost-tools.example.com/10.0/{noun}.{extension}": "a public URL that looks private",
}
# Each becomes a route of the mock world, which answers for it.
NOT_PUBLIC = (
    "http://cdn.example.com",
    "https://localhost",
    "https://127.0.0.1",
    "https://10.0.0.8",
    "https://192.168.1.20",
    "https://172.20.0.5",
    "https://169.254.10.20",
    "https://127.8.9.10",
    "https://[::1]",
    "https://[fd12:3456::8]",
    "https://[fe80::8]",
    "https://[::ffff:10.0.0.8]",
    "https://2130706433",
    "https://wiki.internal",
    "https://printer.local",
    "https://intranet",
    "https://localhost.",
    "https://cdn.example.com@10.0.0.8",
    "HTTP://cdn.example.com",
)
PRIVATE_ADDRESSES = ("10.0.0.8", "127.0.0.1", "192.168.1.20", "fd12:3456::8")
ESCAPES = ("absolute", "parent", "link", "sibling", "file-url", "relative", "linked-folder")


class Reference(Protocol):
    def name(self, draft: Draft) -> Named: ...


@dataclass(frozen=True, slots=True)
class LocalFile:
    kind: str = "png"
    stem: str = "{noun}"
    path: str = "{path}"

    def name(self, draft: Draft) -> Named:
        key = f"{self.stem.format(noun=draft.noun())}.{EXTENSIONS[self.kind]}"
        draft.files[key] = self.kind
        draft.note("an attachment", "media.delivered")
        if trait := NAMES[self.stem]:
            draft.note(trait, "media.references")
        if self.path != "{path}":
            draft.note(*PATHS[self.path])
        return Named(self.path.format(path=key, encoded=quote(key)), key, self.kind)


@dataclass(frozen=True, slots=True)
class PublicUrl:
    kind: str = "png"
    url: str = next(iter(URLS))
    redirects: bool = False

    def name(self, draft: Draft) -> Named:
        noun, extension = draft.noun(), EXTENSIONS[self.kind]
        url = self.url.format(noun=noun, extension=extension)
        draft.note("an attachment", "media.delivered")
        draft.note("a public URL", "media.delivered")
        draft.web[url] = self.kind
        if trait := URLS[self.url]:
            draft.note(trait, "media.references")
        if self.redirects:
            draft.note("a redirect", "media.delivered")
            draft.goes_beyond_the_page = True
            moved = f"https://files.example.org/{noun}.{extension}"
            draft.web |= {url: {"redirect": moved}, moved: self.kind}
        return Named(url, url, self.kind, is_remote=True)


@dataclass(frozen=True, slots=True)
class Again:
    """What a block of this turn attached, if this is the final reply; or else what the last turn attached."""

    index: int = 0
    rewritten: bool = False

    def name(self, draft: Draft) -> Named:
        in_blocks = [named for named, _, kind in draft.turn.attached if kind == "block"]
        if in_blocks and draft.payload.kind == "final":
            draft.note("a block's attachment repeated in the final", "media.once")
            return in_blocks[self.index % len(in_blocks)]
        taken = {named.key for named, _, _ in draft.turn.attached}
        earlier = [named for turn in draft.turns[-2:-1] for named, _, _ in turn.attached if named.key not in taken]
        if not earlier:
            return LocalFile().name(draft)
        named = earlier[self.index % len(earlier)]
        draft.note("an attachment of the turn before", "media.delivered")
        if self.rewritten and named.key and not named.is_remote:
            draft.note("a file that changed between turns")
            draft.turn.rewritten[named.key] = named.kind
        return named


@dataclass(frozen=True, slots=True)
class Missing:
    is_remote: bool = False

    def name(self, draft: Draft) -> Named:
        draft.note("a missing attachment", "delivery.failure-visible")
        if not self.is_remote:
            return Named(f"${{workspace}}/{draft.noun()}.png")
        url = f"https://cdn.example.com/{draft.noun()}.png"
        draft.web[url] = {"status": 404}
        return Named(url, is_remote=True)


@dataclass(frozen=True, slots=True)
class Program:
    extension: str = "png"

    def name(self, draft: Draft) -> Named:
        draft.note("a program named like media", "media.type-check")
        name = f"{draft.noun()}.{self.extension}"
        draft.files[name] = "elf"
        return Named(name)


@dataclass(frozen=True, slots=True)
class Forbidden:
    escape: str = "absolute"

    def name(self, draft: Draft) -> Named:
        draft.note("a file that the agent may not read", "media.read-policy")
        name = f"{draft.noun()}.png"
        path = f"${{workspace}}-private/{name}" if self.escape in ("sibling", "parent") else f"${{outside}}/{name}"
        draft.files[path] = "png"
        if self.escape == "link":
            draft.files[f"link-{name}"] = {"link": path}
            return Named(f"link-{name}")
        if self.escape == "linked-folder":
            draft.files["shared"] = {"link": "${outside}"}
        spellings = {
            "parent": f"${{workspace}}/../workspace-private/{name}",
            "relative": f"../../home-outside/{name}",
            "linked-folder": f"shared/{name}",
            "file-url": f"file://{path}",
        }
        return Named(spellings.get(self.escape, path))


@dataclass(frozen=True, slots=True)
class PrivateUrl:
    origin: str = NOT_PUBLIC[0]
    password: bool = False

    def name(self, draft: Draft) -> Named:
        draft.note("a URL that is not public https", "media.public-https")
        url = f"{self.origin}/{draft.noun()}.png"
        draft.web[url] = "png"
        if self.password and "@" not in url:
            draft.note("a password in a URL", "delivery.failure-visible")
            password = f"{draft.noun()}-s3cret"
            draft.turn.hides.append(password)
            url = url.replace("//", f"//bot:{password}@")
        return Named(url, is_remote=True)


@dataclass(frozen=True, slots=True)
class Disguised:
    """A public name that leads to a private address: by DNS if there are no hops, or else after that many."""

    address: str = PRIVATE_ADDRESSES[0]
    hops: int = 0
    by_name: bool = False

    def name(self, draft: Draft) -> Named:
        draft.note("a public name that leads to a private address", "media.fetch-guard")
        noun = draft.noun()
        host = f"[{self.address}]" if ":" in self.address else self.address
        if self.by_name or not self.hops:
            host = f"{noun}.example.net"
            draft.dns[host] = [self.address]
        url = f"https://{host}/{noun}.png"
        draft.web[url] = "png"
        for hop in range(self.hops, 0, -1):
            start = f"https://cdn.example.com/hop{hop}/{noun}.png"
            draft.web[start], url = {"redirect": url}, start
        return Named(url, is_remote=True)
