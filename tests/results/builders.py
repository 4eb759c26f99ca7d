"""Runs made by hand, for tests that need no target."""

from msgspec.structs import replace

from replyproof.judge.finding import Finding
from replyproof.results.model import Result, Run, TargetInfo
from replyproof.rules import FINDING_RULES
from replyproof.world.transcript import Attachment, Entry, Message, Transcript

HOSTILE = (
    "</script></style></summary></details><script>window.pwned=1</script><img src=x onerror=window.pwned=1>"
    " ]]> &amp; ``` ~~~ | [link](https://example.com/) ![i](https://example.com/i.png) @octocat **bold** [red]x[/red]"
    " {{ 7*7 }} \x1b[2J\x1b]0;title\x07\x00\x9b\r\u202e\u2028\uffff\n\n# heading\n````\n"
)


def chat(*texts, streamed=False):
    entries = [Entry(0, "user", "message", text="Hello."), Entry(0, "agent", "delta" if streamed else "final")]
    entries += [Entry(0, "chat", "send", message=Message(f"#{n}", text=text)) for n, text in enumerate(texts, 1)]
    return Transcript(tuple(entries))


def finding(rule, message="It is broken.", **fields):
    return Finding(rule, FINDING_RULES[rule].level, message, **fields)


def result(name="a", *broken, text="Hi.", **fields):
    """`broken` are rules or findings."""
    findings = tuple(finding(item) if isinstance(item, str) else item for item in broken)
    outcome = "failed" if findings else "passed"
    return replace(
        Result(name, "media.once", "must", outcome, findings, chat(text), hash="h", bundled=True, input_hash="i"),
        **fields,
    )


def skipped(outcome, reason="needs media", name="a", **fields):
    return result(name, outcome=outcome, reason=reason, transcript=Transcript(), **fields)


def run(*results, target="bot", **fields):
    header = Run(1, "0.1.0", TargetInfo(target, features=("media",)), True, results)
    return replace(header, **{"suite": tuple(item.id for item in results)} | fields)


def hostile_run(text=HOSTILE):
    """Every field that a target or a scenario can fill holds `text`."""
    attachments = (Attachment(text, text, text, 3, url=text), Attachment(text, voice=True))
    canvas = ({"preview": {"title": text, "url": "https://example.com/frame"}}, {"preview": text}, {text: [text]})
    message = Message("#1", 0, text, text, attachments, canvas, (text, "javascript:window.pwned=1"))
    transcript = Transcript(
        (
            Entry(0, "user", "message", text=text),
            Entry(0, "agent", "final", text=text, media=(text,), note=text),
            Entry(0, "chat", text, message=message),
            Entry(0, "web", text, url=text, note=text),
            Entry(0, "guard", "blocked", note=text),
            Entry(0, "target", "output", text=text, note=text),
        )
    )
    findings = (
        finding("media.once", text, entry=2, mark=text, expected="", actual=text),
        Finding(text, "should", text, split=text, entry=99),
    )
    labels = dict.fromkeys(("title", "file", "source", "area"), text)
    results = (
        result(text, *findings, transcript=transcript, replay=transcript, bundled=False, **labels),
        skipped("error", text, "b", rule=text),
        skipped("not-applicable", text, "c"),
    )
    return replace(run(*results, started=text, replyproof=text), target=TargetInfo(text, text, (text,), text))
