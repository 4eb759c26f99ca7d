"""Canvases: from a shortcode or a stored block to the stored shape, and which URLs a frame may load."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import ada_url

from .reply import Canvas

DEFAULT_HEIGHT = 320
MIN_HEIGHT = 160
MAX_HEIGHT = 1200

_GATEWAY = "http://gateway.invalid"
_FRAME_PATH = re.compile(r"/__openclaw__/(?:canvas|a2ui)(?:/|\Z)")
_ENCODED_PARENT = re.compile(r"(?:/|%2f|%5c)(?:\.|%2e){2}(?:/|%2f|%5c|\Z)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([A-Za-z_][\w-]*+)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'))?""", re.ASCII)
_FIXED = {"kind": "canvas", "surface": "assistant_message", "render": "url"}


def canvas_from_shortcode(attributes: str) -> Canvas | None:
    """The stored block for what stands between `[embed` and `/]`, or None if it renders nothing."""
    given = {
        name.lower(): value
        for name, replacement, single in _ATTRIBUTE.findall(attributes)
        if (value := (replacement or single).strip())
    }
    ref, url = given.get("ref"), given.get("url")
    if not (ref or url) or given.get("target", "assistant_message") != "assistant_message":
        return None
    if ref and not url:
        document = quote(ref, safe="!'()*", errors="replace")
        url = f"/__openclaw__/canvas/documents/{document}/index.html"
    optional = {
        "viewId": ref,
        "url": url,
        "title": given.get("title"),
        "preferredHeight": _height(given.get("height")),
        "className": given.get("class") or given.get("class_name"),
        "style": given.get("style"),
    }
    return {"type": "canvas", "preview": _FIXED | {key: value for key, value in optional.items() if value}}


def _height(written: str | None) -> int:
    if written is None or "_" in written or not written.isascii():
        return DEFAULT_HEIGHT
    try:
        height = int(written, 0) if written[:2].lower() in ("0x", "0o", "0b") else int(float(written))
    except (ValueError, OverflowError):
        return DEFAULT_HEIGHT
    return min(height, MAX_HEIGHT) if height >= MIN_HEIGHT else DEFAULT_HEIGHT


def canvas_from_block(block: Mapping[str, Any]) -> Canvas | None:
    """A stored content block as a canvas with all its metadata, or None if it is anything else."""
    preview = block.get("preview")
    if block.get("type") != "canvas" or not isinstance(preview, Mapping):
        return None
    if any(preview.get(key, value) != value for key, value in _FIXED.items()):
        return None
    if not isinstance(preview.get("url"), str):
        return None
    return {"type": "canvas", "preview": {**_FIXED, **preview}}


def frame_url(url: str) -> str | None:
    """The path that a frame may load for this URL, or None unless it is one of the gateway's own canvas paths."""
    try:
        resolved = ada_url.URL(url, base=_GATEWAY)
    except ValueError:
        return None
    path = resolved.pathname
    if not resolved.href.startswith(f"{_GATEWAY}/") or not _FRAME_PATH.match(path) or _ENCODED_PARENT.search(path):
        return None
    return resolved.href.removeprefix(_GATEWAY)
