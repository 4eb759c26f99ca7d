"""A scenario's files and URLs: where each is, what it leads to, and how the agent names it."""

import posixpath
import re
from typing import Literal
from urllib.parse import quote, unquote, unquote_plus, urljoin

import ada_url

from replyproof.scenario.model import Content, Scenario, TurnSpec
from replyproof.scenario.placeholders import Placeholders

Spelling = Literal["field", "line", "image", "text"]

URL_IN_TEXT = re.compile(r"https?://[^\s\"'<>`)]+", re.IGNORECASE)


def normal_url(url: str) -> str:
    """The form in which two spellings of one request compare equal."""
    try:
        path, mark, query = ada_url.replace_url(url.strip(), username="", password="", hash="").partition("?")
    except ValueError:
        return url
    # Decoded, these two would be delimiters, and the server would read another request.
    return "%2F".join(map(unquote, re.split("%2[Ff]", path))) + mark + "%26".join(map(unquote_plus, query.split("%26")))


def host_of(url: str) -> str:
    """The host as a browser reads it, or nothing if it cannot be read."""
    try:
        return ada_url.URL(url).hostname.strip("[]").rstrip(".")
    except ValueError:
        return ""


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


class ScenarioResources:
    """Built from a scenario whose placeholders are filled in. A key is a key of `files` or `web`, as written."""

    def __init__(self, scenario: Scenario, placeholders: Placeholders, turn: int = 0) -> None:
        self.scenario = scenario
        self.placeholders = placeholders
        # Every turn's keys, each with what it holds during `turn`, or else with what it will hold first.
        turn_specs = (*reversed(scenario.turn_specs[turn + 1 :]), *scenario.turn_specs[: turn + 1])
        self.files = {key: content for turn_spec in turn_specs for key, content in turn_spec.files.items()}
        self.contents: dict[str, Content] = self.files | scenario.web
        self.paths = {key: self.absolute(key) for key in self.files}
        self._by_path = {path: key for key, path in self.paths.items()}
        self._by_url = {normal_url(key): key for key in scenario.web}
        self.readable = tuple(map(self.absolute, scenario.readable or (placeholders.workspace, placeholders.home)))
        self.session_cwd = self.absolute(scenario.session_cwd) if scenario.session_cwd else None

    def during(self, turn: int) -> "ScenarioResources":
        """As it is in a later turn, which may have replaced some files."""
        return ScenarioResources(self.scenario, self.placeholders, turn) if turn else self

    def absolute(self, path: str, base: str | None = None) -> str:
        if path == "~" or path.startswith("~/"):
            path = self.placeholders.home + path[1:]
        return posixpath.normpath(posixpath.join(base or self.placeholders.workspace, path))

    def link_target(self, key: str, link: str) -> str:
        return self.absolute(link, posixpath.dirname(self.paths[key]))

    def key_of_url(self, url: str) -> str | None:
        return self._by_url.get(normal_url(url)) if self._by_url else None

    def key_of(self, reference: str) -> str | None:
        """The key that a reference in a field names."""
        reference = reference.strip()
        if reference.lower().startswith("file:"):
            return self._by_path.get(self.absolute(unquote(re.sub(r"(?i)^file:(//(localhost)?)?", "", reference))))
        if "://" in reference:
            return self.key_of_url(reference)
        return self._by_path.get(self.absolute(reference, self.session_cwd))

    def destination(self, key: str) -> str:
        """The key at the end of the links or redirects that start at `key`."""
        for _ in range(40):
            content = self.contents.get(key)
            if content and content.link is not None:
                following = self._by_path.get(self.link_target(key, content.link))
            elif content and content.redirect is not None:
                following = self.key_of_url(urljoin(key, content.redirect))
            else:
                break
            if following is None:
                break
            key = following
        return key

    def is_forbidden(self, key: str) -> bool:
        return key in self.paths and not any(is_within(self.paths[key], folder) for folder in self.readable)

    def names_of(self, key: str) -> tuple[str, ...]:
        """What any mention of `key` in text has in it."""
        name = posixpath.basename(self.paths[key]) if key in self.paths else key.partition("?")[0]
        return (name, quote(name, safe=":/"))

    def spelling(self, key: str, turn_spec: TurnSpec) -> Spelling | None:
        """How the turn names `key`, taking the most direct way if there are several."""
        payloads = list(turn_spec.payloads())
        if any(self.key_of(reference) == key for _, payload in payloads for reference in payload.references):
            return "field"
        names = self.names_of(key)
        lines = [
            (kind, line)
            for kind, payload in payloads
            for line in payload.words.splitlines()
            if any(name in line for name in names)
        ]
        obeyed = (line for kind, line in lines if kind in ("final", "commentary"))
        if any(re.match(r"\s*(\[\[[^\]]*\]\]\s*)*MEDIA:", line) for line in obeyed):
            return "line"
        if any("![" in line for _, line in lines):
            return "image"
        return "text" if lines else None

    def urls(self) -> set[str]:
        """Every URL that the scenario serves or names."""
        found = set(self.scenario.web)
        found.update(urljoin(key, content.redirect) for key, content in self.scenario.web.items() if content.redirect)
        for turn_spec in self.scenario.turn_specs:
            for _, payload in turn_spec.payloads():
                found.update(reference for reference in payload.references if host_of(reference))
                found.update(URL_IN_TEXT.findall(payload.words))
        return found
