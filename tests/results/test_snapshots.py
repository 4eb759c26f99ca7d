import pytest

from replyproof.errors import InputError
from replyproof.results.snapshots import Snapshots
from replyproof.world.transcript import Entry, Message, Transcript
from results.builders import HOSTILE, chat, result


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bot.ambr"


@pytest.mark.parametrize("text", [HOSTILE, "# ---\n# name: b", "trailing \n\n\tindented\n", "a\r\nb\x85c"])
def test_any_text_reads_back_the_same_and_a_change_is_seen(file, text):
    Snapshots(file).write([result(text=text)])
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))  # As git may check it out.
    assert Snapshots(file).compare(result(text=text)).snapshot == "same"
    changed = Snapshots(file).compare(result(text=text + " "))
    assert (changed.outcome, [found.rule for found in changed.findings]) == ("failed", ["snapshot.changed"])


def test_a_chat_that_falls_silent_differs(file):
    Snapshots(file).write([result()])
    assert Snapshots(file).compare(result(transcript=chat())).snapshot == "changed"


def test_the_same_words_differ_once_they_alert_someone(file):
    Snapshots(file).write([result(text="@everyone")])
    loud = Transcript((Entry(0, "chat", "send", message=Message("#1", text="@everyone", notifies=("everyone",))),))
    assert Snapshots(file).compare(result(transcript=loud)).snapshot == "changed"


def test_recording_keeps_the_others_and_excuses_no_rule(file):
    Snapshots(file).write([result("a"), result("b")])
    recorded = Snapshots(file).compare(result("a", "media.once", text="New."), update=True)
    Snapshots(file).write([recorded])
    assert recorded.outcome == "failed"
    assert {name: snapshot.chat for name, snapshot in Snapshots(file).stored.items()} == {
        "a": "message 1\n  | New.",
        "b": "message 1\n  | Hi.",
    }


@pytest.mark.parametrize("data", [b"# serializer version: 2\n", b"something else", b"\xff\xfe#\0"])
def test_a_foreign_file_is_refused(file, data):
    file.write_bytes(data)
    with pytest.raises(InputError, match=r"bot\.ambr"):
        Snapshots(file).compare(result())
