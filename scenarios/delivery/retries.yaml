# The platform misbehaves. What it turned away is tried again; what it may have kept is not.
scenarios:
  - id: send-turned-away
    title: A message that was turned away is sent again, after the stated wait
    rule: delivery.retry
    faults: ["${fault}"]
    turn: [final: Locker 14 is free.]
    expect: {text: Locker 14 is free.}
    variants:
      rate-limit: {fault: {fail: rate-limit, seconds: 3}}
      long-wait: {fault: {fail: rate-limit, seconds: 20}}
      twice: {fault: {fail: rate-limit, seconds: 1, times: 2}}
      connection-refused: {fault: {fail: unreachable}}

  - id: upload-turned-away
    title: A retried upload has all of its bytes, and is still a voice note and a reply
    rule: delivery.retry
    files: {directions.ogg: ogg}
    faults: [{fail: rate-limit, call: upload}]
    turn:
      - final: {text: "[[reply_to:${earlier}]] [[audio_as_voice]]", mediaUrl: "${workspace}/directions.ogg"}
    expect: {text: "", media: [directions.ogg], voice: [directions.ogg], reply_to: "${earlier}"}

  - id: later-part-turned-away
    title: A retry repeats only the part that failed
    rule: delivery.retry
    faults: [{fail: rate-limit, call: send, at: 2}]
    turn: [final: "${words:text*2+100}"]
    expect: {text: "${words:text*2+100}"}

  - id: later-upload-turned-away
    title: A retry does not repeat the text or the files that had arrived
    rule: delivery.retry
    files: {outbound.png: png, return.pdf: pdf}
    faults: [{fail: rate-limit, call: upload, containing: return.pdf}]
    turn:
      - final: {text: Both tickets., mediaUrls: ["${workspace}/outbound.png", "${workspace}/return.pdf"]}
    expect: {text: Both tickets., media: [outbound.png, return.pdf]}

  - id: answer-lost
    title: A message that the platform kept is not sent again when its answer is lost
    rule: delivery.retry
    source: https://github.com/openclaw/openclaw/pull/34238
    faults: [{fail: disconnect, call: send}]
    turn: [final: Your table is booked.]
    expect: {shows: [Your table is booked.]}

  - id: answer-to-upload-lost
    title: An upload that the platform kept is not sent again
    rule: delivery.retry
    source: https://github.com/openclaw/openclaw/pull/34238
    files: {voucher.png: png}
    faults: [{fail: disconnect, call: upload}]
    turn:
      - final: {text: Your voucher., mediaUrl: "${workspace}/voucher.png"}
    expect: {shows: [Your voucher.], media: [voucher.png]}

  - id: server-error
    title: After a server error the message may be lost or retried, but the turn goes on
    rule: delivery.retry
    faults: [{fail: server-error, call: send, during: block}]
    turn:
      - block: Looking it up.
      - final: The code is 4711.
    expect: {shows: [The code is 4711.], at_most_once: [Looking it up.]}

  - id: edit-goes-wrong
    title: Trouble with a preview's edits leaves the whole answer in the chat, once
    rule: delivery.retry
    source: https://github.com/NousResearch/hermes-agent/issues/36965
    needs: [previews]
    faults: ["${fault}"]
    turn:
      - stream: ["Row one is planted with early potatoes and leeks. ", "Row two has the beans. "]
      - final: Row one is planted with early potatoes and leeks. Row two has the beans. Row three is bare.
    expect: {text: Row one is planted with early potatoes and leeks. Row two has the beans. Row three is bare.}
    variants:
      last-edit-limited: {fault: {fail: rate-limit, call: edit, during: final, seconds: 7}}
      early-edit-limited: {fault: {fail: rate-limit, call: edit, during: delta, seconds: 7}}
      edits-refused: {fault: {fail: refusal, call: edit, times: 100}}
      preview-limited: {fault: {fail: rate-limit, call: send, during: delta, seconds: 2}}

  - id: failed-block-media-goes-with-final
    title: Media counts as sent only once it was
    rule: delivery.retry
    source: https://github.com/openclaw/openclaw/pull/121141
    files: {ridge.png: png}
    faults: [{fail: refusal, call: upload, during: block, times: 100}]
    turn:
      - block: {mediaUrl: "${workspace}/ridge.png"}
      - final: {text: The ridge., mediaUrl: "${workspace}/ridge.png"}
    expect: {shows: [The ridge.], media: [ridge.png]}
