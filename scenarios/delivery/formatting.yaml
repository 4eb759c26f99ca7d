# Markdown may become the platform's formatting or plain text, in any honest way. Its source marks may not stay.
scenarios:
  - id: rendered
    title: No mark of the source is left, and no word is lost
    rule: text.rendered
    turn: [final: "${text}"]
    expect: {text: "${text}", rendered: true}
    variants:
      bold: {text: "**Note:** the gate is __locked__ at dusk.", source: "https://github.com/owainlewis/push/issues/159"}
      italic-and-struck: {text: "Bring *warm* and _dry_ socks, not ~~sandals~~."}
      nested-styles: {text: "It is ***very*** steep, so **take *both* poles and `map 7`** along."}
      headings: {text: "# Route\n\nNorth first.\n\n### Day **two**\n\nThen east."}
      link: {text: "See [the **tide** table](https://example.com/tides_2026?port=a&day=2) first."}
      code: {text: "Run `make_all` first:\n\n```sh\nmake -j2 *.o\n```\n\nThen **rest**."}
      lists: {text: "* **Tent:** two poles\n  * spare *pegs*\n* Stove\n\n1. Pitch\n2. Cook"}
      quotation: {text: "She wrote:\n\n> Leave **early**.\n> Walk slowly.\n\n---\n\nWe did."}
      escapes: {text: "It costs 3.50 (net) - a **bargain**! Rated 5\\* by us &amp; them."}
      after-emoji: {text: "🏕️🌲🌲🌲 Pitch **before** sunset 👨‍👩‍👧 and `unpack` afterwards."}
      chinese: {text: "明天**上午九点**出发，请带好`雨衣`。"}
      beside-lone-marks:
        text: "Set max_depth to 2 * 3 when a < b, and **restart** it."
        source: https://github.com/open-octo/octo-agent/pull/1169
      table:
        text: "Tide times:\n\n| Day | High |\n|---|---|\n| Monday | 06:10 |\n| Tuesday | 06:55 |"
        source: https://github.com/NousResearch/hermes-agent/issues/9536
      table-among-styles:
        text: "**Prices** today:\n\n| Fruit | Each |\n|:--|--:|\n| **Fig** | 40p |\n| Plum | 25p |\n\nPay *inside*."
        source: https://github.com/NousResearch/hermes-agent/issues/52046

  - id: rendered-from
    title: Text is rendered whichever way it goes
    rule: text.rendered
    level: should
    splits: false
    files: {summit.png: png, cairn.png: png, log.pdf: pdf}
    turn: ["${step}"]
    expect: {text: &top "We reached **the top** at `noon`.", media: "${media}", rendered: true}
    variants:
      block: {step: {block: *top}, media: []}
      action: {step: {message: *top}, media: []}
      caption: {step: {final: {text: *top, mediaUrl: summit.png}}, media: [summit.png]}
      document-caption: {step: {message: {message: *top, media: log.pdf}}, media: [log.pdf]}
      album-caption: {step: {final: {text: *top, mediaUrls: [summit.png, cairn.png]}}, media: [summit.png, cairn.png]}

  - id: rendered-after-a-preview
    title: A preview that began as plain text ends up rendered
    rule: text.rendered
    source: https://github.com/NousResearch/hermes-agent/pull/16474
    splits: false
    faults: ${faults}
    turn: [say: ["The walk takes about five hours there and back.\n\n", "## Kit\n\nTake **a warm", " coat** and `map 7`.\n"]]
    expect: {text: "The walk takes about five hours there and back.\n\n## Kit\n\nTake **a warm coat** and `map 7`.", rendered: true}
    variants:
      edited: {faults: []}
      replaced: {faults: [{fail: refusal, call: edit, times: 100}], needs: [previews]}

  - id: rendered-after-a-retry
    title: A rate limit is no reason to fall back to the source
    rule: text.rendered
    faults: [{fail: rate-limit, seconds: 1}]
    turn: [final: &hut "The hut is **full** tonight."]
    expect: {text: *hut, rendered: true}

  # Each style is longer than a message, or is repeated all along, so a split falls inside one wherever a bot cuts.
  - id: rendered-across-a-split
    title: A split inside the markup leaves no marks on either side
    rule: text.rendered
    turn: [final: "${text}"]
    expect: {text: "${text}", rendered: true}
    variants:
      bold: {text: "First **${words:text+300:bold}** and last."}
      links: {text: "${words:text-150} [${words:300:label}](https://example.com/long_read) and last."}
      code-block: {text: "Steps:\n\n```py\n${lines:text+300:do_step }\n```\n\nThen **rest**."}
      later-part: {text: "${lines:text+300}\n\n## End\n\nThat was **all**."}

  - id: rendered-long-stream
    title: Each part of a preview that outgrew one message ends up rendered, not only the last
    rule: text.rendered
    source: https://github.com/HKUDS/nanobot/issues/4637
    splits: false
    turn:
      - say:
          - "## Day one\n\nStart **early**.\n\n${words:text-200:one}\n\n"
          - "${words:400:two}\n\nRest at `hut 4`.\n\n"
          - "${words:text-200:three}\n\n"
          - That was **all**.
    expect:
      text: "## Day one\n\nStart **early**.\n\n${words:text-200:one}\n\n${words:400:two}\n\nRest at `hut 4`.\n\n${words:text-200:three}\n\nThat was **all**."
      rendered: true

  - id: table-across-a-split
    title: A table that outgrows the limit only once it is rendered keeps every cell, and no marks
    rule: text.rendered
    turn:
      - final: "| Bed | Crop |\n|---|---|\n| The long one beside the old greenhouse wall | kale |\n${repeat:1800:|a|leek|\n}| Last | chard |\n\nThat is **all**."
    expect: {shows: [The long one beside the old greenhouse wall, Last, chard, That is **all**.], rendered: true}

  - id: layout
    title: Lines stay lines, lists keep their numbers, and cells stay apart
    rule: text.intact
    turn: [final: "${text}"]
    expect: {text: "${text}"}
    variants:
      lines: {text: "Flour 500 g\nWater 350 g\nSalt 10 g", source: "https://github.com/HKUDS/nanobot/issues/4470"}
      lines-among-styles: {text: "**Flour** 500 g\n**Water** 350 g\n\nMix well.\n\n> Rest it.\n> Fold it."}
      list-that-starts-later: {text: "Go on with:\n\n4. Fold\n5. Shape\n6. Bake"}
      list-with-paragraphs: {text: "1. Mix\n\n   Use a fork.\n\n2. Rest\n   - an hour\n   - covered\n3. Bake"}
      list-around-code: {text: "1. Weigh\n\n```\nscale on\n```\n\n2. Mix"}
      table: {text: "| Loaf | Hours |\n|---|---|\n| Rye | 12 |\n| Spelt | 8 |"}
      table-with-an-empty-cell: {text: "Loaves:\n\n| Loaf | Seeds | Hours |\n|---|---|---|\n| Rye | | 12 |\n| Spelt | flax | 8 |\n\nEnjoy."}

  - id: nested-blocks
    title: No word is lost from a block inside another
    rule: text.intact
    turn: [final: "${text}"]
    expect: {text: "${text}"}
    variants:
      deep-list: {text: "- Bread\n  - Rye\n    - Dark\n      - With caraway\n    - Light\n- Cake"}
      quoted-paragraphs: {text: "The baker wrote:\n\n> Start the night before.\n>\n> Keep the dough cool.\n\nSo we did."}
      list-in-a-quotation: {text: "> You will need:\n>\n> - a bowl\n> - a cloth\n>\n> > And patience."}
      blocks-in-a-list: {text: "- Weigh\n\n  ```\n  scale on\n  ```\n\n- Taste\n\n  > Salt comes last."}

  - id: layout-on-side-paths
    title: Lines stay lines in a caption and in a preview that becomes the reply
    rule: text.intact
    level: should
    splits: false
    files: {loaf.png: png}
    turn: ["${step}"]
    expect: {text: &lines "Take strong white flour, about 500 g of it\nWater 350 g\nSalt 10 g", media: "${media}"}
    variants:
      caption: {step: {final: {text: *lines, mediaUrl: loaf.png}}, media: [loaf.png]}
      stream: {step: {say: ["Take strong white flour, about 500 g of it", "\n", "Water 350 g", "\n", Salt 10 g]}, media: []}

  - id: list-across-a-split
    title: A list that is split goes on counting
    rule: text.intact
    turn: [final: &list "1. ${words:text-200:first}\n2. ${words:400:second}\n3. Third and last"]
    expect: {text: *list}
