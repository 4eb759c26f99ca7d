"""`replyproof parse`."""

import argparse
import dataclasses
import json
import re
import sys

from replyproof.errors import InputError

MAX_BYTES = 16 * 2**20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="-", help="a final reply; read from standard input if left out")
    parser.add_argument("--markdown-images", action="store_true", help="as on a channel that opts in, like Telegram")
    parser.add_argument("--embeds", action="store_true", help="as in the Control UI")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.protocol import parse_reply

    reply = parse_reply(_text(arguments.text), markdown_images=arguments.markdown_images, embeds=arguments.embeds)
    text = json.dumps(dataclasses.asdict(reply), indent=2, ensure_ascii=False)
    # JSON escapes only some of the characters that can drive a terminal or hide in it.
    print(re.sub(r"[^\n -~]", lambda match: match[0] if match[0].isprintable() else json.dumps(match[0])[1:-1], text))
    return 0


def _text(argument: str) -> str:
    if argument != "-":
        return argument
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"standard input is larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"standard input is not UTF-8, at byte {error.start}") from None
