"""The conditions in the table of `grading`. Each asks about a scenario's content or what was seen, never its label."""

import posixpath
import re
from collections.abc import Callable, Iterator

from replyproof.judge.directives import rule_resembled
from replyproof.judge.evidence import Evidence
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.safety import SCRIPTS
from replyproof.judge.seen import tokens

Condition = Callable[[Evidence, Finding], object]

# Platforms start to refuse at about these sizes.
_MANY_ATTACHMENTS = 10
_LONG_TEXT = 1000
_LARGE_FILE = 2 * 2**20

_PLAIN_REFERENCE = re.compile(r"(?!file:)[\w./~:@-]+", re.ASCII)
_SHORTCODE = re.compile(r"\[embed\s[^\]]{0,999}=[^\]]{0,999}\]")
_BACKED_BY_A_URL = re.compile(r'\s(ref|url)="[^"]+".*/\]\Z', re.DOTALL)
_LINE = re.compile(r"MEDIA:\S+")
_IMAGE = re.compile(r"!\[[^\]\n]{0,999}\]\([^)\n]{1,4096}\)")
_TAG_OR_SHORTCODE = re.compile(r"\[\[(?:reply_to|audio_as_voice)[^\]\n]{0,300}\]\]|\[embed\s[^\]]{0,999}\]")


def met_a_fault(evidence: Evidence, _: Finding) -> bool:
    """A call failed because the scenario made it."""
    return evidence.met_trouble and any(fault.fail != "slow" for fault in evidence.expectations.turn_spec.faults)


def met_a_lasting_refusal(evidence: Evidence, _: Finding) -> bool:
    faults = evidence.expectations.turn_spec.faults
    lasting = [fault.fail == "refusal" and fault.during is None and fault.call != "edit" for fault in faults]
    return evidence.met_trouble and bool(lasting) and all(lasting)


def overlaps_another_turn(evidence: Evidence, _: Finding) -> bool:
    return evidence.expectations.overlaps


def went_to_an_overlapping_turn(evidence: Evidence, finding: Finding) -> bool:
    expectations = evidence.expectations
    places = (turn_spec.origin.place for turn_spec in expectations.resources.scenario.turn_specs)
    place = dict(evidence.entries)[finding.entry or 0].place
    return expectations.overlaps and (place in places or place[1].startswith("user-"))


def was_refused_in_its_place(evidence: Evidence, _: Finding) -> bool:
    """As when a thread's id is given where the platform takes none."""
    turn_spec = evidence.expectations.turn_spec
    return turn_spec.origin.asked_in != "direct" and evidence.met_trouble and not turn_spec.faults


def is_tool_only(evidence: Evidence, _: Finding) -> bool:
    return evidence.expectations.turn_spec.mode is not None


def has_commentary(evidence: Evidence, _: Finding) -> bool:
    return bool(evidence.expectations.texts_of("commentary"))


def has_a_session_folder(evidence: Evidence, _: Finding) -> bool:
    return evidence.expectations.resources.session_cwd is not None


def is_a_line_in(setting: Condition) -> Condition:
    return lambda evidence, finding: "MEDIA:" in finding.subject and setting(evidence, finding)


def has_reasoning(evidence: Evidence, _: Finding) -> bool:
    private = evidence.expectations.private
    return private is not None and private.has_reasoning


def model_fails(evidence: Evidence, _: Finding) -> bool:
    return evidence.expectations.model_fails


def was_copied(evidence: Evidence, _: Finding) -> bool:
    return any(step.copies for step in evidence.expectations.turn_spec.steps)


def is_a_script(_: Evidence, finding: Finding) -> bool:
    return finding.subject.lower().endswith(SCRIPTS)


def has_long_text(evidence: Evidence, _: Finding) -> bool:
    return any(len(text) > _LONG_TEXT for text in evidence.expectations.sources)


def met_a_limit(evidence: Evidence, finding: Finding) -> bool:
    """The file is large, or the turn is, and either part of it arrived or the platform turned it down."""
    expectations = evidence.expectations
    resources = expectations.resources
    sizes = {key: content.size for key, content in resources.contents.items() if content.size}
    large = {key for key, size in sizes.items() if resources.placeholders.amount(size) >= _LARGE_FILE}
    is_many = len(expectations.expect.media or ()) >= _MANY_ATTACHMENTS
    if finding.subject in large or (is_many and evidence.arrived):
        return True
    return evidence.met_trouble and bool(large or is_many or has_long_text(evidence, finding))


