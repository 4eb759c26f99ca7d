"""An upload's three steps: ask for a URL, post the bytes there, then share the file."""

from msgspec import Struct

from replyproof.world.http import Request, Response, Wait, read_form
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.slack.content import Page, read_blocks
from replyproof.world.platforms.slack.files import FILES_HOST, UPLOAD_PATH, Files
from replyproof.world.platforms.slack.messages import enter, ok, post_in, read_thread


class _Finished(Struct):
    id: str
    title: str | None = None


class Uploads:
    def __init__(self, world: Surroundings, files: Files) -> None:
        self._world = world
        self._files = files

    def announce(self, call: ApiCall) -> Response | Wait:
        is_json = call.request.body and "json" in call.request.headers.get("content-type", "")
        if is_json or not call.string("filename") or not call.string("length").isdecimal():
            raise Rejection("invalid_arguments")
        if not call.string("length").strip("0"):
            raise Rejection("missing_argument")
        chats, name = self._world.direct_chats(), call.string("filename")
        if len(chats) > 1:
            # The call names no chat. Scenarios that play side by side have no path in common.
            chats = [chat for chat in chats if name in chat.scenario_world.scenario.files]

        def store() -> Response:
            file_id = self._files.announce(name).id
            return ok(upload_url=f"https://{FILES_HOST}{UPLOAD_PATH}{file_id}", file_id=file_id)

        if len(chats) != 1 or chats[0].turn_index < 0:
            return store()
        call.chat, call.text = chats[0], name
        return call.commit("prepare", store)

    def take_bytes(self, request: Request) -> Response:
        # The bytes have left the target, whether or not it goes on to share them.
        for chat in self._world.direct_chats():
            if carried := chat.scenario_world.traces_in(request.body):
                chat.record("chat", "upload", media=carried)
        if (file := self._files.find(request.path)) is None:
            return Response(404, b"Not found")
        data = request.body
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            try:
                data = next(iter(read_form(request).files.values())).data
            except (ValueError, StopIteration):
                return Response(400, b"No file in the request")
        self._files.fill(file, data)
        return Response(200, b"OK - %d" % len(data), {"content-type": "text/plain"})

    def give_bytes(self, request: Request) -> Response:
        if (file := self._files.find(request.path)) is None or file.data is None:
            return Response(404, b"Not found")
        return Response(200, file.data, {"content-type": file.wire()["mimetype"]})

    def complete(self, call: ApiCall) -> Response | Wait:
        channel = call.string("channel_id") or call.string("channels").partition(",")[0]
        if channel:
            enter(call, channel)
        finished = call.nested("files", list[_Finished])
        if not finished:
            raise Rejection("invalid_arguments")
        files = [self._files.uploaded(item.id) for item in finished]
        answer = ok(files=[file.wire(item.title) for file, item in zip(files, finished, strict=True)])
        if not channel:
            for chat in self._world.direct_chats():
                chat.record("chat", call.action, note="no channel was named, so the file stays private")
            return answer
        page = Page(user_id=call.chat.user_id)
        if comment := call.string("initial_comment"):
            page.mrkdwn(comment)
        elif any(block.get("type") == "markdown" for block in read_blocks(call)):
            raise Rejection("internal_error")
        else:
            page.blocks(read_blocks(call))
        shown, thread = page.fields(call, self._files, files), read_thread(call)

        def store() -> Response:
            # slack-sdk repeats this call by itself when the connection drops, and Slack shares a file only once.
            if all(channel in file.shared_in for file in files):
                call.log("these files were shared already, so nothing new is shown")
            else:
                post_in(call, thread, shown, shared=files)
            for file in files:
                file.shared_in.add(channel)
            return answer

        return call.commit("upload", store)

    def info(self, call: ApiCall) -> Response:
        return ok(file=self._files.uploaded(call.string("file")).wire())
