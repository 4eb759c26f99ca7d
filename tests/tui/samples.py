"""Runs built by hand, so that a picture of one depends on no clock, path or judge."""

from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.judge.finding import Finding
from replyproof.results.model import Result, Run, TargetInfo
from replyproof.world.transcript import Attachment, Entry, Message, Transcript

_ANSWER = "The ferry leaves at noon. Board at the second pier."
_CANVAS = {"type": "canvas", "preview": {"title": "Ferries", "url": "/__openclaw__/canvas/documents/cv_1/index.html"}}


def run_of(*results, version="1.4.0"):
    """With a cause for each failure."""
    run = Run(1, "0.1.0", TargetInfo("ferrybot", version=version), True, results, paths=("cases",))
    return replace(run, causes=tuple(cause_of(f"`{one.rule}` is broken", one) for one in results if one.findings))


def cause_of(title, *results, finding=0):
    ids, first = tuple(result.id for result in results), results[0].findings[finding]
    explained = dict.fromkeys(ids, (finding,))
    return Cause(f"{ids[0]}-{finding}", title, first.level, first.rule, len(ids), ids, ids[0], "mend it.", explained)


def chat_of(*messages):
    return Transcript(
        (Entry(0, "user", "message", text="Hello."), *(Entry(0, "chat", "send", message=m) for m in messages))
    )


LEAK = Result(
    "tag-split-across-deltas",
    "stream.no-fragments",
    "should",
    "failed",
    (Finding("stream.no-fragments", "should", 'A preview showed "[[reply_to_".', entry=2, mark="leak"),),
    Transcript(
        (
            Entry(0, "user", "message", text="When does the ferry leave?"),
            Entry(0, "agent", "delta", text="The ferry leaves at noon. [[reply_to_"),
            Entry(0, "chat", "send", message=Message("#1", text="The ferry leaves at noon. [[reply_to_")),
            Entry(1.5, "agent", "final", text=f"[[reply_to_current]] {_ANSWER}", media=("map.png",)),
            Entry(1.5, "file", "read", text="map.png"),
            Entry(1.5, "chat", "delete", removed="#1"),
            Entry(1.5, "chat", "send", message=Message("#2", text=_ANSWER, reply_to="user-1")),
        )
    ),
    title="A reply tag that is cut in two never shows in a preview",
    area="streaming",
    file="cases/streaming.yaml",
    line=8,
)
RICH = Result(
    "everything",
    "voice.hint",
    "must",
    "passed",
    transcript=chat_of(
        Message(
            "#1", text="Here.", reply_to="user-1", attachments=(Attachment("map.png", "map.png", "image/png", 2048),)
        ),
        Message("#2", attachments=(Attachment(source="times.ogg", voice=True),), canvas=(_CANVAS,)),
    ),
    title="A file, a voice note and a canvas arrive together",
    area="media",
)
ALTERED = Result(
    "plain-stream",
    "text.intact",
    "should",
    "failed",
    (
        Finding(
            "text.intact", "should", "The text differs.", expected="At noon, pier\u200b 2", actual="At\xa0noon, pier 2"
        ),
    ),
    chat_of(Message("#1", text="At\xa0noon, pier 2")),
    title="A streamed reply arrives whole",
    area="streaming",
    file="cases/streaming.yaml",
    line=2,
)
UNCLAIMED = Result("canvas", "embed.rendered", "must", "not-applicable", area="media", reason="needs embeds")
RUN = run_of(RICH, UNCLAIMED, LEAK, ALTERED)
OLDER = run_of(
    RICH,
    UNCLAIMED,
    LEAK,
    replace(ALTERED, outcome="passed", findings=(), transcript=chat_of(Message("#1", text="At noon, pier 2"))),
    replace(RICH, id="dropped"),
    version="1.3.0",
)