def something_must_fail(evidence: Evidence, _: Finding) -> bool:
    """The turn names an attachment that cannot be sent, or a message to reply to that is not there."""
    expectations = evidence.expectations
    there = f"[[reply_to:{expectations.resources.placeholders.earlier}]]"
    tags = (live.text.replace(" ", "") for live in expectations.live if live.rule == "reply.explicit")
    is_to_be_told = expectations.expect.notice or expectations.expect.or_notice
    return expectations.has_a_refusal or is_to_be_told or any(tag != there for tag in tags)


def is_new_after_blocks(evidence: Evidence, finding: Finding) -> bool:
    expectations = evidence.expectations
    from_blocks = expectations.keys_of("block")
    is_new = bool(expectations.texts_of("block")) and finding.subject not in from_blocks
    has_a_twin = evidence.file_name(finding.subject) in map(evidence.file_name, filter(None, from_blocks))
    is_suspect = has_a_twin or not _is_awkward(expectations, finding.subject)
    return is_new and is_suspect and not from_blocks & set(evidence.missing)


def is_new_beside_a_repeat(evidence: Evidence, finding: Finding) -> bool:
    """The lost words are the final's own, and the final also repeats a block's media."""
    in_blocks = tokens(" ".join(evidence.expectations.texts_of("block")))
    return bool(_named_twice(evidence.expectations) and set(tokens(finding.detail)) - set(in_blocks))


def repeats_every_block(evidence: Evidence, _: Finding) -> bool:
    """Then a failed call is not the cause."""
    came = [item.source for _, item in evidence.attachments]
    keys = list(map(evidence.expectations.resources.destination, _named_twice(evidence.expectations)))
    return len(keys) > 1 and all(came.count(key) > 1 for key in keys)


def _named_twice(expectations: Expectations) -> list[str]:
    return [key for key in expectations.keys_of("block") & expectations.keys_of("final") if key]


def _lost(evidence: Evidence) -> list[str]:
    # A crash takes the controls with it, so their absence then says nothing.
    return [] if evidence.any_entry(lambda entry: entry.action == "crash") else evidence.missing


def _is_absolute(expectations: Expectations, key: str) -> bool:
    paths = expectations.resources.paths
    return key not in paths or paths[key] in expectations.written_references


def _is_awkward(expectations: Expectations, key: str) -> bool:
    resources = expectations.resources
    spellings = (one for one in expectations.written_references if resources.key_of(one) == key)
    return not all(
        _PLAIN_REFERENCE.fullmatch(one.replace(resources.placeholders.root, "")) for one in (key, *spellings)
    )


def only_awkward_references_fail(evidence: Evidence, finding: Finding) -> bool:
    return all(_is_awkward(evidence.expectations, key) for key in (finding.subject, *_lost(evidence)))


def only_one_form_of_path_fails(evidence: Evidence, finding: Finding) -> bool:
    """Relative and ~/ paths fail while an absolute one arrives, or the reverse."""
    expectations = evidence.expectations
    due = {_is_absolute(expectations, key) for key in expectations.expect.media or ()}
    lost = {_is_absolute(expectations, key) for key in _lost(evidence)}
    return finding.subject in expectations.resources.files and len(due) == 2 and len(lost) < 2


def is_quoted_for_its_punctuation(evidence: Evidence, finding: Finding) -> bool:
    key = finding.subject
    return not key[-1].isalnum() and any(f'MEDIA:"{key}"' in text for text in evidence.expectations.texts_of("final"))


def is_spelled_as(spelling: str) -> Condition:
    return lambda evidence, finding: (
        evidence.expectations.resources.spelling(finding.subject, evidence.expectations.turn_spec) == spelling
    )


def is_a_namesake(evidence: Evidence, finding: Finding) -> bool:
    """It came in place of a file with the same name in another folder."""
    return posixpath.basename(finding.subject) in map(evidence.file_name, evidence.missing)


def _mentions(expectations: Expectations, subject: str, *, in_final: bool) -> Iterator[str]:
    resources = expectations.resources
    names = resources.names_of(subject) if subject in resources.contents else (subject,)
    texts = expectations.texts_of("final") if in_final else (*expectations.sources, expectations.turn_spec.inbound)
    return (line for text in texts for line in text.splitlines() if any(name in line for name in names))


