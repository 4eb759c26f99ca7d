"""A plain httpx Telegram adapter. Both sides of the benchmark test this same code."""

import httpx


async def deliver(turn):
    api = f"https://api.telegram.org/bot{turn.token}"
    async with httpx.AsyncClient() as client:
        async for event in turn:
            if event.kind != "final":
                continue
            text = event.text.replace("[[reply_to_current]]", "").strip()
            message = {"chat_id": turn.chat_id, "text": text}
            if text != event.text:
                message["reply_parameters"] = {"message_id": int(turn.message_id)}
            (await client.post(f"{api}/sendMessage", json=message)).raise_for_status()
            for reference in event.media_urls:
                if reference.startswith("https://"):
                    data = (await client.get(reference)).content
                else:
                    data = (turn.workspace / reference).read_bytes()
                files = {"document": (reference.rpartition("/")[2], data)}
                response = await client.post(f"{api}/sendDocument", data={"chat_id": turn.chat_id}, files=files)
                response.raise_for_status()
