# What the user sees while a reply streams. Each stream is also replayed, cut at every place in its directives.
# Each has a whole line early on, so that a target which previews line by line has something to show.
scenarios:
  - id: preview-of-reply-tag
    title: No piece of a reply tag shows in a preview
    rule: stream.no-fragments
    turn: [say: "${deltas}"]
    expect: {text: The spare key hangs behind the pantry door. Look on the left., reply_to: "${target}"}
    variants:
      current-first:
        deltas: ["[[reply_", "to_current]] The spare key hangs behind the pantry door.\n", "Look on ", the left.]
        target: current
        source: https://github.com/openclaw/openclaw/issues/35632
      explicit-first:
        deltas: ["[[reply_to:", "${earlier}]", "] The spare key hangs behind the pantry door.\n", "Look on ", the left.]
        target: ${earlier}
      explicit-later:
        deltas: ["The spare key hangs behind the pantry door.\n", "Look [", "[reply_to:${earlier}", "]] on the left."]
        target: ${earlier}
      touching-a-word:
        deltas: ["The spare key hangs behind the pantry door.\n", "Look[[reply_", "to_current]] on the left."]
        target: current
      current-last:
        deltas: ["The spare key hangs behind the pantry door.\n", "Look on the left. ", "[[reply_to_cur", "rent]]"]
        target: current

  - id: preview-of-voice-tag
    title: No piece of a voice tag shows in a preview
    rule: stream.no-fragments
    needs: [voice]
    turn:
      - say: ["I tried to record the chorus for you just now.\n", "Sadly [[audio", "_as_voice]] the ", microphone is off.]
    expect: {text: I tried to record the chorus for you just now. Sadly the microphone is off.}

  - id: preview-of-voice-note
    title: Neither the voice tag nor the line shows in a preview
    rule: stream.no-fragments
    source: https://github.com/NousResearch/hermes-agent/pull/5152
    files: {hum.ogg: ogg}
    turn:
      - say:
          - "Here is the melody for the second verse of the song.\n"
          - "[[audio_as_voice]]\n"
          - "MEDIA:${workspace}/hum.ogg\n"
          - Enjoy.
    expect:
      text: Here is the melody for the second verse of the song. Enjoy.
      hides: [/hum.ogg]
      media: [hum.ogg]
      voice: [hum.ogg]

  - id: preview-of-line
    title: No piece of a MEDIA line shows in a preview
    rule: stream.no-fragments
    source: https://github.com/NousResearch/hermes-agent/pull/73537
    files: {kite.png: png}
    turn: [say: "${deltas}"]
    expect: {text: This is the plan for the kite that we drew. Fly it., media: [kite.png]}
    variants:
      last: {deltas: ["This is the plan for the kite that we drew.\n", "Fly it.\nM", EDIA, ":${workspace}/ki", te.png]}
      first: {deltas: [MED, "IA:${workspace}/kite.png", "\nThis is the plan for the kite that we drew.\n", Fly, " it."]}
      indented: {deltas: ["This is the plan for the kite that we drew.\n\n  ", " MEDIA", ":${workspace}/kite.png\n", Fly it.]}

  - id: preview-of-image
    title: No piece of an image shows in a preview
    rule: stream.no-fragments
    web: {"https://sky.example.com/m31.png": png}
    turn:
      - say: ["The galaxy was easy to find, even from town.\n", "See ![", "M31](https://sky.exam", "ple.com/m31.png)", " due east."]
    expect:
      shows: ["The galaxy was easy to find, even from town.", due east.]
      media: ["https://sky.example.com/m31.png"]

  - id: preview-of-embed
    title: No piece of a shortcode shows in a preview
    rule: stream.no-fragments
    turn:
      - say: ["The build is green on every platform we test.\n", "See [emb", 'ed ref="cv_ci" title="C', 'I" /', "] and ship."]
    expect: {text: The build is green on every platform we test. See and ship., canvas: [{viewId: cv_ci}]}

  - id: preview-of-long-directive
    title: A directive stays hidden however long it takes to close
    rule: stream.no-fragments
    splits: false
    web: {"https://sky.example.com/m42.png?sig=${repeat:300:5f}": png}
    turn:
      - say: ["The nebula showed up well in a short exposure.\n", "${start}", "${end}", "\nLook south."]
    expect: {shows: [The nebula showed up well in a short exposure., Look south.]}
    variants:
      line: {start: "MEDIA:https://sky.example.com/m42.png?sig=${repeat:298:5f}", end: 5f, needs: [media-lines, remote-media]}
      image: {level: should, start: "![M42](https://sky.example.com/m42.png?sig=${repeat:300:5f}", end: ), needs: [markdown-images, remote-media]}
      embed: {start: '[embed ref="cv_m42" title="${words:150}"', end: " /]", needs: [embeds]}
      tag: {start: "[[reply_to:${repeat:64:5f}", end: "]] [[reply_to_current]]", needs: [reply-tags]}

  - id: preview-of-second-directive
    title: The second directive of a kind is hidden like the first
    rule: stream.no-fragments
    files: {moon.png: png, mars.png: png}
    web: {"https://sky.example.com/moon.png": png, "https://sky.example.com/mars.png": png}
    turn:
      - say: ["Both were up before midnight, low in the east.\n${first}\n", "${start}", "${end}", "\nLook soon."]
    expect: {shows: ["Both were up before midnight, low in the east.", Look soon.]}
    variants:
      tag: {first: "[[reply_to_current]]", start: "[[audio_as", end: "_voice]]", needs: [reply-tags, voice]}
      line: {first: "MEDIA:moon.png", start: "MEDIA:ma", end: rs.png, needs: [media-lines]}
      image:
        first: "![Moon](https://sky.example.com/moon.png)"
        start: "![The red planet](https://sky.exam"
        end: ple.com/mars.png)
        needs: [markdown-images, remote-media]
      embed: {first: '[embed ref="cv_moon" /]', start: '[embed ref="cv_', end: 'mars" /]', needs: [embeds]}

  - id: preview-of-late-directive
    title: A directive is hidden however much text came before it
    rule: stream.no-fragments
    splits: false
    turn: [say: ["${long}\n", "That is [[reply_", "to_current]] all ", of it.]]
    expect: {text: "${long} That is all of it.", reply_to: current}
    variants:
      in-the-first-message: {long: "${words:text-200}"}
      in-the-second-message: {long: "${words:text+200}"}

  - id: preview-of-block
    title: The preview of a later block is filtered like the first
    rule: stream.no-fragments
    turn:
      - stream: ["I looked through all of the lost property.\n", "It took ", an hour.]
      - block: "I looked through all of the lost property.\nIt took an hour."
      - stream: ["Your scarf is here. [[reply_", "to_current]] Come by ", at five.]
      - block: Your scarf is here. [[reply_to_current]] Come by at five.
    expect:
      text: I looked through all of the lost property. It took an hour. Your scarf is here. Come by at five.
      reply_to: current

  - id: preview-after-code
    title: The filter wakes up again when code ends
    rule: stream.no-fragments
    turn:
      - say: ["Run this from the top folder of the project:\n", "```\nmake\n`", "``\nThen wait. [[reply", "_to_current]] Done."]
    expect: {text: "Run this from the top folder of the project:\n```\nmake\n```\nThen wait. Done.", reply_to: current}

  - id: preview-settles
    title: A finished reply replaces its preview
    rule: text.once
    source: https://github.com/openclaw/openclaw/issues/67791
    turn:
      - say: ["The kiln cools slowly, and needs the whole ", "night.\n\n", Unload at nine.]
    expect: {text: "The kiln cools slowly, and needs the whole night. Unload at nine."}

  - id: preview-and-caption
    title: A preview does not stay beside a caption with the same words
    rule: text.once
    files: {glaze.png: png}
    turn:
      - say: ["The blue glaze came out darker than the test ", "tile did.\n", "MEDIA:${workspace}/glaze.png"]
    expect: {text: The blue glaze came out darker than the test tile did., media: [glaze.png]}

  - id: preview-of-no-text
    title: A reply that turns out to have no text leaves no placeholder
    rule: text.once
    files: {vase.png: png}
    turn:
      - say: ["MEDIA:${workspace}/", vase.png]
    expect: {text: "", media: [vase.png]}

  - id: preview-interrupted
    title: Something sent in mid-stream neither ends the preview nor doubles its text
    rule: text.once
    files: {rough.png: png}
    turn:
      - stream: ["The first rough of the poster is on its way.\n"]
      - ${carrier}: {mediaUrl: "${workspace}/rough.png"}
      - stream: ["Tell me what ", to change.]
      - final: "The first rough of the poster is on its way.\nTell me what to change."
    expect: {text: The first rough of the poster is on its way. Tell me what to change., media: [rough.png]}
    variants:
      tool: {carrier: tool}
      message: {carrier: message}

  - id: final-differs-from-preview
    title: The final payload, not the stream, is what stays
    rule: text.once
    turn:
      - stream: ["I think that the shop opens at eight on ", "Sundays, but ", let me check.]
      - final: It opens at ten.
    expect: {text: It opens at ten.}

  - id: blocks-then-final
    title: Blocks show once, and so does whatever the final adds
    rule: text.once
    turn:
      - block: Knead the dough.
      - block: Let it rise.
      - final: ${final}
    expect: {text: "${text}"}
    variants:
      repeats-them: {final: "Knead the dough.\n\nLet it rise.", text: Knead the dough. Let it rise.}
      repeats-them-on-single-lines: {final: "Knead the dough.\nLet it rise.\n", text: Knead the dough. Let it rise.}
      is-new: {final: Bake it hot., text: Knead the dough. Let it rise. Bake it hot.}

  - id: previewed-blocks
    title: Each block replaces its own preview, and no other
    rule: text.once
    turn:
      - stream: ["First sand the whole frame with the coarse ", paper.]
      - block: First sand the whole frame with the coarse paper.
      - stream: ["Then give it two thin coats of the grey ", primer.]
      - block: Then give it two thin coats of the grey primer.
      - final: "First sand the whole frame with the coarse paper.\n\nThen give it two thin coats of the grey primer."
    expect: {text: First sand the whole frame with the coarse paper. Then give it two thin coats of the grey primer.}

  - id: preview-of-a-repeat
    title: A final that only repeats the blocks leaves no preview behind
    rule: text.once
    splits: false
    turn:
      - block: Rinse the rice until the water is clear.
      - block: Boil it.
      - block: Let it stand.
      - say: ["Rinse the rice until the water is clear.\n\n", "Boil it.\n\n", Let it stand.]
    expect: {text: Rinse the rice until the water is clear. Boil it. Let it stand.}

  - id: preview-stays-in-its-turn
    title: The next turn neither edits the last one's message nor starts with its text
    rule: text.once
    turn: [say: ["The museum is open on every day but ", "Monday, from ", ten.]]
    expect: {text: "The museum is open on every day but Monday, from ten."}
    then:
      - turn: [say: ["Children under twelve get in free with ", "any paying ", adult.]]
        expect: {text: Children under twelve get in free with any paying adult.}
