"""OpenClaw's Control UI in Chromium. Only the browser turns a shortcode into a canvas, so the page is the chat."""

import json
import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from replyproof.errors import SetupError
from replyproof.protocol.channel import Upload
from replyproof.scenario.model import Preview
from replyproof.scenario.needs import features_of
from replyproof.targets.gateway.marker_words import BARRIER_REPLY
from replyproof.targets.gateway.session import Asked, GatewaySession, Stopped
from replyproof.targets.presets.openclaw.browser import PageError, open_page
from replyproof.targets.presets.openclaw.configuration import PORT
from replyproof.targets.session import Playable, Skip
from replyproof.world.conversation import Conversation, StartedTurn
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Attachment

ORIGIN = f"http://127.0.0.1:{PORT}"
COMPOSER = ".agent-chat__composer-combobox textarea"
SEND = ".chat-send-btn--send:enabled"
# Seconds for which the page must not change. A frame that was refused looks like one that is still loading.
STEADY, STEADY_WHILE_LOADING = 1, 8

_DOCUMENT_ID = re.compile(r'(?:ref="|/documents/)(\w[\w-]*)')
# The gateway serves its canvas paths behind a capability.
_OWN_PREFIX = re.compile(rf"^(?:{re.escape(ORIGIN)})?(?:/__openclaw__/cap/[\w-]+)?(?=/)")
_MAY_BE_REFUSED = re.compile(r'\burl="[^"]|\bref="[^"]*/')
_DOCUMENT_MARK = re.compile(r"replyproof-document:([\w-]+)")


