"""Features that a target claims, and that work in no scenario. Each is one cause, whatever it breaks."""

import posixpath
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from replyproof.causes.groups import Failure, Group
from replyproof.causes.model import Played
from replyproof.causes.symptoms import symptom_of
from replyproof.causes.text_traits import DIRECTIVES
from replyproof.causes.triggers import TraitIndex, members
from replyproof.world.transcript import Message

_LEAST_FAILURES = 4


class Feature(NamedTuple):
    title: str
    hint: str
    traits: tuple[str, ...]
    """A scenario with one of these uses it."""
    shows: Callable[[Message, str], object]
    """Whether a message shows it at work, given the references or directives that have those traits."""
    families: tuple[str, ...]
    """The symptoms of its absence."""
    cues: tuple[str, ...] = ()
    """Pieces of the directives that then stay in the text."""


def _has_one_of(message: Message, pieces: str) -> bool:
    return any(item.source and posixpath.basename(item.source) in pieces for item in message.attachments)


def _says_one_of(message: Message, pieces: str) -> bool:
    return any(piece and piece in message.text for piece in pieces.split("\n"))


_NOTICES = ("no-notice", "stray-notice")
FEATURES = {
    "media": Feature(
        "No attachment is ever delivered",
        "send the files in event.media_url and event.media_urls",
        ("a local file", "a remote file"),
        lambda message, _: any(not item.broken for item in message.attachments),
        ("no-media", "secret", *_NOTICES),
        ("MEDIA", "!["),
    ),
    "media-lines": Feature(
        "A `MEDIA:` line is never obeyed",
        "pass the final text through replyproof.protocol.parse_reply, send its .text and attach its .media",
        (DIRECTIVES["line"],),
        _has_one_of,
        ("no-media", "secret", *_NOTICES),
        ("MEDIA",),
    ),
    "markdown-images": Feature(
        "A Markdown image is never attached",
        "call parse_reply with markdown_images=True",
        (DIRECTIVES["image"],),
        _has_one_of,
        ("no-media", *_NOTICES),
        ("![",),
    ),
    "remote-media": Feature(
        "A remote file is never attached",
        "download a public https URL, or hand it to the platform",
        ("a remote file",),
        _has_one_of,
        ("no-media", "stray-notice"),
    ),
    "reply-tags": Feature(
        "A reply tag is never obeyed",
        "remove [[reply_to_current]] and [[reply_to:ID]] from the text, and send it as a reply to that message",
        ("a reply tag", "`replyToId`"),
        lambda message, _: message.reply_to,
        ("no-reply",),
        ("reply_to",),
    ),
    "voice": Feature(
        "No voice note is ever sent",
        "remove [[audio_as_voice]] from the text, and send that payload's audio as a voice note",
        (DIRECTIVES["voice"], "`audioAsVoice`"),
        lambda message, _: any(item.voice for item in message.attachments),
        ("no-voice",),
        ("audio_as",),
    ),
    "embeds": Feature(
        "No embed is ever rendered",
        "call parse_reply with embeds=True, and send its .canvas with its .text",
        (DIRECTIVES["embed"],),
        lambda message, _: message.canvas,
        ("no-canvas",),
        ("[embed",),
    ),
    "blocks": Feature(
        "The text of a block is never shown",
        'send the text of each event of the kind "block"',
        ("a block with its own text",),
        _says_one_of,
        ("text",),
    ),
    "message-actions": Feature(
        "The text of a message action is never shown",
        'send the text of each event of the kind "message"',
        ("a message action with its own text",),
        _says_one_of,
        ("text",),
    ),
    "tool-media": Feature(
        "The media of a tool result is never delivered",
        'attach the media of each event of the kind "tool"',
        ("an attachment in a tool result",),
        _has_one_of,
        ("no-media", "no-notice"),
    ),
}


def with_features_apart(groups: list[Group], results: Sequence[Played], index: TraitIndex) -> list[Group]:
    """The same findings, with a group for each feature that never works."""
    for name, feature in FEATURES.items():
        using = reduce(or_, (index.having.get(trait, 0) for trait in feature.traits))
        pieces: dict[int, str] = {}
        for at in members(using):
            pieces[at] = "\n".join([index.traits[at].get(trait, "") for trait in feature.traits])
            if any(feature.shows(one.message, pieces[at]) for one in results[at].transcript.entries if one.message):
                break
        else:
            groups = _with_a_group_for(name, groups, pieces)
    return groups


def _with_a_group_for(name: str, groups: list[Group], pieces: dict[int, str]) -> list[Group]:
    """`pieces` are the references or directives of each scenario that uses the feature."""
    feature = FEATURES[name]
    families = {*feature.families, "leak", "preview"}
    affected = [group for group in groups if group.families & families and not group.feature]
    parts = [_parted(group, feature, pieces) for group in affected]
    own = Group([one for taken, _ in parts for one in taken.failures], [], name)
    if own.size < _LEAST_FAILURES or own.families <= {"preview", "secret", *_NOTICES}:
        return groups
    own.effects = [one for taken, _ in parts for one in taken.effects]
    return [own, *(group for group in groups if group not in affected), *(rest for _, rest in parts if rest.failures)]


def _parted(group: Group, feature: Feature, pieces: dict[int, str]) -> tuple[Group, Group]:
    """What the feature's absence explains, and the rest."""

    def is_explained(failure: Failure) -> bool:
        finding = failure.finding
        family = symptom_of(finding).family
        if family in ("leak", "preview"):
            return any(cue in finding.subject for cue in feature.cues)
        if feature.shows is _has_one_of and finding.kind.startswith("media-"):
            return family in feature.families and posixpath.basename(finding.subject) in pieces[failure.scenario]
        return family in feature.families

    taken: list[Failure] = []
    rest: list[Failure] = []
    for failure in group.failures:
        (taken if failure.scenario in pieces and is_explained(failure) else rest).append(failure)
    left = {failure.scenario for failure in rest}
    return (
        Group(taken, [effect for effect in group.effects if effect.scenario not in left]),
        Group(rest, [effect for effect in group.effects if effect.scenario in left]),
    )
