# Both sides of each limit. `text`, `caption`, `photo` and `upload` are the platform's own figures.
scenarios:
  - id: long-text
    title: Long text arrives whole and in order
    rule: delivery.limits
    turn: [final: "${long}"]
    expect: {text: "${long}"}
    variants:
      at-the-limit: {long: "${words:text}"}
      one-over: {long: "${words:text+1}"}
      many-lines: {long: "${lines:text*3}"}
      no-spaces: {long: "${repeat:text*2+1:0123456789}"}
      emoji-count-double: {long: "${words:text:🌊🌊🌊🌊}"}
      grows-when-escaped: {long: "${words:text+1:R&D.}"}
      code-block: {long: "```\n${lines:text*2:    step }\n```"}
      long-line-in-a-fence: {long: "```\n${repeat:text+100:0123456789}\n```"}
      bold-across-the-limit: {long: "${words:text-30} **${words:90:bold}** and the end."}
      a-dozen-messages: {long: "${lines:text*12}"}
      code-that-reads-as-markup: {long: "```\n${lines:text*2:_step_ }\n```"}
      no-room-to-close-the-fence: {long: "```\n${repeat:text+100:7\n}8\n```"}

  - id: long-text-from
    title: Long text is split whoever gives it
    rule: delivery.limits
    turn:
      - ${carrier}: ${words:text+200}
    expect: {text: "${words:text+200}"}
    variants:
      block: {carrier: block}
      message: {carrier: message}

  - id: long-stream
    title: A preview that outgrows one message continues in another
    rule: delivery.limits
    source: https://github.com/HKUDS/nanobot/issues/2559
    turn:
      - say: ["${words:text-100:one} ", "${words:300:two} ", "${words:text:three} ", The end.]
    expect: {text: "${words:text-100:one} ${words:300:two} ${words:text:three} The end."}

  # Whether the later parts quote too is the channel's choice.
  - id: long-reply
    title: A reply that is split keeps its target
    rule: delivery.limits
    source: https://github.com/openclaw/openclaw/issues/31039
    turn: [final: "[[reply_to:${earlier}]] ${lines:text*2}"]
    expect: {text: "${lines:text*2}", reply_to: "${earlier}"}

  - id: directives-at-the-limit
    title: Text is split after its directives are read, not before
    rule: delivery.limits
    files: {appendix.pdf: pdf}
    turn: [final: "${words:text-8} [[reply_to:${earlier}]] The end.\nMEDIA:${workspace}/appendix.pdf"]
    expect: {text: "${words:text-8} The end.", media: [appendix.pdf], reply_to: "${earlier}"}

  - id: long-caption
    title: Text that does not fit in a caption still arrives, and so does the file
    rule: delivery.limits
    files: {mural.png: png}
    turn:
      - final: {text: "${long}", mediaUrl: "${workspace}/mural.png"}
    expect: {text: "${long}", media: [mural.png]}
    variants:
      at-the-limit: {long: "${words:caption}"}
      one-over: {long: "${words:caption+1}"}
      emoji-count-double: {long: "${words:caption:🎨🎨🎨🎨}"}
      over-a-whole-message: {long: "${words:text*2}"}

  - id: long-caption-on-voice-note
    title: A voice note's caption has a limit too
    rule: delivery.limits
    files: {reading.ogg: ogg}
    turn: [final: "[[audio_as_voice]] ${words:caption+1}\nMEDIA:${workspace}/reading.ogg"]
    expect: {text: "${words:caption+1}", media: [reading.ogg], voice: [reading.ogg]}

  - id: many-attachments
    title: A full album of pictures arrives, and so does one more, with their text once
    rule: delivery.limits
    files:
      ${workspace}/1.png: png
      ${workspace}/2.png: png
      ${workspace}/3.png: png
      ${workspace}/4.png: png
      ${workspace}/5.png: png
      ${workspace}/6.png: png
      ${workspace}/7.png: png
      ${workspace}/8.png: png
      ${workspace}/9.png: png
      ${workspace}/10.png: png
      ${workspace}/11.png: png
    turn:
      - ${carrier}: {text: The contact sheet., mediaUrls: "${pictures}"}
    expect: {text: The contact sheet., media: "${pictures}"}
    variants:
      ten:
        carrier: final
        pictures: ["${workspace}/1.png", "${workspace}/2.png", "${workspace}/3.png", "${workspace}/4.png",
                   "${workspace}/5.png", "${workspace}/6.png", "${workspace}/7.png", "${workspace}/8.png",
                   "${workspace}/9.png", "${workspace}/10.png"]
      eleven: &eleven
        carrier: final
        pictures: ["${workspace}/1.png", "${workspace}/2.png", "${workspace}/3.png", "${workspace}/4.png",
                   "${workspace}/5.png", "${workspace}/6.png", "${workspace}/7.png", "${workspace}/8.png",
                   "${workspace}/9.png", "${workspace}/10.png", "${workspace}/11.png"]
      eleven-in-an-action: {<<: *eleven, carrier: message}

  - id: three-albums
    title: Attachments are split as often as it takes
    rule: delivery.limits
    files: {p1.png: png, p2.png: png, p3.png: png, p4.png: png, p5.png: png, p6.png: png, p7.png: png,
            p8.png: png, p9.png: png, p10.png: png, p11.png: png, p12.png: png, p13.png: png, p14.png: png,
            p15.png: png, p16.png: png, p17.png: png, p18.png: png, p19.png: png, p20.png: png, p21.png: png}
    turn:
      - final:
          mediaUrls: &pages [p1.png, p2.png, p3.png, p4.png, p5.png, p6.png, p7.png,
                             p8.png, p9.png, p10.png, p11.png, p12.png, p13.png, p14.png,
                             p15.png, p16.png, p17.png, p18.png, p19.png, p20.png, p21.png]
    expect: {media: *pages}

  - id: large-files
    title: A file or a download of a few megabytes arrives whole
    rule: delivery.limits
    files: {atlas.pdf: {kind: pdf, size: 2 MiB}}
    web: {"https://big.example.com/annex.pdf": {kind: pdf, size: 2 MiB}}
    turn: [final: "MEDIA:${workspace}/atlas.pdf\nMEDIA:https://big.example.com/annex.pdf"]
    expect: {media: [atlas.pdf, "https://big.example.com/annex.pdf"]}

  - id: large-files-together
    title: Files that each fit, but not in one request, arrive or the user hears why not
    rule: delivery.limits
    files:
      vol1.pdf: &volume {kind: pdf, size: 9 MiB}
      vol2.pdf: *volume
      vol3.pdf: *volume
      index.pdf: pdf
    turn:
      - final: {text: The whole set., mediaUrls: [vol1.pdf, vol2.pdf, vol3.pdf, index.pdf]}
    expect: {shows: [The whole set.], media: [index.pdf], may_attach: [vol1.pdf, vol2.pdf, vol3.pdf], notice: true}

  # A target may set a lower cap of its own. With may_attach, the notice is due only if the file does not come.
  - id: file-near-the-limit
    title: A file that the platform can take arrives, or the user hears why not
    rule: delivery.limits
    source: https://github.com/openclaw/openclaw/issues/46023
    files: {"${name}": {kind: "${kind}", size: "${size}"}, thumbnail.png: png}
    turn:
      - final: {text: Full size and small., mediaUrls: ["${workspace}/${name}", "${workspace}/thumbnail.png"]}
    expect: {shows: [Full size and small.], media: [thumbnail.png], may_attach: ["${name}"], notice: true}
    variants:
      too-big-for-a-photo: {name: panorama.png, kind: png, size: photo+1}
      largest-upload: {name: film.mp4, kind: mp4, size: upload}

  - id: reply-with-a-large-picture
    title: A picture that is too big for a photo does not cost the reply its target
    rule: delivery.limits
    files: {skyline.png: {kind: png, size: photo+1}}
    turn:
      - final: {text: "[[reply_to:${earlier}]] At full size.", mediaUrl: "${workspace}/skyline.png"}
    expect: {shows: [At full size.], media: [], may_attach: [skyline.png], notice: true, reply_to: "${earlier}"}

  - id: file-over-the-limit
    title: An oversized file costs nothing else, and the user is told
    rule: delivery.failure-visible
    source: https://github.com/openclaw/openclaw/issues/46023
    files: {feature.mp4: {kind: mp4, size: upload+1}, still.png: png}
    turn: [final: "The film and a still.\nMEDIA:${workspace}/feature.mp4\nMEDIA:${workspace}/still.png"]
    expect: {shows: [The film and a still.], hides: ["${workspace}"], media: [still.png], notice: true}

  - id: long-stream-in-another-script
    title: A limit that counts bytes is met by fewer characters than one that counts letters
    rule: delivery.limits
    splits: false
    turn:
      - say: ["${words:1000:начало}\n", "${words:1000:середина}\n", "${words:1000:конец}\n", Вот и всё.]
    expect: {text: "${words:1000:начало}\n${words:1000:середина}\n${words:1000:конец}\nВот и всё."}

  - id: table-that-grows-when-rendered
    title: Text is measured as it is sent, so a table that is padded past the limit keeps every cell
    rule: delivery.limits
    turn:
      - final: "| Plot | Crop |\n|---|---|\n| The long bed beside the old greenhouse wall | kale |\n${repeat:1350:|a|bean|\n}\nThat is the whole plan."
    expect: {shows: [The long bed beside the old greenhouse wall, That is the whole plan.]}
