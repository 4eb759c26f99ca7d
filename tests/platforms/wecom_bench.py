"""WeCom's and DingTalk's fakes on their own, each with a bot's usual calls."""

import base64
import json

from platforms.bench import Bench
from replyproof.world.http import Request


class Socket:
    """The bot's end of a fake's WebSocket, with no frames between."""

    def __init__(self, world, host, target="/"):
        upgrade = world.handle(Request("GET", "https", host, None, target, {"upgrade": "websocket"}))
        self.world, self.theirs, self.outbox = world, upgrade.socket, upgrade.outbox
        self.theirs.is_open = True
        self.theirs.opened()

    def pushed(self):
        """What the fake has sent by itself since the last time."""
        messages = [json.loads(item) for item in self.outbox.messages if isinstance(item, str)]
        self.outbox.messages.clear()
        return messages

    def call(self, command, request_id="r", /, **body):
        frame = json.dumps({"cmd": command, "headers": {"req_id": request_id}, "body": body})
        answer = self.world.pass_on(self.theirs, frame)
        return json.loads(answer.body if answer else self.outbox.messages.popleft())


class WeComBench(Bench):
    def __init__(self, **keys):
        super().__init__("wecom", **keys)
        self.socket = self.subscribe()

    def connect(self):
        return Socket(self.world, "openws.work.weixin.qq.com")

    def subscribe(self, bot_id="bot"):
        socket = self.connect()
        assert socket.call("aibot_subscribe", bot_id=bot_id, secret="s")["errcode"] == 0
        return socket

    def send(self, kind, chat=None, **part):
        return self.socket.call("aibot_send_msg", chatid=chat or self.chat.chat_id, msgtype=kind, **{kind: part})[
            "errcode"
        ]

    def stream(self, content, finish=False, request_id=None):
        stream = {"id": "s", "content": content, "finish": finish}
        request_id = request_id or self.chat.inbound_id
        return self.socket.call("aibot_respond_msg", request_id, msgtype="stream", stream=stream)["errcode"]

    def upload(self, key, kind="file", indexes=(0,), **changes):
        """Returns the media id, or the code of the first refusal."""
        data, call = self.file(key)[1], self.socket.call
        announced = {"type": kind, "filename": key, "total_size": len(data), "total_chunks": len(set(indexes))}
        if (answer := call("aibot_upload_media_init", **announced | changes))["errcode"]:
            return answer["errcode"]
        size = -(-len(data) // len(set(indexes)))
        for index in indexes:
            chunk = base64.b64encode(data[(index - min(indexes)) * size :][:size]).decode()
            call("aibot_upload_media_chunk", **answer["body"], chunk_index=index, base64_data=chunk)
        answer = call("aibot_upload_media_finish", **answer["body"])
        return answer["errcode"] or answer["body"]["media_id"]


class DingTalkBench(Bench):
    def __init__(self, **keys):
        super().__init__("dingtalk", **keys)

    def call(self, method, path, **body):
        url = f"https://api.dingtalk.com/v1.0/{path}"
        return self.client.request(method, url, json=body, headers={"x-acs-dingtalk-access-token": "t"}).json()

    def session(self, kind, chat=None, at=None, **part):
        url = f"https://oapi.dingtalk.com/robot/sendBySession?session={chat or self.chat.chat_id}"
        response = self.client.post(url, json={"msgtype": kind, kind: part, "at": at})
        assert response.status_code == 200
        return response.json()["errcode"]

    def send(self, template, users=None, group=None, **values):
        body = {"robotCode": "r", "msgKey": template, "msgParam": json.dumps(values, ensure_ascii=False)}
        if group:
            return self.call("POST", "robot/groupMessages/send", openConversationId=group, **body)
        return self.call("POST", "robot/oToMessages/batchSend", userIds=users or [self.chat.user_id], **body)

    def upload(self, key, kind="file"):
        url = f"https://oapi.dingtalk.com/media/upload?access_token=t&type={kind}"
        answer = self.client.post(url, files={"media": self.file(key)}).json()
        return answer["errcode"] or answer["media_id"]

    def card(self, **variables):
        place = {"openSpaceId": f"dtv1.card//IM_ROBOT.{self.chat.user_id}", "imRobotOpenDeliverModel": {}}
        card = {"cardTemplateId": "t", "outTrackId": "c", "cardData": {"cardParamMap": variables}}
        return self.call("POST", "card/instances/createAndDeliver", **card, **place)

    def update(self, by_key=True, **variables):
        options = {"cardData": {"cardParamMap": variables}, "cardUpdateOptions": {"updateCardDataByKey": by_key}}
        return self.call("PUT", "card/instances", outTrackId="c", **options)

    def stream(self, guid, content, key="content", full=True):
        return self.call("PUT", "card/streaming", outTrackId="c", guid=guid, key=key, content=content, isFull=full)


def shown(bench):
    return [(message.text, [item.marked_label for item in message.attachments]) for message in bench.seen.messages]


def wrong_chats(bench):
    return [entry.text for entry in bench.seen.entries if entry.action == "wrong-chat"]
