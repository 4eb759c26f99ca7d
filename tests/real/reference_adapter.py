"""The reference pipeline as a command target, to show that the JSON-lines path itself fails nothing."""

import asyncio
import json
import sys
from base64 import b64encode
from pathlib import Path

from replyproof.protocol import MaybeDelivered, Refused, RetryLater
from replyproof.reference.generic import deliver
from replyproof.turn import Event, Turn


def ask(**request):
    print(json.dumps(request), flush=True)
    answer = json.loads(sys.stdin.readline() or sys.exit())
    if answer.get("error") == "retry-later":
        raise RetryLater(answer["retryAfter"])
    if answer["type"] == "error":
        raise (Refused if answer["error"] == "refused" else MaybeDelivered)(answer["message"])
    return answer


class Chat:
    def __init__(self, chat_id):
        self.chat_id = chat_id

    async def send(self, text, *, media, reply_to, voice, canvas):
        files = [{"name": file.name, "mime": file.mime, "data": b64encode(file.data).decode()} for file in media]
        fields = {"text": text, "media": files, "replyTo": reply_to, "voice": voice, "canvas": canvas}
        return ask(type="send", chatId=self.chat_id, **fields)["messageId"]

    async def edit(self, message_id, text):
        ask(type="edit", chatId=self.chat_id, messageId=message_id, text=text)

    async def delete(self, message_id):
        ask(type="delete", chatId=self.chat_id, messageId=message_id)


def events():
    while (line := ask(type="next"))["type"] == "event":
        media = line["mediaUrl"], tuple(line["mediaUrls"])
        yield Event(line["kind"], line["text"], *media, line["replyToId"], line["audioAsVoice"], tuple(line["content"]))
        yield 0.01  # Lets the pipeline's own tasks run.


def turn_of(line):
    folders = Path(line["workspace"]), Path(line["home"]), tuple(map(Path, line["readable"]))
    ids = line["messageId"], line["chatId"]
    return Turn(*ids, line["inboundText"], *folders, line["token"], events(), lambda: Chat(line["chatId"]))


ask(type="hello", protocol=1)
while True:
    asyncio.run(deliver(turn_of(ask(type="next"))))
