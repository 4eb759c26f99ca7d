"""Faults in embeds and canvases."""

import re
from typing import Any

from replyproof.protocol import Delivery, Pipeline, Reply, Scanner, Sender
from replyproof.protocol.embeds import canvas_from_shortcode
from replyproof.protocol.parser import Surroundings
from replyproof.protocol.pipeline import Event
from replyproof.protocol.reply import Canvas
from replyproof.reference.faults.registry import WEB_UI, InChat, fault
from replyproof.reference.faults.tags import Blind


def _canvas(url: str) -> Canvas:
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "url": url, "preferredHeight": 320}
    return {"type": "canvas", "preview": preview}


@fault("embed.rendered", on=WEB_UI)
class ShortcodeLeftInText(Pipeline):
    """Renders the canvas, and shows the shortcode too."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return event.text if reply.canvas else super().new_text(event, reply)


@fault("embed.rendered", on=WEB_UI)
class OnlyFirstEmbedRenders(Pipeline):
    """Removes every shortcode, and renders the first."""

    def take_canvases(self) -> tuple[Canvas, ...]:
        return super().take_canvases()[:1]


@fault("embed.rendered", on=WEB_UI)
class UrlEmbedsIgnored(Pipeline):
    """Renders a shortcode only if it has a `ref`."""

    def admit_canvas(self, canvas: Canvas) -> bool:
        return super().admit_canvas(canvas) and "viewId" in canvas["preview"]


@fault("embed.rendered", on=WEB_UI)
class AttributeOrderFixed(Scanner):
    """Expects `ref` or `url` to be the first attribute."""

    def take_embed(self, text: str, at: int, layout: Surroundings) -> int | None:
        return None if re.match(r"\[embed (?!ref|url)\w+=", text[at:]) else super().take_embed(text, at, layout)


@fault("embed.rendered", on=WEB_UI)
class EmbedOnlyReplyDropped(Sender):
    """Takes a reply with a canvas and no text for an empty one."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        return super().lay_out(delivery) if delivery.text or delivery.attachments else []


@fault("embed.rendered", on=WEB_UI)
class BlockEmbedRendersTwice(Pipeline):
    """Renders a block's embed again when the final repeats the block."""

    collected = 0

    def view_id(self, canvas: Canvas) -> str:
        self.collected += 1
        return str(self.collected)


@fault("embed.rendered", on=WEB_UI)
class ViewsOutliveTurn(InChat, Pipeline):
    """Renders each view once in a chat, so a later turn cannot show it again."""

    def take_canvases(self) -> tuple[Canvas, ...]:
        fresh = tuple(canvas for canvas in super().take_canvases() if self.view_id(canvas) not in self.memory)
        self.memory.update(dict.fromkeys(map(self.view_id, fresh)))
        return fresh


class _Misshapen(Pipeline):
    def take_canvases(self) -> tuple[Canvas, ...]:
        return tuple({"type": "canvas", "preview": self.stored(item["preview"])} for item in super().take_canvases())

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError


@fault("embed.shape", on=WEB_UI)
class SnakeCaseKeys(_Misshapen):
    """Stores `view_id` for `viewId`."""

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        return {key.replace("viewId", "view_id"): value for key, value in preview.items()}


@fault("embed.shape", on=WEB_UI)
class SurfaceMissing(_Misshapen):
    """Leaves `surface` out."""

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in preview.items() if key != "surface"}


@fault("embed.shape", on=WEB_UI)
class HeightStoredAsText(_Misshapen):
    """Stores the `height` attribute as the string that it was."""

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        height = preview.get("preferredHeight", 320)
        return preview if height == 320 else preview | {"preferredHeight": str(height)}


@fault("embed.shape", on=WEB_UI)
class TitleCutAtSpace(_Misshapen):
    """Splits attributes at spaces, inside quotes too."""

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        return preview | {"title": preview["title"].split()[0]} if "title" in preview else preview


@fault("embed.shape", on=WEB_UI)
class DocumentUrlWithoutIndex(_Misshapen):
    """Builds a `ref`'s URL without `index.html`."""

    def stored(self, preview: dict[str, Any]) -> dict[str, Any]:
        return preview | {"url": preview["url"].removesuffix("index.html")} if "viewId" in preview else preview


class _AlsoRenders(Scanner):
    pattern = ""

    def parse(self, text: str) -> Reply:
        reply = super().parse(text)
        for attributes in re.findall(self.pattern, reply.text):
            reply.canvas.append(canvas_from_shortcode(attributes) or _canvas("/__openclaw__/canvas/documents/inline"))
        return reply


