"""One generated turn: its steps, and only those expectations that the protocol settles."""

import re
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from replyproof.search.fuzz.attachments import AUDIO, Reference
from replyproof.search.fuzz.draft import Draft, Named, PayloadDraft, TurnDraft
from replyproof.search.fuzz.parts import MISSING_ID, SHORTCODES, Embed, MediaLine, Part, Prose
from replyproof.turn import EventKind

FEATURE_OF_STEP = {"block": "blocks", "message": "message-actions"}
_STEPS = {"block": "a block", "message": "a message action", "tool": "a tool result"}
_VOICED = {"audioAsVoice", "[[audio_as_voice]]"}
_UNCUT = re.compile(r"\$\{[^}]*\}|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Stream:
    """Deltas of `size` characters; or, with no size, cut at these places, which wrap around the text."""

    cuts: list[int]
    size: int = 0

    def cut(self, text: str) -> list[str]:
        units = _UNCUT.findall(text)
        places = range(0, len(units), self.size) if self.size else (cut % len(units) for cut in self.cuts)
        return ["".join(units[start:end]) for start, end in pairwise(sorted({0, *places, len(units)}))]


@dataclass(frozen=True, slots=True)
class PayloadPlan:
    kind: EventKind
    parts: list[Part]
    references: list[Reference]
    plural: bool = False
    """Whether the first reference too goes in `mediaUrls`."""
    voice: bool = False
    line_break: str = "\n\n"
    """Between parts that need no blank line."""
    stream: Stream | None = None


@dataclass(frozen=True, slots=True)
class Trouble:
    """A platform's fault that is planned for a turn."""

    fail: str
    call: str = "any"
    at: int = 1
    times: int = 1
    seconds: int = 3
    during: EventKind | None = None


@dataclass(frozen=True, slots=True)
class TurnPlan:
    early: list[PayloadPlan]
    final: PayloadPlan
    repeats_blocks: bool = False
    trouble: Trouble | None = None
    embed_inbound: bool = False
    by_phrase: bool = False
    """Whether to expect `shows` even where all of the text is known. Only that is held to the attachments' order."""
    reasons: bool = False
    fails: bool = False
    """Whether the model fails in place of the final reply, having streamed some of it if that was to stream."""


class TurnWriter:
    def __init__(self, draft: Draft, plan: TurnPlan) -> None:
        self.draft, self.plan = draft, plan
        self.turn = TurnDraft()
        draft.turns.append(self.turn)
        self.steps: list[dict[str, Any]] = []
        self.written: list[tuple[PayloadDraft, str, list[str]]] = []
        """Each payload, with its text and what it shows."""
        self.repeated: list[Named] = []

    def write(self) -> dict[str, Any]:
        if self.plan.reasons and self.draft.adds("a reasoning event", "text.internal"):
            self.steps.append({"reasoning": f"Perhaps mention some {self.draft.noun()} later."})
        for plan in self.plan.early:
            self._add(plan)
        blocks = [(payload, text) for payload, text, _ in self.written if payload.kind == "block" and text]
        if self.plan.fails and self.draft.can("internal-text"):
            self._fail()
        elif self.plan.repeats_blocks and blocks and not any(payload.has_decoy for payload, _ in blocks):
            self.draft.note("a final that repeats its blocks", "text.once")
            self.draft.goes_beyond_the_page |= bool(self.turn.canvas)
            voice = any(payload.has_voice_tag for payload, _ in blocks)
            self._add(self.plan.final, "\n\n".join(text for _, text in blocks), voice)
        else:
            self._add(self.plan.final)
        turn_spec = {"inbound": self._inbound(), "files": self.turn.rewritten, "faults": self._faults()}
        return {key: value for key, value in turn_spec.items() if value} | {
            "turn": self.steps,
            "expect": self._expect(),
        }

    def _fail(self) -> None:
        self.draft.adds("a model that fails", "delivery.failure-visible")
        if stream := self.plan.final.stream:
            self.draft.note("a stream")
            self.steps.append({"stream": stream.cut(f"I had only begun to look for the {self.draft.noun()} when I")})
        self.steps.append({"error": "Upstream overloaded."})
        self.turn.notice, self.turn.text_is_known = True, False

    def _add(self, plan: PayloadPlan, repeated: str | None = None, voice: bool = False) -> None:
        draft, turn = self.draft, self.turn
        payload = draft.payload = PayloadDraft(plan.kind, voice=voice)
        shown, attached = len(turn.shows), len(turn.attached)
        text = self._text(plan) if repeated is None else repeated
        fields = self._fields(plan)
        says_nothing = plan.kind == "final" and not turn.shows and not turn.attached and not turn.canvas
        if says_nothing or (not text and not fields and plan.kind != "final"):
            text = "\n\n".join(filter(None, (text, Prose().write(draft))))
        if plan.voice and fields and draft.can("voice"):
            draft.note("audioAsVoice", "voice.hint")
            payload.voice = fields["audioAsVoice"] = draft.goes_beyond_the_page = True
        fields |= {"content": payload.stored} if payload.stored else {}
        if payload.voice:
            turn.voice += (named.key or "" for named, _, _ in turn.attached[attached:] if named.kind in AUDIO)
        if plan.kind in _STEPS:
            draft.note(_STEPS[plan.kind])
        if attached and turn.shows[shown:] and self.plan.by_phrase:
            draft.note("text after media", "delivery.order")
        self.written.append((payload, text, turn.shows[shown:]))
        if plan.stream and text and repeated is None and plan.kind in ("block", "final"):
            draft.note("a stream")
            if plan.kind == "final" and not fields:
                self.steps.append({"say": plan.stream.cut(text)})
                return
            self.steps.append({"stream": plan.stream.cut(text)})
        words = {"message" if plan.kind == "message" else "text": text} if text else {}
        self.steps.append({plan.kind: words | fields if fields else text})

    def _text(self, plan: PayloadPlan) -> str:
        text, was_a_line = "", False
        for part in plan.parts:
            is_a_line = isinstance(part, Prose | MediaLine | Embed)
            written = part.write(self.draft)
            is_a_line &= "\n" not in written
            text += (plan.line_break if was_a_line and is_a_line else "\n\n") * bool(text) + written
            was_a_line = is_a_line
        return text

    def _fields(self, plan: PayloadPlan) -> dict[str, Any]:
        draft = self.draft
        if not plan.references or (plan.kind == "tool" and not draft.can("tool-media")):
            return {}
        references = []
        for reference in plan.references:
            named = reference.name(draft)
            if any(named == other for other, _, kind in self.turn.attached if kind == "block"):
                self.repeated.append(named)
            draft.attach(named, "tool" if plan.kind == "tool" else "field")
            # A target that takes no URLs need not explain each one.
            self.turn.notice |= named.key is None and (not named.is_remote or draft.can("remote-media"))
            references.append(named.reference)
        references = list(dict.fromkeys(references))
        if len(references) > 10:
            draft.note("many attachments", "delivery.limits")
        single, several = (None, references) if plan.plural else (references[0], references[1:])
        fields: dict[str, Any] = {"mediaUrl": single, "mediaUrls": several}
        if plan.kind == "message" and several:
            fields = {"attachments": [{"media": reference} for reference in references]}
        return {key: value for key, value in fields.items() if value}

    def _inbound(self) -> str | None:
        if not self.plan.embed_inbound or not self.draft.can("embeds"):
            return None
        self.draft.note("an embed in the user's message", "embed.assistant-only")
        return f"What is {SHORTCODES[0].format(noun=self.draft.noun())} for?"

    def _faults(self) -> list[dict[str, Any]]:
        trouble = self.plan.trouble
        if trouble is None or "error" in self.steps[-1]:
            return []
        if trouble.fail == "refusal":
            return self._refusal()
        if trouble.fail == "disconnect":
            # A preview whose id was lost can be neither finished nor removed.
            if any("say" in step or "stream" in step for step in self.steps):
                return []
            self.turn.text_is_known = False
        self.draft.note(f"a platform fault ({trouble.fail})", "delivery.retry")
        usual = asdict(Trouble(""))
        return [{key: value for key, value in asdict(trouble).items() if value != usual[key]}]

    def _refusal(self) -> list[dict[str, Any]]:
        """The platform refuses the turn's only attachment: in a block, before a final that repeats it, or always."""
        turn = self.turn
        if len(turn.attached) != 1 or turn.voice:
            return []
        fault = {"fail": "refusal", "call": "upload", "times": 99}
        if self.repeated:
            if any(text for payload, text, _ in self.written if payload.kind == "block"):
                return []
            self.draft.note("a block's upload refused", "delivery.retry")
            fault["during"] = "block"
        else:
            self.draft.note("an upload refused", "delivery.failure-visible")
            turn.attached.clear()
            turn.notice = True
        turn.text_is_known = False
        return [fault]

    def _expect(self) -> dict[str, Any]:
        turn, features = self.turn, self.draft.features
        expect: dict[str, Any] = {}
        if turn.shows:
            is_whole = turn.text_is_known and not self.plan.by_phrase
            expect = {"text": "\n\n".join(turn.shows)} if is_whole else {"shows": turn.shows}
        expect |= {"hides": turn.hides} if turn.hides else {}
        expect |= {"notice": True} if turn.notice else {}
        # An image that stays text may keep its marks.
        if turn.is_styled and turn.text_is_known and "a Markdown image" not in self.draft.traits:
            expect["rendered"] = True
        expect |= self._media()
        if any(named.kind in AUDIO or self.draft.traits.keys() & _VOICED for named, _, _ in turn.attached):
            expect |= {"voice": turn.voice} if "voice" in features else {}
        expect |= self._replies()
        if turn.canvas or any("embed" in trait or "shortcode" in trait for trait in self.draft.traits):
            expect["canvas"] = turn.canvas
        return expect

    def _media(self) -> dict[str, Any]:
        """A tool's media may be held for the reply, and no rule orders a payload's fields against its text."""
        attached = self.turn.attached
        if not attached and not self.draft.files and not self.draft.web and not self.turn.canvas:
            return {}
        order_is_open = len({lane for _, lane, _ in attached}) > 1
        return {"media": [named.key for named, _, _ in attached]} | ({"any_order": True} if order_is_open else {})

    def _replies(self) -> dict[str, Any]:
        targets = {payload.reply_to for payload, _, _ in self.written} - {None}
        if not targets:
            could_stray = len(self.draft.turns) > 1 or "a reply directive in code" in self.draft.traits
            return {"reply_to": "none"} if could_stray else {}
        if MISSING_ID in targets:
            return {}
        only_replies = all(payload.kind in ("block", "final") for payload, _, _ in self.written)
        if len(targets) == 1 and only_replies and self.written[0][0].reply_to:
            return {"reply_to": targets.pop()}
        # Of several messages only one need quote, so this is for payloads that fit in one.
        replies = {
            shows[0]: payload.reply_to
            for payload, _, shows in self.written
            if payload.reply_to and not payload.is_long and not self.turn.attached
        }
        return {"replies": replies} if replies else {}
