"""For platforms where an upload names no chat, and gives a key that any later message may show."""

from collections.abc import Callable
from typing import NamedTuple

from replyproof.protocol.channel import Upload
from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection


def playing_chats(world: Surroundings) -> list[Conversation]:
    """For each scenario that is playing, the chat of its latest turn."""
    return [chat.play.running[-1].chat for chat in world.direct_chats() if chat.play.running]


def enter_uploader(call: ApiCall, data: bytes) -> bool:
    """The bytes have left the target, whether or not it goes on to send them. They tell whose upload this is."""
    chats = playing_chats(call.platform.world)
    if len(chats) > 1:
        chats = [chat for chat in chats if chat.scenario_world.traces_in(data)]
    if len(chats) == 1:
        call.enter(chats[0].chat_id, lambda: Rejection("the chat has ended"))
        return True
    for chat in chats:
        chat.log(call.action, media=chat.scenario_world.traces_in(data))
    return False


class Stored(NamedTuple):
    file: Upload
    kind: str
    """What it was uploaded as, in the platform's words."""


class MediaStore:
    def __init__(self) -> None:
        self._stored: dict[str, Stored] = {}
        self._contents: dict[bytes, bytes] = {}

    def get(self, key: str) -> Stored | None:
        return self._stored.get(key)

    def keep(self, call: ApiCall, stored: Stored, prefix: str, answer: Callable[[str], Response]) -> Response | Wait:
        """End a valid upload, after `enter_uploader`. `answer` gets the new key."""
        has_chat = hasattr(call, "chat")

        def store() -> Response:
            # Each replay uploads the same bytes again.
            file = Upload(stored.file.name, self._contents.setdefault(stored.file.data, stored.file.data))
            self._stored[key := f"{prefix}{len(self._stored) + 1:012d}"] = stored._replace(file=file)
            if has_chat:
                call.log("")
            return answer(key)

        return call.commit("prepare", store) if has_chat else store()
