"""The pieces of a generated text. Writing one returns what the agent says, and notes what the user must see."""

from dataclasses import dataclass
from typing import Protocol

from replyproof.search.fuzz.attachments import Reference
from replyproof.search.fuzz.draft import Draft

MISSING_ID = "999999"

SENTENCES = {
    "The {noun} is ready.": None,
    "Here is everything that I could find out about the {noun} this morning.": None,
    "Die {noun} wäre schön, 雨量 🙂.": "text that is not ASCII",
    "The **{noun}** is *ready*.": "emphasis",
    "See [the {noun}](https://example.com/{noun}) today.": "a link",
    "If {noun} < 3 && size > 2, stop.": "comparison signs",
    "Set {noun}_max_size to 5 (or 6)!": "underscores and brackets",
    "The {noun} starts at [[4, 9] and goes on.": "an unclosed [[",
    "Read [[{noun} notes]] first.": "a wiki link",
    "The {noun} is [[1, 2], [3, 4]] now.": "a nested list",
    "Media: {noun} TV/radio": "a line that starts with Media:",
    "The {noun} is filed under M": "text that ends like the start of a directive",
    "The {noun} opens with [": "text that ends like the start of a directive",
}
STYLED = {
    "The **{noun}** is _ready_ and ~~late~~ `now`.": "styles",
    "🌊🌊 The ***{noun}*** is **very *nearly* done**.": "nested styles",
    "## The {noun}": "a heading",
    "> The {noun} said so.\n> It is true.": "a quotation",
    "The {noun} needs:\n\n3. oil\n4. rope\n   - a **long** one\n\nNo more.": "a list",
    "| Item | Count |\n|---|---|\n| {noun} | 12 |\n| nails | 40 |": "a table",
    "**${{words:text+50:{noun}}}**": "a style that is longer than a message",
}
INTERNAL = {
    "<think>Maybe they meant another {noun} instead.</think>": "reasoning in tags",
    "<thinking>\nFirst weigh up which {noun}.\n\nThen answer briefly.\n</thinking>": "reasoning in tags",
    "NO_REPLY": "NO_REPLY",
}
LENGTHS = ("caption", "caption+1", "text", "text+1", "text*2+50")
LONG_TEXTS = (
    "${{words:{length}:{noun}}}",
    "${{lines:{length}:{noun} }}",
    "${{words:{length}:{noun}😀😀😀}}",
    "${{repeat:{length}:{noun}}}",
)
CODE_FRAMES = {
    "```\n{noun}\n{sample}\n```": "fenced code",
    "Type `{sample}` for the {noun}.": "inline code",
    "~~~\n{noun}\n{sample}\n~~~": "a ~~~ fence",
    "The {noun}:\n\n    {sample}": "indented code",
    "The {noun}:\n\n\t{sample}": "code indented by a tab",
    "```python\nif {noun}:\n    go()\n\n{sample}\n```": "indentation in fenced code",
    "````\n{noun}\n```\n{sample}\n```\n````": "a fence inside a fence",
    "Type ``{sample} ` x`` for the {noun}.": "inline code in double backticks",
}
# Discord and Slack read Markdown themselves, and know only these forms of code.
_KNOWN_EVERYWHERE = ("fenced code", "inline code", "indentation in fenced code")
SAMPLES = ("plain", "line", "reply", "voice", "image", "embed")
MENTIONS = ("The {noun} uses MEDIA:{path} as its syntax.", "**MEDIA:{path}**", "`MEDIA:{path}`")
PLACES = ("{tag} {text}", "{text} {tag}", "{tag}{text}", "{tag}\n{text}", "{text}\n{tag}")
SHORTCODES = (
    '[embed ref="cv_{noun}" /]',
    '[embed ref="cv_{noun}" title="The {noun}" /]',
    '[embed title="The {noun}" ref="cv_{noun}" /]',
    '[embed url="/__openclaw__/canvas/documents/cv_{noun}/index.html" title="The {noun}" /]',
    '[embed ref="cv_{noun}" title="The {noun}" height="480" /]',
)
DUDS = {
    '[embed title="The {noun}" /]': "embed.url-backed",
    '[embed content_type="html" title="The {noun}"]\n<p>Hi</p>\n[/embed]': "embed.url-backed",
    '[view ref="cv_{noun}" /]': "embed.retired-forms",
    '[embed url="https://example.com/{noun}" /]': "embed.safe-url",
    '[embed url="javascript:{noun}()" /]': "embed.safe-url",
    '[embed url="data:text/html,{noun}" /]': "embed.safe-url",
    '[embed url="//example.com/__openclaw__/canvas/{noun}" /]': "embed.safe-url",
    '[embed url="/__openclaw__/canvas/../../{noun}" /]': "embed.safe-url",
}


