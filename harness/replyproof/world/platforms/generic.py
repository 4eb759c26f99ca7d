"""A plain chat with no limits and no markup of its own, and the web UI, which also shows canvases."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import msgspec

from replyproof.protocol.channel import MaybeDelivered, Refused, RetryLater, Upload
from replyproof.scenario.model import Call
from replyproof.world.content import AUDIO_KINDS
from replyproof.world.conversation import Conversation
from replyproof.world.platforms.base import CHAT_FEATURES, Platform, record_lost_answer, record_refusal
from replyproof.world.transcript import Attachment

T = TypeVar("T")
_Prepared = tuple[Callable[[], T], Sequence[str]]
"""What stores a call, and the keys of the files that it carries."""


class Generic(Platform):
    features = CHAT_FEATURES | {"formatting"}
    voice_kinds = frozenset({"ogg", "mp3"})
    # It does not survive lower(), split(":") or lstrip("reply_to:").
    earlier_id = "post:Earlier"
    places = frozenset({"group", "thread", "topic"})

    def chat_id(self, serial: int) -> str:
        return f"chat-{serial}"

    def message_id(self, serial: int) -> str:
        return f"msg-{serial}"

    def chat(self, conversation: Conversation) -> "Chat":
        return Chat(conversation)


class ControlUi(Generic):
    # The page renders Markdown itself, so the source is what a target should send.
    features = (CHAT_FEATURES | {"embeds"}) - {"voice"}
    places = frozenset()


class Chat:
    """`turn.chat`. Each method returns a coroutine in async code, and its result in blocking code."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def send(
        self,
        text: str = "",
        *,
        media: Iterable[Upload | str] = (),
        reply_to: str | None = None,
        voice: bool = False,
        canvas: Iterable[Mapping[str, Any]] = (),
        thread_id: str | None = None,
    ) -> Any:
        """Post a message and return its id. A URL that cannot be fetched shows as a broken attachment."""
        items = tuple(media) if not isinstance(media, str | Upload) else None
        if items is None or not all(isinstance(item, str | Upload) for item in items):
            raise TypeError(f"media must be a list of replyproof.Upload(name, data) and URLs, not {media!r:.80}")
        blocks = msgspec.json.decode(msgspec.json.encode(list(canvas)), type=list[dict[str, Any]]) if canvas else ()
        target = None if reply_to is None else str(reply_to)
        thread = None if thread_id is None else str(thread_id)

        def prepare() -> _Prepared[str]:
            attachments, keys = self._attach(items, voice) if items else ([], [])
            if thread is not None and thread not in self._conversation.threads:
                self._conversation.refuse("send", 404, "no such thread", text=text, media=keys)
                raise Refused(f"this chat has no thread with the id {thread!r}")
            shown: dict[str, Any] = {"attachments": attachments, "reply_to": target, "canvas": blocks}
            return partial(self._conversation.post, "send", text, media=keys, thread_id=thread, **shown), keys

        return self._call("upload" if items else "send", text, prepare)

    def edit(self, message_id: str, text: str) -> Any:
        def store() -> None:
            self._conversation.edit("edit", self._own("edit", message_id, text), text=text)

        return self._call("edit", text, partial(self._change, "edit", message_id, text, store))

    def delete(self, message_id: str) -> Any:
        def store() -> None:
            self._conversation.delete("delete", self._own("delete", message_id))

        return self._call("delete", "", partial(self._change, "delete", message_id, "", store))

    def _change(self, action: str, message_id: str, text: str, store: Callable[[], None]) -> _Prepared[None]:
        """A fault strikes only a valid call. `store` checks again, since a slow call may be overtaken."""
        self._own(action, message_id, text)
        return store, ()

    def _own(self, action: str, message_id: str, text: str = "") -> str:
        if message_id not in self._conversation.messages:
            self._conversation.refuse(action, 404, "no such message", text=text)
            raise Refused(f"no message of yours has the id {message_id!r}")
        return message_id

    def _attach(self, items: Iterable[Upload | str], voice: bool) -> tuple[list[Attachment], list[str]]:
        conversation = self._conversation
        found = [
            (conversation.hand_over(item)[0], ()) if isinstance(item, str) else conversation.identify(_checked(item))
            for item in items
        ]
        attached, keys = [attachment for attachment, _ in found], [key for _, inside in found for key in inside]
        if not voice:
            return attached, keys
        # In a mixed message the flag means its audio. With no audio, it can only mean the rest.
        assets = conversation.scenario_world.assets[conversation.turn_index]
        audio = [item.source in assets and assets[item.source].kind in AUDIO_KINDS for item in attached]
        return [
            item.unnamed(voice=True) if is_audio or not any(audio) else item
            for item, is_audio in zip(attached, audio, strict=True)
        ], keys

    def _call(self, call: Call, text: str, prepare: Callable[[], _Prepared[T]]) -> Any:
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {text!r:.80}")
        text.encode()  # No platform takes a lone surrogate.
        if asyncio._get_running_loop() is None:
            delay, finish = self._begin(call, text, *prepare())
            time.sleep(delay)
            return finish()

        async def later() -> T:
            delay, finish = self._begin(call, text, *prepare())
            if delay:
                await asyncio.sleep(delay)
            return finish()

        return later()

    def _begin(
        self, call: Call, text: str, store: Callable[[], T], media: Sequence[str]
    ) -> tuple[float, Callable[[], T]]:
        fault = self._conversation.fault(call, text, media)
        if fault is None or fault.fail == "slow":
            return fault.seconds if fault else 0, store
        action = "send" if call == "upload" else call
        if fault.loses_the_answer:
            store()
            record_lost_answer(self._conversation, fault, action)
            raise MaybeDelivered("the connection dropped" if fault.fail == "disconnect" else "server error")
        _, wait = record_refusal(self._conversation, fault, action, text, media)
        if fault.fail == "refusal":
            raise Refused("the platform refused the request")
        raise MaybeDelivered("server error") if fault.fail == "server-error" else RetryLater(wait or 1)


def _checked(upload: Upload) -> Upload:
    if not isinstance(upload.name, str) or not isinstance(upload.data, bytes | bytearray | memoryview):
        raise TypeError("an Upload takes a name as a string, and data as bytes")
    return upload if isinstance(upload.data, bytes) else Upload(upload.name, bytes(upload.data), upload.mime)