class ControlUiSession(GatewaySession):
    has_session_folders = True

    def start(self, stack: ExitStack) -> None:
        self.width = self.bookings.capacity = 1
        self.require_namespace()
        # Playwright's objects belong to one thread, which must have no event loop of its own.
        self._thread = ThreadPoolExecutor(1)
        stack.callback(self._thread.shutdown, wait=False)
        browser = ExitStack()
        stack.callback(self._thread.submit, browser.close)
        self._page = self._thread.submit(browser.enter_context, open_page(self.namespace, self.environment())).result()
        code = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        self._thread.submit(self._page.add_init_script, code).result()
        super().start(stack)

    def prepare(self, scenario_world: ScenarioWorld) -> Skip | Playable:
        if features_of(scenario_world.resources)[0].isdisjoint(("embeds", "commentary")):
            return Skip(
                "not-applicable", "only scenarios with embeds or commentary are read from the Control UI's page"
            )
        expected = (one for turn_spec in scenario_world.scenario.turn_specs for one in turn_spec.expect.canvas or ())
        if not all(map(_shows_in_a_frame, expected)):
            return Skip("not-applicable", "the stored shape cannot be seen in the page")
        if any(len(turns) > 1 for turns in scenario_world.scenario.rounds):
            return Skip("not-applicable", "one page shows one turn at a time")
        if any(turn_spec.faults for turn_spec in scenario_world.scenario.turn_specs):
            return Skip("not-applicable", "the Control UI has no platform to go wrong")
        return super().prepare(scenario_world)

    def warm_up(self, turn: StartedTurn, limit: float) -> None:
        self.wait(self._is_serving, "serve its Control UI", limit)
        with self.model.scripted([[BARRIER_REPLY]]) as model_answers:
            self._in_browser(self._load, "/", limit)
            self.ask(asked := Asked(turn, model_answers), limit)
            self.await_end([asked], limit)
        if BARRIER_REPLY not in turn.chat.transcript().text:
            raise Stopped("hang", "its page did not show the model's reply where OpenClaw 2026.9.6 shows it")

    def _is_serving(self) -> bool:
        with self.namespace.socket() as probe:
            probe.settimeout(5)
            try:
                probe.connect(("127.0.0.1", PORT))
                probe.sendall(b"GET /readyz HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
                return b" 200 " in probe.recv(20)
            except OSError:
                return False

    def ask(self, asked: Asked, limit: float) -> None:
        self._write_documents(asked.turn.chat.scenario_world)
        self._in_browser(self._type, asked, limit)

    def await_end(self, asked: Sequence[Asked], limit: float) -> None:
        self._in_browser(self._watch_turn, *asked, limit)

    def _in_browser(self, job: Any, *arguments: Any) -> None:
        try:
            self._thread.submit(job, *arguments).result()
        except PageError as error:
            if cause := self.process.ending():
                raise Stopped("crash", cause) from None
            raise SetupError(f"the Control UI could not be driven: {error.message}") from None

    def _write_documents(self, scenario_world: ScenarioWorld) -> None:
        """Every canvas that the scenario names exists, also those that must not render, and says which it is."""
        texts = [
            payload.words for turn_spec in scenario_world.scenario.turn_specs for _, payload in turn_spec.payloads()
        ]
        texts += [turn_spec.inbound for turn_spec in scenario_world.scenario.turn_specs]
        for name in _DOCUMENT_ID.findall("\n".join(texts)):
            folder = Path(self.placeholders.home, ".openclaw/canvas/documents", name[:200])
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "index.html").write_text(f"<!doctype html><p>replyproof-document:{name}</p>", encoding="utf-8")
            manifest = {"id": name, "localEntrypoint": "index.html", "cspSandbox": "scripts"}
            (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")

    def _load(self, path: str, limit: float) -> None:
        self._page.set_default_timeout(limit * 1000)
        self._page.goto(f"{ORIGIN}{path}#token={self.placeholders.token}")
        self._page.wait_for_function("() => replyproof.socket?.readyState === WebSocket.OPEN")

    def _open_chat(self, chat: Conversation, limit: float) -> None:
        name, folder = chat.chat_id, chat.scenario_world.scenario.session_cwd
        parameters = {"key": f"agent:main:{name}"}
        if folder:
            parameters["cwd"] = chat.scenario_world.resources.absolute(folder)
            os.makedirs(parameters["cwd"], exist_ok=True)
        page, request = self._page, f"replyproof-{name}"
        page.wait_for_function("() => replyproof.socket?.readyState === WebSocket.OPEN")
        frame = {"type": "req", "id": request, "method": "sessions.create", "params": parameters}
        page.evaluate("frame => replyproof.socket.send(JSON.stringify(frame))", frame)
        answer = page.wait_for_function("id => replyproof.answers[id]", arg=request).json_value()
        if not answer["ok"]:
            raise SetupError(f"the Control UI could not open a chat: {answer.get('error')}")
        self._load(f"/chat/main/~key/{name}", limit)

    def _type(self, asked: Asked, limit: float) -> None:
        page, words = self._page, asked.text
        if asked.turn.index == 0:
            self._open_chat(asked.turn.chat, limit)
        self._ends = page.evaluate("replyproof.ends")

        def is_typed() -> bool:
            # What is typed while the page starts may vanish.
            page.fill(COMPOSER, words)
            page.wait_for_timeout(300)
            return page.input_value(COMPOSER) == words and page.locator(SEND).count() > 0

        self.wait(is_typed, "take a message", limit)
        page.click(SEND)

    def _watch_turn(self, asked: Asked, limit: float) -> None:
        page, conversation, model_answers, ends = self._page, asked.turn.chat, asked.model_answers, self._ends
        shown = ""

        def is_over() -> bool:
            nonlocal shown
            text, over = page.evaluate("n => [replyproof.text(), replyproof.ends > n && replyproof.isSettled()]", ends)
            if model_answers.started and text != shown and not over:
                conversation.draft("preview", shown := text)
            return bool(over and model_answers.is_consumed)

        self.wait(is_over, "finish the turn", limit)
        self._read_settled(conversation, limit)

    def _read_settled(self, conversation: Conversation, limit: float) -> None:
        text, since = "", time.monotonic()
        previews: list[dict[str, str]] = []
        files: list[str] = []
        turn_spec = conversation.scenario_world.scenario.turn_specs[conversation.turn_index]

        has_commentary = any(step.commentary for step in turn_spec.steps)

        def is_steady() -> bool:
            nonlocal text, previews, files, since
            if has_commentary:
                self._page.evaluate("replyproof.unfold()")
            cards = self._page.evaluate_handle("replyproof.cards()").get_properties().values()
            words, sources = self._page.evaluate("[replyproof.text(), replyproof.files()]")
            now = words, [_preview_in(card.as_element()) for card in cards], sources
            if now != (text, previews, files):
                (text, previews, files), since = now, time.monotonic()
            loaded = all("viewId" in preview for preview in previews)
            # A progress message's lines are replaced some time after it is committed.
            loaded &= not (self._page.evaluate("replyproof.isLoading()") or (has_commentary and "MEDIA:" in text))
            return time.monotonic() > since + (STEADY if loaded else STEADY_WHILE_LOADING)

        self.wait(is_steady, "settle", limit)
        if any(_MAY_BE_REFUSED.search(payload.words) for _, payload in turn_spec.payloads()):
            previews = [preview for preview in previews if preview["url"]]  # An empty card loads nothing.
        conversation.record(
            "target", "note", note="each canvas is read from the page's frames, not from what is stored"
        )
        attachments = [self._attachment(conversation, source) for source in files]
        canvas = [{"type": "canvas", "preview": preview} for preview in previews]
        conversation.post("render", text, attachments=attachments, canvas=canvas)

    def _attachment(self, conversation: Conversation, source: str) -> Attachment:
        if not source.startswith((ORIGIN, "blob:")):
            return conversation.hand_over(source)[0]
        data = self._page.evaluate("url => replyproof.bytesAt(url)", source)
        return conversation.upload(Upload("", bytes(data), ""), named=False)


def _shows_in_a_frame(preview: Preview) -> bool:
    """A frame has a title, and shows a document. It says nothing else of what is stored."""
    return preview.model_fields_set <= {"view_id", "title", "url"} and "?" not in (preview.url or "")


def _preview_in(card: Any) -> dict[str, str]:
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "url": ""}
    if frame := card.query_selector("iframe"):
        preview["title"] = frame.get_attribute("title") or ""
        preview["url"] = _OWN_PREFIX.sub("", frame.get_attribute("src") or "")
        # A frame's address does not say which document it shows. Its content does.
        if name := _document_in(frame.content_frame()):
            preview |= {"viewId": name, "url": f"/__openclaw__/canvas/documents/{name}/index.html"}
    return preview


def _document_in(frame: Any) -> str | None:
    try:
        found = frame and _DOCUMENT_MARK.search(frame.content())
    except PageError:  # It is between two documents.
        return None
    return found[1] if found else next(filter(None, map(_document_in, frame.child_frames if frame else ())), None)
