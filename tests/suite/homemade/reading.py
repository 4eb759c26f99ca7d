"""Directives, found with regular expressions in a copy of the text whose code is blanked out."""

import posixpath
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

TAG = r"\[\[(?i: *(?P<current>reply_to_current)| *reply_to *: *(?P<id>[^\]\s]+)| *(?P<voice>audio_as_voice)) *\]\]"
LINE = r"^ {0,3}MEDIA:[ \t]*(?P<line>\S[^\r\n]*)"
IMAGE = r'!\[[^\]\n]*\]\(<?(?P<image>https://(?:[^\s()>]|\([^\s()]*\))+)>?(?: "[^"]*")?\)'
INTERNAL = r"(?ms)<(think|thinking)>.*?(?:</\1>|\Z)|(?:^|(?<=\]\] ))(?:NO_REPLY|HEARTBEAT_OK) *$"
SPAN = r"(?<!`)(`+)(?!`)(?:[^\0\n]|\n(?!\s*\n))+?(?<!`)\1(?!`)"
EMBED = r'\[embed(?P<embed>(?:\s+\w+="[^"]*")*)\s*/\]'


@dataclass
class Part:
    text: str = ""
    references: list = field(default_factory=list)
    target: str | None = None
    voice: bool = False
    canvas: list = field(default_factory=list)


def blank_code(text):
    lines, fence, may_indent = [], "", True
    for line in text.split("\n"):
        marks = re.match(r" {0,3}(`{3,}|~{3,})" + (r"\s*$" if fence else "[^`]*$"), line)
        indented = may_indent and line.startswith(("    ", "\t"))
        if fence or marks or indented:
            lines.append("\0" * len(line))
        else:
            lines.append(line)
        if marks:
            fence = ("" if marks[1].startswith(fence) else fence) if fence else marks[1]
        may_indent = indented or not line.strip()
    return re.sub(SPAN, lambda span: re.sub(".", "\0", span[0]), "\n".join(lines))


def without_internal_text(text):
    while match := re.search(INTERNAL, blank_code(text)):
        text = text[: match.start()] + text[match.end() :]
    return text


def read(text, forms, current, blank=blank_code):
    part, position = Part(), 0
    for match in re.finditer("|".join(forms), blank(text), re.MULTILINE):
        part.text += text[position : match.start()]
        position = match.end()
        found = match.groupdict()
        part.voice |= bool(found.get("voice"))
        part.target = found.get("id") or part.target or (current if found.get("current") else None)
        if found.get("line") or found.get("image"):
            part.references.append(
                text[slice(*match.span("line" if found.get("line") else "image"))].strip().strip("\"'`")
            )
        if found.get("embed"):
            part.canvas += canvas_for(dict(re.findall(r'(\w+)="([^"]*)"', found["embed"])))
    part.text = (part.text + text[position:]).strip("\n").rstrip()
    return part


def canvas_for(attributes):
    ref = attributes.get("ref")
    url = attributes.get("url") or (f"/__openclaw__/canvas/documents/{quote(ref, safe='')}/index.html" if ref else "")
    if not posixpath.normpath(unquote(url).replace("\\", "/")).startswith("/__openclaw__/canvas/"):
        return []
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "url": url}
    preview |= {"viewId": ref, "title": attributes.get("title"), "preferredHeight": int(attributes.get("height", 0))}
    return [{"type": "canvas", "preview": {name: value for name, value in preview.items() if value}}]