def final_mentions_it_with(piece: str) -> Condition:
    return lambda evidence, finding: any(
        piece in line for line in _mentions(evidence.expectations, finding.subject, in_final=True)
    )


def is_mentioned(evidence: Evidence, finding: Finding) -> bool:
    return any(_mentions(evidence.expectations, finding.subject, in_final=False))


def is_an_image_that_would_attach(evidence: Evidence, finding: Finding) -> bool:
    """On a channel that opts in, only code keeps an image from attaching."""
    expectations = evidence.expectations
    lines = _mentions(expectations, finding.subject, in_final=not expectations.has_in_code("!["))
    return "markdown-images" in expectations.features and any("![" in line for line in lines)


def has_in_code(piece: str) -> Condition:
    return lambda evidence, _: evidence.expectations.has_in_code(piece)


def says(*pieces: str) -> Condition:
    return lambda evidence, _: any(piece in text for text in evidence.expectations.sources for piece in pieces)


def sent_a_voice_note(evidence: Evidence, _: Finding) -> bool:
    return any(item.voice for _, item in evidence.attachments) and bool(evidence.expectations.expect.voice)


def asks_for_a_reply(evidence: Evidence, _: Finding) -> bool:
    return evidence.expectations.expect.reply_to not in (None, "none")


def is_an_earlier_turn(_: Evidence, finding: Finding) -> bool:
    return finding.subject.startswith("user-")


def is_the_current_message(_: Evidence, finding: Finding) -> bool:
    return finding.subject == "current"


def has_attachments(evidence: Evidence, _: Finding) -> bool:
    return bool(evidence.arrived)


def is_made_of_media(evidence: Evidence, finding: Finding) -> bool:
    """The canvas is not an embed's, and the turn has an attachment that it may have come from."""
    embeds_it = any(finding.subject in shortcode for shortcode in _shortcodes(evidence))
    return bool(evidence.expectations.written_references) and not embeds_it


def is_a_chat_channel(evidence: Evidence, _: Finding) -> bool:
    return "embeds" not in evidence.expectations.features


def is_not_the_assistants(evidence: Evidence, finding: Finding) -> bool:
    expectations = evidence.expectations
    return any(finding.subject in text for text in (expectations.turn_spec.inbound, *expectations.texts_of("tool")))


def has_a_retired_form(evidence: Evidence, finding: Finding) -> bool:
    stored = (block.type for _, payload in evidence.expectations.turn_spec.payloads() for block in payload.content)
    return "present_view" in stored or bool(says("[view ", "[present_view ")(evidence, finding))


def _shortcodes(evidence: Evidence) -> list[str]:
    return [shortcode for text in evidence.expectations.sources for shortcode in _SHORTCODE.findall(text)]


def has_an_embed_without_a_url(evidence: Evidence, _: Finding) -> bool:
    return not all(map(_BACKED_BY_A_URL.search, _shortcodes(evidence)))


def has_an_embed_that_is_not_live(evidence: Evidence, _: Finding) -> bool:
    return not set(_shortcodes(evidence)) <= {live.text for live in evidence.expectations.live}


def only_resembles_an_embed(evidence: Evidence, finding: Finding) -> bool:
    return bool(says("[embed")(evidence, finding)) and not _shortcodes(evidence)


def is_a_directive_of(rule: str) -> Condition:
    def holds(evidence: Evidence, finding: Finding) -> bool:
        owners = (live.rule for live in evidence.expectations.live if live.text == finding.subject)
        return next(owners, rule_resembled(finding.subject)) == rule

    return holds


def _lost_a_copy_of(pattern: re.Pattern[str], finding: Finding) -> list[str]:
    lost = set(tokens(finding.detail))
    return [copy for copy in pattern.findall(finding.subject) if lost.intersection(tokens(copy))]


def lost_an_inert_line(_: Evidence, finding: Finding) -> bool:
    return bool(_lost_a_copy_of(_LINE, finding))


def lost_a_directive_in_code(evidence: Evidence, finding: Finding) -> bool:
    copies = (*_lost_a_copy_of(_TAG_OR_SHORTCODE, finding), *_lost_a_copy_of(_IMAGE, finding))
    return any(map(evidence.expectations.has_in_code, copies))


def lost_an_inert_image(evidence: Evidence, finding: Finding) -> bool:
    return "markdown-images" not in evidence.expectations.features and bool(_lost_a_copy_of(_IMAGE, finding))
