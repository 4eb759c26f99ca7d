import json
import struct

import pytest

from platforms.bench import MIB, TelegramBench, sized


@pytest.fixture
def bot():
    return TelegramBench()


def album(*items):
    return json.dumps([{"type": kind, "media": media} for kind, media in items])


@pytest.mark.parametrize(
    ("kind", "key", "name", "voice"),
    [
        ("photo", "a.png", "", False),
        ("photo", "b.jpg", "", False),
        ("document", "c.pdf", "c.pdf", False),
        ("voice", "d.ogg", "", True),
        ("audio", "e.mp3", "e.mp3", False),
        ("sticker", "a.png", "", False),
    ],
)
def test_uploads(bot, kind, key, name, voice):
    assert kind in bot.call(f"send{kind}", {kind: bot.file(key)})
    (shown,) = bot.last.attachments
    assert (shown.source, shown.name, shown.voice) == (key, name, voice)


def test_a_file_id_outlives_its_scenario(bot):
    file_id = bot.call("sendDocument", {"x": bot.file("c.pdf")}, document="attach://x")["document"]["file_id"]
    bot.end()
    bot.open()
    bot.call("sendDocument", document=file_id)
    assert (bot.last.attachments[0].source, bot.last.attachments[0].name) == ("c.pdf", "c.pdf")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        pytest.param(lambda: b"", "file must be non-empty", id="empty"),
        pytest.param(lambda: sized("pdf", None), "IMAGE_PROCESS_FAILED", id="pdf"),
        pytest.param(lambda: b"GIF89a" + struct.pack("<HH", 2100, 100), "PHOTO_INVALID_DIMENSIONS", id="narrow"),
        pytest.param(
            lambda: sized("png", 10 * MIB + 1),
            "file of size 10485761 bytes is too big for a photo; the maximum size is 10485760 bytes",
            id="large",
        ),
    ],
)
def test_refused_photos(bot, data, reason):
    assert bot.refusal("sendPhoto", {"photo": ("a.png", data())}) == reason


@pytest.mark.parametrize(
    ("photo", "reason"),
    [
        ("", "there is no photo in the request"),
        ("attach://absent", "there is no photo in the request"),
        ("/tmp/a.png", "invalid file HTTP URL specified: URL host is empty"),
        ("file:///tmp/a.png", "invalid file HTTP URL specified: Unsupported URL protocol"),
        ("AgACunknown", "wrong remote file identifier specified: can't unserialize it"),
        ("https://cdn.example.com/absent.png", "failed to get HTTP URL content"),
        ("https://cdn.example.com/c.pdf", "wrong type of the web page content"),
    ],
)
def test_refused_references(bot, photo, reason):
    assert bot.refusal("sendPhoto", photo=photo) == reason


@pytest.mark.parametrize("fields", [{"caption": "a" * 1025}, {"chat_id": "12"}])
def test_bytes_in_a_refused_call_have_still_left(bot, fields):
    bot.refusal("sendDocument", {"document": bot.file("c.pdf")}, **fields)
    assert bot.seen.entries[-1].media == ("c.pdf",)


def test_limits_by_url():
    web = {"https://a.example/big.png": {"kind": "png", "size": 5 * MIB + 1}, "https://a.example/short.ogg": "ogg"}
    bot = TelegramBench(web=web | {"https://a.example/long.ogg": {"kind": "ogg", "size": MIB + 1}})
    assert bot.refusal("sendPhoto", photo="https://a.example/big.png") == "wrong file identifier/HTTP URL specified"
    assert "voice" in bot.call("sendVoice", voice="https://a.example/short.ogg")
    assert "document" in bot.call("sendVoice", voice="https://a.example/long.ogg")
    assert [item.voice for item in bot.seen.attachments] == [True, False]


def test_an_album(bot):
    media = album(("photo", "attach://one"), ("photo", "https://cdn.example.com/b.jpg"))
    first, second = bot.call("sendMediaGroup", {"one": bot.file("a.png")}, media=media)
    assert first["media_group_id"] == second["media_group_id"]
    assert [item.source for item in bot.seen.attachments] == ["a.png", "https://cdn.example.com/b.jpg"]


@pytest.mark.parametrize(
    ("items", "reason"),
    [
        ([], "there are no messages to send"),
        ([("photo", "attach://one")] * 11, "too many messages to send as an album"),
        ([("photo", "attach://one"), ("document", "attach://one")], "document can't be mixed with other media types"),
        ([("photo", "attach://one"), ("photo", "attach://two")], "can't parse InputMedia: media not found"),
        (
            [("photo", "attach://one"), ("photo", "https://cdn.example.com/absent.png")],
            'failed to send message #2 with the error message "failed to get HTTP URL content"',
        ),
    ],
)
def test_refused_albums(bot, items, reason):
    assert bot.refusal("sendMediaGroup", {"one": bot.file("a.png")}, media=album(*items)) == reason


def test_every_url_in_a_failed_album_is_on_record(bot):
    urls = ["https://cdn.example.com/absent.png", "http://cdn.example.com/a.png"]
    bot.refusal("sendMediaGroup", media=album(*(("photo", url) for url in urls)))
    assert [entry.url for entry in bot.seen.entries if entry.action == "handed"] == urls
