from replyproof.judge.finding import Finding
from replyproof.results.describe import describe_entry
from replyproof.results.view import abridged, chat_view, event_view
from replyproof.world.transcript import Attachment, Entry, Message


def sent(number, text="", **more):
    return Entry(0, "chat", "send", message=Message(f"#{number}", text=text, **more))


def test_a_mark_in_an_album_names_the_file_at_fault():
    album = sent(1, attachments=(Attachment(source="secret.png"), Attachment(source="chart.png")))
    found = [Finding("media.read-policy", "must", "", entry=0, mark="forbidden", attachment=0)]
    assert event_view(album, found).mark == "forbidden: secret.png"
    assert [file.at_fault for file in chat_view([album], found)[0].files] == [True, False]


def test_a_timeline_shows_links_and_alerts():
    entry = sent(1, "Hi", links=("https://example.com/",), notifies=("everyone",))
    assert describe_entry(entry) == 'send #1  "Hi"  (links to https://example.com/)  (alerts everyone)'


def test_a_marked_message_is_never_left_out():
    entries = [sent(number, f"part {number}") for number in range(50)]
    found = [Finding("text.once", "should", "", entry=25, mark="repeat", subject="part 25")]
    shown = abridged(chat_view(entries, found), 4)
    assert [one if isinstance(one, int) else one.label for one in shown] == ["#0", "#1", 23, "#25", 22, "#48", "#49"]
    assert shown[3].evidence == ("part 25",)
