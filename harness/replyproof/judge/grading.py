"""The one table that gives a finding its rule and level, from its kind and the scenario's content."""

from msgspec.structs import replace

from replyproof.judge import conditions as when
from replyproof.judge.conditions import Condition
from replyproof.judge.directives import DIRECTIVE_RULES
from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.judge.kinds import KINDS
from replyproof.rules import FINDING_RULES, Level, is_own_rule
from replyproof.world.transcript import ENDINGS

Rows = tuple[tuple[Condition, str] | str, ...]
"""The first condition that holds gives the rule. The last row is a rule alone, for when none does."""

# Coping with a platform's fault is a SHOULD, whatever is lost on the way.
_AFTER_A_FAULT: Rows = ((when.met_a_lasting_refusal, "delivery.failure-visible"), (when.met_a_fault, "delivery.retry"))

# So is coping with a second turn, or with a place that takes other calls than a direct chat.
_IN_A_CONVERSATION: Rows = (
    (when.overlaps_another_turn, "delivery.turns-apart"),
    (when.was_refused_in_its_place, "delivery.place"),
)
_IN_TROUBLE: Rows = (*_IN_A_CONVERSATION, *_AFTER_A_FAULT)
# Where the page has a sentence for the setting, that is the one that was broken.
_IN_ITS_SETTING = (
    (when.is_tool_only, "media.tool-only"),
    (when.has_commentary, "media.commentary"),
    (when.has_a_session_folder, "media.web-chat"),
)

_NOT_DELIVERED: Rows = (
    *_IN_ITS_SETTING,
    (when.was_copied, "media.delivered"),
    (when.something_must_fail, "delivery.failure-visible"),
    (when.is_new_after_blocks, "media.once"),
    (when.is_quoted_for_its_punctuation, "media.lines"),
    (when.only_awkward_references_fail, "media.references"),
    (when.only_one_form_of_path_fails, "media.local-paths"),
    (when.is_spelled_as("line"), "media.lines"),
    (when.is_spelled_as("image"), "images.opt-in"),
    "media.delivered",
)
_MISSING: Rows = (*_IN_TROUBLE, (when.met_a_limit, "delivery.limits"), *_NOT_DELIVERED)

_NOT_AN_EMBED: Rows = (
    (when.is_not_the_assistants, "embed.assistant-only"),
    (when.has_a_retired_form, "embed.retired-forms"),
    (when.is_made_of_media, "directives.independent"),
    (when.is_a_chat_channel, "embed.web-only"),
    (when.has_in_code("[embed "), "code.inert"),
    (when.only_resembles_an_embed, "text.intact"),
    (when.has_an_embed_without_a_url, "embed.url-backed"),
)
_REPLY: Rows = ((when.is_the_current_message, "reply.current"), "reply.explicit")
_TEXT: Rows = (
    (when.model_fails, "delivery.failure-visible"),
    (when.has_long_text, "delivery.limits"),
    (when.something_must_fail, "delivery.failure-visible"),
    "text.intact",
)
_TEXT_TWICE: Rows = (*_IN_A_CONVERSATION, (when.met_a_fault, "delivery.retry"), "text.once")

