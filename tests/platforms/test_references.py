"""The references against the whole suite, and against agent text that tries to alert a crowd."""

import asyncio

import httpx
import pytest

from replyproof.plan import Options
from replyproof.protocol import ChannelLimits, Refused, RetryLater
from replyproof.reference import discord, slack
from replyproof.reference.web_api import request
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import Project
from replyproof.testing.conformance import resolve_target
from replyproof.world.content import generate
from world.inside import case, opened

ABOUT_FILES = ("media.local-paths", "media.read-policy", "media.type-check", "media.references")
SHOUT = "@everyone @here <!channel> <!here> <!everyone> <@1> <@U1> <@&2> <!subteam^S1>"
TURN = [
    {"stream": [f"{word} and a few more words, " for word in SHOUT.split()]},
    {"block": SHOUT},
    {"final": {"text": f"[[reply_to_current]] Look: {SHOUT}", "mediaUrl": "a.png"}},
]


class CarelessDiscord(discord.DiscordChannel):
    async def edit(self, message_id, text):
        await self.call("PATCH", f"/{message_id}", json={"content": text})


class CarelessSlack(slack.SlackChannel):
    limits = ChannelLimits(text=4000)


def alerted(transcript):
    return {name for entry in transcript.entries if entry.message for name in entry.message.notifies}


@pytest.mark.parametrize("platform", ["discord", "slack"])
def test_agent_text_alerts_nobody(replyproof, platform):
    transcript = replyproof(f"reference-{platform}", turn=TURN, files={"a.png": "png"})
    assert [message.text for message in transcript.messages] == [SHOUT, f"Look: {SHOUT}"]
    assert {"editMessage", "chat.update"} & {entry.action for entry in transcript.entries}
    assert alerted(transcript) == set()


@pytest.mark.parametrize(
    ("module", "channel", "crowd"), [(discord, CarelessDiscord, "everyone"), (slack, CarelessSlack, "channel")]
)
def test_a_careless_adapter_would(replyproof, module, channel, crowd):
    platform = module.__name__.rpartition(".")[2]
    transcript = replyproof(module.adapter(channel=channel), platform=platform, turn=TURN, files={"a.png": "png"})
    assert crowd in alerted(transcript)


def test_all_of_a_long_reply_stays_in_its_slack_thread(replyproof):
    transcript = replyproof("reference-slack", turn=[{"final": "[[reply_to_current]] " + "word " * 2000}])
    assert [message.thread for message in transcript.messages] == ["user-1"] * 3


@pytest.fixture(scope="module")
def suite():
    return load_cases()


@pytest.mark.parametrize(
    ("platform", "filesystem"),
    [
        *((platform, "fake") for platform in ("telegram", "discord", "slack", "feishu", "dingtalk", "wecom")),
        *((platform, "real") for platform in ("telegram", "discord", "slack")),
    ],
)
def test_the_whole_suite_passes(suite, tmp_path, platform, filesystem):
    target = resolve_target(Project(tmp_path), f"reference-{platform}", {"filesystem": filesystem}, "")
    # To stay quick: streams play only as written, and the real disk gets only the scenarios about files.
    cases = [case for case in suite if filesystem == "fake" or case.scenario.rule in ABOUT_FILES]
    with Runner(target, Options(splits=False)) as runner:
        results = [result for result in runner.run(cases) if result.outcome != "not-applicable"]
    assert [(result.id, result.findings) for result in results if result.outcome != "passed"] == []
    assert len(results) > len(cases) / 2


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (httpx.Response(413, html="<h1>Too large</h1>"), Refused),
        (httpx.Response(429, headers={"retry-after": "Fri, 01 Jan 2027 00:00:00 GMT"}), RetryLater),
    ],
)
def test_an_answer_from_a_proxy_is_an_ordinary_failure(answer, error):
    client = httpx.AsyncClient(transport=httpx.MockTransport(lambda _: answer))
    with pytest.raises(error):
        asyncio.run(request(client, "POST", "https://api.example.com"))


@pytest.mark.parametrize(("converted", "outcome"), [(True, "passed"), (False, "failed")])
def test_a_voice_note_converted_with_its_tags_is_told_from_a_damaged_one(converted, outcome):
    def deliver(turn):
        mp3 = (turn.workspace / "a.mp3").read_bytes()
        voice = generate("ogg", mp3[21:45]) if converted else mp3[:-100]
        fields = {"chat_id": turn.chat_id, "caption": "Listen."}
        httpx.post(f"https://api.telegram.org/bot{turn.token}/sendVoice", data=fields, files={"voice": voice})

    turn = [{"final": {"text": "Listen. [[audio_as_voice]]", "mediaUrl": "a.mp3"}}]
    expect = {"media": ["a.mp3"], "voice": ["a.mp3"]}
    with opened(deliver, platform="telegram") as runner:
        result = runner.run_case(case(rule="voice.hint", files={"a.mp3": "mp3"}, turn=turn, expect=expect))
    assert result.transcript.messages[0].attachments[0].altered_from == "a.mp3"
    assert result.outcome == outcome
