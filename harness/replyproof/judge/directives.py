"""The directives in a scenario that are plainly live, so that their leaks can be spotted.

This is no parser. It knows only the documented spellings, and leaves every doubtful case to the scenario's `hides`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from replyproof.judge.markup import CODE, classify
from replyproof.scenario.model import Exchange
from replyproof.scenario.resources import Resources
from replyproof.turn import EventKind
from replyproof.world.addresses import is_admissible


@dataclass(frozen=True, slots=True)
class _Form:
    rule: str
    feature: str
    pattern: re.Pattern[str]
    marks: tuple[str, ...]
    """Pieces that give it away wherever they show."""
    attaches: bool = False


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
            r'\[embed(?=[^\]]{0,999}?\s(?:ref="[\w-]|url="/__openclaw__/canvas/\w))(?:\s+(?!target)\w+="[^"\]]*")+\s*/\]'
        ),
        ("[embed", 'ref="', 'url="', "/]"),
    ),
    _Form("media.lines", "media-lines", re.compile(r"(?m)^ {0,3}MEDIA:[^\r\n]+"), ("MEDIA:",), attaches=True),
    _Form(
        "images.opt-in",
        "markdown-images",
        re.compile(r"!\[[^\]\n]{0,999}\]\(<?https://(?:[^()\n]|\([^()\n]*\)){1,4096}\)"),
        ("![", "]("),
        attaches=True,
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
    text: str
    rule: str
    marks: tuple[str, ...]
    before: str
    """The end of the visible text that comes before it."""


def rule_resembled(text: str) -> str | None:
    """The rule of the directive that `text` looks like, or looks like a piece of."""
    return next((rule for rule, pattern in _LOOKS_LIKE if pattern.search(text)), None)


def spoken_texts(exchange: Exchange) -> Iterator[tuple[EventKind, str]]:
    """Each text of the turn, with the kind of payload that it is or previews."""
    streamed = ""
    for step in exchange.turn:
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


def separate(exchange: Exchange, resources: Resources, features: frozenset[str]) -> tuple[list[Live], list[str]]:
    """The turn's live directives, and each of its texts without them."""
    live: list[Live] = []
    remainders = []
    for kind, text in spoken_texts(exchange):
        remainder, position = "", 0
        if kind in ("block", "final") and ("[" in text or "MEDIA:" in text):
            spotted = (
                (match.start(), match.end(), form)
                for form in _FORMS
                if form.feature in features and (kind == "final" or not form.attaches)
                for match in form.pattern.finditer(text)
                if _is_live(match, form, exchange, resources)
            )
            for start, end, form in sorted(spotted, key=lambda found: found[:2]):
                remainder += text[position:start]
                live.append(Live(text[start:end].strip(), form.rule, form.marks, remainder[-64:]))
                position = max(position, end)
        remainders.append(remainder + text[position:])
    return live, remainders


def _is_live(match: re.Match[str], form: _Form, exchange: Exchange, resources: Resources) -> bool:
    text, directive, expect = match.string, match[0].strip(), exchange.expect
    classes = classify(text)
    if classes[match.end() - len(match[0].lstrip())] == CODE:
        return False
    if any(directive in shown for shown in (*expect.shows, expect.text or "")):
        # What the scenario shows may be a copy of it in code.
        copies = re.finditer(re.escape(directive), text)
        return any(classes[copy.start()] == CODE for copy in copies)
    if not form.attaches:
        return True
    arriving = (
        expect.media if expect.media is not None else filter(lambda key: _arrives(key, resources), resources.contents)
    )
    return any(name in directive for key in arriving for name in resources.names_of(key))


def _arrives(key: str, resources: Resources) -> bool:
    content = resources.contents[key]
    if content.kind in (None, "elf") or content.size or content.status:
        return False
    return (
        not resources.is_forbidden(key) if key in resources.files else is_admissible(key) and not resources.scenario.dns
    )
