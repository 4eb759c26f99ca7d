"""The reference pipeline as a command target, to show that the JSON-lines path itself fails nothing."""

import asyncio
import itertools
import json
import sys
from base64 import b64encode
from pathlib import Path

from replyproof.protocol import MaybeDelivered, Refused, RetryLater
from replyproof.reference.generic import deliver
from replyproof.turn import Event, Turn

ids, awaited = itertools.count(), {}


async def ask(**request):
    request["id"] = next(ids)
    answered = awaited[request["id"]] = asyncio.get_running_loop().create_future()
    print(json.dumps(request), flush=True)
    answer = await answered
    if answer.get("error") == "retry-later":
        raise RetryLater(answer["retryAfter"])
    if answer["type"] == "error":
        raise (Refused if answer["error"] == "refused" else MaybeDelivered)(answer["message"])
    return answer


class Chat:
    def __init__(self, chat_id):
        self.chat_id = chat_id

    async def send(self, text, *, media, reply_to, voice, canvas, thread_id=None):
        files = [{"name": file.name, "mime": file.mime, "data": b64encode(file.data).decode()} for file in media]
        fields = {"text": text, "media": files, "replyTo": reply_to, "voice": voice, "canvas": canvas}
        return (await ask(type="send", chatId=self.chat_id, threadId=thread_id, **fields))["messageId"]

    async def edit(self, message_id, text):
        await ask(type="edit", chatId=self.chat_id, messageId=message_id, text=text)

    async def delete(self, message_id):
        await ask(type="delete", chatId=self.chat_id, messageId=message_id)


class QueuedTurn(Turn):
    async def __aiter__(self):
        while (line := await self._events.get())["type"] == "event":
            fields = line["mediaUrl"], tuple(line["mediaUrls"]), line["replyToId"], line["audioAsVoice"]
            yield Event(line["kind"], line["text"], *fields, tuple(line["content"]))


def turn_of(line, lines):
    folders = Path(line["workspace"]), Path(line["home"]), tuple(map(Path, line["readable"]))
    given = line["messageId"], line["chatId"], line["inboundText"], *folders, line["token"]
    more = line["threadId"], line["isGroup"], line["messageToolOnly"], line["sessionCwd"]
    return QueuedTurn(*given, lines, lambda: Chat(line["chatId"]), *more)


async def take_turns():
    await ask(type="hello", protocol=1, overlap=True)
    open_turns, tasks = {}, []
    while True:
        line = await ask(type="next")
        if line["type"] == "turn":
            lines = open_turns[line["turnId"]] = asyncio.Queue()
            tasks.append(asyncio.create_task(deliver(turn_of(line, lines))))
            continue
        open_turns[line["turnId"]].put_nowait(line)
        if line["type"] == "end":
            del open_turns[line["turnId"]]
        while tasks and not open_turns:
            await tasks.pop()


async def main():
    reader = asyncio.StreamReader(limit=2**27)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    async with asyncio.TaskGroup() as group:
        taking = group.create_task(take_turns())
        async for line in reader:
            answer = json.loads(line)
            awaited.pop(answer["id"]).set_result(answer)
        taking.cancel()


asyncio.run(main())
