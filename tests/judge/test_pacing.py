import asyncio

import pytest

from judge.puppets import rules
from replyproof import RetryLater, Upload


@pytest.mark.parametrize(("waits", "broken"), [(True, []), (False, ["delivery.retry"])])
def test_files_sent_one_by_one_after_their_album_was_limited_are_a_retry(judge, waits, broken):
    async def deliver(turn):
        async for event in turn:
            files = [Upload(name, (turn.workspace / name).read_bytes()) for name in event.media_urls]
            try:
                await turn.chat.send(media=files)
            except RetryLater as limit:
                await asyncio.sleep(limit.retry_after if waits else 0)
            while files:
                try:
                    await turn.chat.send(media=files[:1])
                    del files[0]
                except RetryLater as limit:
                    await asyncio.sleep(limit.retry_after)

    names = ["a.png", "b.png"]
    scenario = {"files": dict.fromkeys(names, "png"), "turn": [{"final": {"mediaUrls": names}}]}
    assert rules(judge(deliver, faults=[{"fail": "rate-limit"}], expect={"media": names}, **scenario)) == broken
