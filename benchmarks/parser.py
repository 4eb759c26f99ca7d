"""Time `parse_reply` beside OpenClaw's outbound plan, and the streaming filter per delta. Prints Markdown rows.

Figures are CPU time, the best of three rounds. The two parsers must find the same media in every text.
"""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from replyproof.protocol import StreamFilter, parse_reply

SIZES = {"500 B": 500, "10 KB": 10_000, "100 KB": 100_000, "1 MB": 1_000_000}
WORDS = "the a of report build latency chart shows that we should retry before Monday, and then merge it (twice)"
OTHER_WORDS = "報告 によると 遅延 は 減少 график показывает задержку 😀 déjà vu"
STREAM_OPENINGS = {
    "Markdown with directives": "",
    "after an unclosed `[[`": "See [[",
    "after an unclosed `[[reply_to:`": "See [[reply_to:",
    "after an unclosed fence": "``````\n",
    "after an unclosed `[embed`": 'See [embed ref="a" ',
}


class Writer:
    """Seeded replies. Each opens with a tag, ends with a `MEDIA:` line, and has more directives in between."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def sentence(self, words: str = WORDS) -> str:
        return " ".join(self.random.choices(words.split(), k=self.random.randint(5, 14))).capitalize() + "."

    def url(self) -> str:
        return f"https://cdn{self.random.randrange(50)}.example.com/{self.random.getrandbits(40):x}.png"

    def media_line(self) -> str:
        return "MEDIA:" + self.random.choice([self.url(), f"/home/out/{self.random.getrandbits(40):x}.png"])

    def prose(self, words: str = WORDS) -> str:
        return " ".join(self.sentence(words) for _ in range(self.random.randint(1, 5)))

    def multilingual(self) -> str:
        return self.random.choice([self.prose(OTHER_WORDS), f"**{self.sentence(OTHER_WORDS)}** `x = 1`"])

    def markdown(self) -> str:
        return self.random.choice(
            [
                self.prose(),
                f"## {self.sentence()}",
                f"{self.sentence()} Call `retry(n)` **once**, see [the docs]({self.url()}).",
                "\n".join(f"- {self.sentence()}" for _ in range(3)),
                f"```python\nfor row in rows:\n    print(row[0])  # {self.sentence()}\n```",
                f"> {self.sentence()}",
            ]
        )

    def illustrated(self) -> str:
        return self.markdown() if self.random.random() < 0.8 else f"{self.sentence()} ![chart]({self.url()})"

    def reply(self, paragraph: Callable[["Writer"], str], size: int) -> str:
        parts, length = ["[[reply_to_current]] " + self.sentence()], 130
        while length < size:
            directives = [self.media_line(), "[[audio_as_voice]]", "Write `[[reply_to:7]]` to quote."]
            parts.append(self.random.choice(directives) if self.random.random() < 0.08 else paragraph(self))
            length += len(parts[-1].encode()) + 2
        return "\n\n".join([*parts, self.media_line()])


KINDS: dict[str, Callable[[Writer], str]] = {
    "prose": Writer.prose,
    "Markdown": Writer.markdown,
    "multilingual": Writer.multilingual,
    "images": Writer.illustrated,
}


def best_of_three(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parse_all(texts: list[str], images: bool) -> list[list[str]]:
    return [parse_reply(text, images).media for text in texts]


def parser_rows(prefix: str, node: str, writer: Writer, largest: int) -> None:
    print("| Reply | Size | `parse_reply` | OpenClaw | Ratio |\n|---|---|---|---|---|")
    for kind, paragraph in KINDS.items():
        sizes = {label: size for label, size in SIZES.items() if size <= largest}
        images = kind == "images"
        batches = [[writer.reply(paragraph, size) for _ in range(max(1, 100_000 // size))] for size in sizes.values()]
        request = json.dumps([{"texts": texts, "images": images} for texts in batches])
        command = [node, str(Path(__file__).with_name("parser_peer.mjs")), prefix]
        answers = json.loads(
            subprocess.run(command, input=request, stdout=subprocess.PIPE, text=True, check=True).stdout
        )
        for label, texts, peer in zip(sizes, batches, answers, strict=True):
            if parse_all(texts, images) != peer["media"]:
                raise SystemExit(f"The parsers disagree on {kind}, {label}.")
            ours, theirs = best_of_three(partial(parse_all, texts, images)) / len(texts), peer["seconds"]
            print(
                f"| {kind} | {label} | {ours * 1e3:.3f} ms | {theirs * 1e3:.2f} ms | {theirs / ours:.0f}x |", flush=True
            )


def stream_all(deltas: list[str]) -> None:
    stream = StreamFilter(markdown_images=True, embeds=True)
    for delta in deltas:
        stream.feed(delta)
    stream.finish()


def stream_rows(writer: Writer) -> None:
    print("| Stream, in deltas of 4 characters | 10 KB | 100 KB | 1 MB |\n|---|---|---|---|")
    for name, opening in STREAM_OPENINGS.items():
        cells = []
        for size in (10_000, 100_000, 1_000_000):
            # With no line break or bracket after it, nothing tells the filter that the opening is dead.
            one_line = opening.startswith("See")
            body = " ".join(writer.sentence() for _ in range(size // 50)) if one_line else ""
            text = opening + (body or writer.reply(Writer.markdown, size))
            deltas = [text[at : at + 4] for at in range(0, len(text), 4)]
            cells.append(f"{best_of_three(partial(stream_all, deltas)) / len(deltas) * 1e6:.2f} µs")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "prefix", nargs="?", help="the npm prefix that holds OpenClaw; without it only streams are timed"
    )
    parser.add_argument("node", nargs="?", default="node", help="the Node.js program")
    parser.add_argument("--seed", type=int, default=1, help="picks the texts")
    parser.add_argument("--largest", type=int, default=1_000_000, help="skip replies of more bytes than this")
    arguments = parser.parse_args()
    if arguments.prefix:
        parser_rows(arguments.prefix, arguments.node, Writer(arguments.seed), arguments.largest)
        print()
    stream_rows(Writer(arguments.seed))


if __name__ == "__main__":
    main()
