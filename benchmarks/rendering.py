"""Time rendering and splitting beside telegramify-markdown, on the same replies. Prints Markdown rows.

Figures are CPU time for a reply, the best of three rounds. The ratio is for entities, which both sides make.
"""

import argparse
from collections.abc import Callable
from functools import partial

import telegramify_markdown
from parser import KINDS, SIZES, Writer, best_of_three

from replyproof.protocol import DiscordMarkdown, Renderer, SlackMrkdwn, TelegramEntities, TelegramHtml, parse_reply

RENDERERS = {
    "entities": (TelegramEntities(), 4096),
    "HTML": (TelegramHtml(), 4096),
    "Discord": (DiscordMarkdown(), 2000),
    "Slack": (SlackMrkdwn(), 4000),
}


def with_table(writer: Writer) -> str:
    rows = "\n".join(f"| {writer.sentence()} | **{n}** |" for n in range(5))
    return f"{writer.prose()}\n\n| Step | Count |\n|---|---|\n{rows}"


def ours(renderer: Renderer, limit: int, text: str) -> object:
    return list(renderer.parts(text, limit))


def theirs(text: str) -> object:
    return telegramify_markdown.split_entities(*telegramify_markdown.convert(text), 4096)


def seconds_each(render: Callable[[str], object], texts: list[str]) -> float:
    return best_of_three(lambda: [render(text) for text in texts]) / len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="picks the texts")
    parser.add_argument("--largest", type=int, default=1_000_000, help="skip replies of more bytes than this")
    arguments = parser.parse_args()
    writer = Writer(arguments.seed)
    print(f"| Reply | Size | {' | '.join(RENDERERS)} | telegramify-markdown | Ratio |\n{'|---' * 8}|")
    for kind, paragraph in (KINDS | {"tables": with_table}).items():
        for label, size in SIZES.items():
            if size > arguments.largest:
                continue
            texts = [parse_reply(writer.reply(paragraph, size)).text for _ in range(max(1, 100_000 // size))]
            times = [seconds_each(partial(ours, *renderer), texts) for renderer in RENDERERS.values()]
            times.append(seconds_each(theirs, texts))
            cells = " | ".join(f"{seconds * 1e3:.3f} ms" for seconds in times)
            print(f"| {kind} | {label} | {cells} | {times[-1] / times[0]:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
