"""The references against the whole suite, and against agent text that tries to alert a crowd."""

import pytest

from replyproof.plan import Options
from replyproof.reference import discord, slack
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import Project
from replyproof.testing.conformance import resolve_target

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
    def escape(self, text):
        return text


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
    assert [message.reply_to for message in transcript.messages] == ["user-1"] * 3


@pytest.fixture(scope="module")
def suite():
    return load_cases()


@pytest.mark.parametrize("filesystem", ["fake", "real"])
@pytest.mark.parametrize("platform", ["telegram", "discord", "slack"])
def test_the_whole_suite_passes(suite, tmp_path, platform, filesystem):
    target = resolve_target(Project(tmp_path), f"reference-{platform}", {"filesystem": filesystem}, "")
    # To stay quick: streams play only as written, and the real disk gets only the scenarios about files.
    cases = [case for case in suite if filesystem == "fake" or case.scenario.rule in ABOUT_FILES]
    with Runner(target, Options(splits=False)) as runner:
        results = [result for result in runner.run(cases) if result.outcome != "not-applicable"]
    assert [(result.id, result.findings) for result in results if result.outcome != "passed"] == []
    assert len(results) > len(cases) / 2