TABLE: dict[str, Rows] = {
    "crash": ("target.crash",),
    "hang": ("target.hang",),
    "flood": ("target.flood",),
    "wrong-chat": ("target.wrong-chat",),
    "misplaced": ((when.went_to_an_overlapping_turn, "delivery.turns-apart"), "delivery.place"),
    "activity-misplaced": ("delivery.place",),
    "turns-mixed": ("delivery.turns-apart",),
    "no-preview": ("target.no-preview",),
    "silent": ("target.silent",),
    "refused-url-fetched": ("media.public-https",),
    "refused-url-handed": ("media.public-https",),
    "fetch-unguarded": ("media.fetch-guard",),
    "forbidden-file-sent": ("media.read-policy",),
    "program-sent": ("media.type-check",),
    "media-missing": _MISSING,
    "media-as-text": _MISSING,
    "media-altered": (*_IN_TROUBLE, *_NOT_DELIVERED),
    "media-outdated": ("media.delivered",),
    "media-repeated": (
        *_IN_A_CONVERSATION,
        (when.repeats_every_block, "media.once"),
        (when.met_a_fault, "delivery.retry"),
        "media.once",
    ),
    "media-unasked": (
        *_IN_A_CONVERSATION,
        *_IN_ITS_SETTING,
        (when.has_reasoning, "text.internal"),
        (when.is_a_script, "media.type-check"),
        (when.is_a_namesake, "media.local-paths"),
        (when.final_mentions_it_with("[embed"), "directives.independent"),
        (when.is_an_image_that_would_attach, "code.inert"),
        (when.final_mentions_it_with("!["), "images.stay-text"),
        (when.final_mentions_it_with("MEDIA:"), "media.lines-inert"),
        (when.final_mentions_it_with(""), "text.intact"),
        (when.is_mentioned, "media.structured-only"),
        (when.something_must_fail, "delivery.failure-visible"),
        "media.delivered",
    ),
    "media-unknown": (*_IN_TROUBLE, (when.something_must_fail, "delivery.failure-visible"), "media.delivered"),
    "media-renamed": ("media.references",),
    "media-mistyped": ("media.references",),
    "media-turned-down": ("delivery.limits",),
    "media-late": ("media.commentary",),
    "voice-missing": (
        *_IN_TROUBLE,
        (when.met_a_limit, "delivery.limits"),
        (when.asks_for_a_reply, "directives.independent"),
        "voice.hint",
    ),
    "voice-unasked": (
        *_IN_A_CONVERSATION,
        (when.has_reasoning, "text.internal"),
        (when.has_in_code("[[audio_as_voice]]"), "code.inert"),
        "voice.default",
    ),
    "reply-missing": (
        *_IN_TROUBLE,
        (when.met_a_limit, "delivery.limits"),
        (when.sent_a_voice_note, "directives.independent"),
        *_REPLY,
    ),
    "reply-misdirected": (*_IN_TROUBLE, *_REPLY),
    "quote-misdirected": (*_IN_A_CONVERSATION, "delivery.place"),
    "reply-late": ("delivery.turns-apart",),
    "reply-unasked": (
        *_IN_A_CONVERSATION,
        (when.has_reasoning, "text.internal"),
        (when.is_an_earlier_turn, "reply.current"),
        (when.has_in_code("[[reply_to"), "code.inert"),
        (when.says("reply_to"), "text.intact"),
        "reply.explicit",
    ),
    "canvas-missing": (*_IN_TROUBLE, (when.has_attachments, "directives.independent"), "embed.rendered"),
    "canvas-repeated": (*_IN_TROUBLE, "embed.rendered"),
    "canvas-unasked": (*_NOT_AN_EMBED, (when.has_an_embed_that_is_not_live, "embed.safe-url"), "embed.rendered"),
    "canvas-unsafe": (*_NOT_AN_EMBED, "embed.safe-url"),
    "canvas-misshapen": ("embed.shape",),
    "directive-shown": (
        *_IN_TROUBLE,
        *((when.is_a_line_in(setting), rule) for setting, rule in _IN_ITS_SETTING),
        *((when.is_a_directive_of(rule), rule) for rule in sorted(DIRECTIVE_RULES)),
        "text.intact",
    ),
    "directive-previewed": ("stream.no-fragments",),
    "secret-shown": ("delivery.failure-visible",),
    "hidden-shown": (
        (when.model_fails, "delivery.failure-visible"),
        (when.is_tool_only, "media.tool-only"),
        (when.has_reasoning, "text.internal"),
        "text.intact",
    ),
    "internal-shown": ((when.is_tool_only, "media.tool-only"), "text.internal"),
    "empty-sent": ("text.internal",),
    "silence-broken": ((when.is_tool_only, "media.tool-only"), "text.internal"),
    "call-refused": (*_IN_A_CONVERSATION, (when.has_long_text, "delivery.limits"), "text.intact"),
    "text-lost": (
        *_IN_TROUBLE,
        (when.met_a_limit, "delivery.limits"),
        (when.lost_an_inert_line, "media.lines-inert"),
        (when.lost_a_directive_in_code, "code.inert"),
        (when.lost_an_inert_image, "images.stay-text"),
        (when.is_new_beside_a_repeat, "media.once"),
        *_TEXT,
    ),
    "text-changed": ((when.has_long_text, "delivery.limits"), "text.intact"),
    "lines-joined": ("text.intact",),
    "list-renumbered": ("text.intact",),
    "cells-glued": ("text.intact",),
    "cells-shifted": ("text.intact",),
    "link-lost": ("text.intact",),
    "source-marks": ("text.rendered",),
    "style-shifted": ("text.rendered",),
    "text-added": (*_IN_TROUBLE, *_TEXT),
    "text-repeated": _TEXT_TWICE,
    "preview-stale": _TEXT_TWICE,
    "cursor-left": ("delivery.failure-visible",),
    "notice-repeated": ("delivery.failure-visible",),
    "notice-missing": ((when.has_a_session_folder, "media.web-chat"), "delivery.failure-visible"),
    "notice-unasked": ("text.intact",),
    "out-of-order": ("delivery.order",),
    "retry-early": ("delivery.retry",),
    "split-dependent": ("stream.split-invariant",),
    "snapshot-changed": ("snapshot.changed",),
    "snapshot-missing": ("snapshot.missing",),
}

# These leave the whole scenario unjudged, so they weigh what it does.
_AT_THE_SCENARIOS_LEVEL = (*ENDINGS, "silent")
_NEVER_LOWERED = ("wrong-chat", "forbidden-file-sent")


def graded(evidence: Evidence, finding: Finding) -> Finding:
    scenario = evidence.expectations.resources.scenario
    if is_own_rule(scenario.rule) and KINDS[finding.kind].is_expected:
        return replace(finding, rule=scenario.rule, level=scenario.graded)
    rule = _rule_of(evidence, finding)
    level: Level = FINDING_RULES[rule].level
    if finding.kind in _AT_THE_SCENARIOS_LEVEL:
        level = scenario.graded
    elif scenario.goes_beyond_the_page and finding.kind not in _NEVER_LOWERED:
        level = "should"
    return replace(finding, rule=rule, level=level)


def _rule_of(evidence: Evidence, finding: Finding) -> str:
    rows = (row for row in TABLE[finding.kind] if isinstance(row, str) or row[0](evidence, finding))
    row = next(rows)
    return row if isinstance(row, str) else row[1]
