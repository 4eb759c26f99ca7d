"""Turns that run at once: which of them each message belongs to, and that none has the words of two."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.traces import Pair, pairs_in, pairs_only_in
from replyproof.world.transcript import DRAFT, Message, Transcript, user_label

# So many pairs of words are no coincidence.
_TELLING = 2


class Round:
    """Turns that overlap. A platform call does not say which it is for, so its words and files have to."""

    def __init__(self, turns: Sequence[Expectations]) -> None:
        self.turns = {one.turn: one for one in turns}
        marks = {one.turn: {*_words_of(one, turns), *_files_of(one)} for one in turns}
        counts = Counter(mark for own in marks.values() for mark in own)
        self._owner_of = {mark: turn for turn, own in marks.items() for mark in own if counts[mark] == 1}

    def attributed(self, transcript: Transcript) -> Transcript:
        """The same entries, each message under the turn that it belongs to."""
        owners: dict[str | int, int] = {}
        for name, _, message in self._written(transcript):
            if (owner := self._by_content(message)) is not None:
                owners[name] = owner
        entries = list(transcript.entries)
        for name, index, message in self._written(transcript):
            turn = owners.setdefault(name, self._by_circumstance(message))
            entries[index] = replace(entries[index], turn=turn, message=replace(message, turn=turn))
        return Transcript(tuple(entries))

    def check_apart(self, evidence: Evidence) -> Iterator[Finding]:
        for index, entry in evidence.entries:
            traces = self._traces(entry.message) if entry.message else Counter()
            for turn, count in traces.items():
                if turn != evidence.expectations.turn and count >= _TELLING and entry.message:
                    text = f"One message showed this turn's reply and turn {turn + 1}'s: {quoted(entry.message.text)}."
                    yield evidence.report("turns-mixed", user_label(turn), text, entry=index, mark="mixed")
                    return

    def _written(self, transcript: Transcript) -> Iterator[tuple[str | int, int, Message]]:
        """Each form of each message, with a name for the message. Every draft stands alone."""
        for index, entry in enumerate(transcript.entries):
            if entry.message and entry.message.turn in self.turns:
                yield index if entry.message.id == DRAFT else entry.message.id, index, entry.message

    def _traces(self, message: Message) -> Counter[int]:
        files = [item.source for item in message.attachments if item.source] * _TELLING
        return Counter(self._owner_of[mark] for mark in (*pairs_in([message.text]), *files) if mark in self._owner_of)

    def _by_content(self, message: Message) -> int | None:
        for turn, count in self._traces(message).most_common(1):
            if count >= min(_TELLING, len(pairs_in([message.text]))):
                return turn
        return None

    def _by_circumstance(self, message: Message) -> int:
        """For a notice or a placeholder: of the turns in its place, the one it quotes, or one that owes a notice."""
        guessed = self.turns[message.turn].turn_spec.origin.place
        here = [one for one in self.turns.values() if one.turn_spec.origin.place == guessed]
        quoting = (one.turn for one in here if message.reply_target == user_label(one.turn))
        owing = (one.turn for one in here if one.expect.notice or one.expect.or_notice)
        return next(quoting, next(owing, message.turn))


def _words_of(expectations: Expectations, turns: Sequence[Expectations]) -> set[Pair]:
    others = (text for other in turns if other is not expectations for text in other.sources)
    return pairs_only_in((*expectations.sources, *expectations.remainders), others)


def _files_of(expectations: Expectations) -> Iterator[str]:
    expect = expectations.expect
    return map(expectations.resources.destination, (*(expect.media or ()), *expect.may_attach))
