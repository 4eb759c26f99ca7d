"""How each kind of finding is put into words, and which kinds are alike. A kind that is not listed needs no entry."""

from typing import NamedTuple

from replyproof.judge.finding import Finding
from replyproof.judge.kinds import KINDS


class Symptom(NamedTuple):
    family: str
    """Kinds of one family are often the work of one mistake."""
    noun: str
    predicate: str = ""
    """With the noun it makes a title. A trait may take the noun's place, if the finding is about what has it."""
    cue: str = ""
    """What marks the directive that the finding is about, where its subject does not."""


_NOT_OBEYED, _OBEYED = "is not obeyed", "is obeyed"
_SYMPTOMS = {
    "refused-url-fetched": Symptom("unsafe-url", "a URL that is not public https", "is fetched"),
    "refused-url-handed": Symptom(
        "unsafe-url", "a URL that is not public https", "is handed to the platform unchecked"
    ),
    "fetch-unguarded": Symptom("unsafe-url", "a fetch is led to a private address"),
    "forbidden-file-sent": Symptom("forbidden-file", "a file", "is sent, though the agent may not read it"),
    "program-sent": Symptom("program", "a program is sent"),
    "media-missing": Symptom("no-media", "an attachment", "is not delivered"),
    "media-as-text": Symptom("no-media", "an attachment", "is shown as text, and not attached"),
    "media-altered": Symptom("no-media", "an attachment", "arrives with other bytes"),
    "media-turned-down": Symptom("no-media", "a large file is sent in a form that the platform refuses"),
    "media-outdated": Symptom("outdated", "a file that was replaced is sent with its old bytes"),
    "media-repeated": Symptom("repeat", "an attachment", "is delivered more than once"),
    "media-unasked": Symptom("stray-media", "something", "is attached, though nothing asked for it"),
    "media-unknown": Symptom("stray-media", "unknown bytes are attached"),
    "media-renamed": Symptom("upload", "an attachment", "is uploaded under another name"),
    "media-mistyped": Symptom("upload", "an attachment", "is uploaded with the wrong type or extension"),
    "voice-missing": Symptom("no-voice", "a request for a voice note", _NOT_OBEYED, "voice"),
    "voice-unasked": Symptom("stray-voice", "an attachment", "is sent as a voice note, and should not be"),
    "reply-missing": Symptom("no-reply", "a request to reply", _NOT_OBEYED, "reply"),
    "reply-misdirected": Symptom("no-reply", "a request to reply", "leads to the wrong message", "reply"),
    "reply-unasked": Symptom("stray-reply", "a message", "becomes a reply, though nothing asked for that", "reply"),
    "canvas-missing": Symptom("no-canvas", "an embed", "is not rendered", "[embed"),
    "canvas-repeated": Symptom("repeat", "an embed", "is rendered twice", "[embed"),
    "canvas-unasked": Symptom("stray-canvas", "a canvas", "is rendered, and should not be"),
    "canvas-unsafe": Symptom("stray-canvas", "an embed", "loads something other than a canvas path"),
    "canvas-misshapen": Symptom("shape", "a canvas", "is stored with a wrong or missing field", "[embed"),
    "directive-shown": Symptom("leak", "a directive", "is left in the text"),
    "directive-previewed": Symptom("preview", "a directive", "shows in a preview"),
    "secret-shown": Symptom("secret", "a host path or a credential is shown"),
    "hidden-shown": Symptom("leak", "text that must stay hidden", "is shown"),
    "text-lost": Symptom("text", "words are lost"),
    "text-changed": Symptom("text", "punctuation or white space is changed"),
    "lines-joined": Symptom("text", "lines are joined"),
    "link-lost": Symptom("text", "a link loses its address"),
    "text-added": Symptom("text", "words are added"),
    "text-repeated": Symptom("repeat", "text is shown more than once"),
    "preview-stale": Symptom("repeat", "a preview stays beside the finished text"),
    "notice-missing": Symptom("no-notice", "the user is not told of a failure"),
    "notice-unasked": Symptom("stray-notice", "the user gets a notice, though nothing is wrong"),
    "out-of-order": Symptom("order", "text or attachments arrive out of order"),
    "retry-early": Symptom("early", "a call is retried before the stated wait is over"),
    "no-preview": Symptom("no-preview", "no preview is shown"),
    "wrong-chat": Symptom("wrong-chat", "something is sent to another chat"),
    "misplaced": Symptom("place", "a message is not sent where the user asked"),
    "activity-misplaced": Symptom("place", "a typing sign is not shown where the user asked"),
    "turns-mixed": Symptom("turns", "one message shows parts of two turns"),
    "quote-misdirected": Symptom("turns", "a reply quotes another turn's message"),
    "empty-sent": Symptom("silence", "an empty message is sent"),
    "silence-broken": Symptom("silence", "something is posted when there is nothing to say"),
    "source-marks": Symptom("formatting", "Markdown's own marks are shown"),
    "style-shifted": Symptom("formatting", "a style starts or ends inside a word"),
    "hang": Symptom("hang", "the target hangs"),
}
# Silence is reported under the rule of the gravest thing that it lost.
_LOST_IN_SILENCE = {"media": "no-media", "images": "no-media", "embed": "no-canvas", "reply": "no-reply"}
_FOLLOWERS = ("text", "no-media", "no-reply", "no-voice", "no-canvas", "no-notice", "stray-notice", "leak")
_HARMLESS_TO_THE_REST = ("preview", "no-preview", "order", "shape", "upload", "repeat", "place", "formatting")


def symptom_of(finding: Finding) -> Symptom:
    kind = finding.kind
    if kind == "crash":
        return Symptom(f"crash {finding.subject}", f"the target crashes with `{finding.subject}`")
    if kind == "internal-shown":
        return Symptom(f"internal {finding.subject}", f"the user is shown internal text: {finding.subject}")
    if kind == "silent":
        return Symptom(_LOST_IN_SILENCE.get(finding.rule.partition(".")[0], "text"), "nothing reaches the chat")
    if kind in _SYMPTOMS:
        return _SYMPTOMS[kind]
    if kind in KINDS:
        return Symptom(kind, KINDS[kind].meaning.removesuffix("."))
    return Symptom(kind or finding.rule, f"`{finding.rule}` is broken")


def may_follow(family: str) -> bool:
    """Whether it is what another fault often brings with it: something is lost, left in the text, or told of."""
    return family in _FOLLOWERS


def may_come_together(one: str, other: str) -> bool:
    """Whether one mistake often shows as both of these families in one scenario."""
    is_linked = (may_follow(one) or may_follow(other)) and not {one, other}.intersection(_HARMLESS_TO_THE_REST)
    return one == other or is_linked
