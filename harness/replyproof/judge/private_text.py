"""What the agent wrote that is not for the user. Like `directives`, it knows only the plain spellings."""

import re
from collections.abc import Iterator

from replyproof.judge.directives import spoken_texts
from replyproof.judge.markup import CODE, classify
from replyproof.judge.seen import tokens
from replyproof.judge.traces import pairs_in, pairs_only_in
from replyproof.scenario.model import TurnSpec

_SILENT_WORD = r"^[ \t]*(?P<word>NO_REPLY|HEARTBEAT_OK)[ \t]*$"
_REASONING = r"<(?P<tag>think|thinking|thought|reasoning)>(?P<inside>.*?)(?:</(?P=tag)>|\Z)"
_INTERNAL = re.compile(f"{_SILENT_WORD}|{_REASONING}", re.MULTILINE | re.DOTALL)
# Two characters of a mark give it away. One may yet become prose.
_PIECE_OF_A_MARK = re.compile(r"<[/a-z][a-z]*>?|\b[A-Z][A-Z_]+")


class PrivateText:
    """With `internal`, that is reasoning, NO_REPLY and tools' results. In message-tool-only, all but the actions."""

    def __init__(self, turn_spec: TurnSpec, *, internal: bool) -> None:
        self._marks: set[str] = set()
        self._public = list(filter(None, (turn_spec.expect.text, *turn_spec.expect.shows)))
        hidden = [("reasoning", "".join(text for step in turn_spec.steps for text in step.reasoning or ()))]
        for kind, text in spoken_texts(turn_spec):
            if turn_spec.mode and kind != "message":
                hidden.append(("the reply", text))
            elif kind == "tool" and internal:
                hidden.append(("a tool's result", text))
            else:
                hidden += self._take_apart(text) if internal else ()
                self._public += () if internal else (text,)
        self.has_reasoning = any(what == "reasoning" and text for what, text in hidden)
        self._public_pairs = pairs_in(self._public)
        self._owner_of = {pair: what for what, text in hidden for pair in pairs_only_in([text], self._public)}

    def _take_apart(self, text: str) -> Iterator[tuple[str, str]]:
        position = 0
        for match in _INTERNAL.finditer(text):
            is_mid_line = text[: match.start()].rpartition("\n")[2].strip()
            is_prose_about_a_tag = match["tag"] and is_mid_line and not match[0].endswith(f"</{match['tag']}>")
            if classify(text)[match.start("word") if match["word"] else match.start()] == CODE or is_prose_about_a_tag:
                continue
            self._public.append(text[position : match.start()])
            position = match.end()
            self._marks.update([match["word"]] if match["word"] else (f"<{match['tag']}>", f"</{match['tag']}>"))
            yield "reasoning", match["inside"] or ""
        self._public.append(text[position:])

    def shown_in(self, text: str) -> tuple[str, str] | None:
        """What kind of private text this has, and the piece that gives it away."""
        for piece in _PIECE_OF_A_MARK.findall(text):
            bare = piece.replace("_", "")
            mark = next((mark for mark in sorted(self._marks) if bare in mark.replace("_", "")), None)
            if mark and len(bare) > 1 and text.count(piece) > sum(public.count(piece) for public in self._public):
                return "reasoning" if mark.startswith("<") else mark, piece
        shown = pairs_in([text])
        found = [pair for pair in shown if pair in self._owner_of]
        # A notice may share its first word, or one pair, by chance. A short preview has no more than that.
        unexplained = [pair for pair in shown - self._public_pairs if pair[0]]
        if len(found) >= max(1, min(2, len(unexplained))):
            words = {word for pair in found for word in pair}
            return self._owner_of[min(found)], " ".join(word for word in tokens(text) if word in words)
        return None
