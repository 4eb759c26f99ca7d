"""An upload's three steps: ask for a URL, post the bytes there, then share the file."""

import itertools
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.world.http import Request, Response, Wait, read_form
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.rendering import form_by_name
from replyproof.world.platforms.slack.content import Page, read_blocks
from replyproof.world.platforms.slack.messages import enter, ok, post_in, read_thread

UPLOAD_HOST, UPLOAD_PATH = "files.slack.com", "/upload/v1/"


class _Finished(Struct):
    id: str
    title: str | None = None


@dataclass(slots=True)
class _File:
    name: str
    chats: list[str]
    """Those that were open when it was announced. It is forgotten once they have all ended."""
    data: bytes | None = None
    shared_in: set[str] = field(default_factory=set)


class Uploads:
    def __init__(self, world: Surroundings) -> None:
        self._world = world
        self._files: dict[str, _File] = {}
        self._ids = itertools.count(1)

    def announce(self, call: ApiCall) -> Response | Wait:
        is_json = call.request.body and "json" in call.request.headers.get("content-type", "")
        if is_json or not call.string("filename") or not call.string("length").isdecimal():
            raise Rejection("invalid_arguments")
        self._files = {key: file for key, file in self._files.items() if any(map(self._world.conversation, file.chats))}
        chats = self._world.conversations()

        def store() -> Response:
            file_id = f"F{next(self._ids):010d}"
            self._files[file_id] = _File(call.string("filename"), [chat.chat_id for chat in chats])
            return ok(upload_url=f"https://{UPLOAD_HOST}{UPLOAD_PATH}{file_id}", file_id=file_id)

        if len(chats) != 1 or chats[0].turn_index < 0:
            return store()  # The call names no chat, so it could be any scenario's.
        call.chat, call.text = chats[0], call.string("filename")
        return call.commit("prepare", store)

    def take_bytes(self, request: Request) -> Response:
        # The bytes have left the target, whether or not it goes on to share them.
        for chat in self._world.conversations():
            if carried := chat.scenario_world.traces_in(request.body):
                chat.record("chat", "upload", media=carried)
        file = self._files.get(request.path.removeprefix(UPLOAD_PATH))
        if file is None:
            return Response(404, b"Not found")
        file.data = request.body
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            try:
                file.data = next(iter(read_form(request).files.values())).data
            except (ValueError, StopIteration):
                file.data = None
                return Response(400, b"No file in the request")
        return Response(200, b"OK - %d" % len(file.data), {"content-type": "text/plain"})

    def complete(self, call: ApiCall) -> Response | Wait:
        channel = call.string("channel_id") or call.string("channels").partition(",")[0]
        if channel:
            enter(call, channel)
        finished = call.nested("files", list[_Finished])
        if not finished:
            raise Rejection("invalid_arguments")
        uploads = [self._uploaded(item.id) for item in finished]
        pairs = zip(finished, uploads, strict=True)
        answer = ok(files=[{"id": item.id, "title": item.title or upload.name} for item, upload in pairs])
        if not channel:
            for chat in self._world.conversations():
                chat.record("chat", call.action, note="no channel was named, so the file stays private")
            return answer
        page = Page()
        page.mrkdwn(comment) if (comment := call.string("initial_comment")) else page.blocks(read_blocks(call))
        shown = page.fields(call)
        shown["attachments"] += tuple(replace(call.upload(file), form=form_by_name(file.name)) for file in uploads)
        thread, files = read_thread(call), [self._files[item.id] for item in finished]

        def store() -> Response:
            # slack-sdk repeats this call by itself when the connection drops, and Slack shares a file only once.
            if all(channel in file.shared_in for file in files):
                call.log("these files were shared already, so nothing new is shown")
            else:
                post_in(call, thread, shown)
            for file in files:
                file.shared_in.add(channel)
            return answer

        return call.commit("upload", store)

    def _uploaded(self, file_id: str) -> Upload:
        file = self._files.get(file_id)
        if file is None or file.data is None:
            raise Rejection("file_not_found")
        return Upload(file.name, file.data)

    def info(self, call: ApiCall) -> Response:
        upload = self._uploaded(file_id := call.string("file"))
        return ok(file={"id": file_id, "name": upload.name, "title": upload.name, "size": len(upload.data)})
