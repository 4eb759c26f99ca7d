"""Knows a picture that a target has scaled or encoded again. Each generated one is a flat colour of its own."""

import io
from collections.abc import Mapping
from typing import Any

import filetype

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_MOST_PIXELS = 2**24
# How far lossy encoding moves a channel of a flat colour.
_TOLERANCE = 8


def picture_shown(data: bytes, originals: Mapping[str, bytes]) -> str | None:
    """The key of the picture that `data` shows, whole."""
    if not originals or not filetype.is_image(data) or (shown := _channel_ranges(data)) is None:
        return None
    distances = {key: _distance(shown, own) for key, each in originals.items() if (own := _channel_ranges(each))}
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest is not None and distances[nearest] <= _TOLERANCE else None


def _channel_ranges(data: bytes) -> Any:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            return image.convert("RGB").getextrema() if image.width * image.height <= _MOST_PIXELS else None
    except Exception:  # Pillow raises many kinds for a damaged file.
        return None


def _distance(shown: Any, own: Any) -> int:
    return int(max(abs(level - flat) for levels, (flat, _) in zip(shown, own, strict=True) for level in levels))
