"""The two compressions that a client of the gateway may ask for. Each is one stream for the whole connection."""

import zlib
from collections.abc import Callable

Compress = Callable[[bytes], bytes]

_ZSTD_BLOCK = 2**17
_ZSTD_HEADER = b"\x28\xb5\x2f\xfd\x00\x38"
"""The magic number, no options, and a window of one block."""


def _zlib_stream() -> Compress:
    stream = zlib.compressobj()
    return lambda data: stream.compress(data) + stream.flush(zlib.Z_SYNC_FLUSH)


def _zstd_stream() -> Compress:
    """Python has no Zstandard before 3.14, and the format's raw blocks need none."""
    unsent = [_ZSTD_HEADER]

    def compress(data: bytes) -> bytes:
        head = unsent.pop() if unsent else b""
        blocks = (data[start : start + _ZSTD_BLOCK] for start in range(0, len(data), _ZSTD_BLOCK))
        return head + b"".join((len(block) << 3).to_bytes(3, "little") + block for block in blocks)

    return compress


COMPRESSIONS = {"zlib-stream": _zlib_stream, "zstd-stream": _zstd_stream}