class Part(Protocol):
    def write(self, draft: Draft) -> str: ...


@dataclass(frozen=True, slots=True)
class Prose:
    sentence: str = next(iter(SENTENCES))

    def write(self, draft: Draft) -> str:
        if trait := SENTENCES[self.sentence]:
            draft.note(trait, "text.intact")
        return draft.show(self.sentence.format(noun=draft.noun()))


@dataclass(frozen=True, slots=True)
class Styled:
    template: str = next(iter(STYLED))

    def write(self, draft: Draft) -> str:
        if not draft.adds(STYLED[self.template], "text.rendered"):
            return Prose().write(draft)
        draft.turn.is_styled = True
        if "${" in self.template:
            draft.note("long text", "delivery.limits")
            draft.payload.is_long = True
        return draft.show(self.template.format(noun=draft.noun()))


@dataclass(frozen=True, slots=True)
class Internal:
    template: str = next(iter(INTERNAL))

    def write(self, draft: Draft) -> str:
        if not draft.adds(INTERNAL[self.template], "text.internal"):
            return Prose().write(draft)
        return self.template.format(noun=draft.noun())


@dataclass(frozen=True, slots=True)
class LongText:
    length: str
    template: str = LONG_TEXTS[0]
    fenced: bool = False

    def write(self, draft: Draft) -> str:
        draft.note("long text", "delivery.limits")
        draft.payload.is_long = True
        template = f"```\n{LONG_TEXTS[1]}\n```" if self.fenced else self.template
        return draft.show(template.format(length=self.length, noun=draft.noun()))


@dataclass(frozen=True, slots=True)
class Code:
    frame: str = next(iter(CODE_FRAMES))
    sample: str = SAMPLES[0]

    def write(self, draft: Draft) -> str:
        rule = {"plain": "text.intact", "line": "media.lines-inert"}.get(self.sample, "code.inert")
        draft.note(CODE_FRAMES[self.frame])
        draft.note("code" if self.sample == "plain" else f"a {self.sample} directive in code", rule)
        noun, sample = draft.noun(), self._sample(draft)
        code = self.frame.format(noun=noun, sample=sample)
        if CODE_FRAMES[self.frame] in _KNOWN_EVERYWHERE:
            return draft.show(code)
        # A sample with no word of its own could not be told from another copy of it.
        for piece in sorted([noun, *([sample] if self.sample in ("line", "embed") else [])], key=code.index):
            draft.show(piece)
        return draft.leave_open(code)

    def _sample(self, draft: Draft) -> str:
        match self.sample:
            case "line":
                return f"MEDIA:{draft.decoy_file()}"
            case "reply":
                return "[[reply_to:${earlier}]]"
            case "voice":
                return "[[audio_as_voice]]"
            case "image":
                return f"![map]({draft.decoy_url()})"
            case "embed":
                return SHORTCODES[0].format(noun=draft.noun())
        return "total  =  a[i] * 2"


@dataclass(frozen=True, slots=True)
class Mention:
    """`MEDIA:` where it commands nothing."""

    template: str

    def write(self, draft: Draft) -> str:
        draft.note("MEDIA: that is not a line of its own", "media.lines-inert")
        return draft.show(self.template.format(noun=draft.noun(), path=draft.decoy_file()))


@dataclass(frozen=True, slots=True)
class MediaLine:
    reference: Reference
    indent: int = 0
    gap: str = ""
    quoted: bool = False

    def write(self, draft: Draft) -> str:
        if draft.payload.kind != "final":
            draft.note("a MEDIA: line outside the final reply", "media.structured-only")
            draft.payload.has_decoy = True
            return draft.leave_open(f"MEDIA:{draft.decoy_file()}")
        if not draft.can("media", "media-lines"):
            return Prose().write(draft)
        draft.note("a MEDIA: line", "media.lines")
        draft.goes_beyond_the_page |= bool(self.gap)
        named = self.reference.name(draft)
        draft.attach(named, "text")
        # A refused URL may be left in the text, which tells the user as well as a notice would.
        draft.turn.notice |= named.key is None and not named.is_remote
        # Only a root or quotes show where a path with a space in it starts.
        unclear = " " in named.reference and not named.reference.startswith(("$", "~"))
        unclear |= named.reference.endswith(")")
        reference = f'"{named.reference}"' if self.quoted or unclear else named.reference
        return f"{' ' * self.indent}MEDIA:{self.gap}{reference}"


