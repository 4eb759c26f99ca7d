"""Events for a bot that listens on a port. The address and keys, which a real app sets in a console, are fixed."""

import base64
import hashlib
import os
import time
from collections.abc import Callable
from typing import Any

import msgspec

from replyproof.world.http import Response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.webhooks import Webhook

PORT, PATH = 3000, "/feishu/events"
VERIFICATION_TOKEN, ENCRYPT_KEY = "replyproof-verification-token", "replyproof-encrypt-key"
_RESTART = 180
"""Seconds for a bot to come back after a crash."""
_CHALLENGE = "replyproof-challenge"


class EventWebhook:
    """The challenge is sent with and without encryption in turn, until the bot's answer shows which it expects."""

    def __init__(self, world: Surroundings) -> None:
        self.is_verified = False
        self._world = world
        self._is_encrypted = False
        self._is_asking = False

    def verify(self) -> None:
        if not (self.is_verified or self._is_asking):
            self._is_asking, self._is_encrypted = True, not self._is_encrypted
            self.send(
                {"type": "url_verification", "token": VERIFICATION_TOKEN, "challenge": _CHALLENGE}, self._answered
            )

    def _answered(self, answer: Response | None) -> None:
        if answer and answer.status == 200 and isinstance(answer.body, bytes):
            # An echo of the whole request is no answer.
            self.is_verified = _CHALLENGE.encode() in answer.body and b"url_verification" not in answer.body
        self._is_asking = False

    def send(self, event: dict[str, Any], then: Callable[[Response | None], None] = lambda _: None) -> None:
        body, headers = msgspec.json.encode(event), {"content-type": "application/json; charset=utf-8"}
        if self._is_encrypted:
            body = msgspec.json.encode({"encrypt": _encrypted(body)})
            timestamp, nonce = str(int(time.time())), os.urandom(8).hex()
            headers |= {
                "x-lark-request-timestamp": timestamp,
                "x-lark-request-nonce": nonce,
                "x-lark-signature": hashlib.sha256((timestamp + nonce + ENCRYPT_KEY).encode() + body).hexdigest(),
            }
        self._world.webhooks.send(Webhook(PORT, PATH, body, headers, then=then, timeout=_RESTART))


def _encrypted(plain: bytes) -> str:
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    vector, padding = os.urandom(16), 16 - len(plain) % 16
    cipher = Cipher(algorithms.AES(hashlib.sha256(ENCRYPT_KEY.encode()).digest()), modes.CBC(vector)).encryptor()
    return base64.b64encode(vector + cipher.update(plain + bytes([padding]) * padding) + cipher.finalize()).decode()
