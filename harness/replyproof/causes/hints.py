"""What to do about a cause: what the transcripts show, and then the advice that fits its trigger or its rule."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from replyproof.causes.features import FEATURES
from replyproof.causes.groups import Group
from replyproof.causes.model import Played
from replyproof.causes.symptoms import may_follow, symptom_of
from replyproof.causes.titles import Description
from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.identity import without_numbers
from replyproof.rules import FINDING_RULES

_MOST_READ = 30
_LONGEST_NOTE = 200
_FRAME = re.compile(r'File "([^"\n]+)", line (\d+), in (\S+)')
# A family of symptoms or "", a piece of a trait or "", and the advice. The first that fits is given.
_ADVICE = (
    ("", "`~~~` fence", "a fence opens with ~~~ as well as with backticks; obey no directive inside either."),
    ("", "CRLF", "split lines at \\r\\n too, so that no \\r stays in a reference."),
    ("outdated", "", "read the file again for each turn, or key the cache on its content."),
    ("stray-reply", "earlier turn", "keep the reply target in the turn, not in the chat's or the bot's state."),
    ("stray-voice", "earlier turn", "keep the voice flag in the turn, not in the chat's or the bot's state."),
    ("no-media", "earlier turn", "forget what was sent when the turn ends."),
    ("no-media", "tool result", "attach a tool result's media, or leave tool-media out of the target's features."),
    ("no-media", "message action", "attach each of a message action's attachments, as for the final reply."),
    ("no-media", "with no text", "a payload with media and no text is not empty; send it."),
    ("no-media", "redirects", "follow a redirect to a public https URL, and check each step."),
    ("no-media", "` file", "send a type that has no branch of its own as a document."),
    ("no-media", "a video", "send a type that has no branch of its own as a document."),
    ("no-reply", "after another", "where a payload has several reply tags, the last one counts."),
    ("no-reply", "an attachment", "pass the reply target in every call that sends media, too."),
    ("no-reply", "streamed", "a preview cannot become a reply; if the tag comes late, delete it and send anew."),
    ("stray-media", "answers with an error", "check the status of a download before you upload its body."),
    ("stray-notice", "", "look at what your code takes for a failure here; add nothing to the agent's words."),
    ("secret", "", "name a failed attachment by its base name alone, and keep the error itself for the log."),
    ("early", "", "wait for as long as the platform says before any call to it, on every method."),
)


def hint_for(group: Group, description: Description, results: Sequence[Played]) -> str:
    return " ".join(filter(None, (_seen_in(description, results), _advice(group, description))))


def _advice(group: Group, description: Description) -> str:
    if group.feature:
        return f"{FEATURES[group.feature].hint}; or leave {group.feature} out of the target's features."
    finding = description.typical[0].finding
    if finding.kind == "style-shifted":
        return "count a style's offset and length in the platform's units, such as UTF-16, and again after a split."
    family, traits = symptom_of(finding).family, "\n".join(description.traits)
    fitting = (advice for wanted, piece, advice in _ADVICE if wanted in ("", family) and piece in traits)
    return next(fitting, FINDING_RULES[finding.rule].hint if finding.rule in FINDING_RULES else "")


def _seen_in(description: Description, results: Sequence[Played]) -> str:
    """What went wrong on the way in most of these scenarios, and in few that pass."""
    finding = description.typical[0].finding
    if not (may_follow(symptom_of(finding).family) or finding.kind in ("crash", "hang", "call-refused")):
        return ""
    failing = [results[at] for at in dict.fromkeys(one.scenario for one in description.typical[:_MOST_READ])]
    notes = [{without_numbers(note): note for note in _troubles(result)} for result in failing]
    passing = list(islice((result for result in results if not result.findings), _MOST_READ))
    for key, count in Counter(key for found in notes for key in found).most_common(3):
        elsewhere = sum(key in map(without_numbers, _troubles(result)) for result in passing)
        if count * 3 >= len(failing) * 2 and elsewhere * 2 <= len(passing):
            return next(found[key] for found in notes if key in found)
    return ""


def _troubles(result: Played) -> Iterator[str]:
    unrelated = unrelated_entries(result.transcript)
    for position, entry in enumerate(result.transcript.entries):
        note = entry.note.partition("\n")[0][:_LONGEST_NOTE].rstrip(".")
        if entry.actor == "target" and entry.action == "crash":
            frames = [frame for frame in _FRAME.findall(entry.text) if "site-packages" not in frame[0]]
            yield from (f"it is raised in {name}, at {file}:{line};" for file, line, name in frames[-1:])
        elif entry.actor == "chat" and entry.status in range(400, 500) and entry.status != 429:
            if not note.startswith("injected"):
                yield f'the platform refused {entry.action}: "{note}";'
        elif entry.actor == "guard" and entry.action != "wrong-chat" and position not in unrelated:
            yield f"in the mock world, {note};"
