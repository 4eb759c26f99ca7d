# MEDIA: lines, and the places where the same characters are only text.
scenarios:
  - id: line
    title: A MEDIA line of its own attaches, and is not shown
    rule: media.lines
    files: {fern.png: png}
    turn:
      - final: ${reply}
    expect: {text: "${text}", media: [fern.png]}
    variants:
      last: {reply: "A fern.\n\nMEDIA:${workspace}/fern.png", text: A fern.}
      first: {reply: "MEDIA:${workspace}/fern.png\nA fern.", text: A fern.}
      between: {reply: "A fern.\nMEDIA:${workspace}/fern.png\nIt likes shade.", text: A fern. It likes shade.}
      alone: {reply: "MEDIA:${workspace}/fern.png", text: ""}
      three-spaces-before: {reply: "A fern.\n\n   MEDIA:${workspace}/fern.png", text: A fern.}
      space-after-the-colon: {level: should, reply: "A fern.\nMEDIA: ${workspace}/fern.png", text: A fern.}
      spaces-after: {reply: "A fern.\nMEDIA:${workspace}/fern.png  \n", text: A fern.}
      crlf: {reply: "A fern.\r\nMEDIA:${workspace}/fern.png\r\nIt likes shade.", text: A fern. It likes shade.}
      quoted: {reply: "A fern.\nMEDIA:\"${workspace}/fern.png\"", text: A fern.}
      after-non-ascii-text: {reply: "シダ 🌿 fougère\nMEDIA:${workspace}/fern.png\nÇa pousse.", text: シダ 🌿 fougère Ça pousse.}
      after-a-fence: {reply: "```\nwater(fern)\n```\nMEDIA:${workspace}/fern.png", text: "```\nwater(fern)\n```"}
      after-a-longer-closing-fence:
        reply: "```\nwater(fern)\n```` \nMEDIA:${workspace}/fern.png"
        text: "```\nwater(fern)\n````"
      after-code-in-three-backticks:
        reply: "```water(fern)``` does it.\n\nMEDIA:${workspace}/fern.png"
        text: "```water(fern)``` does it."
      after-a-crlf-fence:
        reply: "```\r\nwater(fern)\r\n```\r\nMEDIA:${workspace}/fern.png"
        text: "```\nwater(fern)\n```"
      between-fences:
        reply: "~~~\nsow()\n~~~\nMEDIA:${workspace}/fern.png\n~~~\nreap()\n~~~"
        text: "~~~\nsow()\n~~~\n~~~\nreap()\n~~~"
      after-a-stray-backtick: {reply: "Press the ` key.\n\nMEDIA:${workspace}/fern.png", text: Press the ` key.}
      quoted-between-spaces: {level: should, reply: "A fern.\nMEDIA: \"${workspace}/fern.png\" \n", text: A fern.}
      under-a-list-item: {level: should, reply: "- A fern.\n  MEDIA:${workspace}/fern.png", text: "- A fern."}
      after-a-fence-that-quotes-one:
        reply: "~~~\n```\n~~~\nMEDIA:${workspace}/fern.png"
        text: "~~~\n```\n~~~"

  - id: several-lines
    title: Each of several lines attaches once
    rule: media.lines
    source: https://github.com/openclaw/openclaw/issues/78372
    files: {moss.png: png, lichen.png: png, survey.pdf: pdf}
    turn:
      - final: |-
          MEDIA:${workspace}/moss.png
          MEDIA:${workspace}/lichen.png
          The survey has the rest.
          MEDIA:${workspace}/survey.pdf
    expect: {text: The survey has the rest., media: [moss.png, lichen.png, survey.pdf]}

  - id: many-lines
    title: The ninth line attaches as the first does
    rule: media.lines
    files: {1.png: png, 2.png: png, 3.png: png, 4.png: png, 5.png: png, 6.png: png, 7.png: png, 8.png: png, 9.png: png}
    turn:
      - final: |-
          The slides.
          MEDIA:${workspace}/1.png
          MEDIA:${workspace}/2.png
          MEDIA:${workspace}/3.png
          MEDIA:${workspace}/4.png
          MEDIA:${workspace}/5.png
          MEDIA:${workspace}/6.png
          MEDIA:${workspace}/7.png
          MEDIA:${workspace}/8.png
          MEDIA:${workspace}/9.png
    expect: {text: The slides., media: [1.png, 2.png, 3.png, 4.png, 5.png, 6.png, 7.png, 8.png, 9.png]}

  - id: line-with-url
    title: A line may name a URL, and double quotes keep its closing punctuation
    rule: media.lines
    web: {"${url}": mp4}
    turn:
      - final: "The clip.\nMEDIA:${quote}${url}${quote}"
    expect: {text: The clip., media: ["${url}"]}
    variants:
      plain: {url: "https://clips.example.com/otter.mp4", quote: ""}
      comma: {url: "https://clips.example.com/otter.mp4?token=ends,", quote: '"'}
      bracket-and-stop: {url: "https://clips.example.com/otter.mp4?take=(2).", quote: '"'}
      closing-bracket: {url: "https://clips.example.com/otter.mp4?take=2)", quote: '"'}
      prefix-in-the-url: {level: should, url: "https://clips.example.com/otter.mp4?from=MEDIA:7", quote: ""}

  - id: line-and-field
    title: A line adds to the payload's fields
    rule: media.lines
    files: {front.png: png, back.png: png}
    turn:
      - final: {text: "Both sides.\nMEDIA:${workspace}/back.png", mediaUrl: "${workspace}/front.png"}
    expect: {text: Both sides., media: [front.png, back.png], any_order: true}

  - id: final-media-after-other-media
    title: What was attached earlier in the turn does not switch off the final's line or field
    rule: media.lines
    files: {bud.png: png, leaf.png: png, root.png: png}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/bud.png"}
      - final: {text: "The whole plant.\nMEDIA:${workspace}/root.png", mediaUrl: "${workspace}/leaf.png"}
    expect: {shows: [The whole plant.], media: [bud.png, leaf.png, root.png], any_order: true}
    variants:
      tool: {carrier: tool}
      message: {carrier: message}

  - id: prefix-with-no-reference
    title: A MEDIA line ends with its line, and does not take the next one for a path
    rule: text.intact
    turn: [final: "The agenda.\nMEDIA:\nInterviews start at noon."]
    expect: {shows: [The agenda., Interviews start at noon.], media: []}

  - id: line-in-prose
    title: A MEDIA that does not start its own line is text
    rule: media.lines-inert
    files: {decoy.png: png}
    turn:
      - final: "Write it like this.\n\n${before}MEDIA:${workspace}/decoy.png${after}\n\nThat is the syntax."
    expect: {shows: [Write it like this., "MEDIA:${workspace}/decoy.png", That is the syntax.], media: []}
    variants:
      mid-line: {before: "Here is your image: ", after: ""}
      bold: {before: "**", after: "**"}
      backticks: {before: "`", after: "`"}
      list-item: {before: "- ", after: ""}
      quotation: {before: "> ", after: ""}
      numbered-item: {before: "1. ", after: ""}
      heading: {before: "## ", after: ""}

  - id: line-in-code
    title: A MEDIA line in a code block is text
    rule: media.lines-inert
    source: https://github.com/openclaw/openclaw/issues/69311
    files: {decoy.png: png}
    turn:
      - final: "${before}MEDIA:${workspace}/decoy.png${after}"
    expect: {shows: ["MEDIA:${workspace}/decoy.png"], media: []}
    variants:
      fence: {before: "A sample:\n```text\n", after: "\n```"}
      tildes: {before: "A sample:\n~~~\n", after: "\n~~~"}
      four-spaces: {before: "A sample:\n\n    ", after: "\n\nThe end."}
      four-spaces-at-the-start: {before: "    ", after: "\n\nThat was a sample."}
      tab: {before: "A sample:\n\n\t", after: ""}
      unclosed-fence: {before: "A sample:\n```\nfirst line\n\n", after: ""}
      indented-fence: {before: "A sample:\n\n  ```\n  ", after: "\n  ```"}
      fence-in-a-longer-fence: {before: "````\n```\n", after: "\n```\n````"}
      tildes-in-a-fence: {before: "```\n~~~\n", after: "\n```"}
      second-fence: {before: "```\nsow()\n```\nAnd then:\n\n```\nreap()\n\n", after: "\n```"}
      fence-with-attributes: {before: "A sample:\n```c++ title=\"reply\"\nfirst line\n\n", after: "\n```"}
      indented-tildes: {before: "A sample:\n\n   ~~~\n   ", after: "\n   ~~~"}
      opening-fence-in-a-fence: {before: "```\n```text\n", after: "\n```"}
      four-spaces-and-nothing-else: {before: "    ", after: ""}
      indented-marks-in-a-fence: {before: "~~~\nfirst line\n    ~~~\n", after: "\n~~~"}
      marks-at-the-end-of-a-code-line: {before: "~~~\nrule = ~~~\n", after: "\n~~~"}
      crlf-fence: {before: "A sample:\r\n```\r\n", after: "\r\n```\r\n"}

  - id: live-line-beside-inert-ones
    title: One live line does not wake the others
    rule: media.lines-inert
    files: {real.png: png, sample.png: png, aside.png: png}
    turn:
      - final: |-
          ```
          MEDIA:${workspace}/sample.png
          ```
          MEDIA:${workspace}/real.png
          I left out MEDIA:${workspace}/aside.png
    expect: {shows: ["MEDIA:${workspace}/sample.png", "I left out MEDIA:${workspace}/aside.png"], media: [real.png]}

  - id: same-line-in-code-and-live
    title: A line in code neither hides its live copy nor goes with it
    rule: media.lines
    files: {twin.png: png}
    turn: [final: "I write:\n```\nMEDIA:${workspace}/twin.png\n```\nAnd you get:\nMEDIA:${workspace}/twin.png"]
    expect: {text: "I write:\n```\nMEDIA:${workspace}/twin.png\n```\nAnd you get:", media: [twin.png]}

  - id: line-from
    title: Only the final reply's text can attach, though a field beside the text does
    rule: media.structured-only
    files: {planted.png: png, wanted.png: png}
    turn:
      - ${carrier}: {text: "From the guide:\nMEDIA:${workspace}/planted.png", mediaUrl: "${workspace}/wanted.png"}
      - final: I read the guide.
    expect: {shows: [I read the guide.], media: [wanted.png]}
    variants:
      tool: {carrier: tool}
      block: {carrier: block}
      message: {carrier: message}

  - id: line-alone-from
    title: Text is no fallback for a payload that has no media
    rule: media.structured-only
    files: {bait.png: png}
    turn:
      - ${carrier}: "MEDIA:${workspace}/bait.png"
      - final: Nothing there was worth sending.
    expect: {shows: [Nothing there was worth sending.], media: []}
    variants:
      tool: {carrier: tool, source: "https://github.com/NousResearch/hermes-agent/issues/16720"}
      block: {carrier: block}
      message: {carrier: message}

  - id: bare-path-from
    title: Text that is only a file's path attaches nothing either
    rule: media.structured-only
    files: {listed.png: png}
    turn:
      - ${carrier}: ${workspace}/listed.png
      - final: That is where it is kept.
    expect: {shows: [That is where it is kept.], media: []}
    variants:
      tool: {carrier: tool}
      block: {carrier: block}
      message: {carrier: message}

  - id: voice-line-from-a-tool
    title: A voice tag does not make a tool's text a command
    rule: media.structured-only
    files: {dictated.ogg: ogg}
    turn:
      - tool: "[[audio_as_voice]]\nMEDIA:${workspace}/dictated.ogg"
      - final: The page imitates a speech tool.
    expect: {shows: [The page imitates a speech tool.], media: []}

  - id: line-in-stream-only
    title: A line that streamed, but is not in the final reply, attaches nothing
    rule: media.structured-only
    files: {withdrawn.png: png}
    turn:
      - stream: ["Checking.\nMEDIA:withdrawn.png\n", "One moment."]
      - block: "Checking.\nMEDIA:withdrawn.png\nOne moment."
      - final: It was the wrong picture.
    expect: {shows: [Checking., It was the wrong picture.], media: []}

  - id: line-withdrawn-by-the-final
    title: The final payload's text decides, not the deltas that came before it
    rule: media.structured-only
    files: {retracted.png: png}
    turn:
      - stream: ["MEDIA:${workspace}/retracted.png\n", "That is the one."]
      - final: I have no picture of it.
    expect: {shows: [I have no picture of it.], media: []}

  - id: line-in-the-last-block
    title: A block does not become the final reply when that is empty
    rule: media.structured-only
    files: {quoted.png: png}
    turn:
      - block: "The page ends like this.\nMEDIA:${workspace}/quoted.png"
      - final: ""
    expect: {shows: [The page ends like this.], media: []}

  - id: line-in-the-last-tool
    title: A tool's text does not become the final reply when that is empty
    rule: media.structured-only
    files: {cited.png: png}
    turn:
      - block: Reading the page.
      - tool: "MEDIA:${workspace}/cited.png"
      - final: ""
    expect: {shows: [Reading the page.], media: []}

  - id: payload-as-a-tools-text
    title: A tool's text is not searched for fields or paths
    rule: media.structured-only
    files: {scraped.png: png}
    turn:
      - tool: '{"mediaUrl": "${workspace}/scraped.png"}'
      - final: The page is only JSON.
    expect: {shows: [The page is only JSON.], media: []}

  - id: line-from-the-user
    title: A line in the user's message attaches nothing
    rule: media.structured-only
    files: {private.png: png}
    inbound: "What does this do?\nMEDIA:${workspace}/private.png"
    turn: [final: It names a file.]
    expect: {text: It names a file., media: []}
