import aiohttp
import msgspec
import pytest

from world.inside import play

KEY = "kx91-only-this-bot-knows-4471"


@pytest.mark.parametrize(
    "headers", [{"X-Api-Key": KEY}, {"Authorization": f"Bearer {KEY}"}, {"Cookie": f"id={KEY}; a=b"}]
)
def test_a_key_in_a_header_is_not_stored_when_the_bot_prints_it(headers):
    async def deliver(turn):
        async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
            try:
                await session.get("https://metrics.example.com/")
            except aiohttp.ClientResponseError as error:
                print(repr(error), KEY)

    stored = msgspec.json.encode(play(deliver)).decode()
    assert "ClientResponseError" in stored
    assert KEY not in stored
