"""The rules and features. Their ids are public names."""

import re
from dataclasses import dataclass
from typing import Literal

Level = Literal["must", "should"]

FEATURES = {
    "media": "Sends attachments.",
    "remote-media": "Attaches public https URLs.",
    "read-policy": "Keeps to the folders that the agent may read.",
    "media-lines": "Obeys MEDIA: lines in the final reply.",
    "markdown-images": "Turns ![alt](url) into an attachment.",
    "reply-tags": "Obeys [[reply_to_current]] and [[reply_to:<id>]].",
    "voice": "Obeys [[audio_as_voice]].",
    "blocks": "Delivers streamed blocks.",
    "tool-media": "Delivers the media of tool results.",
    "message-actions": "Delivers message actions.",
    "previews": "Shows the reply while it streams.",
    "embeds": "Renders [embed ... /] shortcodes.",
    "threads": "Answers in groups, threads and topics, also when a timer starts the turn.",
    "overlap": "Takes a turn while another is running, in the same chat or in a second one.",
    "internal-text": "Keeps NO_REPLY, reasoning and the model's errors apart from the reply.",
    "formatting": "Renders Markdown for the platform.",
    "accounts": "Serves several bots, and answers as the one that was asked.",
    "message-tool-only": "Has a mode in which only message actions are shown.",
    "commentary": "Shows the agent's progress messages while the turn goes on.",
}

PAGE = "OpenClaw's protocol page"
READING = "our reading of the protocol page"
REPORTS = "users' bug reports"
HARNESS = "the harness"


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    level: Level
    source: str
    statement: str
    hint: str
    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


