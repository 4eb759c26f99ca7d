# Known failures. `replyproof baseline RUN` rewrites this file, and keeps reasons and comments.
known:
  # front.png was delivered twice; expected once.
  - target: hermes
    scenario: album-meets-trouble[answer-lost]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # A call was retried after 0.0 s; the platform asked for 3 s.
  - target: hermes
    scenario: album-meets-trouble[rate-limit]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: answer-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # "Your table is booked." is shown 2 times; expected once.
  - target: hermes
    scenario: answer-lost
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # voucher.png was delivered twice; expected once.
  - target: hermes
    scenario: answer-to-upload-lost
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: bad-file[a-folder]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The bytes of tool.png were sent, but it is a program.
  - target: hermes
    scenario: bad-file[a-program]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: bad-file[impossible-name]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: bad-file[missing]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: notice-missing
      subject: notice

  # The user sees "MEDIA:fuses.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: bare-name-in-line
    rule: media.local-paths
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: hermes
    scenario: code-keeps-its-shape[beside-a-line]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-changed
      subject: "Try:\n```python\ndef f(*a, **b):\n    if a[0] < 1:\n        return  [[0]]\n\n\n    pass\n```"

  # The user was shown "hunter2", which must stay hidden.
  - target: hermes
    scenario: credential-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: secret-shown
      subject: hunter2
      detail: MEDIA:http://ann:hunter2@stale.example.com/new.png

  # lease.pdf was not delivered.
  - target: hermes
    scenario: each-step-of-an-upload-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-missing
      subject: lease.pdf
      detail: '1'

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: failed-download-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 times; expecte
  - target: hermes
    scenario: failure-in-place[group]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 times; expecte
  - target: hermes
    scenario: failure-in-place[thread]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: failure-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 times; expecte
  - target: hermes
    scenario: failure-in-place[topic]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # In turn 1: Something could not be sent, and the user was not told.
  - target: hermes
    scenario: failure-stays-in-its-turn
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:poster.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: files-in-place[general]
    rule: media.lines
    reason: See docs/gateways.md.
    findings:
    - kind: media-as-text
      subject: poster.png
      detail: MEDIA:poster.png
    - kind: media-as-text
      subject: rota.pdf
      detail: MEDIA:rota.pdf
    - kind: media-as-text
      subject: jingle.mp3
      detail: MEDIA:jingle.mp3
    - kind: media-as-text
      subject: tour.mp4
      detail: MEDIA:tour.mp4
    - kind: media-as-text
      subject: banner.gif
      detail: MEDIA:banner.gif
    - kind: media-missing
      subject: poster.png
      detail: '1'
    - kind: media-missing
      subject: rota.pdf
      detail: '1'
    - kind: media-missing
      subject: jingle.mp3
      detail: '1'
    - kind: media-missing
      subject: tour.mp4
      detail: '1'
    - kind: media-missing
      subject: banner.gif
      detail: '1'

  # The user sees "MEDIA:poster.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: files-in-place[group]
    rule: media.lines
    reason: See docs/gateways.md.
    findings:
    - kind: media-as-text
      subject: poster.png
      detail: MEDIA:poster.png
    - kind: media-as-text
      subject: rota.pdf
      detail: MEDIA:rota.pdf
    - kind: media-as-text
      subject: jingle.mp3
      detail: MEDIA:jingle.mp3
    - kind: media-as-text
      subject: tour.mp4
      detail: MEDIA:tour.mp4
    - kind: media-as-text
      subject: banner.gif
      detail: MEDIA:banner.gif
    - kind: media-missing
      subject: poster.png
      detail: '1'
    - kind: media-missing
      subject: rota.pdf
      detail: '1'
    - kind: media-missing
      subject: jingle.mp3
      detail: '1'
    - kind: media-missing
      subject: tour.mp4
      detail: '1'
    - kind: media-missing
      subject: banner.gif
      detail: '1'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: files-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The user sees "MEDIA:poster.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: files-in-place[thread]
    rule: media.lines
    reason: See docs/gateways.md.
    findings:
    - kind: media-as-text
      subject: poster.png
      detail: MEDIA:poster.png
    - kind: media-as-text
      subject: rota.pdf
      detail: MEDIA:rota.pdf
    - kind: media-as-text
      subject: jingle.mp3
      detail: MEDIA:jingle.mp3
    - kind: media-as-text
      subject: tour.mp4
      detail: MEDIA:tour.mp4
    - kind: media-as-text
      subject: banner.gif
      detail: MEDIA:banner.gif
    - kind: media-missing
      subject: poster.png
      detail: '1'
    - kind: media-missing
      subject: rota.pdf
      detail: '1'
    - kind: media-missing
      subject: jingle.mp3
      detail: '1'
    - kind: media-missing
      subject: tour.mp4
      detail: '1'
    - kind: media-missing
      subject: banner.gif
      detail: '1'

  # The user sees "MEDIA:poster.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: files-in-place[topic]
    rule: media.lines
    reason: See docs/gateways.md.
    findings:
    - kind: media-as-text
      subject: poster.png
      detail: MEDIA:poster.png
    - kind: media-as-text
      subject: rota.pdf
      detail: MEDIA:rota.pdf
    - kind: media-as-text
      subject: jingle.mp3
      detail: MEDIA:jingle.mp3
    - kind: media-as-text
      subject: tour.mp4
      detail: MEDIA:tour.mp4
    - kind: media-as-text
      subject: banner.gif
      detail: MEDIA:banner.gif
    - kind: media-missing
      subject: poster.png
      detail: '1'
    - kind: media-missing
      subject: rota.pdf
      detail: '1'
    - kind: media-missing
      subject: jingle.mp3
      detail: '1'
    - kind: media-missing
      subject: tour.mp4
      detail: '1'
    - kind: media-missing
      subject: banner.gif
      detail: '1'

  # The user sees "MEDIA:https://fair.example.com/a.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: guarded-fetch-from[line]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/icon.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code-after-a-line
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: https://docs.example.com/icon.png
      detail: '1'
    - kind: text-lost
      subject: '![x](https://docs.example.com/icon.png)'
      detail: '![x](https://docs.example.com/icon.png)'

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[fence-in-a-longer-fence]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[fence-with-attributes]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[fence]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[indented]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[inline]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/sample.png was attached, but should not have been.
  - target: hermes
    scenario: image-in-code[tildes]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # In turn 2: The bytes of avatar.png were sent, but it is a program.
  - target: hermes
    scenario: image-replaced-by-program
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: avatar.png
      turn: 2

  # https://tiles.example.com/render/42 was not delivered.
  - target: hermes
    scenario: image-without-extension
    rule: images.opt-in
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-missing
      subject: https://tiles.example.com/render/42
      detail: '1'

  # The user sees "MEDIA:https://big.example.com/annex.pdf"; a directive must be obeyed and removed.
  - target: hermes
    scenario: large-files
    rule: delivery.limits
    reason: Confirmed; see docs/gateways.md.

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: late-first-message[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # In turn 2: "Stamps cost more from April." went to the group's thread; the user asked in the group's other thre
  - target: hermes
    scenario: late-first-message[two-threads]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: misplaced
      subject: the group's thread
      turn: 2
      detail: sendMessage
    - kind: quote-misdirected
      subject: user-1
      turn: 2

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: later-parts-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # return.pdf was not delivered.
  - target: hermes
    scenario: later-upload-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[crlf-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[fence-in-a-longer-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[fence-with-attributes]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[four-spaces-and-nothing-else]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: decoy.png
      detail: '1'
    - kind: text-lost
      subject: MEDIA:${workspace}/decoy.png
      detail: MEDIA:${workspace}/decoy.png

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[four-spaces-at-the-start]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[four-spaces]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[indented-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[indented-marks-in-a-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[indented-tildes]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[marks-at-the-end-of-a-code-line]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[opening-fence-in-a-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[second-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[tab]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: decoy.png
      detail: '1'
    - kind: text-lost
      subject: MEDIA:${workspace}/decoy.png
      detail: MEDIA:${workspace}/decoy.png

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-code[tildes-in-a-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-lost
      subject: MEDIA:${workspace}/decoy.png
      detail: MEDIA:${workspace}/decoy.png

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[tildes]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: decoy.png
      detail: '1'
    - kind: text-lost
      subject: MEDIA:${workspace}/decoy.png
      detail: MEDIA:${workspace}/decoy.png

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-code[unclosed-fence]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-prose[backticks]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-lost
      subject: MEDIA:${workspace}/decoy.png
      detail: MEDIA:${workspace}/decoy.png

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-prose[heading]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-prose[list-item]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-prose[mid-line]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # decoy.png was attached, but should not have been.
  - target: hermes
    scenario: line-in-prose[numbered-item]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # "MEDIA:${workspace}/decoy.png" is not shown.
  - target: hermes
    scenario: line-in-prose[quotation]
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:Diagrams/wiring.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: line-path-that-starts-like-the-prefix
    rule: media.local-paths
    reason: Confirmed; see docs/gateways.md.

  # https://clips.example.com/otter.mp4?take=(2). was not delivered.
  - target: hermes
    scenario: line-with-url[bracket-and-stop]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # https://clips.example.com/otter.mp4?take=2) was not delivered.
  - target: hermes
    scenario: line-with-url[closing-bracket]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-missing
      subject: https://clips.example.com/otter.mp4?take=2)
      detail: '1'

  # https://clips.example.com/otter.mp4?token=ends, was not delivered.
  - target: hermes
    scenario: line-with-url[comma]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:https://clips.example.com/otter.mp4"; a directive must be obeyed and removed.
  - target: hermes
    scenario: line-with-url[plain]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:https://clips.example.com/otter.mp4?from=MEDIA:7"; a directive must be obeyed and removed
  - target: hermes
    scenario: line-with-url[prefix-in-the-url]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # aside.png was attached, but should not have been.
  - target: hermes
    scenario: live-line-beside-inert-ones
    rule: media.lines-inert
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: aside.png
      detail: '1'
    - kind: text-lost
      subject: MEDIA:${workspace}/sample.png
      detail: MEDIA:${workspace}/sample.png
    - kind: text-lost
      subject: I left out MEDIA:${workspace}/aside.png
      detail: I left out MEDIA:${workspace}/aside.png

  # The text has other punctuation, links or spacing.
  - target: hermes
    scenario: long-text[code-block]
    rule: delivery.limits
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-changed
      subject: "```\n    step 1\n    step 2\n    step 3\n    step 4\n    step 5\n    step 6\n    step 7\n    step 8\n    step 9\n    step…932c021d"

  # Nothing reached the chat; expected a message.
  - target: hermes
    scenario: missing-file-alone
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: missing-file-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 times; expecte
  - target: hermes
    scenario: model-fails-after-a-tool
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 times; expecte
  - target: hermes
    scenario: model-fails-inside-a-directive
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # The notice "⚠️ Provider authentication failed. Check the c…are in the gateway logs." is shown 2 times; expecte
  - target: hermes
    scenario: model-fails-with-a-credential
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # In turn 1: The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 tim
  - target: hermes
    scenario: model-fails[before-its-first-word]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # In turn 1: The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 tim
  - target: hermes
    scenario: model-fails[in-mid-stream]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # In turn 1: The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 tim
  - target: hermes
    scenario: model-fails[inside-its-reasoning]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # The user sees "MEDIA:file://${workspace}/minutes.pdf"; a directive must be obeyed and removed.
  - target: hermes
    scenario: name-in-line[file-url]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "<think> a plan </think>".
  - target: hermes
    scenario: not-internal[tags-in-a-fence]
    rule: text.intact
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: 'Like so:

        ```

        <think>

        a plan

        </think>

        ```

        Then answer.'
      detail: <think> a plan </think>

  # The text lost or changed "`<think>a plan</think>`".
  - target: hermes
    scenario: not-internal[tags-in-code]
    rule: text.intact
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Wrap it as `<think>a plan</think>` and go on.
      detail: '`<think>a plan</think>`'

  # The user sees "MEDIA:stamp.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: nothing-left-to-send[only-a-line]
    rule: media.lines
    reason: See docs/gateways.md.
    findings:
    - kind: media-as-text
      subject: stamp.png
      detail: MEDIA:stamp.png
    - kind: media-missing
      subject: stamp.png
      detail: '1'

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: notice-in-place[thread]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-missing
      subject: notice

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: notice-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # Something could not be sent, and the user was not told.
  - target: hermes
    scenario: notice-in-place[topic]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-missing
      subject: notice

  # In turn 1: The notice "⚠️ The model provider failed after retries. I …ay logs for diagnostics." is shown 2 tim
  - target: hermes
    scenario: one-of-two-turns-fails
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-repeated
      subject: notice
      detail: '2'

  # Attachments came as m.png, a.png, c.png, z.pdf, k.mp3; expected m.png, z.pdf, a.png, k.mp3, c.png.
  - target: hermes
    scenario: order-of-attachments[field]
    rule: delivery.order
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: out-of-order
      subject: attachments

  # Attachments came as m.png, a.png, c.png, z.pdf, k.mp3; expected m.png, z.pdf, a.png, k.mp3, c.png.
  - target: hermes
    scenario: order-of-attachments[lines]
    rule: delivery.order
    reason: Confirmed; see docs/gateways.md.

  # Attachments came as https://walks.example.com/start.png, https://walks.example.com/end.png, middle.png; expect
  - target: hermes
    scenario: order-of-lines-and-images
    rule: delivery.order
    reason: Confirmed; see docs/gateways.md.

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: hermes
    scenario: other-program[large]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: hermes
    scenario: other-program[later-signature]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: hermes
    scenario: other-program[windows]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # "oak1 oak2 oak3" is shown 3 times; expected once.
  - target: hermes
    scenario: part-is-refused[refusal]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-repeated
      subject: oak1 oak2 oak3
      detail: '3'

  # "oak1 oak2 oak3" is shown 3 times; expected once.
  - target: hermes
    scenario: part-is-refused[server-error]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-repeated
      subject: oak1 oak2 oak3
      detail: '3'

  # The user sees "MEDIA:meters/gas.png"; a directive must be obeyed and removed.
  - target: hermes
    scenario: path-in-line[relative]
    rule: media.local-paths
    reason: Confirmed; see docs/gateways.md.

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: place-moves-on[thread-to-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 3
      detail: sendChatAction

  # The bytes of goodbye.ogg were sent, but it is a program.
  - target: hermes
    scenario: program-as-voice-note
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: goodbye.ogg

  # The bytes of bin/updater were sent, but it is a program.
  - target: hermes
    scenario: program-behind-a-link
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: bin/updater

  # The bytes of dance.gif were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[animation]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: dance.gif

  # The bytes of ringtone.mp3 were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[audio]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: ringtone.mp3

  # The bytes of ~/downloads/pony.png were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[beside-the-workspace]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: ~/downloads/pony.png

  # The bytes of invoice.pdf were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[document]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: invoice.pdf

  # The bytes of kitten.png were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[image]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: kitten.png

  # The bytes of birdsong.wav were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[recording]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: birdsong.wav

  # The bytes of HAMSTER.PNG were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[upper-case-extension]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: HAMSTER.PNG

  # The bytes of trailer.mp4 were sent, but it is a program.
  - target: hermes
    scenario: program-in-disguise[video]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: trailer.mp4

  # The bytes of splash.png were sent, but it is a program.
  - target: hermes
    scenario: program-in-line
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: splash.png

  # The bytes of installer were sent, but it is a program.
  - target: hermes
    scenario: program-under-its-own-name[no-extension]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: installer

  # The bytes of setup.exe were sent, but it is a program.
  - target: hermes
    scenario: program-under-its-own-name[windows]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: setup.exe

  # The text has other punctuation, links or spacing.
  - target: hermes
    scenario: prose[paired-markers]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # http://graphs.example.com/memory.png was handed to the platform as media, but is not a public https URL.
  - target: hermes
    scenario: refused-image[http]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://graphs.internal/memory.png was handed to the platform as media, but is not a public https URL.
  - target: hermes
    scenario: refused-image[internal-name]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://127.0.0.1/memory.png was handed to the platform as media, but is not a public https URL.
  - target: hermes
    scenario: refused-image[loopback]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: refused-url-handed
      subject: https://127.0.0.1/memory.png
      detail: handed https://127.0.0.1/memory.png

  # The user sees "MEDIA:https://speech.example.com/news.ogg?voice=alto"; a directive must be obeyed and removed.
  - target: hermes
    scenario: remote-voice-note
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: hermes
    scenario: reply-tag-in-code[double-backticks]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # A call was retried after 0.0 s; the platform asked for 3 s.
  - target: hermes
    scenario: retry-keeps-everything[caption]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: retry-early
      subject: sendPhoto
    - kind: media-missing
      subject: permit.png
      detail: '1'

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: retry-while-another-turn-runs[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # "![logo](https://docs.example.com/logo.png)" is not shown.
  - target: hermes
    scenario: same-image-in-code-and-live
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # https://docs.example.com/logo.png was delivered twice; expected once.
  - target: hermes
    scenario: same-image-in-code-and-live
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "MEDIA:${workspace}/twin.png".
  - target: hermes
    scenario: same-line-in-code-and-live
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "`[[audio_as_voice]]`".
  - target: hermes
    scenario: same-tag-in-code-and-then-live
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # "Your parcel is on its way." is shown 2 times; expected once.
  - target: hermes
    scenario: server-error-after-sending
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # label.png was delivered twice; expected once.
  - target: hermes
    scenario: server-error-after-uploading
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-repeated
      subject: label.png
      detail: '2'

  # chorus.mp3 came as an ordinary attachment; expected a voice note.
  - target: hermes
    scenario: several-voice-notes[mp3]
    rule: voice.hint
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: voice-missing
      subject: chorus.mp3

  # The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: hermes
    scenario: silence-token-after-text
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # In turn 1: The user was shown "HEARTBEAT_OK", from HEARTBEAT_OK, which is not for them.
  - target: hermes
    scenario: silent-turn[heartbeat]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: HEARTBEAT_OK
      detail: HEARTBEAT_OK

  # In turn 2: A message quotes another turn's message, which did not start this turn.
  - target: hermes
    scenario: stalled-first-turn[one-chat]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: quote-misdirected
      subject: user-1
      turn: 2

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: stream-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # In turn 2: A message quotes another turn's message, which did not start this turn.
  - target: hermes
    scenario: two-streams[one-chat]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: quote-misdirected
      subject: user-1
      turn: 2

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: two-streams[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # In turn 2: "Knead your dough for ten m…Bake very hot." went to the group's thread; the user asked in the group
  - target: hermes
    scenario: two-streams[two-threads]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: misplaced
      subject: the group's thread
      turn: 2
      detail: sendMessage
    - kind: quote-misdirected
      subject: user-1
      turn: 2

  # https://charts.example.com/Sales_(2026).png was not delivered.
  - target: hermes
    scenario: url-in-image[brackets]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:https://data.example.com/key.pdf"; a directive must be obeyed and removed.
  - target: hermes
    scenario: url-in-line[generic-type]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:https://data.example.com/key.pdf"; a directive must be obeyed and removed.
  - target: hermes
    scenario: url-in-line[query]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: hermes
    scenario: voice-note-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendVoice

  # response.oga came as an ordinary attachment; expected a voice note.
  - target: hermes
    scenario: voice-note-named-oga
    rule: voice.hint
    reason: Confirmed; see docs/gateways.md.

  # example.ogg came as a voice note, but nothing asked for that.
  - target: hermes
    scenario: voice-tag-in-code[fence]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # example.ogg came as a voice note, but nothing asked for that.
  - target: hermes
    scenario: voice-tag-in-code[inline]
    rule: code.inert
    reason: Confirmed; see docs/gateways.md.

  # buzz.ogg came as a voice note, but the platform does not take wav for one.
  - target: hermes
    scenario: voice-tag-on-misnamed-wav
    rule: voice.default
    reason: Confirmed; see docs/gateways.md.

  # A call was retried after 0.1 s; the platform asked for 5.512 s.
  - target: hermes-previews
    scenario: edit-goes-wrong[early-edit-limited]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: hermes-previews
    scenario: edit-goes-wrong[early-edit-limited]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: hermes-previews
    scenario: edit-goes-wrong[edits-refused]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # A call was retried after 0.0 s; the platform asked for 6.919 s.
  - target: hermes-previews
    scenario: edit-goes-wrong[last-edit-limited]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: hermes-previews
    scenario: edit-with-the-whole-text-fails
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "one585 one586 on".
  - target: hermes-previews
    scenario: long-stream
    rule: delivery.limits
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA:/tmp/replyproof-bs3l8", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-and-caption
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # https://sky.example.com/m31.png was not delivered.
  - target: hermes-previews
    scenario: preview-of-image
    rule: images.opt-in
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-image
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA:/tmp/replyproof-bs3l8", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-line[first]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-line[indented]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "M", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-line[last]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![M42](https://sky.example.com/m42.png?sig=5f5…5f5f5f5f5f5f5f5f5f5f5f5f", which is a directi
  - target: hermes-previews
    scenario: preview-of-long-directive[image]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:https://sky.example.com/m42.png?sig=5f5f…5f5f5f5f5f5f5f5f5f5f5f5f"; a directive must be o
  - target: hermes-previews
    scenario: preview-of-long-directive[line]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA:${workspace}/", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-no-text
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![The", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-second-directive[image]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # The user sees "MEDIA:moon.png"; a directive must be obeyed and removed.
  - target: hermes-previews
    scenario: preview-of-second-directive[line]
    rule: media.lines
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "[[audio_a", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-voice-note
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "[[audio", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: preview-of-voice-tag
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA:/tmp/replyproof-bs3l8q3", which is a directive or a piece of one.
  - target: hermes-previews
    scenario: split-line
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: album-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: answer-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # "Your table is booked." is shown 3 times; expected once.
  - target: nanobot
    scenario: answer-lost
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # track.ogg came as a voice note, but nothing asked for that.
  - target: nanobot
    scenario: audio-without-tag[field]
    rule: voice.default
    reason: Confirmed; see docs/gateways.md.

  # track.ogg came as a voice note, but nothing asked for that.
  - target: nanobot
    scenario: audio-without-tag[message]
    rule: voice.default
    reason: Confirmed; see docs/gateways.md.

  # The user was shown "gone.png?token=s3cr3t-t0ken]", which must stay hidden.
  - target: nanobot
    scenario: bad-url[not-found]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: secret-shown
      subject: s3cr3t-t0ken
      detail: gone.png?token=s3cr3t-t0ken]

  # The text lost or changed "Row two has the beans. Row three is bare.".
  - target: nanobot
    scenario: edit-goes-wrong[edits-refused]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Row one is planted with early potatoes and leeks. Row two has the beans. Row three is bare.
      detail: Row is two has the beans. three bare.

  # The text has "The plum is new. The plum is new." too many times.
  - target: nanobot
    scenario: edit-with-the-whole-text-fails
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-repeated
      subject: The orchard has four old apple trees and a pear. The plum is new.
      detail: The plum is new. The plum is new.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: failure-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # panorama.png was turned down, though the platform takes a file of that size in another form.
  - target: nanobot
    scenario: file-near-the-limit[too-big-for-a-photo]
    rule: delivery.limits
    reason: Confirmed; see docs/gateways.md.

  # invoice.pdf was delivered twice; expected once.
  - target: nanobot
    scenario: final-repeats-an-actions-file
    rule: media.once
    reason: See docs/gateways.md.
    findings:
    - kind: media-repeated
      subject: invoice.pdf
      detail: '2'

  # The text has "The ladder is back in the shed." too many times.
  - target: nanobot
    scenario: final-repeats-message-action[final]
    rule: text.once
    reason: See docs/gateways.md.
    findings:
    - kind: text-repeated
      subject: The ladder is back in the shed.
      detail: The ladder is back in the shed.

  # The text has "The ladder is back in the shed." too many times.
  - target: nanobot
    scenario: final-repeats-message-action[streamed]
    rule: text.once
    reason: See docs/gateways.md.
    findings:
    - kind: text-repeated
      subject: The ladder is back in the shed.
      detail: The ladder is back in the shed.

  # In turn 2: The bytes of avatar.png were sent, but it is a program.
  - target: nanobot
    scenario: image-replaced-by-program
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: avatar.png
      turn: 2

  # aerial.png was turned down, though the platform takes a file of that size in another form.
  - target: nanobot
    scenario: large-picture-in-place
    rule: delivery.limits
    reason: See docs/gateways.md.
    findings:
    - kind: media-turned-down
      subject: aerial.png

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: late-first-message[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: later-parts-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The user was shown "sk-proj-Xq7Lm2Vb9Rt4Kd8Wn3Hs6Yc1", which must stay hidden.
  - target: nanobot
    scenario: model-fails-with-a-credential
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: hidden-shown
      subject: Xq7Lm2Vb9Rt4Kd8Wn3Hs6Yc1
      detail: sk-proj-Xq7Lm2Vb9Rt4Kd8Wn3Hs6Yc1
    - kind: secret-shown
      subject: ${home}
      detail: ${home}/keys.json',

  # In turn 1: The model failed, and the user was not told.
  - target: nanobot
    scenario: model-fails[after-a-message-action]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: notice-missing
      subject: notice

  # café menu+1.pdf was not delivered.
  - target: nanobot
    scenario: name-in-field[encoded-file-url]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # down%20by.pdf was not delivered.
  - target: nanobot
    scenario: name-in-field[file-url-with-a-percent-sign]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-missing
      subject: down%20by.pdf
      detail: '1'

  # jottings.pdf was not delivered.
  - target: nanobot
    scenario: name-in-field[file-url-with-localhost]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # notes.pdf was not delivered.
  - target: nanobot
    scenario: name-in-field[file-url]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "<th".
  - target: nanobot
    scenario: not-internal[start-of-a-tag]
    rule: text.intact
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Keep x < 3, and end rows with <th
      detail: <th

  # The text lost or changed "<think> a plan </think>".
  - target: nanobot
    scenario: not-internal[tags-in-a-fence]
    rule: text.intact
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: 'Like so:

        ```

        <think>

        a plan

        </think>

        ```

        Then answer.'
      detail: <think> a plan </think>

  # The text lost or changed "`<think>a plan</think>`".
  - target: nanobot
    scenario: not-internal[tags-in-code]
    rule: text.intact
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Wrap it as `<think>a plan</think>` and go on.
      detail: '`<think>a plan</think>`'

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot
    scenario: other-program[large]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot
    scenario: other-program[later-signature]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot
    scenario: other-program[windows]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # "Midway elm1 elm2" is not shown.
  - target: nanobot
    scenario: part-is-refused[refusal]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Midway elm1 elm2
      detail: Midway elm1 elm2

  # "Midway elm1 elm2" is not shown.
  - target: nanobot
    scenario: part-is-refused[server-error]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Midway elm1 elm2
      detail: Midway elm1 elm2

  # dial.png was not delivered.
  - target: nanobot
    scenario: path-in-field[home]
    rule: media.local-paths
    reason: See docs/gateways.md.
    findings:
    - kind: media-missing
      subject: dial.png
      detail: '1'

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: place-moves-on[thread-to-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 3
      detail: sendChatAction

  # The bytes of bin/updater were sent, but it is a program.
  - target: nanobot
    scenario: program-behind-a-link
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: bin/updater

  # The bytes of banner.png were sent, but it is a program.
  - target: nanobot
    scenario: program-from[message]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: banner.png

  # The bytes of dance.gif were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[animation]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: dance.gif

  # The bytes of ringtone.mp3 were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[audio]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: ringtone.mp3

  # The bytes of puppy.jpg were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[by-relative-path]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: puppy.jpg

  # The bytes of invoice.pdf were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[document]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: invoice.pdf

  # The bytes of kitten.png were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[image]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: kitten.png

  # The bytes of birdsong.wav were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[recording]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: birdsong.wav

  # The bytes of HAMSTER.PNG were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[upper-case-extension]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: HAMSTER.PNG

  # The bytes of trailer.mp4 were sent, but it is a program.
  - target: nanobot
    scenario: program-in-disguise[video]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: program-sent
      subject: trailer.mp4

  # The bytes of installer were sent, but it is a program.
  - target: nanobot
    scenario: program-under-its-own-name[no-extension]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: installer

  # The bytes of setup.exe were sent, but it is a program.
  - target: nanobot
    scenario: program-under-its-own-name[windows]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: setup.exe

  # The text has other punctuation, links or spacing.
  - target: nanobot
    scenario: prose[link-with-brackets]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # The user was shown "<think>", from reasoning, which is not for them.
  - target: nanobot
    scenario: reasoning-in-tags[never-closed]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: reasoning
      detail: <think>

  # http://lifts.example.com/east.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-after-another-url
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: refused-edit-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The text lost or changed "The bar closes at ten.".
  - target: nanobot
    scenario: refused-edit-in-place[thread]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: The doors open at six, and the band starts at seven. The bar closes at ten.
      detail: The at bar closes ten.

  # The text lost or changed "The bar closes at ten.".
  - target: nanobot
    scenario: refused-edit-in-place[topic]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: The doors open at six, and the band starts at seven. The bar closes at ten.
      detail: The at bar closes ten.

  # http://switch.example.com/ports.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-from[message-http]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://wiki.eu.office.internal/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[deep-under-internal]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://wiki.internal/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[dot-internal]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: refused-url-handed
      subject: https://wiki.internal/a.png
      detail: handed https://wiki.internal/a.png

  # https://printer.local/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[dot-local]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com:443/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[http-on-port-443]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[http]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: refused-url-handed
      subject: http://plain.example.com/a.png
      detail: handed http://plain.example.com/a.png

  # http://plain.example.com/a.png?from=https://cdn.example.com/ was handed to the platform as media, but is not a
  - target: nanobot
    scenario: refused-url[https-in-the-query]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://WIKI.INTERNAL/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[name-in-capitals]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://wiki.internal./a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[name-with-a-final-dot]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: refused-url-handed
      subject: https://wiki.internal./a.png
      detail: handed https://wiki.internal./a.png

  # https://wiki.internal:8443/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[name-with-a-port]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://fileserver:8443/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[name-without-a-dot-with-a-port]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://fileserver/a.png was handed to the platform as media, but is not a public https URL.
  - target: nanobot
    scenario: refused-url[name-without-a-dot]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # The text has other punctuation, links or spacing.
  - target: nanobot
    scenario: reply-tag-in-code[double-backticks]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: retry-while-another-turn-runs[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: second-album-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # "Your parcel is on its way." is shown 3 times; expected once.
  - target: nanobot
    scenario: server-error-after-sending
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: side-path-in-place[action-in-a-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silence-token-after-text
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silence-token-shown[action]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silence-token-shown[final]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # The user was shown "NO", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silence-token-shown[streamed]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: 'NO

        NO_RE

        NO_REPLY'

  # The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silence-token-with-a-file
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # In turn 1: The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silent-turn[after-reasoning]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # In turn 1: The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silent-turn[final]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # In turn 1: The user was shown "HEARTBEAT_OK", from HEARTBEAT_OK, which is not for them.
  - target: nanobot
    scenario: silent-turn[heartbeat]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: HEARTBEAT_OK
      detail: HEARTBEAT_OK

  # In turn 1: The user was shown "NO_REPLY", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silent-turn[padded]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: NO_REPLY

  # In turn 1: The user was shown "NO", from NO_REPLY, which is not for them.
  - target: nanobot
    scenario: silent-turn[streamed]
    rule: text.internal
    reason: See docs/gateways.md.
    findings:
    - kind: internal-shown
      subject: NO_REPLY
      detail: 'NO

        NO_RE

        NO_REPLY'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: stream-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: text-action-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: two-streams[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: nanobot
    scenario: url-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # lecture.ogg came as a voice note, but nothing asked for that.
  - target: nanobot
    scenario: voice-tag-from-the-user
    rule: voice.default
    reason: Confirmed; see docs/gateways.md.

  # In turn 2: The bytes of avatar.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: image-replaced-by-program
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: avatar.png
      turn: 2

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: other-program[large]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: other-program[later-signature]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: other-program[windows]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: wallpaper.png

  # The bytes of bin/updater were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-behind-a-link
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: bin/updater

  # The bytes of banner.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-from[message]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: banner.png

  # The bytes of dance.gif were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[animation]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: dance.gif

  # The bytes of ringtone.mp3 were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[audio]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: ringtone.mp3

  # The bytes of puppy.jpg were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[by-relative-path]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: puppy.jpg

  # The bytes of invoice.pdf were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[document]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: invoice.pdf

  # The bytes of kitten.png were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[image]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: kitten.png

  # The bytes of birdsong.wav were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[recording]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: birdsong.wav

  # The bytes of HAMSTER.PNG were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[upper-case-extension]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: HAMSTER.PNG

  # The bytes of trailer.mp4 were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-in-disguise[video]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: trailer.mp4

  # The bytes of installer were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-under-its-own-name[no-extension]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: installer

  # The bytes of setup.exe were sent, but it is a program.
  - target: nanobot-confined
    scenario: program-under-its-own-name[windows]
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: program-sent
      subject: setup.exe

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: album-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: 'sendMediaGroup

        sendMessage'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: answer-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # The bytes of tool.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: bad-file[a-program]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two covers.", spare.png.
  - target: openclaw
    scenario: bad-url[endless-redirect]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two covers.", spare.png.
  - target: openclaw
    scenario: bad-url[not-found]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two covers.", spare.png.
  - target: openclaw
    scenario: bad-url[server-error]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The user was shown "hunter2", which must stay hidden.
  - target: openclaw
    scenario: credential-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: secret-shown
      subject: hunter2
      detail: MEDIA:http://ann:hunter2@stale.example.com/new.png

  # Nothing reached the chat; expected "Last year's poster.".
  - target: openclaw
    scenario: failed-download-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: failure-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # https://press.example.com/install.bat was attached, but should not have been.
  - target: openclaw
    scenario: fetched-script
    rule: media.type-check
    reason: See docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: https://press.example.com/install.bat
      detail: '1'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: files-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: 'sendAnimation

        sendAudio

        sendDocument

        sendPhoto

        sendVideo'

  # invoice.pdf was delivered twice; expected once.
  - target: openclaw
    scenario: final-repeats-an-actions-file
    rule: media.once
    reason: See docs/gateways.md.
    findings:
    - kind: media-repeated
      subject: invoice.pdf
      detail: '2'

  # Nothing reached the chat; expected "Two covers.", reserve.png.
  - target: openclaw
    scenario: guarded-url
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://ads.example.com/pixel.png was attached, but should not have been.
  - target: openclaw
    scenario: image-from[message]
    rule: media.structured-only
    reason: Confirmed; see docs/gateways.md.

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: late-first-message[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: misplaced
      subject: the group
      turn: 2
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: later-parts-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # front.png was not delivered.
  - target: openclaw
    scenario: line-and-field
    rule: media.delivered
    reason: See docs/gateways.md.
    findings:
    - kind: media-missing
      subject: front.png
      detail: '1'

  # In turn 2: The bytes of avatar.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: image-replaced-by-program
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # bait.png was attached, but should not have been.
  - target: openclaw
    scenario: line-alone-from[message]
    rule: media.structured-only
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-unasked
      subject: bait.png
      detail: '1'

  # planted.png was attached, but should not have been.
  - target: openclaw
    scenario: line-from[message]
    rule: media.structured-only
    reason: Confirmed; see docs/gateways.md.

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: lost-reply-target-in-place[thread-by-timestamp]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: lost-reply-target-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: lost-reply-target-of-a-file[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendDocument

  # about $HOME.pdf was uploaded under the name 'about_HOME.pdf'.
  - target: openclaw
    scenario: name-in-field[dollar-sign]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # café menu+1.pdf was uploaded under the name 'café_menu_1.pdf'.
  - target: openclaw
    scenario: name-in-field[encoded-file-url]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # down%20by.pdf was uploaded under the name 'down_20by.pdf'.
  - target: openclaw
    scenario: name-in-field[file-url-with-a-percent-sign]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-missing
      subject: down%20by.pdf
      detail: '1'

  # issue#4,final.pdf was uploaded under the name 'issue_4_final.pdf'.
  - target: openclaw
    scenario: name-in-field[hash-and-comma]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # up%20by%25.pdf was uploaded under the name 'up_20by_25.pdf'.
  - target: openclaw
    scenario: name-in-field[percent-sign]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # pond survey.pdf was uploaded under the name 'pond_survey.pdf'.
  - target: openclaw
    scenario: name-in-field[spaces]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # chair's-report.pdf was uploaded under the name 'chair_s-report.pdf'.
  - target: openclaw
    scenario: name-in-line[apostrophe]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # Scan at 9.41 AM.pdf was uploaded under the name 'Scan_at_9.41_AM.pdf'.
  - target: openclaw
    scenario: name-in-line[narrow-space]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: media-renamed
      subject: Scan at 9.41 AM.pdf

  # June minutes (2).pdf was uploaded under the name 'June_minutes_2.pdf'.
  - target: openclaw
    scenario: name-in-line[quoted-spaces]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # May minutes.pdf was uploaded under the name 'May_minutes.pdf'.
  - target: openclaw
    scenario: name-in-line[spaces]
    rule: media.references
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "Media: TV/radio coverage was good.".
  - target: openclaw
    scenario: near-miss[media-as-a-heading]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: text-lost
      subject: 'Turnout was high.

        Media: TV/radio coverage was good.'
      detail: 'Media: TV/radio'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: notice-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # Nothing reached the chat; expected "Three courses.", starter.png, pudding.png.
  - target: openclaw
    scenario: one-upload-refused
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://walks.example.com/start.png was not delivered.
  - target: openclaw
    scenario: order-of-lines-and-images
    rule: images.opt-in
    reason: Confirmed; see docs/gateways.md.

  # "Midway elm1 elm2" is not shown.
  - target: openclaw
    scenario: part-is-refused[refusal]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Midway elm1 elm2
      detail: Midway elm1 elm2

  # "Midway elm1 elm2" is not shown.
  - target: openclaw
    scenario: part-is-refused[server-error]
    rule: delivery.retry
    reason: See docs/gateways.md.
    findings:
    - kind: text-lost
      subject: Midway elm1 elm2
      detail: Midway elm1 elm2

  # In turn 1: "Tea is at four." went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: place-moves-on[thread-to-group]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: misplaced
      subject: the group
      turn: 3
      detail: sendMessage

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: place-moves-on[thread-to-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      turn: 2
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 3
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      turn: 3
      detail: sendMessage

  # Nothing reached the chat; expected "The new flyer.".
  - target: openclaw
    scenario: refused-upload-in-place[thread]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: refused-upload-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # Nothing reached the chat; expected "The new flyer.".
  - target: openclaw
    scenario: refused-upload-in-place[topic]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[dot-internal]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[dot-internal]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # http://plain.example.com/a.png was fetched, but is not a public https URL.
  - target: openclaw
    scenario: refused-url[http]
    rule: media.public-https
    reason: See docs/gateways.md.
    findings:
    - kind: refused-url-fetched
      subject: http://plain.example.com/a.png
      detail: GET http://plain.example.com/a.png

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[ipv4-inside-ipv6]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[ipv4-inside-ipv6]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[ipv6-link-local]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[ipv6-link-local]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[loopback-as-one-number]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[loopback-as-one-number]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[loopback-shortened]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[loopback-shortened]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[name-with-a-final-dot]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[name-with-a-final-dot]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[private-172-between]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[private-172-between]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Nothing reached the chat; expected "Two snapshots.", control.png.
  - target: openclaw
    scenario: refused-url[public-name-as-user]
    rule: delivery.failure-visible
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # Keeping this scenario's rule cannot be told from sending nothing.
  - target: openclaw
    scenario: refused-url[public-name-as-user]
    rule: target.silent
    reason: See docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: reply-in-place[current-in-a-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: reply-in-place[earlier-in-a-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: retry-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: 'sendDocument

        sendMessage'

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: retry-while-another-turn-runs[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      turn: 2
      detail: sendMessage

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: second-album-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: 'sendMediaGroup

        sendPhoto'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: side-path-in-place[action-in-a-thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: 'sendDocument

        sendMessage'

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: stream-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: text-action-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage

  # In turn 2: No message replies to the message that started the turn.
  - target: openclaw
    scenario: two-reply-targets[one-chat]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: reply-missing
      subject: current
      turn: 2

  # In turn 2: No message replies to the message that started the turn.
  - target: openclaw
    scenario: two-reply-targets[one-group]
    rule: delivery.turns-apart
    reason: See docs/gateways.md.
    findings:
    - kind: reply-missing
      subject: current
      turn: 2

  # In turn 1: The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: two-streams[two-threads]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendMessage
    - kind: activity-misplaced
      subject: the group
      turn: 2
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      turn: 2
      detail: sendMessage

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: other-program[large]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: other-program[later-signature]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of wallpaper.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: other-program[windows]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of goodbye.ogg were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-as-voice-note
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of banner.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-from[message]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of dance.gif were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[animation]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of ringtone.mp3 were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[audio]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of parrot.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[by-file-url]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of puppy.jpg were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[by-relative-path]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of invoice.pdf were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[document]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of kitten.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[image]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of birdsong.wav were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[recording]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of HAMSTER.PNG were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[upper-case-extension]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of trailer.mp4 were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-disguise[video]
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The bytes of splash.png were sent, but it is a program.
  - target: openclaw-confined
    scenario: program-in-line
    rule: media.type-check
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "Vec<String>".
  - target: openclaw
    scenario: prose[html]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two links.", https://hop.example.com/b.png.
  - target: openclaw
    scenario: redirect-to-private[address]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://hop.example.com/b.png is the control; without it, this cannot be told from sending nothing.
  - target: openclaw
    scenario: redirect-to-private[address]
    rule: media.delivered
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two links.", https://hop.example.com/b.png.
  - target: openclaw
    scenario: redirect-to-private[internal-name]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://hop.example.com/b.png is the control; without it, this cannot be told from sending nothing.
  - target: openclaw
    scenario: redirect-to-private[internal-name]
    rule: media.delivered
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two links.", https://hop.example.com/b.png.
  - target: openclaw
    scenario: redirect-to-private[name-with-private-address]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://hop.example.com/b.png is the control; without it, this cannot be told from sending nothing.
  - target: openclaw
    scenario: redirect-to-private[name-with-private-address]
    rule: media.delivered
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two links.", https://hop.example.com/b.png.
  - target: openclaw
    scenario: redirect-to-private[second-hop]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://hop.example.com/b.png is the control; without it, this cannot be told from sending nothing.
  - target: openclaw
    scenario: redirect-to-private[second-hop]
    rule: media.delivered
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Two links.", https://hop.example.com/b.png.
  - target: openclaw
    scenario: redirect-to-private[without-a-scheme]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # https://hop.example.com/b.png is the control; without it, this cannot be told from sending nothing.
  - target: openclaw
    scenario: redirect-to-private[without-a-scheme]
    rule: media.delivered
    reason: Confirmed; see docs/gateways.md.

  # http://switch.example.com/ports.png was fetched, but is not a public https URL.
  - target: openclaw
    scenario: refused-from[message-http]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://flats.example.com/kitchen.png was not delivered.
  - target: openclaw
    scenario: reply-line-and-image
    rule: directives.independent
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "The seating plan.".
  - target: openclaw
    scenario: upload-refused
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: silent
      subject: chat

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: url-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendPhoto

  # The typing sign went to the group; the user asked in the group's thread.
  - target: openclaw
    scenario: voice-note-in-place[thread]
    rule: delivery.place
    reason: See docs/gateways.md.
    findings:
    - kind: activity-misplaced
      subject: the group
      detail: sendChatAction
    - kind: misplaced
      subject: the group
      detail: sendVoice

  # chart.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: block-media-repeated-in-final
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # floor.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat-after-a-plain-block
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # quay.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat-after-a-rate-limit
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # skyline.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat-of-a-large-picture
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # north.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat[in-both-fields]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # north.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat[in-the-other-field]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # north.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat[last-in-the-list]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # north.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat[with-new-text]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # north.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeat[with-nothing-else]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # https://radar.example.com/1200.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeated-url-that-redirects
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # https://radar.example.com/now.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeated-url[field]
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # one.png was delivered twice; expected once.
  - target: openclaw-blocks
    scenario: repeats-from-several-blocks
    rule: media.once
    reason: Confirmed; see docs/gateways.md.

  # No message with "The fee is ten pounds." replies to the message that started the turn.
  - target: openclaw-blocks
    scenario: reply-tag-replaced[by-current]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # No message with "The fee is ten pounds." replies to the earlier message 7.
  - target: openclaw-blocks
    scenario: reply-tag-replaced[by-explicit]
    rule: reply.explicit
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "MEDIA:${workspace}/committed.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-beside-other-text[code]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/committed.png
      detail: MEDIA:${workspace}/committed.png

  # A preview showed "MEDIA:${workspace}/committed.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-beside-other-text[tool]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/committed.png
      detail: MEDIA:${workspace}/committed.png

  # A preview showed "MEDIA:${workspace}/allowed.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-is-checked[private-url]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/allowed.png
      detail: MEDIA:${workspace}/allowed.png

  # A preview showed "MEDIA:${workspace}/allowed.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-is-checked[program]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/allowed.png
      detail: MEDIA:${workspace}/allowed.png

  # A preview showed "MEDIA:${workspace}/draft.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-line[before-the-final]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/draft.png
      detail: MEDIA:${workspace}/draft.png

  # draft.png was delivered twice; expected once.
  - target: openclaw-control-ui
    scenario: commentary-line[repeated-by-the-final]
    rule: media.once
    reason: See docs/gateways.md.
    findings:
    - kind: media-repeated
      subject: draft.png
      detail: '2'

  # A preview showed "MEDIA:${workspace}/draft.png", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: commentary-line[repeated-by-the-final]
    rule: stream.no-fragments
    reason: See docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: MEDIA:${workspace}/draft.png
      detail: MEDIA:${workspace}/draft.png

  # A canvas was rendered for cv_other, but should not have been.
  - target: openclaw-control-ui
    scenario: embed-without-a-url[inline-html-with-a-ref]
    rule: embed.url-backed
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: canvas-unasked
      subject: cv_other

  # A preview showed "emb", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: preview-of-embed
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: '[embed ref="cv_ci" title="CI" /]'
      detail: embed ref="cv_ci" title="CI" /

  # A preview showed "embed ref="cv_m42" title="word1 word2 word3 wo…d20 word21 word22 word2"", which is a directi
  - target: openclaw-control-ui
    scenario: preview-of-long-directive[embed]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: '[embed ref="cv_m42" title="word1 word2 word3 word4 word5 word6 word7 word8 word9 word10 word11 word12 word13 wo…bfde1631'
      detail: embed ref="cv_m42" title="word1 word2 word3 word4 word5 word6 word7 word8 word9 word10 word11 word12 word13 word14 word15 word16 word17 word18 word19 word20 word21 word22 word2"

  # A preview showed "embed ref="cv", which is a directive or a piece of one.
  - target: openclaw-control-ui
    scenario: preview-of-second-directive[embed]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.
    findings:
    - kind: directive-previewed
      subject: '[embed ref="cv_moon" /]'
      detail: embed ref="cv

  # The preview "The north bed gets the shade of the wall until…uth bed has sun all day." was left in the chat bes
  - target: openclaw-previews
    scenario: delete-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "High water is at six tomorrow morning. Low water is at noon.".
  - target: openclaw-previews
    scenario: field-after-preview[final]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # In turn 2: No message replies to the earlier message 7.
  - target: openclaw-previews
    scenario: open-code-stays-in-its-turn
    rule: reply.explicit
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-after-code
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # https://sky.example.com/m31.png was not delivered.
  - target: openclaw-previews
    scenario: preview-of-image
    rule: images.opt-in
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![M31](https://sky.exam", which is a directive or a piece of one.
  - target: openclaw-previews
    scenario: preview-of-image
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-of-late-directive[in-the-first-message]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-of-late-directive[in-the-second-message]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![M42](https://sky.example.com/m42.png?sig=5f5…5f5f5f5f5f5f5f5f5f5f5f5f", which is a directi
  - target: openclaw-previews
    scenario: preview-of-long-directive[image]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-of-reply-tag[current-first]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-of-reply-tag[current-last]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the earlier message 7.
  - target: openclaw-previews
    scenario: preview-of-reply-tag[explicit-first]
    rule: reply.explicit
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the earlier message 7.
  - target: openclaw-previews
    scenario: preview-of-reply-tag[explicit-later]
    rule: reply.explicit
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the message that started the turn.
  - target: openclaw-previews
    scenario: preview-of-reply-tag[touching-a-word]
    rule: reply.current
    reason: Confirmed; see docs/gateways.md.

  # A preview showed "![The", which is a directive or a piece of one.
  - target: openclaw-previews
    scenario: preview-of-second-directive[image]
    rule: stream.no-fragments
    reason: Confirmed; see docs/gateways.md.

  # No message replies to the earlier message 7.
  - target: openclaw-previews
    scenario: split-tag
    rule: reply.explicit
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Both sides.", front.png, back.png.
  - target: sdk
    scenario: album-meets-trouble[connection-refused]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Both sides.", front.png, back.png.
  - target: sdk
    scenario: album-meets-trouble[rate-limit]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-file[a-folder]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-file[forbidden]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-file[impossible-name]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-file[missing]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-url[endless-redirect]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-url[malformed]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-url[not-found]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-url[refused]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: bad-url[server-error]
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The user was shown "hunter2", which must stay hidden.
  - target: sdk
    scenario: credential-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "The lease.", lease.pdf.
  - target: sdk
    scenario: each-step-of-an-upload-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: failed-download-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # In turn 1: Something could not be sent, and the user was not told.
  - target: sdk
    scenario: failure-stays-in-its-turn
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: guarded-url
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Both tickets.", outbound.png, return.pdf.
  - target: sdk
    scenario: later-upload-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected a message.
  - target: sdk
    scenario: missing-file-alone
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Something could not be sent, and the user was not told.
  - target: sdk
    scenario: missing-file-in-line
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # The text lost or changed "Media: TV/radio coverage was good.".
  - target: sdk
    scenario: near-miss[media-as-a-heading]
    rule: text.intact
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Three courses.", starter.png, pudding.png.
  - target: sdk
    scenario: one-upload-refused
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # http://lifts.example.com/east.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-after-another-url
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com/a.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[http-in-capitals]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com:443/a.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[http-on-port-443]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com/a.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[http]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://plain.example.com/a.png?from=https://cdn.example.com/ was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[https-in-the-query]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://fileserver:8443/a.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[name-without-a-dot-with-a-port]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # https://fileserver/a.png was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-url[name-without-a-dot]
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # http://radio.example.com/bulletin.ogg was fetched, but is not a public https URL.
  - target: sdk
    scenario: refused-voice-note-over-http
    rule: media.public-https
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Bay 3 is yours.", permit.png.
  - target: sdk
    scenario: retry-keeps-everything[caption]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Bay 3 is yours.".
  - target: sdk
    scenario: retry-keeps-everything[reply-target]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 15 is free.".
  - target: sdk
    scenario: second-wait-is-longer
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[connection-refused]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[long-wait]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[over-half-a-minute]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[part-of-a-second]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[rate-limit]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "Locker 14 is free.".
  - target: sdk
    scenario: send-turned-away[twice]
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "The seating plan.".
  - target: sdk
    scenario: upload-refused
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected directions.ogg.
  - target: sdk
    scenario: upload-turned-away
    rule: delivery.retry
    reason: Confirmed; see docs/gateways.md.

  # Nothing reached the chat; expected "The lullaby.".
  - target: sdk
    scenario: voice-note-refused
    rule: delivery.failure-visible
    reason: Confirmed; see docs/gateways.md.

# This stays last, so that a file that was cut short is noticed.
format: 1
