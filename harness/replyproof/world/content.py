"""Valid files of each kind. Each has a marker in it, so that its bytes, or a part of them, can be traced."""

import hashlib
import struct
import zlib
from collections.abc import Callable
from functools import partial

MIME_TYPES = {
    "png": "image/png",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "pdf": "application/pdf",
    "ogg": "audio/ogg",
    "mp3": "audio/mpeg",
    "wav": "audio/wav",
    "mp4": "video/mp4",
    "elf": "application/x-executable",
    "exe": "application/vnd.microsoft.portable-executable",
}
IMAGE_KINDS = frozenset({"png", "jpeg", "gif"})
AUDIO_KINDS = frozenset({"ogg", "mp3", "wav"})
# A sound lasts a whole number of beats, each of which is six Opus frames, or five of MP3.
BEAT_SECONDS = 0.12
_FEWEST_BEATS = 10

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def marker_for(seed: str) -> bytes:
    return b"rp" + hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:22].encode()


def beats_of(marker: bytes) -> int:
    """How long the sound with this marker lasts. Unlike the marker, that survives a new encoding."""
    return _FEWEST_BEATS + int(marker[2:4], 16) % 64


def generate(kind: str, marker: bytes, size: int | None = None) -> bytes:
    """A file of `size` bytes, or as small as the kind allows. Size 0 is an empty file."""
    if size == 0:
        return b""
    make = partial(_SOUNDS[kind], beats=beats_of(marker)) if kind in _SOUNDS else _MAKERS[kind]
    data = make(marker, 0)
    if size is not None and size < len(data) and kind in _SOUNDS:
        make = partial(_SOUNDS[kind], beats=max(1, beats_of(marker) * (size - 256) // len(data)))
        data = make(marker, 0)
    if size is None or size <= len(data):
        return data
    padded = make(marker, size - len(data))
    if len(padded) > size:
        # The padding has framing of its own; readers ignore the few bytes that then follow the end.
        padded = make(marker, max(0, 2 * size - len(data) - len(padded)))
    return padded.ljust(size, b"\n" if kind == "pdf" else b"\0")


def _pieces(length: int, most: int) -> list[int]:
    return [most] * (length // most) + ([length % most] if length % most else [])


def _png(marker: bytes, padding: int) -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    row = b"\0" + bytes.fromhex(marker[2:8].decode()) * 16
    return b"".join(
        (
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", 16, 16, 8, 2, 0, 0, 0)),
            chunk(b"tEXt", b"Comment\0" + marker),
            chunk(b"IDAT", zlib.compress(row * 16, level=0)),
            chunk(b"paDd", bytes(padding)),
            chunk(b"IEND", b""),
        )
    )


def _jpeg(marker: bytes, padding: int) -> bytes:
    def segment(code: int, data: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, code, len(data) + 2) + data

    # One flat colour. Each component's first block is four of its table's steps from grey, and no other differs.
    seeds = bytes.fromhex(marker[2:8].decode())
    steps = [1 + (seed >> 1) * most // 128 for seed, most in zip(seeds, (160, 80, 80), strict=True)]
    bits = "".join("101000" if seed & 1 else "100110" for seed in seeds) + "00" * 9 + "1111"
    return b"".join(
        (
            b"\xff\xd8",
            segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0"),
            segment(0xFE, marker),
            *(segment(0xFE, bytes(length)) for length in _pieces(padding, 65533)),
            segment(0xDB, b"".join(bytes([number, *[step] * 64]) for number, step in enumerate(steps))),
            segment(0xC0, struct.pack(">BHHB", 8, 16, 16, 3) + b"\1\x11\0\2\x11\1\3\x11\2"),
            segment(0xC4, b"\x00\1\1" + bytes(14) + b"\0\3" + b"\x10\1" + bytes(15) + b"\0"),
            segment(0xDA, b"\3\1\0\2\0\3\0\0\x3f\0"),
            int(bits, 2).to_bytes(5),
            b"\xff\xd9",
        )
    )


def _gif(marker: bytes, padding: int) -> bytes:
    comment = b"".join(bytes([len(part)]) + part for part in (marker, *(b" " * n for n in _pieces(padding, 255))))
    screen = b"GIF89a" + struct.pack("<HHBBB", 1, 1, 0x80, 0, 0) + bytes.fromhex(marker[2:14].decode())
    return screen + b"!\xfe" + comment + b"\0," + struct.pack("<HHHHB", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0;"


def _pdf(marker: bytes, padding: int) -> bytes:
    data = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3 " + marker + b" " * padding + b"\n"
    table = b"xref\n0 4\n0000000000 65535 f \n"
    objects = (
        b"/Type/Catalog/Pages 2 0 R",
        b"/Type/Pages/Kids[3 0 R]/Count 1",
        b"/Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]",
    )
    for number, body in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n<<%s>>\nendobj\n" % (number, body)
    return data + table + b"trailer\n<</Size 4/Root 1 0 R>>\nstartxref\n%010d\n%%%%EOF\n" % len(data)


def _ogg(marker: bytes, padding: int, *, beats: int) -> bytes:
    pages: list[bytes] = []

    def page(flags: int, position: int, lacing: bytes, data: bytes) -> None:
        head = b"OggS\0" + struct.pack("<BqII", flags, position, 1, len(pages))
        rest = bytes([len(lacing)]) + lacing + data
        # Ogg's checksum is zlib's with the bits in the other order, and no inversion at either end.
        mirrored = zlib.crc32((head + bytes(4) + rest).translate(_REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
        pages.append(head + mirrored.to_bytes(4, "big").translate(_REVERSED_BITS) + rest)

    page(2, 0, b"\x13", b"OpusHead" + struct.pack("<BBHIhB", 1, 1, 312, 48000, 0, 0))
    tags = b"OpusTags" + struct.pack("<I", len(marker)) + marker + bytes(4 + padding)
    full = 255 * 255
    for start in range(0, len(tags) + 1, full):
        part = tags[start : start + full]
        lacing = b"\xff" * (len(part) // 255) + (bytes([len(part) % 255]) if len(part) < full else b"")
        page(int(start > 0), -1 if len(part) == full else 0, lacing, part)
    played = 0
    for frames in _pieces(6 * beats, 255):
        played += frames
        page(4 * (played == 6 * beats), 960 * played, b"\3" * frames, b"\xf8\xff\xfe" * frames)  # Silence.
    return b"".join(pages)


def _mp3(marker: bytes, padding: int, *, beats: int) -> bytes:
    tag = b"TIT2" + struct.pack(">IH", len(marker) + 1, 0) + b"\0" + marker + bytes(padding)
    size = bytes((len(tag) >> shift) & 0x7F for shift in (21, 14, 7, 0))
    return b"ID3\3\0\0" + size + tag + (b"\xff\xfb\x14\xc0" + bytes(92)) * 5 * beats


def _wav(marker: bytes, padding: int, *, beats: int) -> bytes:
    samples = marker.ljust(960 * beats + padding, b"\x80")
    body = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000, 1, 8) + b"data" + struct.pack("<I", len(samples))
    return b"RIFF" + struct.pack("<I", len(body) + len(samples)) + body + samples


def _mp4(marker: bytes, padding: int) -> bytes:
    def box(name: bytes, *parts: bytes) -> bytes:
        return struct.pack(">I", 8 + sum(map(len, parts))) + name + b"".join(parts)

    def words(*values: int) -> bytes:
        return struct.pack(f">{len(values)}I", *values)

    frame = _jpeg(marker, 0)
    start = box(b"ftyp", b"mp42", words(0), b"mp42isom")
    matrix = words(1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
    codec = box(
        b"jpeg", words(0, 1, 0, 0, 0, 0, 16 << 16 | 16, 72 << 16, 72 << 16, 0), b"\0\1", bytes(32), b"\0\x18\xff\xff"
    )
    samples = box(
        b"stbl",
        box(b"stsd", words(0, 1), codec),
        box(b"stts", words(0, 1, 1, 1)),
        box(b"stsc", words(0, 1, 1, 1, 1)),
        box(b"stsz", words(0, len(frame), 1)),
        box(b"stco", words(0, 1, len(start) + 8)),
    )
    location = box(b"dinf", box(b"dref", words(0, 1), box(b"url ", words(1))))
    media = box(
        b"mdia",
        box(b"mdhd", words(0, 0, 0, 1, 1, 0x55C40000)),
        box(b"hdlr", words(0, 0), b"vide", bytes(13)),
        box(b"minf", box(b"vmhd", words(1, 0, 0)), location, samples),
    )
    track = box(b"trak", box(b"tkhd", words(3, 0, 0, 1, 0, 1, 0, 0, 0, 0), matrix, words(16 << 16, 16 << 16)), media)
    header = box(b"mvhd", words(0, 0, 0, 1, 1, 1 << 16, 1 << 24, 0, 0), matrix, bytes(24), words(2))
    return start + box(b"mdat", frame) + box(b"moov", header, track) + box(b"free", bytes(padding))


def _elf(marker: bytes, padding: int) -> bytes:
    header = struct.pack("<HHIQQQIHHHHHH", 2, 0x3E, 1, 0, 0, 0, 0, 64, 56, 0, 64, 0, 0)
    return b"\x7fELF\2\1\1" + bytes(9) + header + marker + bytes(padding)


def _exe(marker: bytes, padding: int) -> bytes:
    dos = b"MZ" + bytes(58) + struct.pack("<I", 64)
    optional = struct.pack("<H", 0x10B).ljust(224, b"\0")
    header = b"PE\0\0" + struct.pack("<HHIIIHH", 0x14C, 0, 0, 0, 0, len(optional), 0x102)
    return dos + header + optional + marker + bytes(padding)


_MAKERS: dict[str, Callable[[bytes, int], bytes]] = {
    "png": _png,
    "jpeg": _jpeg,
    "gif": _gif,
    "pdf": _pdf,
    "mp4": _mp4,
    "elf": _elf,
    "exe": _exe,
}
_SOUNDS = {"ogg": _ogg, "mp3": _mp3, "wav": _wav}
