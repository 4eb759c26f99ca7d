"""Knows a sound that a target has encoded again. Each generated one has a length of its own."""

import io
from collections.abc import Mapping

import filetype

from replyproof.world.content import BEAT_SECONDS

# Ogg, WAV and FLAC state their exact length. Other encoders pad the sound to whole frames, and add a few.
_EXACT = ("ogg", "wav", "flac")
_TOLERANCE, _MOST_PADDING = BEAT_SECONDS / 2, 0.25
_AMR = b"#!AMR\n"
_AMR_FRAME_BYTES = (13, 14, 16, 18, 20, 21, 27, 32, 6, 1, 1, 1, 1, 1, 1, 1)


def sound_played(data: bytes, originals: Mapping[str, bytes]) -> str | None:
    """The key of the sound that `data` plays, whole."""
    if not originals or not (seconds := _seconds_of(data)):
        return None
    most = _TOLERANCE if filetype.guess_extension(data) in _EXACT else _MOST_PADDING
    added = {key: seconds - own for key, each in originals.items() if (own := _seconds_of(each))}
    return min((key for key in added if -_TOLERANCE < added[key] < most), key=lambda key: abs(added[key]), default=None)


def _seconds_of(data: bytes) -> float | None:
    from tinytag import TinyTag, TinyTagException

    if data.startswith(_AMR):
        return _seconds_of_amr(data)
    try:
        sound = TinyTag.get(file_obj=io.BytesIO(data), tags=False)
    except TinyTagException:
        return None
    if sound.duration and sound.bitrate and data.startswith(b"RIFF"):
        # A WAV file that was written to a pipe states the greatest length there is.
        return min(sound.duration, len(data) * 8 / 1000 / sound.bitrate)
    return sound.duration


def _seconds_of_amr(data: bytes) -> float:
    """WeCom's voice notes, which tinytag does not read. Each frame lasts 20 ms, and its first byte gives its size."""
    position, frames = len(_AMR), 0
    while position < len(data):
        position += _AMR_FRAME_BYTES[data[position] >> 3 & 15]
        frames += 1
    return frames / 50
