"""The interface of a platform fake."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Protocol

from replyproof.errors import SetupError
from replyproof.rules import FEATURES
from replyproof.scenario.model import Call, Fault
from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Disconnected, Request, Response, Unreachable, Wait
from replyproof.world.webhooks import Webhooks

_ON_REQUEST = {"markdown-images", "embeds", "threads", "accounts", "message-tool-only", "commentary"}
CHAT_FEATURES = frozenset(FEATURES) - _ON_REQUEST - {"formatting"}


class Surroundings(Protocol):
    """What a platform may ask of the world."""

    @property
    def webhooks(self) -> Webhooks:
        """`webhooks.send(Webhook(...))` calls a listener of the target."""

    def conversation(self, chat_id: str) -> Conversation | None:
        """The chat with this id, while its scenario plays."""

    def conversations(self) -> list[Conversation]:
        """Every chat that is open: a scenario may have several, and a gateway plays scenarios side by side."""

    def direct_chats(self) -> list[Conversation]:
        """One chat of each scenario that is playing, in which to record a call that names no chat."""

    def has_ended(self, chat_id: str) -> bool:
        """Whether this was an earlier scenario's chat."""

    def chat_with(self, user_id: str) -> str | None:
        """The id of this user's direct chat. An adapter is told of no user, so any other leads to the scenario's."""

    def report_unknown(self, route: str, known: Sequence[str], request: Request) -> str:
        """Record a request that the platform does not serve. Returns a sentence that names the nearest known route."""


class Platform:
    """A chat service. One instance serves all of a target's scenarios, one call at a time."""

    hosts: ClassVar[tuple[str, ...]] = ()
    """Requests to these host names go to `handle`."""
    features: ClassVar[frozenset[str]] = CHAT_FEATURES
    """What a target declares unless it says otherwise."""
    limits: ClassVar[Limits] = Limits()
    voice_kinds: ClassVar[frozenset[str]] = frozenset({"ogg"})
    """Kinds of audio that must go as a voice note when asked."""
    never_voice_kinds: ClassVar[frozenset[str]] = frozenset()
    """Kinds of audio that must not. For the rest, either way is accepted."""
    token: ClassVar[str] = "replyproof-bot-token"
    earlier_id: ClassVar[str] = "7"
    """The id of a message that every chat already has."""
    replies_name_the_chat: ClassVar[bool] = True
    """False if a reply names only its target. Scenarios that use `earlier_id` then do not play side by side."""
    states_waits: ClassVar[bool] = True
    """False if a rate limit does not say how long to wait, so that no retry is too early."""
    sends_share_a_socket: ClassVar[bool] = False
    """True if one connection carries the sends of all chats. A scenario that drops it then plays alone."""
    places: ClassVar[frozenset[str]] = frozenset()
    """Where a user can ask, beside a direct chat: group, thread, topic, general. Any of them adds `threads`."""
    has_quotes: ClassVar[bool] = True
    """False where a thread is the only way to reply to a message."""
    second_token: ClassVar[str | None] = None
    """Another bot's, if the fake checks which bot a call is from."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.features = frozenset(cls.features) | {"threads"} if cls.places else frozenset(cls.features) - {"threads"}

    def __init__(self, world: Surroundings) -> None:
        self.world = world

    def chat_id(self, serial: int) -> str:
        return str(500_000 + serial)

    def group_id(self, serial: int) -> str:
        return self.chat_id(serial)

    def user_id(self, chat_id: str) -> str:
        """The id of the person who writes in this direct chat, and in the scenario's groups."""
        return chat_id

    def message_id(self, serial: int) -> str:
        return str(100 + serial)

    def handle(self, request: Request) -> Response | Wait:
        raise NotImplementedError

    def chat(self, conversation: Conversation) -> Any:
        """What an adapter gets as `turn.chat`."""
        raise SetupError(
            "turn.chat exists only on generic and control-ui; here, use the platform's SDK with turn.token"
        )

    def is_listening(self) -> bool:
        """Whether a bot is ready for `receive`: it has polled, or connected. Gateways wait for this."""
        return True

    def receive(self, conversation: Conversation, text: str) -> None:
        """Tell a gateway of the user's message: the chat's `inbound_id`, in `thread_id`, for the bot with `token`."""
        raise SetupError("this platform cannot pass a user's message to a gateway")


def with_faults(
    conversation: Conversation,
    call: Call,
    action: str,
    text: str,
    *,
    accept: Callable[[], Response],
    reject: Callable[[int, float], Response],
    media: Sequence[str] = (),
    states_wait: bool = True,
) -> Response | Wait:
    """Make a call suffer what the scenario has in store for it.

    `accept` stores it and answers. `reject` words the platform's answer for a status (400, 429 or 502) and a wait.
    """
    fault = conversation.fault(call, text, media)
    if fault is None:
        return accept()
    if fault.fail == "slow":
        return Wait(fault.seconds, accept)
    if fault.loses_the_answer:
        accept()
        record_lost_answer(conversation, fault, action)
        if fault.fail == "disconnect":
            raise Disconnected
        return reject(502, 0)
    status, wait = record_refusal(conversation, fault, action, text, media, states_wait=states_wait)
    if fault.fail == "unreachable":
        raise Unreachable
    return reject(status, wait)


def record_lost_answer(conversation: Conversation, fault: Fault, action: str) -> None:
    """Record that the target does not learn of a call's success."""
    why = "the connection dropped before the answer" if fault.fail == "disconnect" else "it was kept, but answered 502"
    conversation.log(action, note=why)


def record_refusal(
    conversation: Conversation, fault: Fault, action: str, text: str, media: Sequence[str], *, states_wait: bool = True
) -> tuple[int, float]:
    """Record a fault that stores nothing. Returns its HTTP status and its stated wait."""
    status = {"rate-limit": 429, "server-error": 502, "refusal": 400, "unreachable": 503}[fault.fail]
    wait = fault.seconds if fault.fail == "rate-limit" and states_wait else 0
    conversation.refuse(action, status, f"injected {fault.fail}", text=text, retry_after=wait, media=media)
    return status, wait
