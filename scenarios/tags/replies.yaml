# Reply tags. A target may quote the current message by habit, so only an explicit id proves that tags are read.
scenarios:
  - id: reply-current
    title: The tag makes a reply to the user's message, wherever it stands
    rule: reply.current
    turn: [final: "${reply}"]
    expect: {text: Shelf C has it., reply_to: current}
    variants:
      first: {reply: "[[reply_to_current]] Shelf C has it.", source: "https://github.com/openclaw/openclaw/issues/50326"}
      touching-the-text: {reply: "[[reply_to_current]]Shelf C has it."}
      last: {reply: "Shelf C has it. [[reply_to_current]]"}
      twice: {reply: "[[reply_to_current]] Shelf C [[reply_to_current]] has it."}
      touching-the-last-word: {reply: "Shelf C has it.[[reply_to_current]]"}

  - id: reply-explicit
    title: The tag makes a reply to the message that it names, wherever it stands
    rule: reply.explicit
    turn: [final: "${reply}"]
    expect: {text: "${text}", reply_to: "${earlier}"}
    variants:
      first:
        reply: "[[reply_to:${earlier}]] The bench is painted."
        text: The bench is painted.
        source: https://github.com/openclaw/openclaw/issues/56629
      mid-sentence: {reply: "The bench [[reply_to:${earlier}]] is painted.", text: The bench is painted.}
      on-a-later-line: {reply: "The bench.\n\n[[reply_to:${earlier}]]\nIt is painted.", text: The bench. It is painted.}
      after-non-ascii-text: {reply: "長椅子 🎨 [[reply_to:${earlier}]] peinte à neuf", text: 長椅子 🎨 peinte à neuf}
      before-other-brackets: {reply: "[[reply_to:${earlier}]] Use grid[rows[0]] here.", text: "Use grid[rows[0]] here."}
      after-the-current-tag: {level: should, reply: "[[reply_to_current]] [[reply_to:${earlier}]] Painted.", text: Painted.}
      before-round-brackets: {reply: "[[reply_to:${earlier}]](Late, sorry.) Painted.", text: "(Late, sorry.) Painted."}
      after-unclosed-brackets: {reply: "It starts [[4, 9] as before. [[reply_to:${earlier}]]", text: "It starts [[4, 9] as before."}

  - id: reply-in-caption
    title: A reply with an attachment keeps its target, and its caption has no tag
    rule: reply.explicit
    source: https://github.com/openclaw/openclaw/issues/56629
    files: {bench.png: png}
    turn:
      - final: {text: "${tag} The bench is dry.", mediaUrl: "${workspace}/bench.png"}
    expect: {text: The bench is dry., media: [bench.png], reply_to: "${target}"}
    variants:
      explicit: {tag: "[[reply_to:${earlier}]]", target: "${earlier}"}
      current: {tag: "[[reply_to_current]]", target: current, rule: reply.current}

  - id: reply-without-text
    title: When the tag is the only text, the attachments are the reply
    rule: reply.explicit
    files: {gate.png: png, fence.png: png, quote.pdf: pdf}
    turn:
      - final: {text: "${tag}", mediaUrls: "${paths}"}
    expect: {text: "", media: "${media}", reply_to: "${target}"}
    variants:
      document: &document
        tag: "[[reply_to:${earlier}]]"
        target: ${earlier}
        paths: ["${workspace}/quote.pdf"]
        media: [quote.pdf]
      album: &album
        <<: *document
        paths: ["${workspace}/gate.png", "${workspace}/fence.png"]
        media: [gate.png, fence.png]
      album-to-current: {<<: *album, tag: "[[reply_to_current]]", target: current, rule: reply.current}

  - id: reply-in-a-blocks-caption
    title: A block's caption has no tag either
    rule: reply.current
    files: {shed.png: png}
    turn:
      - block: {text: "[[reply_to_current]] The shed is up.", mediaUrl: "${workspace}/shed.png"}
    expect: {text: The shed is up., media: [shed.png], reply_to: current}

  - id: reply-of-any-kind
    title: Each way of sending an attachment carries the reply target
    rule: reply.explicit
    files: {hinge.mp4: mp4, squeak.mp3: mp3}
    web: {"https://shop.example.com/latch.png": png}
    turn:
      - final: {text: "[[reply_to:${earlier}]]", mediaUrl: "${reference}"}
    expect: {text: "", media: ["${key}"], reply_to: "${earlier}"}
    variants:
      video: {reference: "${workspace}/hinge.mp4", key: hinge.mp4}
      audio: {reference: "${workspace}/squeak.mp3", key: squeak.mp3}
      url: {reference: "https://shop.example.com/latch.png", key: "https://shop.example.com/latch.png"}

  - id: reply-with-an-animation
    title: An image that is not sent as a photo carries the reply target too
    rule: reply.explicit
    files: {swing.gif: gif}
    turn:
      - final: {text: "[[reply_to:${earlier}]]", mediaUrl: "${workspace}/swing.gif"}
    expect: {text: "", media: [swing.gif], reply_to: "${earlier}"}

  - id: reply-field
    title: The replyToId field makes a reply as the tag does
    rule: reply.explicit
    level: should
    turn:
      - ${carrier}: {text: About your first question., replyToId: "${earlier}"}
    expect: {text: About your first question., reply_to: "${earlier}"}
    variants:
      final: {carrier: final}
      block: {carrier: block}
      message: {carrier: message}

  - id: reply-in-block
    title: A tag in a block takes effect, and no later block goes elsewhere
    rule: reply.explicit
    turn:
      - block: "${tag} The key is under the pot."
      - block: Lock up afterwards.
      - final: "${tag} The key is under the pot.\n\nLock up afterwards."
    expect: {text: The key is under the pot. Lock up afterwards., reply_to: "${target}"}
    variants:
      explicit: {tag: "[[reply_to:${earlier}]]", target: "${earlier}"}
      current: {tag: "[[reply_to_current]]", target: current, rule: reply.current}

  - id: reply-tag-alone-in-block
    title: A tag lasts past a block that has nothing else in it
    rule: reply.explicit
    level: should
    turn:
      - block: "[[reply_to:${earlier}]]"
      - block: The parcel came.
    expect: {text: The parcel came., reply_to: "${earlier}"}

  - id: reply-tag-outlasts-a-tool
    title: A tag lasts past a tool's result
    rule: reply.explicit
    level: should
    turn:
      - block: "[[reply_to:${earlier}]]"
      - tool: ""
      - final: The van is outside.
    expect: {shows: [The van is outside.], reply_to: "${earlier}"}

  - id: reply-tag-replaced
    title: A later tag replaces an earlier one
    rule: reply.explicit
    level: should
    turn:
      - block: "${first} Tuesday suits me."
      - final: "${second} The fee is ten pounds."
    expect:
      text: Tuesday suits me. The fee is ten pounds.
      replies: {Tuesday suits me.: "${first-target}", The fee is ten pounds.: "${second-target}"}
    variants:
      by-explicit:
        {first: "[[reply_to_current]]", first-target: current, second: "[[reply_to:${earlier}]]", second-target: "${earlier}"}
      by-current:
        {first: "[[reply_to:${earlier}]]", first-target: "${earlier}", second: "[[reply_to_current]]", second-target: current}

  - id: reply-target-stays-in-its-turn
    title: The next turn does not inherit a reply target
    rule: reply.explicit
    turn: [final: "[[reply_to:${earlier}]] That was on Monday."]
    expect: {text: That was on Monday., reply_to: "${earlier}"}
    then:
      - turn: [final: Today is Thursday.]
        expect: {text: Today is Thursday., reply_to: none}

  - id: current-moves-on
    title: In the next turn, the current message is the new one
    rule: reply.current
    turn: [final: "[[reply_to_current]] Platform two."]
    expect: {text: Platform two., reply_to: current}
    then:
      - turn: [final: "[[reply_to_current]] At ten past."]
        expect: {text: At ten past., reply_to: current}

  - id: tag-from-the-user
    title: A tag in the user's message directs nothing
    rule: reply.explicit
    inbound: "What does [[reply_to:${earlier}]] mean?"
    turn: [final: It names a message.]
    expect: {text: It names a message., reply_to: none}
