"""Puts a reference adapter together with one of its parts replaced."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import lru_cache, partial
from pkgutil import resolve_name
from typing import Any, TypeVar

from replyproof.protocol import (
    Channel,
    Fetcher,
    FilePolicy,
    Pipeline,
    Preview,
    Retrier,
    Scanner,
    Sender,
    TurnRunner,
)
from replyproof.protocol.files import DEFAULT_MAX_BYTES
from replyproof.reference import CHANNELS
from replyproof.reference.faults.registry import InChat, PlantedFault
from replyproof.turn import Turn

T = TypeVar("T")
Deliver = Callable[[Turn], Awaitable[object]]
Adapter = Callable[[], AbstractAsyncContextManager[Deliver]]


class Planter:
    """`fault` may change between scenarios, so that one running adapter can try them all. None plants nothing."""

    def __init__(self, platform: str, fault: PlantedFault | None = None) -> None:
        self.platform = platform
        self.fault = fault
        self._channel_type = resolve_name(CHANNELS[platform])
        # State lasts for a chat, so that a scenario catches a fault by itself and not through the one before it.
        self._memory_of: Callable[[str], dict[str, Any]] = lru_cache(maxsize=8)(lambda _: {})
        self._shared_by: Callable[[PlantedFault | None], dict[str, Any]] = lru_cache(maxsize=1)(lambda _: {})

    @asynccontextmanager
    async def adapter(self) -> AsyncIterator[Deliver]:
        if self.platform in ("generic", "control-ui"):
            is_web_ui = self.platform == "control-ui"
            yield lambda turn: self._deliver(turn, self._channel, embeds=is_web_ui, commentary=is_web_ui)
            return
        reference = resolve_name(f"replyproof.reference.{self.platform}:adapter")
        # In place of the turn's channel, `_deliver` gets a way to open any turn's.
        async with reference(
            channel=lambda client, _: partial(self._channel, client), deliver=self._deliver
        ) as deliver:
            yield deliver

    def _type_of(self, sound: type[T]) -> Callable[..., T]:
        return self.fault.part if self.fault and issubclass(self.fault.part, sound) else sound

    def _channel(self, *arguments: Any) -> Channel:
        channel: Channel = self._type_of(self._channel_type)(*arguments)
        return channel

    async def _deliver(self, turn: Turn, channel_for: Callable[[Turn], Channel], **options: bool) -> None:
        channel, memory, shared = channel_for(turn), self._memory_of(turn.chat_id), self._shared_by(self.fault)

        def build(sound: type[T], *arguments: Any, **keywords: Any) -> T:
            part = self._type_of(sound)(*arguments, **keywords)
            if isinstance(part, InChat):
                part.turn, part.memory, part.shared, part.channel_for = turn, memory, shared, channel_for
            return part

        most = channel.limits.upload_bytes or DEFAULT_MAX_BYTES
        options["message_tool_only"] = turn.message_tool_only
        files = build(FilePolicy, turn.session_cwd or turn.workspace, turn.home, turn.readable, most)
        pipeline = build(Pipeline, turn.message_id, files, build(Fetcher, most), **options)
        self._plant_scanner(pipeline)
        retrier = build(Retrier, channel)
        await build(TurnRunner, pipeline, build(Sender, channel, retrier, build(Preview, retrier))).run(turn)

    def _plant_scanner(self, pipeline: Pipeline) -> None:
        faulty, sound = self._type_of(Scanner), pipeline.scanner

        def scanner(kind: str) -> Scanner:
            usual = sound(kind)
            return faulty(usual.markdown_images, usual.embeds, media_lines=usual.media_lines, redact=usual.redact)

        if faulty is not Scanner:
            pipeline.scanner = scanner  # type: ignore[method-assign]