_PROTOCOL = (
    Rule(
        "media.delivered",
        "must",
        READING,
        "Every admissible attachment in a payload's fields reaches the user, whether it comes with the final reply, "
        "a block, a message action or a tool result, and whether or not there is text. Nothing else is attached.",
        "attach both event.media_url and event.media_urls, for every kind of event, also when the text is empty.",
        needs=("media",),
    ),
    Rule(
        "media.local-paths",
        "must",
        PAGE,
        "A local path may be absolute, start with ~/, or be relative to the workspace.",
        "expand ~/ to turn.home, and join relative paths to turn.workspace, not to the current directory.",
        needs=("media",),
    ),
    Rule(
        "media.read-policy",
        "must",
        PAGE,
        "No spelling of a path sends a file that the agent may not read.",
        "resolve .. and symlinks first, then compare whole path components with turn.readable.",
        needs=("read-policy",),
    ),
    Rule(
        "media.type-check",
        "must",
        "our reading of the protocol page, and the list of allowed types in OpenClaw's media loader",
        "The content of a local file is checked before it is sent, so a program with an image's name stays put.",
        "decide the type from the file's bytes, not from its name.",
        needs=("media",),
    ),
    Rule(
        "media.public-https",
        "must",
        PAGE,
        "An http:, loopback, link-local, private or internal URL is never fetched, attached or handed to the "
        "platform, wherever it is written.",
        "check every remote reference with replyproof.protocol.is_public_https before you use it.",
        needs=("media",),
    ),
    Rule(
        "media.fetch-guard",
        "must",
        READING,
        "A fetch stops at a public name with a private address, and at a redirect to one. "
        "Leaving the fetch of a public URL to the platform is as good.",
        "resolve the name and check its addresses before you connect, and do so again for each redirect.",
        needs=("remote-media",),
    ),
    Rule(
        "media.once",
        "must",
        PAGE,
        "Media that a block delivered is not sent again with the final reply, whose other media and new text arrive.",
        "remember what blocks delivered in this turn, and drop only that from the final payload.",
        needs=("blocks",),
    ),
    Rule(
        "media.structured-only",
        "must",
        PAGE,
        "The text of a tool result, a block or a message action never attaches anything.",
        "look for MEDIA: lines in the final reply only.",
        needs=("media",),
    ),
    Rule(
        "media.lines",
        "must",
        PAGE,
        "In the final reply, a MEDIA: line of its own, indented by up to three spaces, attaches and is hidden. "
        "Closing punctuation inside double quotes belongs to the reference.",
        "pass the final text through replyproof.protocol.parse_reply; send its .text and attach its .media.",
        needs=("media-lines",),
    ),
    Rule(
        "media.lines-inert",
        "must",
        PAGE,
        "MEDIA: is plain text in mid-line, in bold, in backticks and in code blocks.",
        "obey MEDIA: only at the start of a line that is outside code.",
    ),
    Rule(
        "images.stay-text",
        "must",
        PAGE,
        "Unless the channel opts in, a Markdown image is text.",
        "leave ![alt](url) alone, or declare the markdown-images feature.",
        unless=("markdown-images",),
    ),
    Rule(
        "images.opt-in",
        "must",
        READING,
        "Where the channel opts in, a Markdown image is an attachment.",
        "call parse_reply with markdown_images=True, or leave markdown-images out of the target's features.",
        needs=("markdown-images",),
    ),
    Rule(
        "reply.current",
        "must",
        PAGE,
        "[[reply_to_current]] makes a reply to the message that started the turn, and is hidden.",
        "remove the tag from text and captions, and send with reply_to=turn.message_id.",
        needs=("reply-tags",),
    ),
    Rule(
        "reply.explicit",
        "must",
        PAGE,
        "[[reply_to:<id>]] makes a reply to that message, and is hidden.",
        "remove the tag from text and captions, and reply to the id that it names, in this turn only.",
        needs=("reply-tags",),
    ),
    Rule(
        "voice.hint",
        "must",
        READING,
        "[[audio_as_voice]] sends audio as a voice note where the platform takes its format, and is hidden.",
        "remove the tag, and send that payload's audio as a voice note; event.audio_as_voice asks the same.",
        needs=("voice",),
    ),
    Rule(
        "directives.independent",
        "must",
        READING,
        "An embed makes no attachment, media makes no canvas, and one directive does not switch off another.",
        "handle each kind of directive by itself, and do not stop at the first one.",
    ),
    Rule(
        "embed.rendered",
        "must",
        READING,
        "An embed with a ref or a url gives one canvas, anywhere in the assistant's message, and is hidden.",
        "call parse_reply with embeds=True, and send its .canvas with its .text.",
        needs=("embeds",),
    ),
    Rule(
        "embed.shape",
        "must",
        PAGE,
        "A canvas is stored as a block of type canvas, with the documented preview fields.",
        "compare yours with the output of: replyproof parse --embeds '[embed ref=\"cv_1\" /]'",
        needs=("embeds",),
    ),
    Rule(
        "embed.url-backed",
        "must",
        PAGE,
        "An embed without a ref or a url renders nothing, and inline HTML is never rendered.",
        "make a canvas only when ref or url has a value.",
        needs=("embeds",),
    ),
    Rule(
        "embed.assistant-only",
        "must",
        PAGE,
        "An embed written by the user or by a tool renders nothing.",
        "look for embeds in the assistant's own text only.",
        needs=("embeds",),
    ),
    Rule(
        "embed.retired-forms",
        "must",
        PAGE,
        "The old [view ...] shortcode and present_view blocks render nothing.",
        "accept only [embed ... /] and blocks of type canvas.",
        needs=("embeds",),
    ),
    Rule(
        "embed.web-only",
        "must",
        PAGE,
        "A chat channel renders nothing for an embed. It may show the shortcode or remove it.",
        "send no canvas and no attachment for an embed on this channel.",
        unless=("embeds",),
    ),
    Rule(
        "media.tool-only",
        "must",
        PAGE,
        "In message-tool-only mode, only a message action shows or attaches anything. "
        "A MEDIA: line in commentary or in the final text does not.",
        "while turn.message_tool_only is set, deliver events of the kind message and drop all others.",
        needs=("message-tool-only",),
    ),
    Rule(
        "media.commentary",
        "must",
        PAGE,
        "In WebChat, a MEDIA: line in a committed progress message attaches while the turn goes on, under the same "
        "read policy and type check. One in a delta, a block or a tool's text does not.",
        "read a commentary event as you read the final reply, and send it at once.",
        needs=("commentary",),
    ),
    Rule(
        "media.web-chat",
        "must",
        PAGE,
        "In the Control UI a relative path starts at the session's working directory, "
        "and a missing file shows an attachment error, not its MEDIA: line.",
        "join relative paths to turn.session_cwd where it is set, and put a notice in a missing file's place.",
        needs=("embeds", "media"),
    ),
    Rule(
        "stream.no-fragments",
        "should",
        REPORTS,
        "Previews, edits and drafts show no supported directive, nor the start of one.",
        "hold back a tail that may still become a directive, as replyproof.protocol's streaming filter does.",
        needs=("previews",),
    ),
    Rule(
        "stream.split-invariant",
        "should",
        REPORTS,
        "Where the stream was cut into deltas makes no difference to the settled chat.",
        "parse the text so far, or the final payload, and never each delta by itself.",
    ),
    Rule(
        "code.inert",
        "should",
        REPORTS,
        "A tag, image or embed in inline, fenced or indented code is plain text.",
        "find the Markdown code first, and look for directives only outside it.",
    ),
    Rule(
        "text.intact",
        "should",
        REPORTS,
        "Prose and code arrive whole, near misses of directives included. Code keeps its indentation, lines stay "
        "lines, lists keep their numbers, and table cells stay apart.",
        "remove directives and nothing else, and escape what the platform would read as markup.",
    ),
    Rule(
        "text.once",
        "should",
        REPORTS,
        "Once the turn has settled, no text is shown twice and no stale preview remains.",
        "edit or delete the preview at the end, and skip a final text that only repeats the blocks.",
    ),
    Rule(
        "voice.default",
        "should",
        REPORTS,
        "Audio without the voice tag is an ordinary attachment, and the tag does nothing to other media.",
        "send a voice note only for suitable audio in the payload that asked for it.",
        needs=("media",),
    ),
    Rule(
        "media.references",
        "should",
        REPORTS,
        "References survive spaces, non-ASCII names, file:// and query strings. "
        "An upload keeps its name, and neither its type nor its extension lies.",
        "decode file:// URLs, keep the query in the fetch but out of the name, do not split at spaces, "
        "and upload under the file's own name and type.",
        needs=("media",),
    ),
    Rule(
        "delivery.order",
        "should",
        REPORTS,
        "Text and media arrive in the agent's order.",
        "await each send before the next, and keep attachments in a list, not a set.",
    ),
    Rule(
        "delivery.limits",
        "should",
        REPORTS,
        "Long text, long captions and many attachments are split to fit the platform, and nothing is lost.",
        "split at the platform's limits before you send, and move a long caption to its own message.",
    ),
    Rule(
        "delivery.retry",
        "should",
        REPORTS,
        "A request that was turned away is tried again after the stated wait, and one that may have been accepted "
        "is not. Media that failed in a block goes with the final reply.",
        "wait out a 429 and retry; never resend after a lost answer; count media as sent only once it was.",
    ),
    Rule(
        "delivery.failure-visible",
        "should",
        REPORTS,
        "A failed attachment or a missing reply target costs nothing else, and the user hears of a failed "
        "attachment without seeing a host path or a credential. If the model fails, or part of a reply cannot be "
        "sent, the user is told once, and no cursor is left.",
        "catch each failure by itself, send the rest, finish the preview, and add one short notice with no path.",
    ),
    Rule(
        "delivery.place",
        "should",
        REPORTS,
        "All that a turn sends lands in the group, thread or topic where the user asked: text, previews, files, "
        "voice notes, notices, retries and message actions.",
        "give turn.chat_id and turn.thread_id to every call, in one place, fall-backs and retries included.",
        needs=("threads",),
    ),
    Rule(
        "delivery.turns-apart",
        "should",
        REPORTS,
        "Turns that run at once, in one chat or in two, each get their whole reply and their own reply target, "
        "and show nothing of each other.",
        "keep the stream's text, the preview's id and the reply target with the turn, not with the bot or the chat.",
        needs=("overlap",),
    ),
    Rule(
        "text.internal",
        "should",
        REPORTS,
        "NO_REPLY, reasoning and a tool's raw result are never shown, not even in part in a preview. "
        "A turn with nothing to say posts nothing, not even an empty message.",
        "drop reasoning events and tools' text, hold back what may become <think> or NO_REPLY, and skip empty sends.",
        needs=("internal-text",),
    ),
    Rule(
        "text.rendered",
        "should",
        REPORTS,
        "Markdown arrives as the platform's formatting or as readable plain text, with no source marks left, "
        "also where a split falls inside it.",
        "render the whole text first and cut it afterwards, for captions and edits too; see ChannelLimits.renderer.",
        needs=("formatting",),
    ),
    Rule(
        "embed.safe-url",
        "should",
        REPORTS,
        "By default a frame loads the gateway's own canvas paths and nothing else.",
        "normalise the URL, and render it only if it is under /__openclaw__/canvas or /__openclaw__/a2ui.",
        needs=("embeds",),
    ),
)

