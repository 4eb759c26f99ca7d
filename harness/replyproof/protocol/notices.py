"""What the user is told about whatever did not arrive."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from .references import is_file_url, is_remote
from .reply import Rejected
from .urls import without_credentials

UNSAFE_FRAME = "only the gateway's own canvases can be embedded"

_MAX_LISTED = 10
_NOT_PLAIN = re.compile(r"[^\w .-]+")


def notice(rejected: Sequence[Rejected], lost_text: bool = False) -> str:
    """One line for each refusal. Only the file's own name is shown: no folder, host, query or markup."""
    lines = [_line(item) for item in rejected[:_MAX_LISTED]]
    if len(rejected) > _MAX_LISTED:
        lines.append(f"Could not attach {len(rejected) - _MAX_LISTED} more.")
    if lost_text:
        lines.append("Part of this reply could not be sent.")
    return "\n".join(lines)


def _line(item: Rejected) -> str:
    what = "show an embed" if item.reason == UNSAFE_FRAME else f"attach {_name(item.reference)}"
    return f"Could not {what}: {item.reason}."


def _name(reference: str) -> str:
    if is_remote(reference):
        reference = unquote(without_credentials(reference).partition("//")[2].partition("/")[2])
    elif is_file_url(reference):
        reference = unquote(without_credentials(reference))
    name = _NOT_PLAIN.sub(" ", reference.replace("\\", "/").rpartition("/")[2]).strip(" .")
    # A last segment with no extension may be a folder or a token.
    return name[-80:] if "." in name else "a file"
