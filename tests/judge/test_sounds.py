import io
import wave

import pytest
from tinytag import TinyTag

from judge.puppets import rules
from replyproof import Upload
from replyproof.world.content import BEAT_SECONDS, beats_of, generate, marker_for

KINDS = ["ogg", "mp3", "wav"]


def opus_lasting(seconds):
    markers = (marker_for(f"other {number}") for number in range(9999))
    return generate("ogg", next(one for one in markers if beats_of(one) == round(seconds / BEAT_SECONDS)))


def converted(data):
    return opus_lasting(TinyTag.get(file_obj=io.BytesIO(data)).duration)


def beep(_):
    saved = io.BytesIO()
    with wave.open(saved, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x20\xe0" * 4000)
    return saved.getvalue()


def play(judge, kinds, change, *, voice=True, order=list):
    files = {f"{number}.{kind}": kind for number, kind in enumerate(kinds)}

    async def deliver(turn):
        for name in order(files):
            await turn.chat.send(media=[Upload("a.ogg", change((turn.workspace / name).read_bytes()))], voice=voice)

    turn = [{"final": {"mediaUrls": [*files], "audioAsVoice": True}}]
    return rules(judge(deliver, files=files, turn=turn, expect={"media": [*files], "voice": [*files]}))


def test_converted_sounds_are_told_apart(judge):
    assert play(judge, KINDS * 3, converted) == []
    assert play(judge, KINDS * 3, converted, order=reversed) == ["delivery.order"]


def test_a_converted_sound_must_still_be_a_voice_note(judge):
    assert play(judge, ["mp3"], converted, voice=False) == ["voice.hint"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "change",
    [
        beep,
        lambda _: opus_lasting(1.2),
        lambda _: b"OggS" + bytes(4000),
        lambda data: data[:-40],
        lambda data: data[len(data) // 2 :],
        lambda data: data * 2,
    ],
    ids=["beep", "other-opus", "noise", "cut", "tail", "doubled"],
)
def test_other_audio_is_not_the_voice_note(judge, kind, change):
    assert play(judge, [kind], change) == ["media.delivered"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [2048, 20_000, 300_000])
def test_a_sound_has_the_size_that_was_asked_for(kind, size):
    assert {len(generate(kind, marker_for(str(seed)), size)) for seed in range(20)} == {size}
