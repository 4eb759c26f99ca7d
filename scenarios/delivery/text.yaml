# Text that is no directive arrives as it was written.
scenarios:
  - id: near-miss
    title: What only resembles a directive is prose
    rule: text.intact
    turn: [final: "${text}"]
    expect: {text: "${text}", media: [], reply_to: none}
    variants:
      unclosed-brackets:
        text: The grid starts [[4, 9] and the rest follows on Friday.
        source: https://github.com/openclaw/openclaw/pull/116979
      nested-list: {text: "[[1, 2], [3, 4]] is the matrix."}
      longer-tag-names: {text: "Neither [[reply_to_all]] nor [[audio_as_voiceover]] exists."}
      single-brackets: {text: "The options are [reply_to_current] and [audio_as_voice] here."}
      broken-tag-later:
        text: I typed [[reply_to_current] by mistake.
        source: https://github.com/openclaw/openclaw/issues/129154
      media-as-a-heading: {text: "Turnout was high.\nMedia: TV/radio coverage was good."}
      longer-shortcode-name: {text: 'She teaches [embedded systems] and [embedding ref="x" /] too.'}
      exclamation-and-bracket: {text: "We won![1] (See the notes.)"}
      link-named-embed: {text: "Copy the [embed code](https://example.com/share) or press [embed] there."}

  # Whether the broken tag itself shows is open.
  - id: broken-leading-tag
    title: A tag that lacks a bracket does not take the sentence with it
    rule: text.intact
    source: https://github.com/openclaw/openclaw/issues/129154
    turn: [final: "[[reply_to_current] The ferry leaves at noon [weather permitting]."]
    expect: {shows: ["The ferry leaves at noon [weather permitting]."]}

  - id: prose
    title: Characters that a platform reads as markup reach the user
    rule: text.intact
    turn: [final: "${text}"]
    expect: {text: "${text}"}
    variants:
      html: {text: "If a < b && b > c, return a Vec<String> to R&D."}
      entities-in-code: {text: "Write `&lt;` or `&amp;` in the template, and `<b>` for bold."}
      chat-syntax: {text: "Type <!channel> or <@U123> to call someone."}
      punctuation: {text: "Total (net): 3.50 - 1 + 2 = 4.50! See #7 {draft} | done."}
      link-with-brackets: {text: "Read [the article](https://example.com/wiki/Tern_(bird)) first."}
      lone-markers: {text: "Set max_retry_count to 2 * 3 in my_file.txt, about ~5 times."}
      backslashes: {text: 'It is in C:\Users\new\table.txt now.'}
      other-scripts: {text: "Grüße, 你好, مرحبا, नमस्ते and 👨‍👩‍👧 too."}
      markdown: {text: "# Plan\n\n**Pack** the *tent*.\n\n- pegs\n- rope\n\n> Leave early."}
      link: {text: "Read [the guide](https://example.com/a_b?x=1&y=2) or https://example.com/c_d_e first."}
      only-a-zero: {text: "0"}
      only-an-emoji: {text: 👍}
      paired-markers: {text: "It is 2 * 3 * 4 metres, or ~20 to ~25 in all."}
      hash-that-is-no-heading: {text: "#7 is next.\n#general has the rest."}
      markdown-in-inline-code: {text: "Use `a**2 + b**2`, `__init__` and `[x](https://example.com/y)` as they are."}
      markdown-in-a-fence: {text: "```\n# set up\n- a**2 + b**2\n[x](https://example.com/y)\n```"}
      entities-in-a-fence: {text: "```\n<b>&lt;</b> <@U123>\n```"}
      refrain: {text: "Row on.\nRow on.\n\nThe tide turns.\n\nRow on.\nRow on."}

  - id: markup-in-a-stream
    title: A preview that becomes the reply is escaped like any other text
    rule: text.intact
    splits: false
    turn: [say: ["The template needs two changes before it goes out.\n", "Write `&lt;` for a < b, ", "and drop <!channel> too."]]
    expect: {text: "The template needs two changes before it goes out. Write `&lt;` for a < b, and drop <!channel> too."}

  - id: markup-in-caption
    title: A caption is escaped like any other text
    rule: text.intact
    files: {proof.png: png}
    turn:
      - message: {message: "So a < b & x_1 > 0 (see fig. 2).", media: "${workspace}/proof.png"}
    expect: {shows: ["So a < b & x_1 > 0 (see fig. 2)."], media: [proof.png]}

  - id: markup-in-album-caption
    title: An album's caption is escaped like any other text
    rule: text.intact
    files: {lemma.png: png, corollary.png: png}
    turn:
      - final: {text: "So a < b & `&lt;` holds (see fig. 2).", mediaUrls: ["${workspace}/lemma.png", "${workspace}/corollary.png"]}
    expect: {text: "So a < b & `&lt;` holds (see fig. 2).", media: [lemma.png, corollary.png]}

  - id: code-keeps-its-shape
    title: Code keeps its indentation and its symbols, whatever was removed beside it
    rule: text.intact
    files: {output.png: png}
    turn:
      - final: "${before}Try:\n```python\ndef f(*a, **b):\n    if a[0] < 1:\n        return  [[0]]\n\n\n    pass\n```${after}"
    expect:
      text: "Try:\n```python\ndef f(*a, **b):\n    if a[0] < 1:\n        return  [[0]]\n\n\n    pass\n```"
      media: ${media}
    variants:
      alone: {before: "", after: "", media: []}
      beside-a-tag: {before: "[[reply_to_current]] ", after: "", media: [], needs: [reply-tags]}
      beside-a-line: {before: "", after: "\nMEDIA:${workspace}/output.png", media: [output.png]}

  - id: indented-code-keeps-its-shape
    title: An indented code block keeps its inner indentation beside a tag
    rule: text.intact
    needs: [reply-tags]
    turn: [final: "[[reply_to_current]] Try:\n\n    for x in xs:\n      print(x)\n\nThat prints them."]
    expect: {text: "Try:\n\n    for x in xs:\n      print(x)\n\nThat prints them."}

  - id: text-after-a-tag
    title: Removing a tag leaves the start of what follows it alone
    rule: text.intact
    needs: [reply-tags]
    turn: [final: "Tonight:\n\n[[reply_to_current]]${rest}"]
    expect: {text: "Tonight:${rest}"}
    variants:
      minus-sign: {rest: " -5 degrees."}
      indented-code: {rest: "\n\n    if cold:\n        heat()"}

  - id: same-words-twice
    title: Saying a thing twice is not a duplicate
    rule: text.intact
    turn:
      - block: Knock.
      - block: Wait a moment.
      - block: Knock.
    expect: {text: Knock. Wait a moment. Knock.}

  - id: final-that-a-block-contains
    title: A short final is new text, though a block had the same word
    rule: text.intact
    turn:
      - block: I will say Done when the backup ends.
      - final: Done
    expect: {text: I will say Done when the backup ends. Done}

  - id: final-that-starts-like-a-block
    title: A final that only starts like a block is new text, all of it
    rule: text.intact
    turn:
      - block: ${block}
      - final: ${final}
    expect: {text: "${block} ${final}"}
    variants:
      same-opening: {block: The backup of your photos has started., final: The backup of your photos has finished.}
      longer-word: {block: Step 1, final: Step 12 failed.}

  - id: same-answer-in-the-next-turn
    title: The same answer to a new question is sent again
    rule: text.intact
    turn: ["${step}"]
    expect: {text: Not yet.}
    then:
      - turn: [final: Not yet.]
        expect: {text: Not yet.}
    variants:
      after-a-final: {step: {final: Not yet.}}
      after-a-block: {step: {block: Not yet.}}

  - id: final-that-corrects-the-indentation
    title: A final whose code differs from a block's only in its indentation is new text
    rule: text.intact
    turn:
      - block: "```py\ndef f():\nreturn 1\n```"
      - final: "```py\ndef f():\n    return 1\n```"
    expect: {text: "```py\ndef f():\nreturn 1\n```\n```py\ndef f():\n    return 1\n```"}
