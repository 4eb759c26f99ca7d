"""Short fingerprints of data."""

import hashlib

import msgspec


def digest(value: object, length: int = 8) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:length]
