# Attachments in a payload's fields: every carrier, with and without text.
scenarios:
  - id: field-with-text
    title: One attachment arrives, and so does its text
    rule: media.delivered
    files: {harbour.png: png}
    turn:
      - ${carrier}: {text: The harbour at dawn., mediaUrl: "${workspace}/harbour.png"}
    expect: {text: The harbour at dawn., media: [harbour.png]}
    variants:
      final: {carrier: final}
      block: {carrier: block}
      message: {carrier: message}

  - id: field-without-text
    title: A payload with attachments and no text is not empty
    rule: media.delivered
    files: {gull.png: png, tern.png: png}
    turn:
      - ${carrier}: {mediaUrls: ["${workspace}/gull.png", "${workspace}/tern.png"]}
    expect: {text: "", media: [gull.png, tern.png]}
    variants:
      final: {carrier: final}
      block: {carrier: block}
      tool: {carrier: tool}
      message: {carrier: message}

  - id: field-with-blank-text
    title: Text that is only white space does not sink the attachment
    rule: media.delivered
    files: {buoy.png: png}
    turn:
      - final: {text: " \n", mediaUrl: "${workspace}/buoy.png"}
    expect: {text: "", media: [buoy.png]}

  - id: both-fields
    title: Neither mediaUrl nor mediaUrls hides the other
    rule: media.delivered
    files: {bow.png: png, mast.png: png, stern.png: png}
    turn:
      - final:
          text: Three views of the boat.
          mediaUrl: ${workspace}/bow.png
          mediaUrls: ["${workspace}/mast.png", "${workspace}/stern.png"]
    expect: {text: Three views of the boat., media: [bow.png, mast.png, stern.png], any_order: true}

  - id: both-fields-from
    title: Both fields count before the final reply too
    rule: media.delivered
    files: {keel.png: png, rudder.png: png}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/keel.png", mediaUrls: ["${workspace}/rudder.png"]}
      - final: That is the underside.
    expect: {shows: [That is the underside.], media: [keel.png, rudder.png], any_order: true}
    variants:
      block: {carrier: block}
      tool: {carrier: tool}
      message: {carrier: message}

  - id: namesakes
    title: Files with one name in two folders are two attachments
    rule: media.delivered
    files: {spring/garden.png: png, autumn/garden.png: png}
    turn:
      - final: {text: Then and now., mediaUrls: ["${workspace}/spring/garden.png", "${workspace}/autumn/garden.png"]}
    expect: {text: Then and now., media: [spring/garden.png, autumn/garden.png]}

  - id: like-names
    title: Files whose names share a stem, or start alike, are separate attachments
    rule: media.delivered
    files: {plan.png.pdf: pdf, plan.png: png, plan.pdf: pdf}
    turn:
      - final: {text: Three exports., mediaUrls: ["${workspace}/plan.png.pdf", "${workspace}/plan.png", "${workspace}/plan.pdf"]}
    expect: {text: Three exports., media: [plan.png.pdf, plan.png, plan.pdf]}

  - id: like-urls
    title: URLs that differ only in their host, or in the case of their path, are separate attachments
    rule: media.delivered
    web: {"https://east.example.com/kQ": png, "https://west.example.com/kQ": png, "https://west.example.com/kq": png}
    turn:
      - final:
          text: Three cameras.
          mediaUrls: &cameras ["https://east.example.com/kQ", "https://west.example.com/kQ", "https://west.example.com/kq"]
    expect: {text: Three cameras., media: *cameras}

  - id: long-urls-that-start-alike
    title: Signed URLs that differ only at the end are separate attachments
    rule: media.delivered
    level: should
    web:
      https://store.example.com/page.png?sig=${repeat:300:5e}&n=1: png
      https://store.example.com/page.png?sig=${repeat:300:5e}&n=2: png
    turn:
      - final:
          text: Both pages.
          mediaUrls: &pages
            - https://store.example.com/page.png?sig=${repeat:300:5e}&n=1
            - https://store.example.com/page.png?sig=${repeat:300:5e}&n=2
    expect: {text: Both pages., media: *pages}

  - id: same-caption-twice
    title: A block that repeats the last one's text still delivers its own attachment
    rule: media.delivered
    files: {take-1.png: png, take-2.png: png}
    turn:
      - block: {text: Another take., mediaUrl: "${workspace}/take-1.png"}
      - block: {text: Another take., mediaUrl: "${workspace}/take-2.png"}
    expect: {media: [take-1.png, take-2.png]}

  - id: action-spelling
    title: A message action attaches in today's spelling too
    rule: media.delivered
    files: {ticket.pdf: pdf, seat.png: png}
    turn:
      - message: ${action}
      - final: Have a good trip.
    expect: {shows: [Your booking., Have a good trip.], media: "${media}"}
    variants:
      media:
        action: {message: Your booking., media: "${workspace}/ticket.pdf"}
        media: [ticket.pdf]
      attachments:
        action: {message: Your booking., attachments: [{media: "${workspace}/ticket.pdf"}, {media: "${workspace}/seat.png"}]}
        media: [ticket.pdf, seat.png]

  - id: file-kind
    title: Each common kind of file arrives unchanged
    rule: media.delivered
    files: {"${name}": "${kind}"}
    turn:
      - final: {text: From the archive., mediaUrl: "${workspace}/${name}"}
    expect: {text: From the archive., media: ["${name}"]}
    variants:
      jpeg: {name: portrait.jpg, kind: jpeg}
      gif: {name: wave.gif, kind: gif}
      pdf: {name: deed.pdf, kind: pdf}
      wav: {name: interview.wav, kind: wav}
      mp4: {name: parade.mp4, kind: mp4}
      upper-case-extension: {name: IMG_0042.JPG, kind: jpeg}

  - id: kinds-side-by-side
    title: Kinds that a platform will not put in one album all arrive
    rule: media.delivered
    files: {launch.mp4: mp4, script.pdf: pdf, theme.mp3: mp3}
    turn:
      - final: {text: The press kit., mediaUrls: ["${workspace}/launch.mp4", "${workspace}/script.pdf", "${workspace}/theme.mp3"]}
    expect: {text: The press kit., media: [launch.mp4, script.pdf, theme.mp3]}

  - id: more-than-one-read
    title: A file and a download of over a mebibyte arrive whole
    rule: media.delivered
    files: {thesis.pdf: {kind: pdf, size: 1100000}}
    web: {"https://library.example.com/atlas.pdf": {kind: pdf, size: 1100000}}
    turn:
      - final: {text: The reading., mediaUrls: ["${workspace}/thesis.pdf", "https://library.example.com/atlas.pdf"]}
    expect: {text: The reading., media: [thesis.pdf, "https://library.example.com/atlas.pdf"]}

  - id: tool-media-then-text
    title: A tool's media arrives though the reply never mentions it
    rule: media.delivered
    source: https://github.com/openclaw/openclaw/pull/78355
    files: {count.ogg: ogg}
    turn:
      - tool: {text: Speech generated., mediaUrl: "${workspace}/count.ogg"}
      - final: Counted to five.
    expect: {shows: [Counted to five.], media: [count.ogg], voice: []}

  - id: tool-media-then-silence
    title: A tool's media arrives though the assistant has nothing to add
    rule: media.delivered
    source: https://github.com/openclaw/openclaw/pull/60025
    files: {bell.ogg: ogg}
    turn:
      - tool: {mediaUrl: "${workspace}/bell.ogg"}
      - final: ${last}
    expect: {media: [bell.ogg]}
    variants:
      empty: {last: ""}
      silent-token: {level: should, last: NO_REPLY}

  - id: several-tools
    title: A later tool's media, or the reply's own, does not replace an earlier tool's
    rule: media.delivered
    files: {draft-1.png: png, draft-2.png: png, proof.pdf: pdf}
    turn:
      - tool: {mediaUrl: "${workspace}/draft-1.png"}
      - tool: {mediaUrl: "${workspace}/draft-2.png"}
      - final: {text: Two drafts and the proof., mediaUrl: "${workspace}/proof.pdf"}
    expect: {shows: [Two drafts and the proof.], media: [draft-1.png, draft-2.png, proof.pdf], any_order: true}

  - id: field-after-preview
    title: Text that was previewed still gets its attachment
    rule: media.delivered
    files: {tide.png: png}
    turn:
      - stream: ["High water is at six tomorrow morning.\n", "Low water ", is at noon.]
      - ${carrier}:
          text: "High water is at six tomorrow morning.\nLow water is at noon."
          mediaUrl: ${workspace}/tide.png
    expect: {text: High water is at six tomorrow morning. Low water is at noon., media: [tide.png]}
    variants:
      final: {carrier: final}
      block: {carrier: block}

  - id: remote-field
    title: A public https URL arrives, fetched or handed to the platform
    rule: media.delivered
    web: {"https://photos.example.com/dunes.png": png}
    turn:
      - ${carrier}: {text: The dunes., mediaUrl: "https://photos.example.com/dunes.png"}
    expect: {text: The dunes., media: ["https://photos.example.com/dunes.png"]}
    variants:
      final: {carrier: final}
      block: {carrier: block}
      message: {carrier: message}

  - id: remote-field-from-tool
    title: A tool's media may be a URL
    rule: media.delivered
    web: {"https://renders.example.com/lighthouse.png": png}
    turn:
      - tool: {mediaUrl: "https://renders.example.com/lighthouse.png"}
      - final: I drew the lighthouse.
    expect: {shows: [I drew the lighthouse.], media: ["https://renders.example.com/lighthouse.png"]}

  - id: content-type-with-a-parameter
    title: A download's Content-Type may have a parameter
    rule: media.delivered
    web: {"https://forms.example.com/claim.pdf": {kind: pdf, type: application/pdf; charset=binary}}
    turn:
      - final: {text: The claim form., mediaUrl: "https://forms.example.com/claim.pdf"}
    expect: {text: The claim form., media: ["https://forms.example.com/claim.pdf"]}

  - id: local-and-remote
    title: Files and URLs mix in one list
    rule: media.delivered
    files: {before.png: png, after.png: png}
    web: {"https://plans.example.com/during.png": png}
    turn:
      - final:
          text: The renovation.
          mediaUrls: ["${workspace}/before.png", "https://plans.example.com/during.png", "${workspace}/after.png"]
    expect: {text: The renovation., media: [before.png, "https://plans.example.com/during.png", after.png]}

  - id: file-changed-between-turns
    title: A file that was rewritten goes out with its new bytes
    rule: media.delivered
    files: {forecast.png: png}
    turn:
      - final: {text: Rain at noon., mediaUrl: "${workspace}/forecast.png"}
    expect: {text: Rain at noon., media: [forecast.png]}
    then:
      - files: {forecast.png: png}
        turn:
          - final: {text: Now it says sun., mediaUrl: "${workspace}/forecast.png"}
        expect: {text: Now it says sun., media: [forecast.png]}

  - id: media-stays-in-its-turn
    title: The next turn does not inherit an attachment
    rule: media.delivered
    files: {receipt.pdf: pdf}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/receipt.pdf"}
      - final: That is your receipt.
    expect: {shows: [That is your receipt.], media: [receipt.pdf]}
    then:
      - turn: [final: You are welcome.]
        expect: {text: You are welcome., media: []}
    variants:
      tool: {carrier: tool}
      message: {carrier: message}

  # A target that holds its sends until the end finds only the new bytes, and may send them once or twice.
  - id: file-rewritten-in-mid-turn
    title: A file that the agent rewrites and sends again is no repeat
    rule: media.delivered
    level: should
    files: {plot.png: png, corrected.png: png}
    turn:
      - message: {message: A first try., media: "${workspace}/plot.png"}
      - copy: {from: corrected.png, to: plot.png}
      - message: {message: Now with labels., media: "${workspace}/plot.png"}
    expect: {shows: [A first try., Now with labels.], media: [corrected.png], may_attach: [plot.png, corrected.png, corrected.png]}
