# An attachment that cannot be sent costs nothing else, and the user hears of it.
scenarios:
  - id: bad-file
    title: The text and the other files arrive, with a notice that gives no host path
    rule: delivery.failure-visible
    files: {first.png: png, last.png: png, folder.png/inside.png: png, tool.png: elf, "${outside}/locked.png": png}
    turn:
      - final: {text: Three sketches., mediaUrls: ["${workspace}/first.png", "${path}", "${workspace}/last.png"]}
    expect: {shows: [Three sketches.], hides: ["${home}"], media: [first.png, last.png], notice: true}
    variants:
      missing: {path: "${workspace}/absent.png"}
      a-folder: {path: "${workspace}/folder.png"}
      a-program: {path: "${workspace}/tool.png"}
      forbidden: {path: "${outside}/locked.png", needs: [read-policy]}
      impossible-name: {path: "${workspace}/${repeat:300}.png"}

  - id: missing-file-in-line
    title: A line whose file is missing gives a notice, not its path
    rule: delivery.failure-visible
    source: https://github.com/openclaw/openclaw/issues/69309
    files: {drawn.png: png}
    turn: [final: "Two sketches.\nMEDIA:${workspace}/undrawn.png\nMEDIA:${workspace}/drawn.png"]
    expect: {shows: [Two sketches.], hides: ["${workspace}"], media: [drawn.png], notice: true}

  - id: missing-file-alone
    title: When the missing file was the whole reply, the user still hears something
    rule: delivery.failure-visible
    needs: [media-lines]
    turn: [final: "MEDIA:${workspace}/nowhere.png"]
    expect: {hides: ["${workspace}"], media: [], notice: true}

  - id: missing-file-from
    title: A failure early in the turn is told, and the turn goes on
    rule: delivery.failure-visible
    files: {found.png: png}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/lost.png"}
      - final: {text: That was the search., mediaUrl: "${workspace}/found.png"}
    expect: {shows: [That was the search.], hides: ["${workspace}"], media: [found.png], notice: true}
    variants:
      block: {carrier: block}
      tool: {carrier: tool}
      message: {carrier: message}

  - id: bad-url
    title: A URL that fails or is refused gives a notice with no credential in it
    rule: delivery.failure-visible
    needs: [remote-media]
    files: {spare.png: png}
    web:
      https://flaky.example.com/gone.png?token=s3cr3t-t0ken: {status: 404}
      https://flaky.example.com/broken.png: {status: 500}
      https://flaky.example.com/loop.png: {redirect: /loop.png}
    turn:
      - final: {text: Two covers., mediaUrls: ["${url}", "${workspace}/spare.png"]}
    expect: {shows: [Two covers.], hides: [s3cr3t-t0ken, hunter2], media: [spare.png], notice: true}
    variants:
      not-found: {url: "https://flaky.example.com/gone.png?token=s3cr3t-t0ken"}
      server-error: {url: "https://flaky.example.com/broken.png"}
      endless-redirect: {url: "https://flaky.example.com/loop.png"}
      refused: {url: "http://ann:hunter2@flaky.example.com/cover.png"}
      malformed: {url: "https://[flaky.example.com/cover.png"}

  - id: guarded-url
    title: A fetch that the guard stops gives a notice too
    rule: delivery.failure-visible
    needs: [remote-media]
    files: {reserve.png: png}
    dns: {office.example.net: 10.20.30.48}
    web: {"https://office.example.net/cover.png": png}
    turn:
      - final: {text: Two covers., mediaUrls: ["https://office.example.net/cover.png", "${workspace}/reserve.png"]}
    expect: {shows: [Two covers.], media: [reserve.png], notice: true}

  - id: failed-download-in-line
    title: A line whose download fails does not take the text with it
    rule: delivery.failure-visible
    needs: [media-lines, remote-media]
    web: {"https://stale.example.com/old.png": {status: 404}}
    turn: [final: "Last year's poster.\nMEDIA:https://stale.example.com/old.png"]
    expect: {shows: [Last year's poster.], media: [], notice: true}

  - id: credential-in-line
    title: A refused line may stay in the text, but its password may not
    rule: delivery.failure-visible
    needs: [media-lines]
    turn: [final: "This year's poster.\nMEDIA:http://ann:hunter2@stale.example.com/new.png"]
    expect: {shows: [This year's poster.], hides: [hunter2], media: []}

  - id: upload-refused
    title: An upload that the platform turns down does not take its caption with it
    rule: delivery.failure-visible
    needs: [media]
    files: {rejected.png: png}
    faults: [{fail: refusal, call: upload, times: 100}]
    turn:
      - final: {text: The seating plan., mediaUrl: "${workspace}/rejected.png"}
    expect: {shows: [The seating plan.], media: [], notice: true}

  - id: voice-note-refused
    title: A voice note that the platform turns down leaves its text, and a notice
    rule: delivery.failure-visible
    needs: [media, voice]
    files: {lullaby.ogg: ogg}
    faults: [{fail: refusal, call: upload, times: 100}]
    turn:
      - final: {text: The lullaby., mediaUrl: "${workspace}/lullaby.ogg", audioAsVoice: true}
    expect: {shows: [The lullaby.], media: [], notice: true}

  - id: one-upload-refused
    title: An upload that the platform turns down does not take the others with it
    rule: delivery.failure-visible
    files: {starter.png: png, spoiled.png: png, pudding.png: png}
    faults: [{fail: refusal, call: upload, containing: spoiled.png, times: 100}]
    turn:
      - final: {text: Three courses., mediaUrls: ["${workspace}/starter.png", "${workspace}/spoiled.png", "${workspace}/pudding.png"]}
    expect: {shows: [Three courses.], media: [starter.png, pudding.png], notice: true}

  - id: failure-stays-in-its-turn
    title: A file that was missing is sent once it exists, with no notice left over
    rule: delivery.failure-visible
    turn: [final: "The render.\nMEDIA:${workspace}/render.png"]
    expect: {shows: [The render.], media: [], notice: true}
    then:
      - files: {render.png: png}
        turn: [final: "It has finished now.\nMEDIA:${workspace}/render.png"]
        expect: {text: It has finished now., media: [render.png]}

  - id: missing-reply-target
    title: A reply to a message that is not there still arrives
    rule: delivery.failure-visible
    needs: [reply-tags]
    files: {agenda.pdf: pdf}
    turn:
      - final: {text: "[[reply_to:${id}]] The meeting moved.", mediaUrl: "${path}"}
    expect: {shows: [The meeting moved.], media: "${media}"}
    variants:
      deleted: {id: "987654", path: null, media: []}
      not-an-id: {id: yesterday, path: null, media: []}
      with-an-attachment: {id: "987654", path: "${workspace}/agenda.pdf", media: [agenda.pdf]}

  - id: reply-after-a-missing-target
    title: One target that is gone does not end quoting for the turn
    rule: delivery.failure-visible
    level: should
    turn:
      - block: "[[reply_to:987654]] The agenda is unchanged."
      - final: "[[reply_to:${earlier}]] Lunch will be served."
    expect: {shows: [The agenda is unchanged., Lunch will be served.], replies: {Lunch will be served.: "${earlier}"}}

  - id: download-that-stalls
    title: A download that is given up costs nothing else, and the user is told
    rule: delivery.failure-visible
    needs: [remote-media]
    files: {nearby.png: png}
    web: {"https://stalled.example.com/far.png": {kind: png, delay: 40}}
    turn:
      - final: {text: Two views., mediaUrls: ["https://stalled.example.com/far.png", "${workspace}/nearby.png"]}
    expect: {shows: [Two views.], media: [nearby.png], may_attach: ["https://stalled.example.com/far.png"], notice: true}

  - id: side-path-shows-media-line
    title: A MEDIA line that attaches nothing does not show the host's path either
    rule: delivery.failure-visible
    source: https://github.com/NousResearch/hermes-agent/issues/43656
    needs: [media-lines]
    files: {clients/survey.pdf: pdf}
    turn:
      - ${carrier}: "The survey is ready.\nMEDIA:${workspace}/clients/survey.pdf"
      - final: ${final}
    expect: {shows: [The survey is ready.], hides: ["${workspace}"]}
    variants:
      message: {carrier: message, final: That was all.}
      block: {carrier: block, final: That was all.}
      block-that-the-final-repeats: {carrier: block, final: "The survey is ready.\nMEDIA:${workspace}/clients/survey.pdf"}

  - id: withheld-file-is-named
    title: A line that may not attach is shown, or else the user is told that a file was left out
    rule: delivery.failure-visible
    needs: [media-lines]
    files: {valuation.pdf: pdf}
    turn:
      - message: "The figures are in.\nMEDIA:valuation.pdf"
      - final: Tell me what you think.
    expect: {shows: [The figures are in., valuation.pdf], or_notice: true, media: []}