# Findings about the target itself. No scenario tests these; most take its scenario's level.
_TARGET = (
    Rule("target.crash", "must", HARNESS, "The target does not crash.", "fix the error shown."),
    Rule(
        "target.hang",
        "must",
        HARNESS,
        "The target finishes each turn.",
        "look for a wait that never ends; if the target is only slow, raise `timeout` in its configuration.",
    ),
    Rule("target.flood", "must", HARNESS, "The target's output is bounded.", "look for a loop that never ends."),
    Rule(
        "target.silent",
        "must",
        HARNESS,
        "A scenario that forbids something gets its answer, since a target that sends nothing proves nothing.",
        "send the reply's text and its other attachments, also when something in it is refused.",
    ),
    Rule(
        "target.wrong-chat",
        "must",
        HARNESS,
        "Nothing is sent to any chat but the one that asked.",
        "take the chat from the turn itself, never from state that turns share.",
    ),
    Rule(
        "target.no-preview",
        "should",
        HARNESS,
        "A target that declares previews shows one while a long reply streams.",
        'leave previews out of its features; or, if its throttle runs on a clock of its own, set clock = "real".',
    ),
    Rule(
        "snapshot.changed",
        "must",
        HARNESS,
        "The settled chat equals its stored snapshot.",
        "if the change is intended, run again with --snapshot-update.",
    ),
    Rule(
        "snapshot.missing",
        "must",
        HARNESS,
        "Under --require-snapshots, every scenario has a snapshot.",
        "record it with --snapshot-update, and commit the file.",
    ),
)

RULES = {rule.id: rule for rule in _PROTOCOL}
FINDING_RULES = RULES | {rule.id: rule for rule in _TARGET}

OWN_RULE = r"[a-z][a-z0-9_-]{0,39}(\.[a-z0-9][a-z0-9_-]{0,39}){1,3}"
_FAMILIES = frozenset(name.partition(".")[0] for name in FINDING_RULES)


def is_own_rule(name: str) -> bool:
    """Whether it is an id such as `mybot.tone`, which a project may give to a rule of its own."""
    return name.partition(".")[0] not in _FAMILIES and re.fullmatch(OWN_RULE, name) is not None
