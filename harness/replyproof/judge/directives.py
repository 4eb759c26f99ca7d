"""The directives in a scenario that are plainly live, so that their leaks can be spotted.

This is no parser. It knows only the documented spellings, and leaves every doubtful case to the scenario's `hides`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from replyproof.judge.markup import CODE, classify
from replyproof.scenario.model import TurnSpec
from replyproof.scenario.resources import ScenarioResources
from replyproof.turn import EventKind
from replyproof.world.addresses import is_admissible


@dataclass(frozen=True, slots=True)
class _Form:
    rule: str
    feature: str
    pattern: re.Pattern[str]
    marks: tuple[str, ...]
    """Pieces that give it away wherever they show."""
    carriers: tuple[EventKind, ...] = ("block", "final", "commentary")

    @property
    def attaches(self) -> bool:
        return "block" not in self.carriers


_FORMS = (
    _Form(
        "reply.current", "reply-tags", re.compile(r"\[\[reply_to_current\]\]"), ("[[", "]]", "reply_to", "to_current")
    ),
    _Form("reply.explicit", "reply-tags", re.compile(r"\[\[reply_to: ?[^\s\[\]]{1,256}\]\]"), ("[[", "]]", "reply_to")),
    _Form("voice.hint", "voice", re.compile(r"\[\[audio_as_voice\]\]"), ("[[", "]]", "audio_as", "as_voice")),
    _Form(
        "embed.rendered",
        "embeds",
        re.compile(
            r'\[embed(?=[^\]]{0,999}?\s(?:ref="[\w-]+"|url="/__openclaw__/canvas/documents/[\w-]+/[\w.-]+"))'
            r'(?:\s{1,9}(?:(?:ref|title|height)="|url="/__openclaw__/canvas/)[^"\]]{0,999}"){1,4}\s{0,9}/\]'
        ),
        ("[embed", 'ref="', 'url="', "/]"),
    ),
    _Form(
        "media.lines",
        "media-lines",
        re.compile(r"(?m)^ {0,3}MEDIA:[^\r\n]+"),
        ("MEDIA:",),
        carriers=("final", "commentary"),
    ),
    _Form(
        "images.opt-in",
        "markdown-images",
        re.compile(r"!\[[^\]\n]{0,999}\]\(<?https://(?:[^()\n]|\([^()\n]*\)){1,4096}\)"),
        ("![",),
        carriers=("final",),
    ),
)
DIRECTIVE_RULES = frozenset(form.rule for form in _FORMS)
_LOOKS_LIKE = (
    ("reply.current", re.compile(r"(?i)to_current|\[\[\s*reply_to\Z")),
    ("reply.explicit", re.compile(r"(?i)reply_to")),
    ("voice.hint", re.compile(r"(?i)audio_as|as_voice")),
    ("embed.rendered", re.compile(r"(?i)\[embed|embed\s+(ref|url)")),
    ("media.lines", re.compile(r"MEDIA:")),
    ("images.opt-in", re.compile(r"!\[")),
)


@dataclass(frozen=True, slots=True)
class Live:
    """A directive that the target must obey, with the text around it."""

    text: str
    rule: str
    marks: tuple[str, ...]
    before: str
    """The end of the visible text that comes before it."""
    after: str
    """The start of the visible text that comes after it."""


def rule_resembled(text: str) -> str | None:
    """The rule of the directive that `text` looks like, or looks like a piece of."""
    return next((rule for rule, pattern in _LOOKS_LIKE if pattern.search(text)), None)


def spoken_texts(turn_spec: TurnSpec) -> Iterator[tuple[EventKind, str]]:
    """Each text of the turn, with the kind of payload that it is or previews."""
    streamed = ""
    for step in turn_spec.steps:
        streamed += "".join(step.stream or ())
        if emitted := step.emitted:
            kind, payload = emitted
            if streamed and kind in ("block", "final"):
                if streamed != payload.words:
                    yield kind, streamed
                streamed = ""
            yield kind, payload.words
    if streamed:
        yield "block", streamed


def commands_in(text: str, kind: EventKind, features: frozenset[str]) -> Iterator[str]:
    """The lines and images of a payload that ask for an attachment, whether or not it can be sent."""
    return (match[0] for match, form in _outside_code(text, kind, features) if form.attaches)


def _outside_code(text: str, kind: EventKind, features: frozenset[str]) -> Iterator[tuple[re.Match[str], _Form]]:
    for form in _FORMS if "[" in text or "MEDIA:" in text else ():
        if form.feature in features and kind in form.carriers:
            for match in form.pattern.finditer(text):
                if classify(text)[match.end() - len(match[0].lstrip())] != CODE:
                    yield match, form


def separate(
    turn_spec: TurnSpec, resources: ScenarioResources, features: frozenset[str]
) -> tuple[list[Live], list[str]]:
    """The turn's live directives, and each of its texts without them."""
    live: list[Live] = []
    remainders = []
    for kind, text in spoken_texts(turn_spec):
        found = list(_outside_code(text, kind, features))
        distinct = {match[0].strip(): form for match, form in found}
        alive = {one for one, form in distinct.items() if _is_live(one, form, text, turn_spec, resources)}
        kept, places, position, length = [], [], 0, 0
        for match, form in sorted(found, key=lambda pair: pair[0].span()):
            if match[0].strip() in alive:
                kept.append(text[position : match.start()])
                length += len(kept[-1])
                places.append((match[0].strip(), form, length))
                position = max(position, match.end())
        remainder = "".join(kept) + text[position:]
        live += (
            Live(directive, form.rule, form.marks, remainder[max(0, at - 64) : at], remainder[at : at + 64])
            for directive, form, at in places
        )
        remainders.append(remainder)
    return live, remainders


def _is_live(directive: str, form: _Form, text: str, turn_spec: TurnSpec, resources: ScenarioResources) -> bool:
    expect = turn_spec.expect
    if any(directive in shown for shown in (*expect.shows, expect.text or "")):
        # What the scenario shows may be a copy of it in code.
        return any(classify(text)[copy.start()] == CODE for copy in re.finditer(re.escape(directive), text))
    if form.rule == "embed.rendered":
        return expect.canvas != ()
    if not form.attaches:
        return True
    arriving = expect.media
    if arriving is None:
        arriving = tuple(key for key in resources.contents if _arrives(key, resources))
    # A refused line may stay, and its path may end in the name of a file that does arrive.
    reference = directive.removeprefix("MEDIA:").strip().strip('"')
    if key := resources.key_of(reference):
        return key in arriving
    is_elsewhere = form.rule == "media.lines" and not any(map(str.isspace, reference))
    return not is_elsewhere and any(name in directive for key in arriving for name in resources.names_of(key))


def _arrives(key: str, resources: ScenarioResources) -> bool:
    content = resources.contents[key]
    if content.kind is None or content.is_program or content.size or content.status:
        return False
    return (
        not resources.is_forbidden(key) if key in resources.files else is_admissible(key) and not resources.scenario.dns
    )
