"""What a Python adapter is given: the turn, its events and, on the built-in chats, a way to send."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

EventKind = Literal["delta", "block", "tool", "message", "final", "reasoning", "error", "commentary"]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that the agent emitted, raw. `content` holds stored content blocks, such as a canvas."""

    kind: EventKind
    text: str = ""
    media_url: str | None = None
    media_urls: tuple[str, ...] = ()
    reply_to_id: str | None = None
    audio_as_voice: bool = False
    content: tuple[Mapping[str, Any], ...] = ()


@dataclass(slots=True)
class Turn:
    """One user message and the agent's answer to it. Iterate over it, with `async for` or `for`, to get the events."""

    message_id: str | None
    """None if a timer started the turn."""
    chat_id: str
    inbound_text: str
    workspace: Path
    home: Path
    readable: tuple[Path, ...]
    token: str
    _events: Iterator[Event | float]
    _chat: Callable[[], Any]
    thread_id: str | None = None
    """The thread or topic that the user asked in."""
    is_group: bool = False
    message_tool_only: bool = False
    session_cwd: Path | None = None
    """Where relative paths start, if not in the workspace."""

    @property
    def chat(self) -> Any:
        """On `generic` and `control-ui`: `send`, `edit` and `delete`. They are coroutines in async code."""
        return self._chat()

    async def __aiter__(self) -> AsyncIterator[Event]:
        for item in self._events:
            if isinstance(item, Event):
                yield item
            else:
                await asyncio.sleep(item)

    def __iter__(self) -> Iterator[Event]:
        for item in self._events:
            if isinstance(item, Event):
                yield item
            else:
                time.sleep(item)
