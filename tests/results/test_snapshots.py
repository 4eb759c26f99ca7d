from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from replyproof.errors import InputError
from replyproof.results.gate import compare
from replyproof.results.snapshot_edits import group_edits
from replyproof.results.snapshots import Snapshots
from replyproof.world.transcript import Attachment, Entry, Message, Style, Transcript
from results.builders import HOSTILE, chat, result, run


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


def showing(name="a", input_hash="i", **fields):
    message = Message("#1", text="Very good.", **fields)
    return result(name, input_hash=input_hash, transcript=Transcript((Entry(0, "chat", "send", message=message),)))


LOOKS = {
    "style": ({"styles": (Style("bold", 0, 4),)}, {}),
    "form": tuple({"attachments": (Attachment(source="a.png", form=form),)} for form in ("photo", "document")),
}


@pytest.mark.parametrize(("before", "after"), LOOKS.values(), ids=LOOKS)
def test_looks_count_unless_the_record_is_of_format_1(file, before, after):
    Snapshots(file).write([showing("old", input_hash="", **before), showing("new", **before)])
    states = [
        Snapshots(file).compare(showing(name, **now)).snapshot for name in ("old", "new") for now in (before, after)
    ]
    assert states == ["same", "same", "same", "changed"]
    assert Snapshots(file).compare(showing("old", **before), update=True).snapshot == "written"
    assert compare(run(showing(**before)), run(showing(**after)), fail_on_change=True).status == 1
    assert compare(run(showing(input_hash="")), run(showing(styles=before.get("styles", ())))).differences == ()


@pytest.mark.parametrize(("source", "stored"), [("a.ogg", "a.ogg as tmp1.ogg"), (None, "tmp1.ogg")])
def test_a_voice_notes_name_is_no_part_of_it(file, source, stored):
    def note(name, source=source):
        return showing(attachments=(Attachment(name, source, voice=True),))

    file.write_text(
        f"# serializer version: 1\n# name: a\n  message 1\n    | Very good.\n    voice note: {stored}\n# ---\n"
    )
    assert Snapshots(file).compare(note("tmp2.ogg")).snapshot == "same"
    assert Snapshots(file).compare(note("tmp2.ogg", "b.ogg")).snapshot == "changed"
    Snapshots(file).write([note("tmp2.ogg")])
    assert Snapshots(file).compare(note("tmp3.ogg")).snapshot == "same"


def test_runs_that_end_together_lose_nothing(file):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: Snapshots(file).write([result(str(number))]), range(16)))
    assert len(Snapshots(file).stored) == 16
    assert list(file.parent.iterdir()) == [file]


def test_a_byte_order_mark_loads(file):
    Snapshots(file).write([result("a")])
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().rstrip())
    Snapshots(file).write([result("b")])
    assert [Snapshots(file).compare(result(name)).snapshot for name in "ab"] == ["same", "same"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("# name: b", "<<<<<<< HEAD\n# name: b", ":7: a merge conflict marker"),
        ("# name: b", "# name: a", ":7: a second snapshot of 'a'"),
        ("# ---\n# name: b", "# name: b", ":6: the snapshot of 'a' should end"),
        ("  message 1", "message 1", ":3: a snapshot's lines"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(file, old, new, said):
    Snapshots(file).write([result("a"), result("b")])
    file.write_text(damaged := file.read_text().replace(old, new))
    with pytest.raises(InputError, match=said):
        Snapshots(file).write([result("c")])
    assert file.read_text() == damaged


def test_one_change_of_wording_is_one_group(file):
    snapshots = Snapshots(file)
    snapshots.write(result(name, text=f"Hi {name}.\nCould not send {name}.png.") for name in "abcd")
    now = [result(name, text=f"Hi {name}.\nFailed to send {name}.png.") for name in "ab"]
    now += [result("c", text="Failed to send c.png."), result("d", text="Hi d.\nCould not send d.png.")]
    assert [[one.id for one in group.results] for group in group_edits(snapshots, now)] == [["a", "b"], ["c"]]


def test_a_group_is_accepted_and_no_other(cli, monkeypatch):
    cli("run cases.yaml --snapshot-update")
    monkeypatch.setenv("SAY", "SIGN_OFF")
    monkeypatch.setenv("SIGN_OFF", "Bye.")
    cli("run cases.yaml", faults="media")
    status, output = cli("snapshots")
    assert status == 1 and output.count("Bye.") == 2 and ", in 3: " in output
    assert cli("snapshots --accept nothing")[0] == 2
    assert "3 accepted, 1 changed" in cli("snapshots --accept", output.split()[1].rstrip(","))[1]
    assert Path("replyproof-snapshots/bot.ambr").read_text().count("Bye.") == 3
