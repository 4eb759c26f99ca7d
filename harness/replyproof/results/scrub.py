"""Keeps temporary paths and secrets out of what is stored and shown."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import astuple, replace

from replyproof.judge.finding import Finding
from replyproof.results.conduct import supplied_in
from replyproof.results.floods import with_floods_cut
from replyproof.results.model import Outcome, Result
from replyproof.results.secrets import Secrets, secrets_in_environment, secrets_in_headers
from replyproof.results.unknown_requests import HIDDEN, UnknownRequests
from replyproof.rules import FINDING_RULES
from replyproof.scenario.placeholders import Placeholders
from replyproof.world.transcript import Entry, Message, Style, Transcript

T = TypeVar("T", Result, Transcript)

_OWN_WORDS = frozenset({*FINDING_RULES, *get_args(Outcome)})
_OUTSIDE_THE_CHAT = ("web", "guard", "target")
# The fields that no target wrote, and by which records are found and compared.
_KEPT: dict[type, tuple[str, ...]] = {
    Result: ("id", "rule", "hash", "input_hash"),
    Finding: ("rule", "level", "kind"),
    Entry: ("actor",),
    Style: ("kind",),
}


class Scrubber:
    def __init__(
        self,
        placeholders: Placeholders | None = None,
        environment: Iterable[tuple[str, str]] = (),
        headers: set[tuple[str, str]] | None = None,
    ) -> None:
        """`environment` is the target's own table, where any name may hold a secret. This process's is added.

        `headers` are those with credentials that the target has sent. Their owner goes on adding to them.
        """
        self._placeholders = placeholders
        sure, self._likely = secrets_in_environment(environment)
        self._token = placeholders.token if placeholders else ""
        self._sure = sure | ({self._token: "<token>"} if self._token else {})
        self._headers = set() if headers is None else headers
        self._lock = threading.Lock()
        self._gather()

    def _gather(self) -> None:
        headers = self._headers.copy()
        self._likely = secrets_in_headers(headers, self._token) | self._likely
        self._secrets = Secrets(self._likely | self._sure, whole_only=self._token)
        roots = [self._placeholders.root] if self._placeholders else []
        self._needles = [msgspec.json.encode(text)[1:-1] for text in (*roots, *self._secrets.needles)]
        self._headers_known = len(headers)

    def text(self, text: str) -> str:
        return self._clean(UnknownRequests().hide(text), self._secrets)

    def scrub(self, record: T) -> T:
        with self._lock:
            if len(self._headers) > self._headers_known:
                self._gather()
        if isinstance(record, Transcript):
            return self._scrubbed(record)
        return self._scrubbed(with_floods_cut(record))

    def _scrubbed(self, record: T) -> T:
        transcripts = (
            (record,) if isinstance(record, Transcript) else (record.transcript, record.replay or Transcript())
        )
        requests = UnknownRequests(*transcripts)
        hidden = _without_unknown_requests(record, requests)
        if not requests.secrets and self._is_clean(hidden):
            return hidden
        # A setting such as a cookie's domain is no secret where the scenario itself says it.
        supplied = "\n".join(map(supplied_in, transcripts))
        likely = {secret: label for secret, label in self._likely.items() if secret not in supplied}
        secrets = self._secrets
        if len(likely) < len(self._likely):
            secrets = Secrets(likely | self._sure, secrets.whole_only)
        in_requests = Secrets(dict.fromkeys(requests.secrets, HIDDEN))
        clean: T = _walk(hidden, lambda text: in_requests.replace(self._clean(text, secrets)))
        return replace(clean, file=_encodable(record.file)) if isinstance(record, Result) else clean

    def _is_clean(self, record: Result | Transcript) -> bool:
        try:
            encoded = msgspec.json.encode(record)
        except UnicodeEncodeError:
            return False
        return not any(needle in encoded for needle in self._needles)

    def _clean(self, text: str, secrets: Secrets) -> str:
        text = _encodable(text)
        return secrets.replace(self._placeholders.contract(text) if self._placeholders else text)


def _encodable(text: str) -> str:
    """Without the lone surrogates that a target may send."""
    return text.encode(errors="replace").decode()


def _without_unknown_requests(record: T, requests: UnknownRequests) -> T:
    """The chat is left as it is: a link there is what the user sees."""
    hide = requests.hide
    if isinstance(record, Transcript):
        if not any(entry.actor in _OUTSIDE_THE_CHAT for entry in record.entries):
            return record
        return replace(record, entries=tuple(_hidden_in(entry, requests) for entry in record.entries))
    return replace(
        record,
        transcript=_without_unknown_requests(record.transcript, requests),
        replay=record.replay and _without_unknown_requests(record.replay, requests),
        reason=record.reason and hide(record.reason),
        findings=tuple(
            replace(finding, message=hide(finding.message), subject=hide(finding.subject), detail=hide(finding.detail))
            if not _is_in_the_chat(finding, record)
            else finding
            for finding in record.findings
        ),
    )


def _is_in_the_chat(finding: Finding, result: Result) -> bool:
    entries = result.evidence_for(finding).entries
    if finding.entry is None or finding.entry >= len(entries):
        return finding.split is None
    return entries[finding.entry].actor not in _OUTSIDE_THE_CHAT


def _hidden_in(entry: Entry, requests: UnknownRequests) -> Entry:
    if entry.actor == "web":
        return replace(entry, url=requests.hide(entry.url))
    if entry.actor not in _OUTSIDE_THE_CHAT:
        return entry
    hide_note = requests.hide_routes if entry.action == "unknown" else requests.hide
    return replace(entry, note=hide_note(entry.note), text=requests.hide(entry.text))


def _walk(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return value if value in _OWN_WORDS else clean(value)
    if isinstance(value, msgspec.Struct):
        kept = _KEPT.get(type(value), ())
        fields = zip(value.__struct_fields__, astuple(value), strict=True)
        walked = type(value)(*(item if name in kept else _walk(item, clean) for name, item in fields))
        if isinstance(value, Message) and isinstance(walked, Message) and walked.text != value.text:
            return replace(walked, styles=tuple(_moved(style, value.text, clean) for style in value.styles))
        return walked
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(_walk(item, clean) for item in value)
    if isinstance(value, dict):
        return {_walk(key, clean): _walk(item, clean) for key, item in value.items()}
    return value


def _moved(style: Style, text: str, clean: Callable[[str], str]) -> Style:
    return replace(style, start=len(clean(text[: style.start])), end=len(clean(text[: style.end])))
