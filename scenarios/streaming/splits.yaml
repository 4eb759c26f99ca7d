# Streams cut in awkward places. These need no previews: they are about what settles.
scenarios:
  - id: split-tag
    title: A tag that is cut in two still takes effect, and the words beside it stay apart
    rule: stream.split-invariant
    turn: [say: ["The ferry [[reply_", "to:${earlier}]]", " leaves", " at noon."]]
    expect: {text: The ferry leaves at noon., reply_to: "${earlier}"}

  - id: split-line
    title: A line that is cut where a shorter path would end attaches the whole path
    rule: stream.split-invariant
    source: https://github.com/NousResearch/hermes-agent/pull/73537
    files: {sail.png: png, sail.png.pdf: pdf}
    turn: [say: ["The pattern.\nMEDIA:${workspace}/sail.png", ".pdf\nCut on the line."]]
    expect: {text: The pattern. Cut on the line., media: [sail.png.pdf]}

  - id: split-before-mid-line-media
    title: The start of a delta is not the start of a line
    rule: stream.split-invariant
    files: {oar.png: png}
    turn: [say: ["The log said ", "MEDIA:oar.png", "\nand then stopped."]]
    expect: {text: "The log said MEDIA:oar.png and then stopped.", media: []}

  - id: split-code
    title: Code that opens in one delta covers the next
    rule: stream.split-invariant
    files: {keel.png: png}
    turn: [say: ["${open}", "${inside}", "${close}"]]
    expect: {text: "${open}${inside}${close}", media: [], reply_to: none}
    variants:
      fence: {open: "Like so:\n```\n", inside: "MEDIA:keel.png\n[[reply_to:${earlier}]]\n", close: "```"}
      inline: {open: "Like so: `", inside: "[[reply_to:${earlier}]]", close: "` and no more."}

  - id: odd-deltas
    title: Every delta counts, however small or familiar
    rule: stream.split-invariant
    turn: [say: "${deltas}"]
    expect: {text: "${text}"}
    variants:
      only-white-space: {deltas: [Mind, " ", the, "\n", "", gap.], text: Mind the gap.}
      same-as-the-last: {deltas: [Dial 1, "0", "0", "0", " for ba", na, na, s.], text: Dial 1000 for bananas.}
      inside-a-character: {deltas: ["Cafe", "\u0301 👩", "\u200d", "🍳 open"], text: "Cafe\u0301 👩\u200d🍳 open"}

  - id: held-text-is-released
    title: Text that might have become a directive is shown once it has not
    rule: text.intact
    turn: [say: ["${start}", "${rest}"]]
    expect: {text: "${start}${rest}"}
    variants:
      wiki-link: {start: "See [[re", rest: "cipes]] for more."}
      ends-in-a-bracket: {start: "An array opens with ", rest: "["}
      ends-in-two-brackets: {start: "A matrix opens with [", rest: "["}
      ends-like-a-line: {start: "The stamp reads:\n", rest: MEDIA}
      starts-like-a-line: {start: MEDIA, rest: "N income rose."}

  - id: open-code-stays-in-its-turn
    title: A fence left open in one turn does not cover the next
    rule: stream.split-invariant
    turn: [say: ["It was cut off:\n```\n", "x = [["]]
    expect: {text: "It was cut off:\n```\nx = [["}
    then:
      - turn: [say: ["[[reply_to:${earlier}]] Here is ", the rest.]]
        expect: {text: Here is the rest., reply_to: "${earlier}"}
