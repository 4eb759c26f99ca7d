"""One turn, from events to messages."""

import asyncio
import re
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial

import httpx

from replyproof import MaybeDelivered, Refused, RetryLater
from suite.homemade import reading
from suite.homemade.loading import Loader, kind_of, new_client
from suite.homemade.plain import as_plain_text
from suite.homemade.telegram import TelegramChat


@dataclass(frozen=True)
class Style:
    hands_urls_over: bool = False
    captions: bool = False
    previews: bool = True
    quotes_by_habit: bool = False
    holds_blocks: bool = False
    holds_tool_media: bool = False
    shows_tool_text: bool = False
    rewrites_markdown: bool = False
    renders: bool = True
    queues_turns: bool = False
    numbers_parts: bool = False
    longest: int = 3900


class Bot:
    loader_type = Loader

    def __init__(self, turn, client, platform, style):
        self.turn = turn
        self.style = style
        self.platform = platform
        self.chat = TelegramChat(turn, client) if platform == "telegram" else turn.chat
        self.loader = self.loader_type(turn, client)
        self.target = turn.message_id if style.quotes_by_habit else None
        self.streamed = ""
        self.preview = None
        self.thread_id = turn.thread_id
        self.blocks = []
        self.is_reasoning = False
        self.actions = []
        self.withheld = []
        self.delivered = set()
        self.rendered = []

    async def run(self):
        queue, last, failed = [], [], False
        async for event in self.turn:
            if event.kind == "error":
                failed = True
            elif not self.is_for_the_user(event):
                continue
            elif event.kind == "delta":
                await self.on_delta(event.text)
            elif event.kind == "tool" and self.style.holds_tool_media:
                last.append(event)
            elif self.style.holds_blocks:
                queue.append(event)
            else:
                await self.on_payload(event)
        for event in queue + last:
            await self.on_payload(event)
        await self.tell([line for line in self.withheld if self.identity(line) not in self.delivered])
        if failed:
            await self.on_failure()

    def is_for_the_user(self, event):
        return event.kind == "message" if self.turn.message_tool_only else event.kind != "reasoning"

    async def on_failure(self):
        await self.drop_preview()
        await self.say("Sorry, I broke down.")

    def forms(self, kind):
        forms = [reading.TAG, reading.EMBED] if self.platform == "control-ui" else [reading.TAG]
        if kind in ("final", "commentary"):
            forms += [reading.LINE, reading.IMAGE] if self.platform == "telegram" else [reading.LINE]
        return forms

    def read(self, text, kind):
        return reading.read(reading.without_internal_text(text), self.forms(kind), self.turn.message_id)

    def previewable(self):
        """Whole lines only."""
        return self.read(self.streamed.rpartition("\n")[0], "final").text

    async def on_delta(self, delta):
        self.streamed += delta
        text = self.previewable()[: self.style.longest] if self.style.previews else ""
        with suppress(Refused, RetryLater, MaybeDelivered):
            if self.preview and text.strip():
                await self.chat.edit(self.preview, text)
            elif text.strip():
                self.preview = await self.chat.send(text, thread_id=self.thread_id)

    async def drop_preview(self):
        if self.preview:
            await self.patiently(lambda: self.chat.delete(self.preview))
        self.streamed, self.preview = "", None

    async def on_payload(self, event):
        if event.kind in ("block", "final"):
            await self.drop_preview()
        if event.kind == "tool":
            part = reading.Part(event.text if self.style.shows_tool_text else "")
        else:
            part = self.read(self.with_reasoning_reopened(event.text), event.kind)
            if event.kind != "final":
                rest = reading.read(part.text, [reading.LINE], None)
                part.text = rest.text
                self.withheld += rest.references
        self.target = event.reply_to_id or part.target or self.target
        part.voice |= event.audio_as_voice
        part.references = [*self.references(event), *part.references]
        part.canvas = [canvas for canvas in part.canvas if canvas not in self.rendered]
        self.rendered += part.canvas
        if event.kind == "message":
            self.actions.append(part.text)
        elif part.text in self.actions or (event.kind == "final" and self.is_repeat(part.text)):
            part.text = ""
        try:
            await self.deliver(part, is_action=event.kind == "message")
        except Refused:
            with suppress(Refused):
                await self.say("Some of this was turned down.")
        else:
            if event.kind == "block":
                self.blocks.append(event.text)

    def with_reasoning_reopened(self, text):
        text = "<think>" * self.is_reasoning + text
        self.is_reasoning = text.rfind("<think>") > text.rfind("</think>")
        return text

    def references(self, event):
        return [*filter(None, [event.media_url]), *event.media_urls]

    def is_repeat(self, text):
        said = self.read("\n".join(self.blocks), "final").text
        return re.findall(r"(?m)^ +|\S+", text) == re.findall(r"(?m)^ +|\S+", said)

    def identity(self, reference):
        return reference if re.match(r"(?i)(?!file:)\w+://", reference) else self.loader.locate(reference)

    async def load(self, place):
        if not isinstance(place, str):
            return self.loader.open(place)
        # Telegram takes only some kinds of file by URL.
        if self.style.hands_urls_over and (self.platform != "telegram" or kind_of(place) == "png"):
            return self.loader.admit(place)
        return await self.loader.fetch(place)

    def is_voice(self, part, item):
        return part.voice and self.platform != "control-ui" and kind_of(item) in ("ogg", "mp3")

    async def deliver(self, part, is_action):
        text, failed = self.render(self.rewrite(part.text)), []
        as_caption = self.style.captions and len(text) <= 1000
        if part.canvas or not as_caption:
            await self.say(text, part.canvas)
            text = ""
        for reference in part.references:
            try:
                place = self.identity(reference)
                if is_action or place not in self.delivered:
                    item = await self.load(place)
                    await self.send(text, media=[item], voice=self.is_voice(part, item))
                    self.delivered.add(place)
                    text = ""
            except (OSError, EOFError, ValueError, Refused, httpx.HTTPError):
                failed.append(reference)
        await self.say(text)
        await self.tell(failed)

    async def tell(self, failed):
        if failed:
            await self.say(f"Sorry, {len(failed)} of the attachments went astray.")

    def rewrite(self, text):
        if not self.style.rewrites_markdown or "`" in text:
            return text
        text = re.sub(r"(?m)^# (.*)", r"**\1**", re.sub(r"(?<!\*)\*(\w+)\*", r"_\1_", text))
        text = re.sub(r"(?<!!)\[([^\]]+)\]\((https://(?:[^()]|\([^()]*\))+)\)", r"\1 (\2)", text)
        return re.sub(r"(?m)^- ", "• ", text.replace("**", "*"))

    def render(self, text):
        return as_plain_text(text) if self.style.renders and self.platform == "generic" else text

    def split(self, text):
        pieces, longest = [], self.style.longest
        while len(text) > longest:
            cut = max(text.rfind("\n", 4, longest), 0) or max(text.rfind(" ", 0, longest), 0)
            piece, text = text[: cut or longest], text[cut + 1 if cut else longest :]
            if piece.count("```") % 2:
                piece, text = f"{piece}\n```", f"```\n{text}"
            pieces.append(piece)
        pieces.append(text)
        if self.style.numbers_parts and len(pieces) > 1:
            return [f"{piece}\n({number}/{len(pieces)})" for number, piece in enumerate(pieces, start=1)]
        return pieces

    async def say(self, text, canvas=()):
        for piece in self.split(text) if text.strip() or canvas else ():
            await self.send(piece, canvas=canvas)
            canvas = ()

    async def send(self, text, **extras):
        post = partial(self.chat.send, thread_id=self.thread_id)
        if await self.patiently(lambda: post(text, reply_to=self.target, **extras)) is MaybeDelivered:
            await self.patiently(lambda: post("Something may be missing."))

    async def patiently(self, call):
        for _ in range(4):
            try:
                return await call()
            except MaybeDelivered:
                return MaybeDelivered
            except RetryLater as error:
                await asyncio.sleep(error.retry_after)
        return None


def adapter(platform="generic", bot=Bot, **style):
    @asynccontextmanager
    async def start():
        queue = asyncio.Lock() if style.get("queues_turns") else nullcontext()

        async def deliver(turn):
            async with queue:
                await bot(turn, client, platform, Style(**style)).run()

        async with new_client() as client:
            yield deliver

    return start
