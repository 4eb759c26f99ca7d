import httpx
import pytest


@pytest.mark.parametrize("address", ["93.184.215.99", "10.0.0.8"])
def test_httpx_tells_a_guard_which_address_answered(replyproof, address):
    async def adapter(turn):
        async with httpx.AsyncClient() as client, client.stream("GET", "https://cdn.example.com/a.png") as response:
            await turn.chat.send(response.extensions["network_stream"].get_extra_info("server_addr")[0])

    web = {"https://cdn.example.com/a.png": "png"}
    assert replyproof(adapter, web=web, dns={"cdn.example.com": address}, turn=[{"final": "Hi"}]).text == address
