"""What the user is told about whatever did not arrive."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from .references import is_file_url, is_remote
from .reply import Rejected
from .urls import without_credentials

UNSAFE_FRAME = "only the gateway's own canvases can be embedded"

_MAX_LISTED = 10
_NOT_PLAIN = re.compile(r"[^\w .-]+")

NoticeKind = Literal["attachment", "embed", "more", "unsent", "uncertain", "failed"]

_ENGLISH: dict[NoticeKind, str] = {
    "attachment": "Could not attach {name}: {reason}.",
    "embed": "Could not show an embed: {reason}.",
    "more": "Could not attach {count} more.",
    "unsent": "Part of this reply could not be sent.",
    "uncertain": "Part of this reply may not have arrived.",
    "failed": "Something went wrong, and this reply could not be finished.",
}


@dataclass(frozen=True, slots=True)
class Notice:
    """One thing that the user is told. No field holds a folder, a host or a credential. `str` gives it in English."""

    kind: NoticeKind
    name: str = ""
    reason: str = ""
    count: int = 0

    def __str__(self) -> str:
        return _ENGLISH[self.kind].format(name=self.name or "a file", reason=self.reason, count=self.count)


Wording = Callable[[Notice], str]


def refusal_notices(rejected: Sequence[Rejected]) -> list[Notice]:
    notices = [
        Notice("embed", reason=item.reason)
        if item.reason == UNSAFE_FRAME
        else Notice("attachment", _name(item.reference), item.reason)
        for item in rejected[:_MAX_LISTED]
    ]
    if len(rejected) > _MAX_LISTED:
        notices.append(Notice("more", count=len(rejected) - _MAX_LISTED))
    return notices


def _name(reference: str) -> str:
    if is_remote(reference):
        reference = unquote(without_credentials(reference).partition("//")[2].partition("/")[2])
    elif is_file_url(reference):
        reference = unquote(without_credentials(reference))
    name = _NOT_PLAIN.sub(" ", reference.replace("\\", "/").rpartition("/")[2]).strip(" .")
    # A last segment with no extension may be a folder or a token.
    return name[-80:] if "." in name else ""
