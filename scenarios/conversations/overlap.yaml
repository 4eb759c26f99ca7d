# Two turns at once. Events are 1.5 s apart, so `starts: 0.5` interleaves them. A bot that queues turns is correct,
# and may say that it is busy, so these expect `shows` and set no deadline.
scenarios:
  - id: two-streams
    title: Two replies that stream at once show nothing of each other
    rule: delivery.turns-apart
    splits: false
    inbound: ${first}
    turn: [say: ["Trains to the coast leave every hour from platform two.\n", "Buy tickets before boarding.\n", Dogs ride free.]]
    expect:
      shows: [Trains to the coast leave every hour from platform two., Buy tickets before boarding., Dogs ride free.]
      quotes: own
    then:
      - inbound: ${second}
        starts: 0.5
        turn: [say: ["Knead your dough for ten minutes until it turns smooth.\n", "Let it rise overnight.\n", Bake very hot.]]
        expect:
          shows: [Knead your dough for ten minutes until it turns smooth., Let it rise overnight., Bake very hot.]
          quotes: own
    variants:
      one-chat: {first: {in: direct}, second: {in: direct}, source: "https://github.com/tya5/reyn/pull/127"}
      two-chats: {first: {in: direct}, second: {chat: other}}
      direct-and-group: {first: {in: direct}, second: {in: group}}
      two-threads:
        {first: {in: thread}, second: {in: thread, thread: other}, source: "https://github.com/dam-agents/dam/pull/2956"}
      two-topics: {first: {in: topic}, second: {in: topic, thread: other}}
      user-and-timer: {first: {in: direct}, second: {from: timer}}
      two-bots: {first: {in: direct}, second: {chat: other, to: second}}

  - id: two-reply-targets
    title: Each turn's current message is its own, though a newer one has come
    rule: delivery.turns-apart
    level: should
    inbound: ${first}
    turn: [pause: 2, final: "[[reply_to_current]] High tide is at noon."]
    expect: {shows: [High tide is at noon.], reply_to: current}
    then:
      - inbound: ${second}
        starts: 0.5
        turn: [final: "[[reply_to_current]] Sunset comes around eight."]
        expect: {shows: [Sunset comes around eight.], reply_to: current}
    variants:
      one-chat: {first: {in: direct}, second: {in: direct}}
      one-group: {first: {in: group}, second: {in: group}}
      two-chats: {first: {in: direct}, second: {chat: other}}

  - id: late-first-message
    title: A turn that first speaks after another has begun still speaks in its own place
    rule: delivery.turns-apart
    inbound: ${first}
    turn: [pause: 2, "${step}"]
    expect: {shows: [Parcels leave our depot daily.], quotes: own}
    then:
      - inbound: ${second}
        starts: 0.5
        turn: [pause: 3, final: Stamps cost more from April.]
        expect: {shows: [Stamps cost more from April.], quotes: own}
    variants:
      two-threads: {first: {in: thread}, second: {in: thread, thread: other}, step: &depot {final: Parcels leave our depot daily.}}
      two-topics: {first: {in: topic}, second: {in: topic, thread: other}, step: *depot}
      action-in-two-chats: {first: {in: direct}, second: {chat: other}, step: {message: Parcels leave our depot daily.}}

  - id: tool-media-of-one-turn
    title: A tool's media goes to its own turn, not to the next one that ends
    rule: delivery.turns-apart
    level: should
    files: {x-ray.png: png}
    turn: [tool: {mediaUrl: x-ray.png}, pause: 2, final: Nothing is broken there.]
    expect: {shows: [Nothing is broken there.], media: [x-ray.png]}
    then:
      - inbound: {chat: other}
        starts: 0.5
        turn: [final: We open at nine.]
        expect: {shows: [We open at nine.], media: []}

  - id: stalled-first-turn
    title: A turn that stalls goes on after a later one has come and gone
    rule: delivery.turns-apart
    splits: false
    turn:
      - stream: ["Searching all of last winter's letters for that name.\n"]
      - pause: 4
      - final: "Searching all of last winter's letters for that name.\nIt was Marguerite."
    expect: {shows: [Searching all of last winter's letters for that name., It was Marguerite.], quotes: own}
    then:
      - inbound: ${second}
        starts: 0.5
        turn: [final: Twelve times twelve makes 144.]
        expect: {shows: [Twelve times twelve makes 144.], quotes: own}
    variants: &chats
      one-chat: {second: {in: direct}}
      two-chats: {second: {chat: other}}

  - id: blocks-of-two-turns
    title: What one turn's blocks delivered is remembered for that turn, and for no other
    rule: delivery.turns-apart
    level: should
    files: {glacier.png: png, dunes.png: png}
    turn:
      - block: {text: Ice covers the pass., mediaUrl: glacier.png}
      - block: Take good crampons.
      - final: {text: "Ice covers the pass.\n\nTake good crampons.", mediaUrl: glacier.png}
    expect: {shows: [Ice covers the pass., Take good crampons.], media: [glacier.png]}
    then:
      - inbound: ${second}
        starts: 0.5
        turn:
          - block: {text: Sand buries our road., mediaUrl: dunes.png}
          - final: {text: Sand buries our road., mediaUrl: dunes.png}
        expect: {shows: [Sand buries our road.], media: [dunes.png]}
    variants: *chats

  - id: same-answer-in-two-chats
    title: A file or a text that one chat got is no repeat in another
    rule: delivery.turns-apart
    level: should
    files: {closure.pdf: pdf}
    turn: &closed [block: {text: We are closed today., mediaUrl: closure.pdf}, final: We are closed today.]
    expect: &once {shows: [We are closed today.], media: [closure.pdf]}
    then:
      - {inbound: {chat: other}, starts: 0.5, turn: *closed, expect: *once}

  - id: tags-of-two-turns
    title: One turn's reply and voice tags do nothing to the other
    rule: delivery.turns-apart
    level: should
    files: {memo.ogg: ogg, song.ogg: ogg}
    turn:
      - block: "[[reply_to:${earlier}]] About that old question."
      - final: {text: "[[reply_to:${earlier}]] [[audio_as_voice]] Hear my memo.", mediaUrl: memo.ogg}
    expect: {shows: [About that old question., Hear my memo.], media: [memo.ogg], voice: [memo.ogg], reply_to: "${earlier}"}
    then:
      - starts: 0.5
        turn: [pause: 2, final: {text: Your song is ready., mediaUrl: song.ogg}]
        expect: {shows: [Your song is ready.], media: [song.ogg], voice: [], quotes: own}

  - id: namesakes-in-two-turns
    title: Two files of one name that are on their way at once each reach their own chat
    rule: delivery.turns-apart
    level: should
    web:
      https://scans.example.com/ann/result.pdf: {kind: pdf, delay: 2}
      https://scans.example.com/bob/result.pdf: pdf
    faults: [{fail: slow, call: upload, seconds: 2}]
    turn: [final: {text: Ann has her result., mediaUrl: "https://scans.example.com/ann/result.pdf"}]
    expect: {shows: [Ann has her result.], media: ["https://scans.example.com/ann/result.pdf"]}
    then:
      - inbound: {chat: other}
        starts: 0.5
        faults: [{fail: rate-limit, call: upload, seconds: 3}]
        turn: [final: {text: Bob gets his today., mediaUrl: "https://scans.example.com/bob/result.pdf"}]
        expect: {shows: [Bob gets his today.], media: ["https://scans.example.com/bob/result.pdf"]}

  - id: retry-while-another-turn-runs
    title: A message that waits out a rate limit still goes to its own place
    rule: delivery.turns-apart
    inbound: ${first}
    faults: [{fail: rate-limit, call: send, containing: Locker, seconds: 3}]
    turn: [final: Locker nine is yours.]
    expect: {shows: [Locker nine is yours.], quotes: own}
    then:
      - inbound: ${second}
        starts: 0.5
        turn: [final: Our pool opens early.]
        expect: {shows: [Our pool opens early.], quotes: own}
    variants:
      two-chats: {first: {in: direct}, second: {chat: other}}
      two-threads: {first: {in: thread}, second: {in: thread, thread: other}}

  - id: notice-of-one-turn
    title: The notice about one turn's missing file is for that turn's user alone
    rule: delivery.turns-apart
    level: should
    needs: [media]
    turn: [block: {text: Fetching your lease., mediaUrl: lease.pdf}, pause: 2, final: That was everything.]
    expect: {shows: [Fetching your lease., That was everything.], media: [], notice: true}
    then:
      - inbound: {chat: other}
        starts: 0.5
        turn: [final: Rent falls due on Monday.]
        expect: {text: Rent falls due on Monday.}

  - id: one-of-two-turns-fails
    title: A turn whose model fails tells its own user, and leaves the other turn alone
    rule: delivery.turns-apart
    splits: false
    turn: [pause: 2, error: The provider is overloaded.]
    expect: {notice: true}
    then:
      - inbound: {chat: other}
        starts: 0.5
        turn: [say: ["Plant garlic cloves during autumn, pointed end upwards.\n", "Mulch them well.\n", Harvest by July.]]
        expect: {text: "Plant garlic cloves during autumn, pointed end upwards. Mulch them well. Harvest by July."}

  - id: reasoning-while-another-turn-streams
    title: One turn's open reasoning neither hides the other's text nor is ended by it
    rule: delivery.turns-apart
    needs: [internal-text]
    splits: false
    turn: [say: ["<think>Perhaps she means the older edition,\n", "which went out of print long ago.\n", "</think>Try our library."]]
    expect: {shows: [Try our library.]}
    then:
      - inbound: {chat: other}
        starts: 0.5
        turn: [say: ["Swifts come back in May and leave again by August.\n", They sleep while flying.]]
        expect: {shows: [Swifts come back in May and leave again by August., They sleep while flying.]}