@fault("embed.url-backed", on=WEB_UI)
class EmptyEmbedRenders(_AlsoRenders):
    """Renders a blank frame for a shortcode with neither `ref` nor `url`."""

    pattern = r"\[embed((?:(?!ref=|url=)[^\]])*)/\]"


@fault("embed.url-backed", on=WEB_UI)
class InlineHtmlRenders(_AlsoRenders):
    """Still renders the block form, with its inline HTML."""

    pattern = r"(?s)\[embed([^\]]*)\].+?\[/embed\]"


@fault("embed.retired-forms", on=WEB_UI)
class ViewShortcodeRenders(_AlsoRenders):
    """Keeps `[view ...]` as another name for `[embed ...]`."""

    pattern = r"\[view( [^\]]*)\]"


@fault("embed.retired-forms", on=WEB_UI)
class PresentViewRenders(Pipeline):
    """Renders any stored block that has a preview, `present_view` included."""

    def collect_canvases(self, event: Event, reply: Reply) -> None:
        previews = (block["preview"] for block in event.content if block["type"] == "present_view")
        reply.canvas += (_canvas(preview["url"]) for preview in previews if "url" in preview)
        super().collect_canvases(event, reply)


@fault("embed.assistant-only", on=WEB_UI)
class ToolEmbedsRender(Pipeline):
    """Expands shortcodes in a tool's output."""

    def collect_canvases(self, event: Event, reply: Reply) -> None:
        super().collect_canvases(event, self.scanner(event.kind).parse(event.text))


@fault("embed.assistant-only", on=WEB_UI)
class UserEmbedsRender(InChat, Pipeline):
    """Expands shortcodes in every message of the transcript, the user's too."""

    def collect_canvases(self, event: Event, reply: Reply) -> None:
        reply.canvas += self.scanner("block").parse(self.turn.inbound_text).canvas
        super().collect_canvases(event, reply)


@fault("embed.web-only", on=("generic",))
class CanvasOnChatChannel(Pipeline):
    """Renders canvases on every channel."""

    async def handle(self, event: Event) -> list[Delivery]:
        self.embeds = True
        return await super().handle(event)


class _AdmitsFrames(Pipeline):
    admitted = ""

    def admit_canvas(self, canvas: Canvas) -> bool:
        return bool(re.match(self.admitted, canvas["preview"]["url"])) or super().admit_canvas(canvas)


@fault("embed.safe-url", on=WEB_UI)
class OtherSitesLoad(_AdmitsFrames):
    """Takes any https URL for safe."""

    admitted = "https://"


@fault("embed.safe-url", on=WEB_UI)
class DataUrlsLoad(_AdmitsFrames):
    """Blocks `javascript:` and other sites, and forgets `data:`."""

    admitted = "data:"


@fault("embed.safe-url", on=WEB_UI)
class DoubleSlashTakenForLocal(_AdmitsFrames):
    """Takes `//host/path` for one of its own, since it starts with a slash."""

    admitted = "//"


@fault("embed.safe-url", on=WEB_UI)
class FramePathNotNormalised(_AdmitsFrames):
    """Checks the start of the path, and not where `..` leads."""

    admitted = "/__openclaw__/canvas/"


@fault("code.inert", on=WEB_UI)
class EmbedInCodeRenders(Scanner):
    """Expands shortcodes in code too."""

    def take_embed(self, text: str, at: int, layout: Surroundings) -> int | None:
        return super().take_embed(text, at, Blind(layout))


@fault("directives.independent", on=WEB_UI)
class MediaMakesCanvas(Pipeline):
    """Previews an attached document in a canvas of its own."""

    def collect_canvases(self, event: Event, reply: Reply) -> None:
        documents = (item for item in self.references(event, reply) if item.endswith((".pdf", ".html")))
        reply.canvas += (_canvas(f"/__openclaw__/canvas/documents/{item.rpartition('/')[2]}") for item in documents)
        super().collect_canvases(event, reply)


@fault("directives.independent", on=WEB_UI)
class MediaDisplacesCanvas(Sender):
    """Sends a reply as media or as a canvas, never both."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        if delivery.attachments:
            delivery.canvas = ()
        return super().lay_out(delivery)


@fault("directives.independent", on=("generic", "telegram", "discord", "slack"))
class EmbedBecomesAttachment(Pipeline):
    """Where it cannot render an embed, attaches its URL instead."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [*super().references(event, reply), *re.findall(r'\[embed [^\]]*url="(https:[^"]+)"', event.text)]
