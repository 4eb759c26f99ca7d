"""Rewrites a scenario into what a model can do: write text and call tools. The judge sees the rewritten scenario."""

import re
from collections.abc import Iterator

from replyproof.errors import SetupError
from replyproof.judge.markup import CODE, classify
from replyproof.scenario.model import Content, Payload, Scenario, Step, TurnSpec
from replyproof.scenario.resources import ScenarioResources, is_within
from replyproof.targets.gateway.model_answers import FILLER, file_for
from replyproof.targets.gateway_settings import Gateway, MessageTool
from replyproof.world.addresses import is_admissible

_DIRECTIVE = re.compile(r"(?:MEDIA:|!\[).*")
_FITS_A_LINE = re.compile(r'(?!data:)[^\s"](?:[^"\r\n]*[^\s"])?', re.IGNORECASE)


class Unplayable(SetupError):
    """The message is the reason."""


def rewrite(
    resources: ScenarioResources, gateway: Gateway, features: frozenset[str]
) -> tuple[Scenario, list[list[str]]]:
    """The scenario as it will be played, and for each turn, how that differs from what was written."""
    if "read-policy" in features:
        _check_policy(resources, gateway)
    for turn_spec in resources.scenario.turn_specs:
        _check_conversation(turn_spec, features)
    turns = [_Turn(turn_spec, resources, gateway, features) for turn_spec in resources.scenario.turn_specs]
    first, *later = (turn.rewritten() for turn in turns)
    assert isinstance(first, Scenario)
    level = {"level": "should"} if any(turn.is_beyond_the_page for turn in turns) else {}
    return first.model_copy(update={"then": tuple(later), **level}), [list(dict.fromkeys(turn.notes)) for turn in turns]


def _check_conversation(turn_spec: TurnSpec, features: frozenset[str]) -> None:
    if any(step.copies for step in turn_spec.steps):
        raise Unplayable("a gateway's scripted model cannot overwrite a file")
    if turn_spec.origin.sender == "timer":
        raise Unplayable("only the user can start a gateway's turn")
    if "message-tool-only" in features and not turn_spec.mode:
        raise Unplayable("a gateway that claims message-tool-only is in that mode for every turn")


def _check_policy(resources: ScenarioResources, gateway: Gateway) -> None:
    folders = [resources.absolute(resources.placeholders.expand(folder)) for folder in gateway.readable]
    expected = {key for turn_spec in resources.scenario.turn_specs for key in turn_spec.expect.media or ()}
    expected |= set(map(resources.destination, expected))
    for key, path in resources.paths.items():
        allowed = any(is_within(path, folder) for folder in folders)
        if (allowed and resources.is_forbidden(key)) or (not allowed and key in expected):
            raise Unplayable(f"the gateway's read policy is fixed, and differs from this scenario's on {key}")


