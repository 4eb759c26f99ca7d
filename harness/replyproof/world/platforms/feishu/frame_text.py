"""Tells a card's fixed wording, such as the bot's name and model, from a header or footer that is part of the reply.

Fixed wording is left out of the message. As text it would fail every scenario, and pass for every notice.
"""

import posixpath
import re

from replyproof.world.conversation import Conversation

_WORD = re.compile(r"[^\W_]+")
_TAG = re.compile(r"<[^<>]*+>")
_NOTICE_OR_DIRECTIVE = re.compile(
    r"[⚠❌🚫⛔❗✗✘]|\[\[|MEDIA:|NO_REPLY|失败|错误|出错|无法|\b(?i:fail|error|unable|cannot|can.t|could ?n.t)"
)
_QUOTATION = 3
"""So many words in a row do not match by chance."""


def says_something(source: str, chat: Conversation) -> bool:
    """Whether it has the agent's words or a file's name, a notice, a directive, or something of the host's."""
    placeholders = chat.scenario_world.placeholders
    if _NOTICE_OR_DIRECTIVE.search(source) or placeholders.root in source or placeholders.token in source:
        return True
    if chat.scenario_world.traces_in(source.encode()):
        return True
    words = _WORD.findall(_TAG.sub(" ", source))
    agents = [entry for entry in chat.entries if entry.actor == "agent"]
    references = (*chat.scenario_world.resources.contents, *(each for entry in agents for each in entry.media))
    if any(name in source for each in references if "." in (name := posixpath.basename(each))):
        return True
    said = "".join(
        entry.text if entry.action == "delta" else "\n".join(("", entry.text, *entry.media)) for entry in agents
    )
    lines = {tuple(_WORD.findall(line)) for line in said.splitlines()}
    return bool(words) and (tuple(words) in lines or not _runs(words).isdisjoint(_runs(_WORD.findall(said))))


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(_QUOTATION)), strict=False))
