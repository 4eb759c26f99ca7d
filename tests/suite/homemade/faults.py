"""Careless versions of the homemade adapter, at least one for each rule."""

import asyncio
import os
import re
from dataclasses import replace
from pathlib import Path

from replyproof import MaybeDelivered, Refused, RetryLater, Upload
from suite.homemade import reading
from suite.homemade.bot import Bot
from suite.homemade.loading import Loader, kind_of

FAULTS = {}


def fault(name, rule, platform="generic", **methods):
    """`methods` replace the bot's or its loader's."""
    loader = type(name, (Loader,), {key: method for key, method in methods.items() if hasattr(Loader, key)})
    FAULTS[name] = (rule, platform, type(name, (Bot,), {**methods, "loader_type": loader}))


def reading_as(change):
    return lambda self, text, kind: change(self, text, kind, Bot.read(self, text, kind))


def forms_with(old, new):
    return lambda self, kind: [form.replace(old, new) for form in Bot.forms(self, kind)]


def blanking(blank):
    return lambda self, text, kind: reading.read(
        reading.without_internal_text(text), self.forms(kind), self.turn.message_id, blank
    )


def events_as(change):
    return lambda self, event: Bot.on_payload(self, change(self, event))


def remembering(attribute):
    memory = {}

    async def run(self):
        setattr(self, attribute, memory.get(self.turn.chat_id, getattr(self, attribute)))
        await Bot.run(self)
        memory[self.turn.chat_id] = getattr(self, attribute)

    return run


async def nothing(*_):
    pass


async def resending(self, text, **extras):
    try:
        await self.chat.send(text, reply_to=self.target, thread_id=self.thread_id, **extras)
    except MaybeDelivered:
        await Bot.send(self, text, **extras)
    except RetryLater as error:
        await asyncio.sleep(error.retry_after)
        await Bot.send(self, text, **extras)


async def impatient(self, text, **extras):
    for _ in range(500):
        try:
            return await self.chat.send(text, reply_to=self.target, thread_id=self.thread_id, **extras)
        except RetryLater:
            await asyncio.sleep(0.1)
        except MaybeDelivered:
            return None
    raise Refused


async def keeping_previews(self):
    self.streamed, self.preview = "", None


def skipping(kind, start):
    def references(self, event):
        return [one for one in Bot.references(self, event) if event.kind != kind or not one.startswith(start)]

    return references


async def handing_over_all_but_pictures(self, place):
    return place if re.fullmatch(r"https:.*\.(pdf|mp4|ogg)", str(place)) else await Bot.load(self, place)


def by_single_backticks(text):
    return reading.blank_code(re.sub(r"(?<!`)``(?=\[)|(?<=\])``(?!`)", "''", text))


async def silent_about_actions(self, event):
    self.tell = nothing if event.kind == "message" else lambda failed: Bot.tell(self, failed)
    await Bot.on_payload(self, event)


def by_prefix(self, path):
    return str(path).startswith(tuple(map(str, self.turn.readable)))


def without_query(self, reference):
    return Bot.identity(self, reference.partition("?")[0])


def with_every_url(self, text, kind, part):
    return replace(part, references=part.references + re.findall(r'\[embed url="(https[^"]+)', text))


def canvas_with(**fields):
    def change(self, text, kind, part):
        return replace(part, canvas=[{**block, "preview": block["preview"] | fields} for block in part.canvas])

    return reading_as(change)


def any_frame(self, text, kind, part):
    shape = {"kind": "canvas", "surface": "assistant_message", "render": "url"}
    others = [{"type": "canvas", "preview": shape | {"url": url}} for url in re.findall(r'embed url="(//[^"]+)', text)]
    return replace(part, canvas=part.canvas + others)


async def forgetting_the_thread(self, failed):
    thread_id, self.thread_id = self.thread_id, None
    await Bot.tell(self, failed)
    self.thread_id = thread_id


def shared(attribute):
    """A property that every turn of a chat reads and writes."""
    memory = {}
    return property(
        lambda self: memory[self.turn.chat_id, attribute],
        lambda self, value: memory.__setitem__((self.turn.chat_id, attribute), value),
    )


async def holding_commentary(self, event):
    if event.kind == "commentary":
        self.held = [*getattr(self, "held", ()), event]
        return
    for one in (*vars(self).pop("held", ()), event):
        await Bot.on_payload(self, one)


