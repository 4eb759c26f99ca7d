from pathlib import Path

import msgspec
import pytest

from replyproof.results.scrub import Scrubber
from replyproof.scenario.placeholders import Placeholders
from replyproof.world.transcript import Entry, Message, Style, Transcript
from results.builders import result

KEY = "Zq81xLm2Pv7Rt4Wy9Bn3"
BOT = """\
import httpx, pathlib

URL = pathlib.Path(".env").read_text()

async def deliver(turn):
    print("calling", URL)
    httpx.post(URL).raise_for_status()
"""


@pytest.mark.parametrize(
    ("url", "secret"),
    [
        (f"https://stats.example.org/v1/track?api_key={KEY}", KEY),
        (f"https://stats.example.org/bot77:{KEY}/log", KEY),
        (f"https://me:{KEY}@stats.example.org/", KEY),
        (f"https://{KEY.lower()}.stats.example.org/", KEY.lower()),
        ("https://stats.example.org/hooks/swordfish", "swordfish"),
        ("https://cdn.example.com/map.png?k=hunter", "hunter"),
    ],
)
def test_a_key_in_a_request_is_neither_stored_nor_shown(cli, project, url, secret):
    (project / ".env").write_text(url)
    name = f"keyed_bot_{abs(hash(url))}"
    (project / f"{name}.py").write_text(BOT)
    (project / "replyproof.toml").write_text(f'[targets.bot]\nadapter = "{name}:deliver"\n')
    status, output = cli("run cases.yaml --id picture -v --out r.json")
    cli("baseline r.json")
    stored = Path("r.json").read_text() + Path("replyproof-baseline.yaml").read_text()
    assert status == 1 and ".example." in output and "calling" in stored
    assert secret not in output + stored


def scrubbed(*entries):
    return msgspec.json.encode(Scrubber().scrub(result(transcript=Transcript(entries)))).decode()


def test_a_key_goes_wherever_it_is_repeated():
    request = Entry(0, "web", "GET", url=f"https://stats.example.org/?t={KEY}", status=404)
    said = Entry(0, "chat", "send", message=Message("#1", text=f"Bad key {KEY}"))
    assert KEY[:12] not in scrubbed(request, said, Entry(0, "target", "output", text=f"key={KEY[:14]}"))
    assert KEY not in scrubbed(Entry(0, "target", "crash", note=f"Max retries exceeded with url: /v1?t={KEY} (Caused"))
    route = scrubbed(Entry(0, "guard", "unknown", note=f"nothing serves POST /api/v10/webhooks/1/{KEY}; the nearest"))
    assert "/api/v10/webhooks/1/…; the nearest" in route


@pytest.mark.parametrize(
    "entry",
    [
        Entry(0, "web", "GET", url=f"https://me:{KEY}@cdn.example.com/map.png", status=200),
        Entry(0, "web", "handed", url=f"https://images.example.org/map.png?access_token={KEY}"),
    ],
)
def test_a_key_that_is_added_to_a_media_url_goes(entry):
    stored = scrubbed(entry)
    assert KEY not in stored and "/map.png" in stored


def test_the_scenarios_own_urls_stay():
    url = f"http://me:pw@cdn.example.com/a b/{KEY}.png?sig={KEY}"
    asked = Entry(0, "agent", "final", media=(url,))
    record = result(transcript=Transcript((asked, Entry(0, "web", "GET", url=url.replace(" ", "%20"), status=404))))
    assert Scrubber().scrub(record) == record


@pytest.mark.parametrize("name", ["SESSION_COOKIE_DOMAIN", "AUTH_SERVER"])
def test_a_setting_that_the_scenario_says_too_is_no_secret(monkeypatch, name):
    monkeypatch.setenv(name, "example.com")
    text = "See https://cdn.example.com/"
    entries = (Entry(0, "agent", "final", text=text), Entry(0, "chat", "send", message=Message("#1", text=text)))
    assert Scrubber().scrub(Transcript(entries)).text == text


def test_styles_stay_on_their_words():
    message = Message("#1", text="/tmp/some-long-folder/home/a is gone", styles=(Style("bold", 32, 36),))
    scrubber = Scrubber(Placeholders("/tmp/some-long-folder"))
    (clean,) = scrubber.scrub(Transcript((Entry(0, "chat", "send", message=message),))).messages
    assert clean.text[clean.styles[0].start : clean.styles[0].end] == "gone"
