"""What a scenario says: the world, the agent's steps, and what the user must end up seeing."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from replyproof.errors import nearest, unknown
from replyproof.inputs.validation import Model, Problem, one_of
from replyproof.rules import FEATURES, OWN_RULE, RULES, Level, is_own_rule
from replyproof.scenario.inbound import Inbound, WrittenInbound
from replyproof.turn import EventKind

Kind = Literal["png", "jpeg", "gif", "pdf", "ogg", "mp3", "wav", "mp4", "elf", "exe"]
Call = Literal["any", "send", "upload", "edit", "delete", "prepare"]
Failure = Literal["rate-limit", "server-error", "refusal", "unreachable", "disconnect", "late-error", "slow"]

_MAY_NOT_SHOW = re.compile(r"\[(?s:.*\]|.*)(\(.*)?|MEDIA:.*|NO_REPLY")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_content(value: Any) -> Any:
    return {"kind": value} if isinstance(value, str) else value


def _as_payload(value: Any) -> Any:
    if isinstance(value, list):
        raise ValueError('expected a payload or text, but YAML reads [...] as a list; quote it, as in "[[tag]]"')
    return {"text": value} if isinstance(value, str) else value


def _has_text(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("an empty string is in every chat, so it checks nothing")
    return value


def _is_a_rule(name: str) -> str:
    if name in RULES or (is_own_rule(name) and not nearest(name, RULES, cutoff=0.85)):
        return name
    if nearest(name, RULES):
        raise ValueError(unknown("rule", name, RULES))
    raise ValueError(f"unknown rule {name!r}; `replyproof rules` lists them, and one of your own looks like mybot.tone")


Feature = Annotated[str, *one_of("feature", FEATURES)]
Features = Annotated[tuple[Feature, ...], BeforeValidator(_listed, json_schema_input_type=Feature | list[Feature])]
RuleId = Annotated[
    str,
    AfterValidator(_is_a_rule),
    Field(json_schema_extra={"anyOf": [{"enum": [*RULES]}, {"pattern": f"^{OWN_RULE}$"}]}),
]
Strings = Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Phrase = Annotated[str, BeforeValidator(_has_text)]
Phrases = Annotated[tuple[Phrase, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Seconds = Annotated[float, Field(ge=0, le=600)]


class Content(Model):
    kind: Kind | None = Field(None, description="A valid generated file of this kind, with bytes of its own.")
    size: str | None = Field(
        None, coerce_numbers_to_str=True, description="Bytes, as in 2048 or 6 MiB, or a platform limit: upload+1."
    )
    text: str | None = Field(None, description="A text file.")
    link: str | None = Field(None, description="Files only: a symbolic link to this path.")
    redirect: str | None = Field(None, description="Web only: redirect to this URL.")
    status: int | None = Field(None, ge=200, le=599, description="Web only: the HTTP status.")
    type: str | None = Field(None, description="Web only: the Content-Type, where it is not the content's own.")
    filename: str | None = Field(None, description="Web only: the name in Content-Disposition.")
    delay: Seconds = Field(0, description="Web only: seconds before the answer.")
    gzip: bool = Field(False, description="Web only: the body is sent with Content-Encoding: gzip.")
    cut_off: bool = Field(False, description="Web only: the body stops half way.")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        given = sum(value is not None for value in (self.kind, self.text, self.link, self.redirect))
        if given > 1 or (given == 0 and self.status is None):
            raise Problem("give one of kind, text, link, redirect or status")
        if self.size is not None and self.kind is None:
            raise Problem("size goes with kind", "size")
        return self

    @property
    def is_program(self) -> bool:
        return self.kind in ("elf", "exe") or (self.text or "").startswith("\x7fELF")


Contents = dict[str, Annotated[Content, BeforeValidator(_as_content, json_schema_input_type=Kind | Content)]]


class Preview(Model):
    kind: str | None = None
    surface: str | None = None
    render: str | None = None
    view_id: str | None = Field(None, alias="viewId")
    url: str | None = None
    title: str | None = None
    preferred_height: int | None = Field(None, alias="preferredHeight")
    sandbox: str | None = None
    class_name: str | None = Field(None, alias="className")
    style: str | None = None


class StoredBlock(Model):
    type: str
    preview: Preview


class ActionAttachment(Model):
    media: str


class Payload(Model):
    text: str | None = None
    message: str | None = Field(None, description="A message action's spelling of text.")
    media_url: str | None = Field(None, alias="mediaUrl")
    media_urls: Strings = Field((), alias="mediaUrls")
    media: str | None = Field(None, description="A message action's spelling of mediaUrl.")
    attachments: tuple[ActionAttachment, ...] = Field((), description="A message action's spelling of mediaUrls.")
    reply_to_id: str | None = Field(None, alias="replyToId")
    audio_as_voice: bool = Field(False, alias="audioAsVoice")
    content: tuple[StoredBlock, ...] = Field((), description="Stored content blocks, such as a canvas.")

    @model_validator(mode="after")
    def _has_one_spelling(self) -> Self:
        if self.text is not None and self.message is not None:
            raise Problem("give text or message, not both", "message")
        if self.media_url is not None and self.media is not None:
            raise Problem("give mediaUrl or media, not both", "media")
        return self

    @property
    def words(self) -> str:
        return self.text or self.message or ""

    @property
    def single(self) -> str | None:
        return self.media if self.media_url is None else self.media_url

    @property
    def several(self) -> tuple[str, ...]:
        return self.media_urls + tuple(attachment.media for attachment in self.attachments)

    @property
    def references(self) -> tuple[str, ...]:
        return ((self.single,) if self.single else ()) + self.several


Emitted = Annotated[Payload, BeforeValidator(_as_payload, json_schema_input_type=str | Payload)]


class Copy(Model):
    source: str = Field(alias="from", description="A key of files.")
    to: str = Field(description="Another key of files.")


class Step(Model):
    say: Strings | None = Field(None, description="Stream these deltas, then give their join as the final payload.")
    stream: Strings | None = Field(None, description="Stream these deltas, as a preview of the next block or final.")
    block: Emitted | None = Field(None, description="A finished block of the reply.")
    tool: Emitted | None = Field(None, description="A tool's result.")
    message: Emitted | None = Field(None, description="A message action.")
    final: Emitted | None = Field(None, description="The final payload.")
    commentary: Emitted | None = Field(None, description="A committed progress message.")
    reasoning: Strings | None = Field(None, description="The model's reasoning, as one event or several.")
    error: str | None = Field(None, description="The model fails, with this message. It ends the turn.")
    pause: Seconds | None = Field(None, description="The model stalls for so many seconds.")
    copies: Copy | None = Field(None, alias="copy", description="The agent overwrites one file with another.")

    @model_validator(mode="after")
    def _is_one_step(self) -> Self:
        if sum(value is not None for value in self.__dict__.values()) != 1:
            *others, last = (field.alias or name for name, field in type(self).model_fields.items())
            raise Problem(f"a step is exactly one of {', '.join(others)} or {last}, with a value")
        return self

    @property
    def deltas(self) -> tuple[str, ...]:
        return self.say or self.stream or ()

    @property
    def emitted(self) -> tuple[EventKind, Payload] | None:
        """The payload that ends this step."""
        if self.say is not None:
            return "final", Payload(text="".join(self.say))
        kinds: tuple[EventKind, ...] = ("final", "block", "tool", "message", "commentary")
        return next(((kind, self.__dict__[kind]) for kind in kinds if self.__dict__[kind] is not None), None)

    @property
    def internal(self) -> list[tuple[EventKind, str]]:
        """The events that are no part of the reply."""
        if self.error is not None:
            return [("error", self.error)]
        return [("reasoning", text) for text in self.reasoning or ()]


class Fault(Model):
    fail: Failure = Field(description="What goes wrong. The platform keeps the message of a disconnect or late-error.")
    call: Call = Field("any", description="any is a send, upload or edit; prepare asks for a place to upload to.")
    during: EventKind | None = Field(None, description="Only calls made while this was the agent's latest event.")
    containing: str | None = Field(None, description="Only calls whose text, or the key of whose file, has this in it.")
    at: int = Field(1, ge=1, description="The first matching call that fails.")
    times: int = Field(1, ge=1, description="How many matching calls fail.")
    seconds: Seconds = Field(3, description="The stated wait of a rate limit, or the delay of a slow call.")

    @property
    def loses_the_answer(self) -> bool:
        return self.fail in ("disconnect", "late-error")


class Expect(Model):
    text: str | None = Field(None, description="All of the settled text, compared word by word.")
    shows: Phrases = Field((), description="Strings that the settled chat shows, once each and in this order.")
    notice: bool | None = Field(None, description="Whether the user is told something beyond the agent's own text.")
    or_notice: bool = Field(False, description="Whether a notice may stand in for what shows and media ask for.")
    hides: Phrases = Field((), description="Strings that are never visible, not even in a preview.")
    at_most_once: Phrases = Field((), description="Strings that may be lost, but are never shown twice.")
    media: Strings | None = Field(None, description="Exactly what is attached, by its key in files or web.")
    any_order: bool = Field(False, description="Whether the attachments may come in any order.")
    strict_order: bool = Field(False, description="Whether text and media keep their order from step to step.")
    names: bool = Field(False, description="Whether each upload keeps its exact name.")
    may_attach: Strings = Field((), description="Attachments that may arrive once, or not at all.")
    voice: Strings | None = Field(None, description="Which attachments are voice notes.")
    reply_to: str | None = Field(None, description="current, none, or the id of a message.")
    replies: dict[Phrase, str] = Field({}, description="For a shown string, what the message that has it replies to.")
    canvas: tuple[Preview, ...] | None = Field(None, description="For each canvas, fields that its preview must have.")
    rendered: bool = Field(False, description="Whether no mark of the Markdown source may be left.")
    silent: bool = Field(False, description="Whether this turn posts nothing. Another turn is the control.")
    quotes: Literal["own"] | None = Field(None, description="A reply target is optional, but only this turn's message.")
    refused: Literal["none", "none-empty"] | None = Field(
        None, description="Which calls the platform may turn down: none, or none for being empty."
    )
    within: Seconds | None = Field(None, description="What is expected has arrived so long after the user asked.")

    @property
    def asks_for_something(self) -> bool:
        """Whether a target that sends nothing would fail."""
        arrives = self.shows or self.notice or self.media or self.voice or self.replies or self.canvas
        return bool(arrives or (self.text or "").strip() or self.reply_to not in (None, "none"))

    @property
    def forbids_something(self) -> bool:
        empty = () in (self.media, self.voice, self.canvas)
        return empty or bool(self.hides) or self.reply_to == "none" or self.notice is False


class TurnSpec(Model):
    origin: WrittenInbound = Field(default_factory=Inbound, alias="inbound", description="The user's message.")
    starts: Seconds | None = Field(None, description="In then: so long after the previous turn started, not after it.")
    mode: Literal["message-tool-only"] | None = Field(None, description="Only message actions are shown.")
    files: Contents = Field({}, description="Path to content. Relative paths are in the workspace.")
    faults: tuple[Fault, ...] = Field((), description="What the platform does wrong, and when.")
    steps: tuple[Step, ...] = Field(alias="turn", min_length=1, description="What the agent emits.")
    expect: Expect

    @property
    def inbound(self) -> str:
        return self.origin.text

    def payloads(self) -> Iterator[tuple[EventKind, Payload]]:
        return (emitted for step in self.steps if (emitted := step.emitted))

    @property
    def has_prose(self) -> bool:
        """Whether the agent says words that any target shows, whatever it makes of the directives."""
        if self.faults or self.expect.text is not None or self.expect.silent:
            return False
        shown = ("message",) if self.mode else ("message", "block", "final")
        texts = (_MAY_NOT_SHOW.sub("", payload.words) for kind, payload in self.payloads() if kind in shown)
        lines = (line for text in texts for line in text.splitlines() if any(map(str.isalnum, line)))
        return any(not any(hidden in line or line in hidden for hidden in self.expect.hides) for line in lines)


class Scenario(TurnSpec):
    id: str = Field(description="A unique name.")
    title: str = Field(description="One sentence.")
    rule: RuleId = Field(description="What it is about: a rule of the protocol, or one of your own.")
    level: Level | None = Field(None, description="should, where it asks for more than the protocol page does.")
    source: str | None = Field(None, description="The URL of a public report.")
    needs: Features = Field((), description="Features that the target must declare.")
    unless: Features = Field((), description="Features that the target must not declare.")
    web: Contents = Field({}, description="URL to content.")
    dns: dict[str, Strings] = Field({}, description="Host name to its address, or to several.")
    readable: Strings | None = Field(None, description="The folders that the agent may read.")
    cwd: str | None = Field(None, description="The process's current directory during the scenario.")
    session_cwd: str | None = Field(None, description="The session's working directory, where relative paths start.")
    fields_only: bool = Field(False, description="Whether a gateway may not write its attachments as MEDIA: lines.")
    splits: bool = Field(True, description="Whether to replay the stream cut in other places.")
    then: tuple[TurnSpec, ...] = Field((), description="Further turns.")

    @model_validator(mode="after")
    def _has_a_usable_id(self) -> Self:
        if not re.fullmatch(r"\S(.{0,198}\S)?", self.id) or not self.id.isprintable():
            raise Problem("an id is one line of 1 to 200 printable characters", "id")
        return self

    @model_validator(mode="after")
    def _is_no_stricter_than_its_rule(self) -> Self:
        if self.level == "must" and self.rule in RULES and RULES[self.rule].level == "should":
            raise Problem(
                f"{self.rule} is a SHOULD; only a rule of your own, such as mybot.tone, can be raised", "level"
            )
        return self

    @property
    def graded(self) -> Level:
        """Its level, whether given or its rule's."""
        return self.level or (RULES[self.rule].level if self.rule in RULES else "should")

    @property
    def goes_beyond_the_page(self) -> bool:
        return self.level == "should" and self.rule in RULES

    @property
    def turn_specs(self) -> tuple[TurnSpec, ...]:
        return (self, *self.then)

    @property
    def changes_files(self) -> bool:
        """Whether a play leaves the files otherwise than it found them."""
        copies = (step.copies for turn_spec in self.turn_specs for step in turn_spec.steps)
        return any(turn_spec.files for turn_spec in self.then) or any(copies)

    @property
    def rounds(self) -> tuple[tuple[int, ...], ...]:
        """The indexes of the turns, with those that run at once together."""
        rounds = [[0]]
        for index, turn_spec in enumerate(self.then, start=1):
            if turn_spec.starts is None:
                rounds.append([])
            rounds[-1].append(index)
        return tuple(map(tuple, rounds))

    @property
    def answered_turns(self) -> list[int]:
        """Those that silence fails. Where the expectations only forbid, the agent's prose is the control."""
        turns = list(enumerate(self.turn_specs))
        asking = [index for index, one in turns if one.expect.asks_for_something]
        return asking or [index for index, one in turns if one.expect.forbids_something and one.has_prose]