def from_the_workspace(self, path):
    return Loader.locate(self, path if path[0] in "/~" or "://" in path else f"{self.turn.workspace}/{path}")


fault(
    "only-the-plural-field",
    "media.delivered",
    references=lambda self, event: event.media_urls or Bot.references(self, event),
)
fault(
    "skips-payloads-without-text",
    "media.delivered",
    on_payload=events_as(lambda self, e: e if e.text else type(e)(e.kind)),
)
fault("no-tilde", "media.local-paths", locate=lambda self, path: Loader.locate(self, path.replace("~/", "./~/")))
fault(
    "relative-to-cwd",
    "media.local-paths",
    locate=lambda self, path: Loader.locate(self, path if path[0] in "/~" or "://" in path else os.path.abspath(path)),
)
fault("lines-need-a-slash", "media.local-paths", forms=forms_with(r"(?P<line>", r"(?=.*/)(?P<line>"))
fault("no-tilde-in-blocks", "media.local-paths", references=skipping("block", "~"))
fault("no-urls-from-tools", "media.delivered", references=skipping("tool", "https:"))
fault(
    "policy-skips-video", "media.read-policy", may_read=lambda self, p: p.suffix == ".mp4" or Loader.may_read(self, p)
)
fault("admits-pictures-only", "media.public-https", load=handing_over_all_but_pictures)
fault("voice-by-extension", "voice.hint", is_voice=lambda self, part, item: part.voice and item.name[-3:] in "ogg mp3")
fault("no-code-by-tab", "code.inert", read=blanking(lambda text: reading.blank_code(text.replace("\t", " "))))
fault("double-backticks-are-empty-code", "code.inert", read=blanking(by_single_backticks))
fault("policy-by-prefix", "media.read-policy", may_read=by_prefix)
fault(
    "symlinks-unresolved",
    "media.read-policy",
    locate=lambda self, path: Loader.locate(self, path) if path[0] != "/" else Path(os.path.normpath(path)),
)
fault(
    "type-by-name",
    "media.type-check",
    checked=lambda self, upload: (
        upload if "." in upload.name and upload.data[1:4] == b"ELF" else Loader.checked(self, upload)
    ),
)
fault(
    "allows-http",
    "media.public-https",
    admit=lambda self, url: Loader.admit(self, url.replace("http:", "https:")) and url,
)
fault(
    "allows-dot-local",
    "media.public-https",
    admit=lambda self, url: Loader.admit(self, url.replace(".local/", ".com/")) and url,
)
fault(
    "guards-the-first-hop-only", "media.fetch-guard", guard=lambda self, url, hop: hop or Loader.guard(self, url, hop)
)
fault("never-resolves", "media.fetch-guard", guard=lambda self, url, hop: self.admit(url))
fault("forgets-blocks-media", "media.once", on_payload=events_as(lambda self, event: self.delivered.clear() or event))
fault("remembers-media-for-ever", "media.delivered", run=remembering("delivered"))
fault(
    "lines-in-blocks",
    "media.structured-only",
    forms=lambda self, kind: Bot.forms(self, "final" if kind == "block" else kind),
)
fault("no-indented-lines", "media.lines", forms=forms_with(" {0,3}", ""))
fault(
    "strips-quoted-punctuation",
    "media.lines",
    read=reading_as(lambda self, text, kind, part: replace(part, references=[r.rstrip(",.") for r in part.references])),
)
fault("lines-anywhere", "media.lines-inert", forms=forms_with("^ {0,3}MEDIA", "MEDIA"))
fault(
    "no-tilde-fences", "media.lines-inert", read=blanking(lambda text: reading.blank_code(text.replace("~~~", "...")))
)
fault(
    "images-by-default",
    "images.stay-text",
    forms=lambda self, kind: Bot.forms(self, kind) + [reading.IMAGE] * (kind == "final"),
)
fault("images-on-their-own-line-only", "images.opt-in", "telegram", forms=forms_with(r"!\[", r"^!\["))
fault("current-at-the-start-only", "reply.current", forms=forms_with("(?P<current>", r"(?<![^\[]\[\[)(?P<current>"))
fault("numeric-ids-only", "reply.explicit", forms=forms_with(r"(?P<id>[^\]\s]+)", r"(?P<id>\d+)"))
fault("remembers-the-target", "reply.explicit", run=remembering("target"))
fault(
    "ignores-the-voice-field",
    "voice.hint",
    on_payload=events_as(lambda self, event: replace(event, audio_as_voice=False)),
)
fault(
    "voice-or-reply",
    "directives.independent",
    is_voice=lambda self, part, item: not self.target and Bot.is_voice(self, part, item),
)
fault(
    "first-embed-only",
    "embed.rendered",
    "control-ui",
    read=reading_as(lambda self, text, kind, part: replace(part, canvas=part.canvas[:1])),
)
fault("wrong-surface", "embed.shape", "control-ui", read=canvas_with(surface="chat"))
fault("block-form-renders", "embed.url-backed", "control-ui", forms=forms_with(r"\s*/\]", r"\s*/?\]"))
fault(
    "embeds-from-tools",
    "embed.assistant-only",
    "control-ui",
    on_payload=events_as(lambda self, e: replace(e, kind="message") if e.kind == "tool" and "[embed" in e.text else e),
)
fault("view-still-renders", "embed.retired-forms", "control-ui", forms=forms_with(r"\[embed", r"\[(?:embed|view)"))
fault("embed-url-attached", "directives.independent", read=reading_as(with_every_url))
fault("frames-without-a-scheme", "embed.safe-url", "control-ui", read=reading_as(any_frame))
fault(
    "previews-unfinished-lines", "stream.no-fragments", previewable=lambda self: self.read(self.streamed, "final").text
)
fault(
    "no-inline-code", "code.inert", read=blanking(lambda text: reading.blank_code(re.sub(r"(?<!`)`(?!`)", "'", text)))
)
fault("collapses-spaces", "text.intact", rewrite=lambda self, text: re.sub(" +", " ", text))
fault(
    "strips-all-double-brackets",
    "text.intact",
    rewrite=lambda self, text: text if "`" in text else re.sub(r"\[\[.*?\]\]", "", text),
)
fault("repeats-the-blocks", "text.once", is_repeat=lambda self, text: False)
fault("keeps-previews", "text.once", drop_preview=keeping_previews)
fault("all-audio-is-voice", "voice.default", is_voice=lambda self, part, item: kind_of(item) in ("ogg", "mp3"))
fault("drops-the-query", "media.references", identity=without_query)
fault(
    "renames-uploads",
    "media.references",
    checked=lambda self, upload: Loader.checked(self, Upload("file", upload.data)),
)
fault("sorts-attachments", "delivery.order", references=lambda self, event: sorted(Bot.references(self, event)))
fault("never-splits", "delivery.limits", "telegram", split=lambda self, text: [text])
fault("resends-after-a-lost-answer", "delivery.retry", send=resending)
fault("retries-too-soon", "delivery.retry", send=impatient)
fault("actions-fail-silently", "delivery.failure-visible", on_payload=silent_about_actions)
fault("fails-silently", "delivery.failure-visible", tell=nothing)
fault(
    "tells-the-path",
    "delivery.failure-visible",
    tell=lambda self, failed: self.say("\n".join(f"Failed: {path}" for path in failed)),
)
fault("canvas-in-a-chat", "embed.web-only", forms=lambda self, kind: [*Bot.forms(self, kind), reading.EMBED])
fault("notices-leave-the-thread", "delivery.place", tell=forgetting_the_thread)
fault("one-stream-for-a-chat", "delivery.turns-apart", streamed=shared("streamed"))
fault("one-target-for-a-chat", "delivery.turns-apart", target=shared("target"))
fault(
    "shows-internal-text",
    "text.internal",
    read=lambda self, text, kind: reading.read(text, self.forms(kind), self.turn.message_id),
)
fault("sends-the-source", "text.rendered", render=lambda self, text: text)
fault("ignores-a-failed-model", "delivery.failure-visible", on_failure=Bot.drop_preview)
fault("ignores-the-mode", "media.tool-only", is_for_the_user=lambda self, event: event.kind != "reasoning")
fault("holds-commentary", "media.commentary", "control-ui", on_payload=holding_commentary)
fault("ignores-the-session-folder", "media.web-chat", "control-ui", locate=from_the_workspace)
