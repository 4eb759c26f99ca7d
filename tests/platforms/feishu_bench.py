"""Feishu's fake on a bench, and builders of the cards that its tests send."""

import json
from itertools import count

from platforms.bench import Bench


def markdown(content, **keys):
    return {"tag": "markdown", "content": content, **keys}


def card(*elements, **keys):
    return {"schema": "2.0", "body": {"elements": list(elements)}, **keys}


def post(*paragraphs, **keys):
    return {"zh_cn": {"content": list(paragraphs), **keys}}


class FeishuBench(Bench):
    def __init__(self, **keys):
        super().__init__("feishu", **keys)
        self.sequence = count(1)

    def request(self, method, path, token="t-x", **body):
        headers = {"authorization": f"Bearer {token}"}
        return self.client.request(method, f"https://open.feishu.cn/open-apis{path}", headers=headers, **body)

    def call(self, method, path, **fields):
        """The answer's data, or the code of a refusal, which must have changed nothing."""
        before = self.seen.messages
        response = self.request(method, path, **({"json": fields} if fields else {}))
        return self._outcome(response, before)

    def _outcome(self, response, before):
        if code := response.json()["code"]:
            assert (response.is_success, self.seen.messages) == (False, before)
        return code or response.json()["data"]

    def send(self, kind, content, to=None, by="chat_id", **fields):
        fields |= {"receive_id": to or self.chat.chat_id, "msg_type": kind, "content": json.dumps(content)}
        return self.call("POST", f"/im/v1/messages?receive_id_type={by}", **fields)

    def say(self, text, **keys):
        return self.send("text", {"text": text}, **keys)

    def reply(self, parent, text="Yes.", **fields):
        fields |= {"msg_type": "text", "content": json.dumps({"text": text})}
        return self.call("POST", f"/im/v1/messages/{parent}/reply", **fields)

    def upload(self, data, file_type=None, name="x"):
        """As an image, unless it has a `file_type`."""
        part = "file" if file_type else "image"
        fields = {"file_type": file_type, "file_name": name} if file_type else {"image_type": "message"}
        response = self.request("POST", f"/im/v1/{part}s", data=fields, files={part: ("blob", data)})
        return self._outcome(response, self.seen.messages)

    def create_card(self, whole):
        answer = self.call("POST", "/cardkit/v1/cards", type="card_json", data=json.dumps(whole))
        return answer if isinstance(answer, int) else answer["card_id"]

    def send_entity(self, card_id):
        return self.send("interactive", {"type": "card", "data": {"card_id": card_id}})

    def change(self, card_id, method, path, **fields):
        as_json = {name: json.dumps(value) for name, value in fields.items() if isinstance(value, dict | list)}
        fields = {"sequence": next(self.sequence)} | fields | as_json
        return self.call(method, f"/cardkit/v1/cards/{card_id}{path}", **fields)