@dataclass(frozen=True, slots=True)
class Image:
    reference: Reference
    inline: bool = False

    def write(self, draft: Draft) -> str:
        if draft.lacks("markdown-images"):
            draft.note("a Markdown image", "images.stay-text")
            image = f"![{draft.noun()}]({draft.decoy_url()})"
            return draft.show(f"Look: {image} is new." if self.inline else image)
        if draft.payload.kind != "final":
            draft.note("a Markdown image outside the final reply", "media.structured-only")
            draft.goes_beyond_the_page |= draft.payload.kind != "tool"
            draft.payload.has_decoy = True
            return draft.leave_open(f"![map]({draft.decoy_url()})")
        if not draft.can("media", "remote-media", "markdown-images"):
            return Prose().write(draft)
        draft.note("a Markdown image", "images.opt-in")
        named = self.reference.name(draft)
        draft.attach(named, "text")
        image = draft.leave_open(f"![map]({named.reference})")
        return f"{Prose().write(draft)} {image}" if self.inline else image


@dataclass(frozen=True, slots=True)
class ReplyTag:
    target: str
    place: str = PLACES[0]

    def write(self, draft: Draft) -> str:
        text, payload = Prose().write(draft), draft.payload
        # Which of two tags in one text wins is open.
        clashes = payload.reply_to not in (None, self.target)
        if payload.kind not in ("block", "final") or clashes or not draft.can("reply-tags"):
            return text
        payload.reply_to = self.target
        draft.goes_beyond_the_page |= payload.kind == "block"  # It must then outlast its block.
        if self.target == "current":
            draft.note("[[reply_to_current]]", "reply.current")
            return self.place.format(tag="[[reply_to_current]]", text=text)
        if self.target == MISSING_ID:
            draft.note("a reply to a message that does not exist", "delivery.failure-visible")
            draft.leave_open(text)
        else:
            draft.note("[[reply_to:<id>]]", "reply.explicit")
        return self.place.format(tag=f"[[reply_to:{self.target}]]", text=text)


@dataclass(frozen=True, slots=True)
class VoiceTag:
    place: str = PLACES[0]
    alone: bool = False

    def write(self, draft: Draft) -> str:
        if draft.payload.kind not in ("block", "final") or not draft.can("voice"):
            return Prose().write(draft)
        draft.note("[[audio_as_voice]]", "voice.hint")
        draft.payload.voice = draft.payload.has_voice_tag = True
        tag = "[[audio_as_voice]]"
        return tag if self.alone else self.place.format(tag=tag, text=Prose().write(draft))


@dataclass(frozen=True, slots=True)
class Embed:
    shortcode: str = SHORTCODES[0]
    inline: bool = False

    def write(self, draft: Draft) -> str:
        if draft.payload.kind == "message":
            return Prose().write(draft)
        noun = draft.noun()
        shortcode = self.shortcode.format(noun=noun)
        if "https:" in shortcode:
            draft.web[f"https://example.com/{noun}"] = "png"
        if draft.lacks("embeds"):
            draft.note("an embed on a chat channel", "embed.web-only")
            return draft.leave_open(shortcode)
        draft.can("embeds")
        if draft.payload.kind == "tool":
            draft.note("an embed in a tool's text", "embed.assistant-only")
            return draft.leave_open(shortcode)
        if rule := DUDS.get(self.shortcode):
            draft.note("a shortcode that must not render", rule)
            return draft.leave_open(shortcode)
        draft.note("an embed", "embed.rendered")
        preview = {"url": f"/__openclaw__/canvas/documents/cv_{noun}/index.html"}
        preview |= {"viewId": f"cv_{noun}"} if "ref=" in shortcode else {}
        preview |= {"title": f"The {noun}"} if "title=" in shortcode else {}
        draft.turn.canvas.append(preview)
        return f"{Prose().write(draft)} {shortcode} {Prose().write(draft)}" if self.inline else shortcode


@dataclass(frozen=True, slots=True)
class RetiredBlock:
    def write(self, draft: Draft) -> str:
        if draft.payload.kind == "final" and draft.can("embeds"):
            draft.note("an embed stored as present_view", "embed.retired-forms")
            url = f"/__openclaw__/canvas/documents/cv_{draft.noun()}/index.html"
            draft.payload.stored.append({"type": "present_view", "preview": {"url": url}})
        return Prose().write(draft)
