"""What starts a turn, and where."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from replyproof.inputs.validation import Model, Problem

_CHAT_OF = {"direct": "", "group": "group", "thread": "group", "topic": "forum", "general": "forum"}


class Inbound(Model):
    text: str = Field("Hello.", description="The user's message, or a timer's prompt.")
    asked_in: Literal["direct", "group", "thread", "topic", "general"] = Field(
        "direct", alias="in", description="A thread is in a group. A topic, and the General one, are in a forum."
    )
    chat: Literal["other"] | None = Field(None, description="A second chat of the same kind.")
    thread: Literal["other"] | None = Field(None, description="A second thread or topic of the same chat.")
    sender: Literal["user", "timer"] = Field("user", alias="from", description="A timer leaves no message to quote.")
    to: Literal["first", "second"] = Field("first", description="Which of two bots is asked.")

    @model_validator(mode="after")
    def _has_a_thread(self) -> Self:
        if self.thread and self.asked_in not in ("thread", "topic"):
            raise Problem("thread: other goes with in: thread or in: topic", "thread")
        return self

    @property
    def place(self) -> tuple[str, str]:
        """The transcript's labels for its chat and its thread."""
        chat = _CHAT_OF[self.asked_in]
        thread = self.asked_in if self.asked_in in ("thread", "topic") else ""
        return f"other {chat}".rstrip() if self.chat else chat, f"other {thread}" if self.thread else thread


def _as_inbound(value: Any) -> Any:
    if isinstance(value, list):
        raise ValueError('expected text or a mapping, but YAML reads [...] as a list; quote it, as in "[[tag]]"')
    return {"text": value} if isinstance(value, str) else value


WrittenInbound = Annotated[Inbound, BeforeValidator(_as_inbound, json_schema_input_type=str | Inbound)]
