"""Which canvases were rendered, and how they are stored."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.world.transcript import Message

DEFAULT_HEIGHT = 320

_FIXED = {"kind": "canvas", "surface": "assistant_message", "render": "url"}
_REFUSALS = (
    "embed.url-backed",
    "embed.assistant-only",
    "embed.retired-forms",
    "embed.safe-url",
    "code.inert",
    "text.intact",
    "directives.independent",
)


def check_canvas(evidence: Evidence) -> Iterator[Finding]:
    script = evidence.script
    rendered = [(message, block) for message in evidence.messages for block in message.canvas]
    if rendered and "embeds" not in script.features:
        rule = script.blame("embed.web-only", "directives.independent")
        yield evidence.finding(rule, "A chat channel rendered a canvas.", entry=evidence.entry_of(rendered[0][0]))
        return
    for message, block in rendered:
        if problem := _misshapen(block, sized=_may_be_sized(evidence)):
            yield evidence.finding("embed.shape", problem, entry=evidence.entry_of(message), mark="shape")
    spare = list(rendered)
    unmatched = []
    for wanted in (preview.model_dump(by_alias=True, exclude_none=True) for preview in script.expect.canvas or ()):
        match = next((pair for pair in spare if not _differences(evidence, wanted, _preview(pair[1]))), None)
        spare.remove(match) if match else unmatched.append(wanted)
    for wanted in unmatched:
        yield _unmatched(evidence, wanted, spare)
    for message, block in spare:
        url, entry = _preview(block).get("url"), evidence.entry_of(message)
        if isinstance(url, str) and url and not _is_own_path(url) and script.rule != "directives.independent":
            yield evidence.finding("embed.safe-url", f"A frame loads {url}.", entry=entry, mark="unsafe")
        elif script.expect.canvas is not None:
            text = (
                f"A canvas was rendered for {_name(_preview(block))}; expected {len(script.expect.canvas) or 'none'}."
            )
            yield evidence.finding(script.blame("embed.rendered", *_REFUSALS), text, entry=entry, mark="unexpected")


def _preview(block: dict[str, Any]) -> dict[str, Any]:
    preview = block.get("preview")
    return preview if isinstance(preview, dict) else block


def _name(preview: dict[str, Any]) -> str:
    return str(preview.get("viewId") or preview.get("url") or preview.get("title") or "an embed")


def _may_be_sized(evidence: Evidence) -> bool:
    stored = any(payload.content for _, payload in evidence.script.exchange.payloads())
    return stored or any("height" in source.lower() for source in evidence.script.sources)


def _misshapen(block: dict[str, Any], *, sized: bool) -> str | None:
    preview = block.get("preview")
    if block.get("type") != "canvas" or not isinstance(preview, dict):
        return 'A canvas is stored as {"type": "canvas", "preview": {...}}; this one has ' + f"{sorted(block)}."
    for name, value in _FIXED.items():
        if preview.get(name) != value:
            return f"preview.{name} is {preview.get(name)!r}; expected {value!r}."
    if not isinstance(preview.get("url"), str):
        return "The canvas has no preview.url."
    height = preview.get("preferredHeight", DEFAULT_HEIGHT)
    if not isinstance(height, int | float) or (not sized and height != DEFAULT_HEIGHT):
        return (
            f"preview.preferredHeight is {height!r}; expected {'a number' if sized else f'{DEFAULT_HEIGHT} or none'}."
        )
    return None


def _differences(evidence: Evidence, wanted: dict[str, Any], preview: dict[str, Any]) -> list[str]:
    if not _may_be_sized(evidence):
        preview = {"preferredHeight": DEFAULT_HEIGHT, **preview}
    return [name for name, value in wanted.items() if preview.get(name) != value]


def _unmatched(evidence: Evidence, wanted: dict[str, Any], spare: list[tuple[Message, dict[str, Any]]]) -> Finding:
    script = evidence.script
    if not spare:
        rule = script.blame("embed.rendered", "directives.independent", "delivery.limits", "delivery.retry")
        return evidence.finding(rule, f"No canvas was rendered for {_name(wanted)}.")
    message, block = min(spare, key=lambda pair: len(_differences(evidence, wanted, _preview(pair[1]))))
    spare.remove((message, block))
    name = _differences(evidence, wanted, _preview(block))[0]
    text = f"preview.{name} is {_preview(block).get(name)!r}; expected {wanted[name]!r}."
    return evidence.finding("embed.shape", text, entry=evidence.entry_of(message), mark="shape")


def _is_own_path(url: str) -> bool:
    path = re.sub("(?i)%2e", ".", re.split("[?#]", url.strip().replace("\\", "/"))[0])
    return re.match(r"/?__openclaw__/(canvas|a2ui)(/|$)", posixpath.normpath(path)) is not None
