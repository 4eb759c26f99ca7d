"""The protobuf frame of Feishu's WebSocket. It has only integers and byte strings, so it needs no schema compiler."""

from collections.abc import Iterator
from dataclasses import dataclass

CONTROL, DATA = 0, 1
SERVICE = 33_554_678
_SEQUENCE, _LOG_ID, _SERVICE, _METHOD, _HEADER, _PAYLOAD = 1, 2, 3, 4, 5, 8
_KEY, _VALUE = 1, 2


@dataclass(frozen=True, slots=True)
class Frame:
    method: int
    headers: dict[str, str]
    payload: bytes = b""

    def encode(self) -> bytes:
        pairs = (_field(_KEY, key.encode()) + _field(_VALUE, value.encode()) for key, value in self.headers.items())
        numbers = (_SEQUENCE, 0), (_LOG_ID, 0), (_SERVICE, SERVICE), (_METHOD, self.method)
        head = (_field(number, value) for number, value in numbers)
        return b"".join((*head, *(_field(_HEADER, pair) for pair in pairs), _field(_PAYLOAD, self.payload)))

    @classmethod
    def decode(cls, data: bytes) -> "Frame":
        """Raises ValueError for anything else."""
        method, headers, payload = CONTROL, {}, b""
        for number, value in _fields(data):
            if isinstance(value, int):
                method = value if number == _METHOD else method
            elif number == _HEADER:
                pair = {part: text.decode() for part, text in _fields(value) if isinstance(text, bytes)}
                headers[pair.get(_KEY, "")] = pair.get(_VALUE, "")
            elif number == _PAYLOAD:
                payload = value
        return cls(method, headers, payload)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _read_varint(data: bytes, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[start : start + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, start + index + 1
    raise ValueError("a number does not end")


def _fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    position = 0
    while position < len(data):
        tag, position = _read_varint(data, position)
        value, position = _read_varint(data, position)
        if tag & 7 == 0:
            yield tag >> 3, value
        elif tag & 7 == 2 and position + value <= len(data):
            yield tag >> 3, data[position : (position := position + value)]
        else:
            raise ValueError("a field is of another type, or is cut short")
