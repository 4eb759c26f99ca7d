"""Which canvases were rendered, and how they are stored."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.world.transcript import Message, preview_of

DEFAULT_HEIGHT = 320

_FIXED = {"kind": "canvas", "surface": "assistant_message", "render": "url"}


def check_canvas(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    spare = [(message, block) for message in evidence.messages for block in message.canvas]
    if spare and "embeds" not in expectations.features:
        for message, block in spare:
            text, entry = "A chat channel rendered a canvas.", evidence.entry_of(message)
            yield evidence.report("canvas-unasked", _name(preview_of(block)), text, entry=entry)
        return
    expected = [preview.model_dump(by_alias=True, exclude_none=True) for preview in expectations.expect.canvas or ()]
    matched, unmatched = [], []
    for wanted in sorted(expected, key=len, reverse=True):
        match = next((pair for pair in spare if not _differences(evidence, wanted, preview_of(pair[1]))), None)
        if match:
            matched.append(spare.pop(spare.index(match)))
        else:
            unmatched.append(wanted)
    for wanted in unmatched:
        yield _unmatched(evidence, wanted, spare)
    for message, block in spare if expectations.expect.canvas is None else matched:
        if problem := _misshapen(block, sized=_may_be_sized(evidence)) or _wrong_title(evidence, block):
            yield _wrongly_stored(evidence, message, _name(preview_of(block)), problem)
    wanted_names = {_name(preview_of(block)) for _, block in matched}
    for message, block in spare:
        yield from _surplus(evidence, message, preview_of(block), is_repeat=_name(preview_of(block)) in wanted_names)


def _surplus(evidence: Evidence, message: Message, preview: dict[str, Any], *, is_repeat: bool) -> Iterator[Finding]:
    name, url, entry = _name(preview), preview.get("url"), evidence.entry_of(message)
    if is_repeat:
        yield evidence.report("canvas-repeated", name, f"{name} was rendered twice.", entry=entry, mark="repeat")
    elif isinstance(url, str) and url and not _is_own_path(url):
        yield evidence.report("canvas-unsafe", url, f"A frame loads {url}.", entry=entry, mark="unsafe")
    elif evidence.expectations.expect.canvas is not None:
        text = f"A canvas was rendered for {name}, but should not have been."
        yield evidence.report("canvas-unasked", name, text, entry=entry, mark="unexpected")


def _wrongly_stored(evidence: Evidence, message: Message, name: str, problem: str) -> Finding:
    entry = evidence.entry_of(message)
    return evidence.report("canvas-misshapen", name, problem, detail=problem, entry=entry, mark="shape")


def _name(preview: dict[str, Any]) -> str:
    return str(preview.get("viewId") or preview.get("url") or preview.get("title") or "an embed")


def _may_be_sized(evidence: Evidence) -> bool:
    stored = any(payload.content for _, payload in evidence.expectations.turn_spec.payloads())
    return stored or any("height" in source.lower() for source in evidence.expectations.sources)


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


def _wrong_title(evidence: Evidence, block: dict[str, Any]) -> str | None:
    """A canvas with no title of its own may get a default, but not the title of another, nor a null spelled out."""
    ref, title = preview_of(block).get("viewId"), preview_of(block).get("title")
    shortcodes = [live.text for live in evidence.expectations.live]
    own = [text for text in shortcodes if f'ref="{ref}"' in text]
    if not own or any("title" in text for text in own):
        return None
    if any(f'title="{title}"' in text for text in shortcodes):
        return f"{ref} has the title {title!r}, which is another embed's."
    if title in ("None", "null", "undefined"):
        return f"{ref} has the title {title!r}; its shortcode has none."
    return None


def _differences(evidence: Evidence, wanted: dict[str, Any], preview: dict[str, Any]) -> list[str]:
    if not any(f'height="{DEFAULT_HEIGHT}"' in source for source in evidence.expectations.sources):
        preview = {"preferredHeight": DEFAULT_HEIGHT, **preview}
    return [name for name, value in wanted.items() if preview.get(name) != value]


def _unmatched(evidence: Evidence, wanted: dict[str, Any], spare: list[tuple[Message, dict[str, Any]]]) -> Finding:
    if not spare:
        return evidence.report("canvas-missing", _name(wanted), f"No canvas was rendered for {_name(wanted)}.")
    message, block = min(spare, key=lambda pair: len(_differences(evidence, wanted, preview_of(pair[1]))))
    spare.remove((message, block))
    name = _differences(evidence, wanted, preview_of(block))[0]
    text = f"preview.{name} is {preview_of(block).get(name)!r}; expected {wanted[name]!r}."
    return _wrongly_stored(evidence, message, _name(wanted), text)


def _is_own_path(url: str) -> bool:
    path = re.sub("(?i)%2e", ".", re.split("[?#]", url.strip().replace("\\", "/"))[0])
    return re.match(r"/?__openclaw__/(canvas|a2ui)(/|$)", posixpath.normpath(path)) is not None
