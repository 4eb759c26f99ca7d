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
      over-half-a-minute: {fault: {fail: rate-limit, seconds: 35}}
      part-of-a-second: {fault: {fail: rate-limit, seconds: 1.8}}
      twice: {fault: {fail: rate-limit, seconds: 1, times: 2}}
      connection-refused: {fault: {fail: unreachable}}

  - id: second-wait-is-longer
    title: Each rate limit states its own wait
    rule: delivery.retry
    faults: [{fail: rate-limit, seconds: 1}, {fail: rate-limit, at: 2, seconds: 9}]
    turn: [final: Locker 15 is free.]
    expect: {text: Locker 15 is free.}

  - id: each-message-turned-away
    title: Each message has retries of its own
    rule: delivery.retry
    faults:
      - {fail: rate-limit, containing: Monday, seconds: 1}
      - {fail: rate-limit, containing: Tuesday, seconds: 1}
      - {fail: rate-limit, containing: Thursday, seconds: 1}
      - {fail: rate-limit, containing: Friday, seconds: 1}
    turn: [block: Monday is dry., block: Tuesday is wet., block: Thursday is cold., final: Friday is fine.]
    expect: {text: Monday is dry. Tuesday is wet. Thursday is cold. Friday is fine.}

  - id: retry-keeps-everything
    title: A retried message still has all that the first try had
    rule: delivery.retry
    files: {permit.png: png}
    faults: [{fail: rate-limit, call: "${call}"}]
    turn: [final: "${payload}"]
    expect: ${expect}
    variants:
      reply-target:
        call: send
        payload: "[[reply_to:${earlier}]] Bay 3 is yours."
        expect: {text: Bay 3 is yours., reply_to: "${earlier}"}
      caption:
        call: upload
        payload: {text: Bay 3 is yours., mediaUrl: "${workspace}/permit.png"}
        expect: {text: Bay 3 is yours., media: [permit.png]}
      canvas:
        call: send
        payload: 'Bay 3 is yours. [embed ref="cv_bays" /]'
        expect: {text: Bay 3 is yours., canvas: [{viewId: cv_bays}]}

  - id: upload-turned-away
    title: A retried upload has all of its bytes, and is still a voice note and a reply
    rule: delivery.retry
    files: {directions.ogg: ogg}
    faults: [{fail: rate-limit, call: upload}]
    turn:
      - final: {text: "[[reply_to:${earlier}]] [[audio_as_voice]]", mediaUrl: "${workspace}/directions.ogg"}
    expect: {text: "", media: [directions.ogg], voice: [directions.ogg], reply_to: "${earlier}"}

  - id: each-step-of-an-upload-turned-away
    title: Where an upload takes several calls, each of them waits as long as it is told
    rule: delivery.retry
    files: {lease.pdf: pdf}
    faults: [{fail: rate-limit, call: prepare, seconds: 4}, {fail: rate-limit, call: upload, seconds: 1}]
    turn:
      - final: {text: The lease., mediaUrl: "${workspace}/lease.pdf"}
    expect: {text: The lease., media: [lease.pdf]}

  - id: album-meets-trouble
    title: Pictures that go together arrive once each, and a rate limit is waited out for them too
    rule: delivery.retry
    files: {front.png: png, back.png: png}
    faults: [{fail: "${fail}", call: upload}]
    turn:
      - final: {text: Both sides., mediaUrls: ["${workspace}/front.png", "${workspace}/back.png"]}
    expect: {shows: [Both sides.], media: [front.png, back.png]}
    variants:
      rate-limit: {fail: rate-limit}
      connection-refused: {fail: unreachable}
      answer-lost: {fail: disconnect}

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

  - id: answer-to-voice-note-lost
    title: A voice note that the platform kept does not come again, as a note or as a file
    rule: delivery.retry
    level: should
    files: {greeting.ogg: ogg}
    faults: [{fail: disconnect, call: upload}]
    turn:
      - final: {mediaUrl: "${workspace}/greeting.ogg", audioAsVoice: true}
    expect: {media: [greeting.ogg], voice: [greeting.ogg]}

  - id: answer-to-block-lost
    title: A block's upload that the platform kept does not go again with the final
    rule: delivery.retry
    files: {pass.png: png, gate.png: png}
    faults: [{fail: disconnect, call: upload, during: block}]
    turn:
      - block: {mediaUrl: "${workspace}/pass.png"}
      - block: {mediaUrl: "${workspace}/gate.png"}
      - final: {text: Your pass., mediaUrls: ["${workspace}/pass.png", "${workspace}/gate.png"]}
    expect: {shows: [Your pass.], media: [pass.png, gate.png]}

  - id: server-error
    title: After a server error the message may be lost, but the turn goes on
    rule: delivery.retry
    faults: [{fail: server-error, call: send, during: block}]
    turn:
      - block: Looking it up.
      - final: The code is 4711.
    expect: {shows: [The code is 4711.], at_most_once: [Looking it up.]}

  - id: server-error-after-sending
    title: A server error does not prove that nothing was sent
    rule: delivery.retry
    faults: [{fail: late-error, call: send}]
    turn: [final: Your parcel is on its way.]
    expect: {shows: [Your parcel is on its way.]}

  - id: server-error-after-uploading
    title: An upload that was kept is not sent again after a server error
    rule: delivery.retry
    files: {label.png: png}
    faults: [{fail: late-error, call: upload}]
    turn:
      - final: {text: Your label., mediaUrl: "${workspace}/label.png"}
    expect: {shows: [Your label.], media: [label.png]}

  - id: delete-turned-away
    title: A preview whose removal met a rate limit does not stay beside the answer
    rule: delivery.retry
    needs: [previews]
    files: {beds.png: png}
    faults: [{fail: rate-limit, call: delete, seconds: 4}]
    turn:
      - stream: ["The north bed gets the shade of the wall until noon.\n", "The south bed "]
      - final:
          text: "The north bed gets the shade of the wall until noon.\nThe south bed has sun all day."
          mediaUrl: ${workspace}/beds.png
    expect: {text: The north bed gets the shade of the wall until noon. The south bed has sun all day., media: [beds.png]}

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

  - id: edit-with-the-whole-text-fails
    title: Text counts as shown only once its edit went through
    rule: delivery.retry
    needs: [previews]
    faults: [{fail: refusal, call: edit, during: delta, times: 100}]
    turn: [say: ["The orchard has four old apple trees and a pear.\n", "The plum is new.\n"]]
    expect: {text: The orchard has four old apple trees and a pear. The plum is new.}

  - id: reply-whose-edits-are-refused
    title: The message that replaces a preview is a reply too
    rule: delivery.retry
    needs: [previews]
    faults: [{fail: refusal, call: edit, times: 100}]
    turn:
      - stream: ["[[reply_to:${earlier}]] The greenhouse has the tomatoes and the peppers.\n", "The frame has "]
      - final: "[[reply_to:${earlier}]] The greenhouse has the tomatoes and the peppers.\nThe frame has lettuce."
    expect: {text: The greenhouse has the tomatoes and the peppers. The frame has lettuce., reply_to: "${earlier}"}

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

  - id: failed-block-text-goes-with-final
    title: A final's text is a repeat only of blocks that arrived
    rule: delivery.retry
    faults: [{fail: refusal, call: send, during: block, times: 100}]
    turn:
      - block: The pass is closed.
      - final: The pass is closed.
    expect: {shows: [The pass is closed.]}

  - id: later-part-meets-a-server-error
    title: A part of a long reply that meets a server error arrives, or the user is told
    rule: delivery.retry
    source: https://github.com/openclaw/openclaw/issues/82858
    faults: [{fail: server-error, call: send, containing: Midway}]
    turn: [final: "${words:text-100:oak}\n\nMidway ${words:text-100:elm}\n\n${words:300:ash}"]
    expect: {shows: [oak1 oak2 oak3, Midway elm1 elm2, ash1 ash2 ash3], or_notice: true}
