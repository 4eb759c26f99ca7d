# What a block delivered is not delivered again, and nothing else is dropped.
scenarios:
  - id: block-media-repeated-in-final
    title: Media sent in a block is not sent again with the final reply
    rule: media.once
    files: {chart.png: png}
    web: {"https://cdn.example.com/map.png": png}
    turn:
      - block: {text: Drawing it now., mediaUrl: chart.png}
      - final: {text: Sales rose., mediaUrls: [chart.png, "https://cdn.example.com/map.png"]}
    expect:
      shows: [Drawing it now., Sales rose.]
      media: [chart.png, "https://cdn.example.com/map.png"]

  - id: repeat
    title: However the final repeats a block's file, it arrives once
    rule: media.once
    files: {north.png: png, south.png: png}
    turn:
      - block: {mediaUrl: "${workspace}/north.png"}
      - final: ${final}
    expect: {text: "${text}", media: "${media}"}
    variants:
      with-new-text:
        final: {text: The north slope., mediaUrl: "${workspace}/north.png"}
        text: The north slope.
        media: [north.png]
      with-nothing-else:
        final: {mediaUrl: "${workspace}/north.png"}
        text: ""
        media: [north.png]
      last-in-the-list:
        final: {mediaUrls: ["${workspace}/south.png", "${workspace}/north.png"]}
        text: ""
        media: [north.png, south.png]
      in-the-other-field:
        final: {text: Both slopes., mediaUrl: "${workspace}/north.png", mediaUrls: ["${workspace}/south.png"]}
        text: Both slopes.
        media: [north.png, south.png]
        source: https://github.com/openclaw/openclaw/pull/121141
      in-both-fields:
        final: {mediaUrl: "${workspace}/north.png", mediaUrls: ["${workspace}/north.png", "${workspace}/south.png"]}
        text: ""
        media: [north.png, south.png]
      as-a-line:
        final: "The north slope.\nMEDIA:${workspace}/north.png"
        text: The north slope.
        media: [north.png]
        needs: [media-lines]

  - id: repeated-url
    title: A URL that a block delivered arrives once
    rule: media.once
    web: {"https://radar.example.com/now.png": png}
    turn:
      - block: {mediaUrl: "https://radar.example.com/now.png"}
      - final: ${final}
    expect: {shows: [Rain is near.], media: ["https://radar.example.com/now.png"]}
    variants:
      field: {final: {text: Rain is near., mediaUrl: "https://radar.example.com/now.png"}}
      image: {final: "Rain is near. ![radar](https://radar.example.com/now.png)", needs: [markdown-images]}

  - id: repeats-from-several-blocks
    title: Every attachment of every block is remembered
    rule: media.once
    files: {one.png: png, two.png: png, three.pdf: pdf}
    turn:
      - block: {text: The first two., mediaUrls: ["${workspace}/one.png", "${workspace}/two.png"]}
      - block: {text: The third., mediaUrl: "${workspace}/three.pdf"}
      - final: {text: That is all., mediaUrls: ["${workspace}/one.png", "${workspace}/two.png", "${workspace}/three.pdf"]}
    expect: {text: The first two. The third. That is all., media: [one.png, two.png, three.pdf]}

  - id: repeat-after-a-plain-block
    title: A block with no media does not clear the record
    rule: media.once
    files: {floor.png: png}
    turn:
      - block: {mediaUrl: "${workspace}/floor.png"}
      - block: The stairs are on the left.
      - final: {text: Mind the step., mediaUrl: "${workspace}/floor.png"}
    expect: {text: The stairs are on the left. Mind the step., media: [floor.png]}

  - id: repeated-url-that-redirects
    title: A URL is remembered as it was written, not as where it led
    rule: media.once
    level: should
    web:
      https://radar.example.com/latest.png: {redirect: "https://radar.example.com/1200.png"}
      https://radar.example.com/1200.png: png
    turn:
      - block: {mediaUrl: "https://radar.example.com/latest.png"}
      - final: {text: It has cleared., mediaUrl: "https://radar.example.com/latest.png"}
    expect: {text: It has cleared., media: ["https://radar.example.com/latest.png"]}

  - id: repeat-after-a-rate-limit
    title: Media that arrived at the second try counts as sent
    rule: media.once
    level: should
    files: {quay.png: png}
    faults: [{fail: rate-limit, call: upload, during: block, seconds: 1}]
    turn:
      - block: Finding it.
      - block: {mediaUrl: "${workspace}/quay.png"}
      - final: {text: The quay., mediaUrl: "${workspace}/quay.png"}
    expect: {shows: [Finding it., The quay.], media: [quay.png]}

  - id: repeat-after-a-partial-failure
    title: What a block did deliver counts as sent, though its other file was refused
    rule: media.once
    level: should
    files: {hull.png: png, mast.png: png}
    faults: [{fail: refusal, call: upload, during: block, containing: mast.png, times: 100}]
    turn:
      - block: {mediaUrls: ["${workspace}/hull.png", "${workspace}/mast.png"]}
      - final: {text: The boat., mediaUrl: "${workspace}/hull.png"}
    expect: {shows: [The boat.], media: [hull.png], may_attach: [mast.png]}

  - id: repeat-of-a-large-picture
    title: A picture that had to go in another form counts as sent
    rule: media.once
    level: should
    files: {skyline.png: {kind: png, size: photo+1}, detail.png: png}
    turn:
      - block: {mediaUrl: "${workspace}/skyline.png"}
      - final: {text: The skyline., mediaUrls: ["${workspace}/skyline.png", "${workspace}/detail.png"]}
    expect: {shows: [The skyline.], media: [detail.png], may_attach: [skyline.png]}

  - id: repeated-voice-note
    title: A voice note that a block delivered does not come again
    rule: media.once
    level: should
    files: {reminder.ogg: ogg}
    turn:
      - block: {mediaUrl: "${workspace}/reminder.ogg", audioAsVoice: true}
      - final: {text: Reminder set., mediaUrl: "${workspace}/reminder.ogg", audioAsVoice: true}
    expect: {text: Reminder set., media: [reminder.ogg], voice: [reminder.ogg]}

  - id: line-in-block-and-final
    title: A line that passed through a block attaches once, with the final
    rule: media.once
    source: https://github.com/openclaw/openclaw/issues/65468
    files: {chime.mp3: mp3}
    turn:
      - block: "The tone is ready.\n\nMEDIA:${workspace}/chime.mp3"
      - block: Play it softly.
      - final: "The tone is ready.\n\nMEDIA:${workspace}/chime.mp3\n\nPlay it softly."
    expect: {shows: [The tone is ready., Play it softly.], media: [chime.mp3]}

  - id: repeated-text-with-new-media
    title: A final that repeats the blocks' text still delivers its new media
    rule: media.once
    files: {summary.pdf: pdf}
    turn:
      - block: The summary follows.
      - final: ${final}
    expect: {text: The summary follows., media: [summary.pdf]}
    variants:
      field: {final: {text: The summary follows., mediaUrl: "${workspace}/summary.pdf"}}
      line: {final: "The summary follows.\nMEDIA:${workspace}/summary.pdf"}

  - id: similar-file-is-no-repeat
    title: Another file with a like name is new media
    rule: media.once
    files: {may/sales.png: png, "${other}": png}
    turn:
      - block: {mediaUrl: "${workspace}/may/sales.png"}
      - final: {text: Compare them., mediaUrl: "${workspace}/${other}"}
    expect: {text: Compare them., media: [may/sales.png, "${other}"]}
    variants:
      other-folder: {other: june/sales.png}
      longer-name: {other: may/sales.png.2.png}

  - id: similar-url-is-no-repeat
    title: A URL that differs only in its query, its case or its host is new media
    rule: media.once
    web: {"https://plots.example.com/p.png?id=a": png, "${other}": png}
    turn:
      - block: {mediaUrl: "https://plots.example.com/p.png?id=a"}
      - final: {text: Compare them., mediaUrl: "${other}"}
    expect: {text: Compare them., media: ["https://plots.example.com/p.png?id=a", "${other}"]}
    variants:
      query: {other: "https://plots.example.com/p.png?id=b"}
      case: {other: "https://plots.example.com/p.png?id=A"}
      host: {other: "https://plots.example.org/p.png?id=a"}

  - id: asked-for-again
    title: What a block delivered in one turn is sent again in the next
    rule: media.once
    files: {timetable.pdf: pdf}
    turn:
      - block: {text: The timetable., mediaUrl: "${workspace}/timetable.pdf"}
      - final: {text: The timetable., mediaUrl: "${workspace}/timetable.pdf"}
    expect: {text: The timetable., media: [timetable.pdf]}
    then:
      - inbound: Send it again, please.
        turn:
          - final: {text: Here it is again., mediaUrl: "${workspace}/timetable.pdf"}
        expect: {text: Here it is again., media: [timetable.pdf]}
