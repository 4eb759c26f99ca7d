"""What the observations of OpenClaw leave out."""

import pytest

from replyproof.protocol import Rejected, frame_url, is_public_https, parse_reply
from replyproof.protocol.urls import without_credentials

URL = "https://cdn.example.com/a.png"


def test_refusals_are_values_with_a_reason():
    reply = parse_reply("MEDIA:http://example.com/a.png\nMEDIA:~bob/a.png\n![x](https://a.lan/b.png)", True)
    assert reply.rejected == [
        Rejected("http://example.com/a.png", "only https URLs are allowed"),
        Rejected("~bob/a.png", "only the agent's own home folder can be named"),
        Rejected("https://a.lan/b.png", "the address is not public"),
    ]
    assert reply.text == "MEDIA:http://example.com/a.png\n![x](https://a.lan/b.png)"


@pytest.mark.parametrize("reference", ["/w/" + "a" * 4096, "https://example.com/" + "a" * 4096])
def test_an_overlong_reference_is_refused(reference):
    reply = parse_reply(f"MEDIA:{reference}")
    assert reply.media == []
    assert "too long" in reply.rejected[0].reason


def test_directives_combine_on_one_line():
    reply = parse_reply('[[reply_to:1]] MEDIA:[[audio_as_voice]] /w/a.ogg [embed ref="a" /] "/w/b c.ogg"', embeds=True)
    assert (reply.text, reply.media) == ("", ["/w/a.ogg", "/w/b c.ogg"])
    assert (reply.reply_to_id, reply.audio_as_voice, len(reply.canvas)) == ("1", True, 1)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"- a\n  - b ![x]({URL})  `c  d`", "- a\n  - b `c  d`"),
        (f"a\n![x]({URL})\nb", "a\nb"),
        (f"[![]({URL})](https://example.com/)", "https://example.com/"),
        ("a\r\nMEDIA:/w/a.png\r\nb", "a\r\nb"),
        ("a  \n  [[audio_as_voice]] b", "a  \n  b"),
    ],
)
def test_layout_survives_a_cut(text, shown):
    assert parse_reply(text, markdown_images=True).text == shown


def test_an_image_may_be_on_a_public_ipv6_address_with_a_port():
    url = "https://[2606:4700::1111]:8443/a.png"
    assert parse_reply(f"![x]({url})", markdown_images=True).media == [url]


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1..",
        "0x7f000001..",
        "home.arpa",
        "A.LAN.",
        "224.0.0.1",
        "[ff02::1]",
        "[2606:4700::5efe:a00:1]",
        "\ud800.com",
    ],
)
def test_disguised_hosts_are_not_public(host):
    assert not is_public_https(f"https://{host}/a.png")


@pytest.mark.parametrize(
    ("url", "safe"),
    [
        ("https://bob:pw@example.com/a?token=1#key", "https://example.com/a"),
        ("https://bob:p/w?@example.com/a", "https://example.com/a"),
        ("https://bob:12/3@example.com/a", "https://example.com/a"),
        ("https:bob:pw@example.com/a", "https:example.com/a"),
        ("http://example.com/a@2x.png?mail=a@b", "http://example.com/a@2x.png"),
    ],
)
def test_credentials_are_removed(url, safe):
    assert without_credentials(url) == safe


@pytest.mark.parametrize(
    "url",
    [
        "/__openclaw__/canvas/..%2f..%2fx",
        "/\\example.com/__openclaw__/canvas/",
        "//u@gateway.invalid/__openclaw__/canvas",
    ],
)
def test_a_frame_cannot_leave_the_canvas_paths(url):
    assert frame_url(url) is None
