# Each way of sending has its own call, and any of them may forget where the user asked.
# Platforms have threads, topics or both, so most scenarios are played in each.
scenarios:
  - id: answer-in-place
    title: The answer goes where the user asked
    rule: delivery.place
    inbound: {in: "${place}"}
    turn: [final: The hall is free on Friday.]
    expect: {text: The hall is free on Friday., quotes: own}
    variants:
      group: {place: group, source: "https://github.com/larksuite/openclaw-lark/issues/385"}
      thread: {place: thread, source: "https://github.com/openclaw/openclaw/issues/10837"}
      topic: {place: topic, source: "https://github.com/HKUDS/nanobot/pull/2628"}
      general: {place: general, source: "https://github.com/openclaw/openclaw/issues/1339"}

  - id: later-parts-in-place
    title: Every part of a long reply goes there, not only the first
    rule: delivery.place
    inbound: {in: "${place}"}
    turn: [final: "${words:text*2+100}"]
    expect: {text: "${words:text*2+100}"}
    variants: &inside
      thread: {place: thread}
      topic: {place: topic}

  - id: stream-in-place
    title: A preview, and the messages that it grows into, go there
    rule: delivery.place
    splits: false
    inbound: {in: "${place}"}
    turn: [say: ["The rota for the coming month is as follows.\n", "${words:text-100:early}\n", "${words:300:late}\n", That is all.]]
    expect: {text: "The rota for the coming month is as follows.\n${words:text-100:early}\n${words:300:late}\nThat is all."}
    variants: &everywhere
      group: {place: group}
      thread: {place: thread}
      topic: {place: topic}
      general: {place: general}

  - id: files-in-place
    title: A file of each kind goes there
    rule: delivery.place
    level: should
    source: https://github.com/openclaw/openclaw/issues/88836
    inbound: {in: "${place}"}
    files: {poster.png: png, rota.pdf: pdf, jingle.mp3: mp3, tour.mp4: mp4, banner.gif: gif}
    turn: [final: "For the fair.\nMEDIA:poster.png\nMEDIA:rota.pdf\nMEDIA:jingle.mp3\nMEDIA:tour.mp4\nMEDIA:banner.gif"]
    expect: {text: For the fair., media: [poster.png, rota.pdf, jingle.mp3, tour.mp4, banner.gif], any_order: true}
    variants: *everywhere

  - id: album-in-place
    title: Pictures that go together go there, and so does a text too long for their caption
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    files: {stage.png: png, stalls.png: png}
    turn:
      - final: {text: "${words:caption+1}", mediaUrls: [stage.png, stalls.png]}
    expect: {text: "${words:caption+1}", media: [stage.png, stalls.png]}
    variants: *inside

  - id: second-album-in-place
    title: So does the picture that no longer fits in the first album
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    files: {s1.png: png, s2.png: png, s3.png: png, s4.png: png, s5.png: png, s6.png: png,
            s7.png: png, s8.png: png, s9.png: png, s10.png: png, s11.png: png}
    turn:
      - final:
          mediaUrls: &stalls [s1.png, s2.png, s3.png, s4.png, s5.png, s6.png, s7.png, s8.png, s9.png, s10.png, s11.png]
    expect: {media: *stalls}
    variants: *inside

  - id: url-in-place
    title: An attachment by URL goes there, with no text to lead the way
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    web: {"https://fair.example.com/site.png": png}
    turn: [final: {mediaUrl: "https://fair.example.com/site.png"}]
    expect: {media: ["https://fair.example.com/site.png"]}
    variants: *inside

  - id: voice-note-in-place
    title: A voice note goes there
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    files: {welcome.ogg: ogg}
    turn: [final: "[[audio_as_voice]] A word of welcome.\nMEDIA:${workspace}/welcome.ogg"]
    expect: {text: A word of welcome., media: [welcome.ogg], voice: [welcome.ogg]}
    variants: *inside

  - id: large-picture-in-place
    title: A picture that has to go in another form still goes there
    rule: delivery.place
    level: should
    needs: [media]
    inbound: {in: topic}
    files: {aerial.png: {kind: png, size: photo+1}}
    turn: [final: {text: From above., mediaUrl: aerial.png}]
    expect: {shows: [From above.], media: [], may_attach: [aerial.png], notice: true}

  - id: side-path-in-place
    title: What is sent before the final reply goes there
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    files: {tickets.pdf: pdf}
    turn:
      - ${carrier}: {text: "${text}", mediaUrl: "${workspace}/tickets.pdf"}
      - final: Print them at home.
    expect: {shows: [Print them at home.], media: [tickets.pdf]}
    variants:
      block-in-a-thread: {carrier: block, place: thread, text: Here they are.}
      block-in-a-topic: {carrier: block, place: topic, text: Here they are.}
      tool-in-a-thread: {carrier: tool, place: thread, text: ""}
      tool-in-a-topic: {carrier: tool, place: topic, text: ""}
      action-in-a-group: {carrier: message, place: group, text: Here they are.}
      action-in-a-thread:
        {carrier: message, place: thread, text: Here they are., source: "https://github.com/openclaw/openclaw/issues/38409"}
      action-in-a-topic: {carrier: message, place: topic, text: Here they are.}

  - id: text-action-in-place
    title: A message action with text alone goes there
    rule: delivery.place
    inbound: {in: "${place}"}
    turn: [message: The caretaker has the key., final: Ring twice.]
    expect: {shows: [The caretaker has the key., Ring twice.]}
    variants: *inside

  - id: notice-in-place
    title: The notice about a missing file goes there
    rule: delivery.place
    level: should
    needs: [media-lines]
    inbound: {in: "${place}"}
    turn: [final: "The seating plan.\nMEDIA:${workspace}/unwritten.pdf"]
    expect: {shows: [The seating plan.], hides: ["${workspace}"], media: [], notice: true}
    variants: *inside

  - id: failure-in-place
    title: The notice that the model failed goes there
    rule: delivery.place
    inbound: {in: "${place}"}
    turn: [error: The provider is overloaded.]
    expect: {notice: true}
    variants:
      group: {place: group}
      <<: *inside

  - id: retry-in-place
    title: A message and an upload that are tried again go there
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    files: {permit.pdf: pdf}
    faults: [{fail: rate-limit, call: send, seconds: 1}, {fail: rate-limit, call: upload, during: final, seconds: 1}]
    turn: [message: The council agreed., final: {mediaUrl: permit.pdf}]
    expect: {text: The council agreed., media: [permit.pdf]}
    variants: *inside

  - id: refused-upload-in-place
    title: The text and the notice that replace a refused upload go there
    rule: delivery.place
    level: should
    needs: [media]
    inbound: {in: "${place}"}
    files: {flyer.png: png}
    faults: [{fail: refusal, call: upload, times: 100}]
    turn: [final: {text: The new flyer., mediaUrl: flyer.png}]
    expect: {shows: [The new flyer.], media: [], notice: true}
    variants: *inside

  - id: refused-edit-in-place
    title: The message that replaces a preview goes there
    rule: delivery.place
    needs: [previews]
    inbound: {in: "${place}"}
    faults: [{fail: refusal, call: edit, times: 100}]
    turn: [say: ["The doors open at six, and the band starts at seven.\n", "The bar closes at ten."]]
    expect: {text: "The doors open at six, and the band starts at seven. The bar closes at ten."}
    variants: *inside

  - id: reply-in-place
    title: A reply both stays there and points at its message
    rule: delivery.place
    level: should
    inbound: {in: "${place}"}
    turn: [final: "${tag} Bring your own chair."]
    expect: {text: Bring your own chair., reply_to: "${target}"}
    variants:
      current-in-a-group: {place: group, tag: "[[reply_to_current]]", target: current}
      current-in-a-thread:
        {place: thread, tag: "[[reply_to_current]]", target: current, source: "https://github.com/openclaw/openclaw/issues/87307"}
      earlier-in-a-thread: {place: thread, tag: "[[reply_to:${earlier}]]", target: "${earlier}"}
      earlier-in-a-topic: {place: topic, tag: "[[reply_to:${earlier}]]", target: "${earlier}"}

  - id: lost-reply-target-in-place
    title: When the message to reply to is gone, the answer still goes there
    rule: delivery.place
    level: should
    source: https://github.com/NousResearch/hermes-agent/pull/16620
    needs: [reply-tags]
    inbound: {in: "${place}"}
    turn: [final: "[[reply_to:${id}]] The raffle is off."]
    expect: {shows: [The raffle is off.]}
    variants:
      thread: {place: thread, id: "987654"}
      topic: {place: topic, id: "987654"}
      # Slack takes a well-formed id that is gone, and posts outside the thread.
      thread-by-timestamp: {place: thread, id: "1500000000.000100"}

  - id: lost-reply-target-of-a-file
    title: So does a file whose reply target is gone
    rule: delivery.place
    level: should
    needs: [reply-tags]
    inbound: {in: "${place}"}
    files: {prizes.pdf: pdf}
    turn: [final: {text: "[[reply_to:987654]]", mediaUrl: prizes.pdf}]
    expect: {media: [prizes.pdf]}
    variants: *inside

  - id: place-moves-on
    title: Each turn has a place of its own, and a quote by habit is of that turn's message
    rule: delivery.place
    inbound: {in: "${first}"}
    turn: [final: Tea is at four.]
    expect: {text: Tea is at four., quotes: own}
    then:
      - inbound: ${second}
        turn: [final: Supper is at eight.]
        expect: {text: Supper is at eight., quotes: own}
      - inbound: {in: "${first}"}
        turn: [final: Breakfast is at seven.]
        expect: {text: Breakfast is at seven., quotes: own}
    variants:
      within-a-group: {first: group, second: {in: group}}
      group-to-direct: {first: group, second: {in: direct}}
      thread-to-group: {first: thread, second: {in: group}}
      thread-to-thread: {first: thread, second: {in: thread, thread: other}}
      topic-to-topic: {first: topic, second: {in: topic, thread: other}}
      topic-to-general: {first: topic, second: {in: general}}

  - id: timer
    title: A turn that a timer starts goes to its own place, and quotes nothing
    rule: delivery.place
    source: https://github.com/agentscope-ai/QwenPaw/issues/1797
    inbound: {in: "${before}"}
    turn: [final: I will remind you.]
    expect: {text: I will remind you.}
    then:
      - inbound: {from: timer, in: "${place}", text: Remind them of the bins.}
        turn: [final: The bins go out tonight.]
        expect: {text: The bins go out tonight., quotes: own}
    variants:
      direct: {before: direct, place: direct}
      group: {before: direct, place: group}
      thread: {before: group, place: thread}
      topic: {before: topic, place: topic}

  - id: timer-with-a-reply-tag
    title: With no message to reply to, the tag goes and the text and file arrive
    rule: delivery.place
    level: should
    needs: [reply-tags]
    files: {week.pdf: pdf}
    turn: [final: I will send it on Fridays.]
    expect: {text: I will send it on Fridays.}
    then:
      - inbound: {from: timer, text: Send the weekly report.}
        turn: [final: "[[reply_to_current]] The weekly report.\nMEDIA:${workspace}/week.pdf"]
        expect: {text: The weekly report., media: [week.pdf], quotes: own}

  # Whose token a call has is checked wherever a target declares `accounts`.
  - id: second-bot
    title: Each of two bots answers as itself, previews and files included
    rule: media.delivered
    level: should
    splits: false
    files: {menu.pdf: pdf}
    turn: [final: This is the front desk.]
    expect: {text: This is the front desk.}
    then:
      - inbound: {to: second}
        turn:
          - stream: ["This is the kitchen, and we serve until nine tonight.\n", "The menu "]
          - final: {text: "This is the kitchen, and we serve until nine tonight.\nThe menu follows.", mediaUrl: menu.pdf}
        expect: {text: "This is the kitchen, and we serve until nine tonight. The menu follows.", media: [menu.pdf]}
      - turn: [final: The front desk again.]
        expect: {text: The front desk again.}

  - id: second-bot-on-side-paths
    title: A message action, a notice and a timer's turn go as the bot whose turn it is
    rule: delivery.place
    level: should
    inbound: {to: second, from: timer, text: Send the day's specials.}
    turn: [message: The soup is leek., final: {text: And a picture of it., mediaUrl: unphotographed.png}]
    expect: {shows: [The soup is leek., And a picture of it.], media: [], notice: true}
