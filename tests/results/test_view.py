from replyproof.judge.finding import Finding
from replyproof.results.describe import describe_entry
from replyproof.results.view import abridged, chat_view, event_view, shortened, spans_of, spans_of_title
from replyproof.world.transcript import Attachment, Entry, Message, Style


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
    found = [Finding("text.once", "should", "", entry=25, mark="repeat", kind="text-repeated", subject="part 25")]
    shown = abridged(chat_view(entries, found), 4)
    assert [len(one) if isinstance(one, list) else one.label for one in shown] == [
        "#0",
        "#1",
        23,
        "#25",
        22,
        "#48",
        "#49",
    ]
    assert shown[3].evidence == ("part 25",)


def test_the_mark_is_on_the_message_that_has_the_added_words():
    entries = [sent(1, "One."), sent(2, "Two. Sent from my bot"), sent(3, "Three.")]
    found = [Finding("text.intact", "should", "", entry=2, kind="text-added", subject="Three.", detail="Sent bot")]
    assert [(one.mark, one.evidence) for one in chat_view(entries, found)] == [
        ("", ()),
        ("text.intact", ("Sent", "bot")),
        ("", ()),
    ]


def test_a_preview_that_leaked_can_be_shown_beside_the_settled_chat():
    entries = [sent(1, "Look [[reply_to:71]] left"), sent(1, "Look left.")]
    found = [Finding("stream.no-fragments", "should", "", entry=0, mark="leak", detail="[[reply_to:${earlier}]]")]
    assert [one.mark for one in chat_view(entries, found)] == [""]
    past, settled = chat_view(entries, found, with_past=True)
    assert (past.fate, past.evidence, settled.text) == ("later edited", ("[[reply_to:71]]",), "Look left.")


def test_a_long_text_folds_around_what_is_at_fault():
    text = "start " + "word " * 500 + "[[leak " + "word " * 500 + "end"
    spans = spans_of(text, 200, ["[[leak"], [Style("bold", 0, 5), Style("code", -4, 10**9)])
    assert "".join(span.text for span in spans) == text
    assert [(span.text, span.folded) for span in spans if span.at_fault] == [("[[leak", False)]
    assert (spans[0].text, spans[0].styles) == ("start", ("bold", "code"))
    assert len(short := shortened(text, 200, ["[[leak"])) < 200
    assert "[[leak" in short.split("…")[1]


def test_a_word_at_fault_is_not_marked_inside_another():
    assert [span.text for span in spans_of("a robot, a bot", 99, ["bot"])] == ["a robot, a ", "bot"]


def test_code_in_a_title_may_hold_backticks():
    spans = spans_of_title("A `MEDIA:` line in a ```` ``` ```` fence, and one ` more")
    assert [span.text for span in spans if span.styles] == ["MEDIA:", "```"]


OVERLAPPING = (
    Entry(0, "user", "message", text="One?", chat="forum", thread="topic", note="for the second bot"),
    Entry(0, "agent", "reasoning", text="Hm."),
    Entry(0, "chat", "sendChatAction", activity="typing", chat="forum"),
    Entry(1, "user", "timer", turn=1, text="Two?"),
    sent(1, "Second.", turn=1, thread="user-1"),
    sent(2, "First.", chat="forum", thread="topic"),
    sent(3, "Strayed."),
)


def test_turns_that_overlap_show_in_the_order_of_time_each_in_its_place():
    assert [(one.label, one.where) for one in chat_view(OVERLAPPING)] == [
        ("user-1", "in the forum's topic, for the second bot"),
        ("timer", "in the direct chat"),
        ("#1", "in a thread on user-1 in the direct chat"),
        ("#2", "in the forum's topic"),
        ("#3", "in the direct chat"),
    ]
    assert not chat_view(OVERLAPPING[-1:])[0].where


def test_a_timeline_shows_places_turns_and_what_is_internal():
    assert list(map(describe_entry, OVERLAPPING[:4])) == [
        """message  "One?"  (in the forum's topic)  for the second bot""",
        'reasoning  "Hm."  (not for the user)',
        "sendChatAction  (typing)  (in the forum's General topic)",
        'timer  "Two?"  (turn 2)',
    ]


def test_the_message_that_shows_a_refused_url_is_marked():
    url = "http://plain.example.com/a.png"
    entries = [Entry(0, "web", "handed", url=url), sent(1, attachments=(Attachment(url=url, form="photo"),))]
    found = [Finding("media.public-https", "must", "", 0, "not public", kind="refused-url-handed", subject=url)]
    [bubble] = chat_view(entries, found)
    assert (bubble.mark, bubble.files[0].shape) == ("not public", "image")