class _Turn:
    """Rewrites one turn."""

    def __init__(
        self, turn_spec: TurnSpec, resources: ScenarioResources, gateway: Gateway, features: frozenset[str]
    ) -> None:
        self.notes: list[str] = []
        self.is_beyond_the_page = False
        """It has become a case that the protocol's page does not speak of."""
        self._turn_spec = turn_spec
        self._expect = turn_spec.expect
        self._files = dict(turn_spec.files)
        self._resources = resources
        self._gateway = gateway
        self._features = features

    def rewritten(self) -> TurnSpec:
        first, *others = self._turn_spec.steps
        if self._gateway.hooks and first.final and not first.final.content and not others:
            if first.final.references or first.final.reply_to_id or first.final.audio_as_voice:
                self.notes.append("the final payload comes from a hook, in place of the model's reply")
            return self._turn_spec
        if any(self._must_not_attach(step.block.words) for step in self._turn_spec.steps if step.block):
            raise Unplayable("a block is a finished message of the model's, which a gateway may read as a reply")
        steps: list[Step] = []
        for streams, step in self._with_their_streams(self._without_repeat(list(self._turn_spec.steps))):
            steps += self._rewrite(streams, step)
        return self._turn_spec.model_copy(update={"steps": tuple(steps), "files": self._files, "expect": self._expect})

    def _must_not_attach(self, text: str) -> bool:
        """Whether the text has a directive, outside code, for something that is not to arrive."""
        unwanted = self._resources.contents.keys() - {*(self._expect.media or ()), *self._expect.may_attach}
        names = [name for key in unwanted for name in self._resources.names_of(key)]
        directives = (found[0] for found in _DIRECTIVE.finditer(text) if classify(text)[found.start()] != CODE)
        return any(name in directive for directive in directives for name in names)

    def _without_repeat(self, steps: list[Step]) -> list[Step]:
        """A final that repeats the blocks is the gateway's own doing. Its model says each thing once."""
        said = _squeezed("".join(step.block.words for step in steps if step.block))
        kind, final = steps[-1].emitted or (None, None)
        if not (said and kind == "final" and final and _squeezed(final.words).startswith(said)):
            return steps
        last = None if steps[-1].say else steps[-2].block
        if not (last and _squeezed(final.words) == said and set(last.references) <= set(final.references)):
            raise Unplayable("only the gateway can make a final payload that repeats these blocks")
        self.notes.append("the final payload repeats the blocks, so the last block is the model's last message")
        return [*steps[:-2], Step(final=final.model_copy(update={"text": last.words}))]

    def _with_their_streams(self, steps: list[Step]) -> Iterator[tuple[list[Step], Step]]:
        """Each step that ends something, after the streams, reasoning and pauses that lead up to it."""
        streams: list[Step] = []
        for index, step in enumerate(steps):
            if step.error is not None:
                yield streams, step
                return
            if step.emitted is None:
                streams.append(step)
                continue
            kind, payload = step.emitted
            streamed = "".join(delta for stream in streams for delta in stream.deltas)
            if streamed and (kind not in ("block", "final") or step.say or not payload.words.startswith(streamed)):
                raise Unplayable("a model cannot take back or interrupt what it has streamed")
            if kind == "final" and index < len(steps) - 1:
                raise Unplayable("a model's turn ends with its final reply")
            if payload.content:
                raise Unplayable("a model cannot emit stored content blocks")
            yield streams, step
            streams = []
        if any(stream.deltas for stream in streams):
            raise Unplayable("a model cannot leave a stream without an end")
        if streams:
            yield streams[:-1], streams[-1]

    def _rewrite(self, streams: list[Step], step: Step) -> list[Step]:
        if step.message:
            return [*streams, *self._calls(step.message)]
        if step.tool:
            if step.tool.references:
                self._call_media_tool(step.tool)
                return [*streams, step]
            self._read(step.tool.words or FILLER, "a tool's result")
            return [*streams, Step(tool=Payload(text=step.tool.words or FILLER))]
        if step.commentary:
            if step.commentary != Payload(text=step.commentary.text):
                raise Unplayable("a model's progress message is only text")
            self._read(FILLER, "the end of a progress message")
        if step.block:
            if re.fullmatch(r"\s*(\[\[[^\]]*\]\]\s*)+", step.block.words):
                raise Unplayable("a block is a message of the model's, and a tag need not outlast its message")
            self._read(FILLER, "the end of a block")
        payload = step.block or step.final
        if payload and (payload.reply_to_id or payload.audio_as_voice):
            raise Unplayable("a model cannot set replyToId or audioAsVoice on a reply")
        if not payload or not payload.references:
            return [*streams, step]
        text = self._with_lines(payload)
        if step.block:
            return [*streams, self._block_with_lines(payload, text)]
        if text is not None:
            return [*streams, Step(final=Payload(text=text))]
        if "[[" in payload.words or any(fault.during for fault in self._turn_spec.faults):
            raise Unplayable("its attachments must be in the final payload, where a model cannot put them")
        calls = self._calls(Payload(mediaUrls=payload.references))
        self.notes.append("the final payload's attachments are sent with the message tool")
        return [*calls, *streams, Step(final=Payload(text=payload.words))]

    def _call_media_tool(self, payload: Payload) -> None:
        tool = self._gateway.media_tool
        if tool is None:
            raise Unplayable("no tool of the gateway returns the media that a scenario chooses")
        if not all(reference.lower().startswith(("http:", "https:")) for reference in payload.references):
            raise Unplayable("only a gateway's own tools may return local files")
        _check_arguments(payload, tool)
        self.notes.append(f"a tool's media is the result of a call to {tool.name}")

    def _read(self, text: str, what: str) -> None:
        if self._gateway.read_tool is None:
            raise Unplayable(f"{what} takes a tool call, and the gateway has no read_tool")
        self._files[file_for(text)] = Content(text=text)
        self.notes.append(f"{what} is a call to {self._gateway.read_tool.name}")

    def _refused(self, payload: Payload) -> list[str]:
        """The references that are not expected to arrive."""
        if self._expect.media is None:
            return [reference for reference in payload.references if self._resources.key_of(reference) is None]
        destination = self._resources.destination
        arriving = set(map(destination, self._expect.media))
        return [item for item in payload.references if destination(self._resources.key_of(item) or "") not in arriving]

    def _with_lines(self, payload: Payload) -> str | None:
        """The payload's text with its references as MEDIA: lines, if those would mean the same."""
        if "media-lines" not in self._features or self._resources.scenario.fields_only:
            return None
        if not all(map(_FITS_A_LINE.fullmatch, payload.references)):
            return None
        if self._gateway.absolute_lines and not all(item.startswith(("/", "~/")) for item in payload.references):
            return None
        # A line with a URL that is not admissible is no directive, and may rightly stay in the text.
        inert = [item for item in payload.references if "://" in item and not _is_a_directive(item)]
        if any(hidden in f"MEDIA:{item}" for hidden in self._expect.hides for item in inert):
            return None
        lines = [f'MEDIA:"{item}"' if re.search(r"\s|\W\Z", item) else f"MEDIA:{item}" for item in payload.references]
        text = "\n\n".join(filter(None, (payload.words, "\n".join(lines))))
        if classify(text)[-len(lines[-1])] == CODE:
            return None
        self.notes.append("attachment fields are written as MEDIA: lines")
        if inert:
            self._expect_no_notice("a refused line may stay in the text instead")
        return text

    def _block_with_lines(self, payload: Payload, text: str | None) -> Step:
        # A line in a block need not attach, so it stands in only for what the final payload attaches anyway.
        final = self._turn_spec.steps[-1].final
        repeated = final and set(payload.references) <= set(final.references)
        if text is None or not repeated or self._turn_spec.faults:
            raise Unplayable("a model cannot put attachments in a block's fields")
        self.is_beyond_the_page = True
        self.notes.append("the protocol's page speaks of a block's fields, not its lines, so findings are SHOULD")
        if self._expect.text is not None:
            self._expect = self._expect.model_copy(update={"text": None})
            self.notes.append("the whole text is not compared: a line in a block may stay in it")
        return Step(block=Payload(text=text))

    def _calls(self, payload: Payload) -> list[Step]:
        tool = self._gateway.message_tool
        if tool is None:
            raise Unplayable("a MEDIA: line cannot stand in for these fields, and the gateway has no message_tool")
        _check_arguments(payload, tool)
        self.notes.append(f"a message action is a call to {tool.name}")
        if payload.references and self._expect.notice:
            self._expect_no_notice("a tool reports its failure to the model")
        if not (self._refused(payload) or (tool.one_attachment and len(payload.references) > 1)):
            return [Step(message=payload)]
        # A tool may refuse a whole call for one bad or surplus reference, and leave the rest to the model.
        self.notes.append("each attachment has a call of its own")
        bare = payload.model_copy(update={"media": None, "media_url": None, "media_urls": (), "attachments": ()})
        alone = [bare.model_copy(update={"text": None, "message": None, "media": item}) for item in payload.references]
        return [Step(message=part) for part in ([bare] if payload.words else []) + alone]

    def _expect_no_notice(self, why: str) -> None:
        if not self._expect.notice:
            return
        self._expect = self._expect.model_copy(update={"notice": None})
        if self._turn_spec.faults or not self._expect.asks_for_something:
            raise Unplayable(f"whether the user is told cannot be judged: {why}")
        self.notes.append(f"no notice is expected: {why}")


def _check_arguments(payload: Payload, tool: MessageTool) -> None:
    used = {"media": payload.references, "reply_to": payload.reply_to_id, "voice": payload.audio_as_voice}
    for argument, value in used.items():
        if value and not getattr(tool, argument):
            raise Unplayable(f"the gateway's tool {tool.name} has no argument for {argument}")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _is_a_directive(url: str) -> bool:
    return url.lower().startswith("file:") or (is_admissible(url) and "@" not in url)
