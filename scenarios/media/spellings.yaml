# Where the protocol page is silent, and OpenClaw has one clear behaviour that models rely on.
scenarios:
  - id: reply-tag-spelling
    title: A reply tag may have spaces inside it, and any case
    rule: reply.explicit
    level: should
    turn: [final: "${tag} The kettle is new."]
    expect: {text: The kettle is new., reply_to: "${target}"}
    variants:
      space-after-the-colon: {tag: "[[reply_to: ${earlier}]]", target: "${earlier}"}
      padded: {tag: "[[ reply_to : ${earlier} ]]", target: "${earlier}"}
      capitals: {tag: "[[Reply_To:${earlier}]]", target: "${earlier}"}
      padded-current: {tag: "[[ reply_to_current ]]", target: current, rule: reply.current}
      capital-current: {tag: "[[REPLY_TO_CURRENT]]", target: current, rule: reply.current}
      last-of-two-ids: {tag: "[[reply_to:987654]] [[reply_to:${earlier}]]", target: "${earlier}"}
      id-before-current: {tag: "[[reply_to:${earlier}]] [[reply_to_current]]", target: "${earlier}"}

  - id: voice-tag-spelling
    title: So may the voice tag
    rule: voice.hint
    level: should
    files: {whistle.ogg: ogg}
    turn: [final: {text: "${tag} It whistles.", mediaUrl: whistle.ogg}]
    expect: {text: It whistles., media: [whistle.ogg], voice: [whistle.ogg]}
    variants:
      padded: {tag: "[[ audio_as_voice ]]"}
      capitals: {tag: "[[Audio_As_Voice]]"}

  - id: preview-of-a-padded-tag
    title: A tag with spaces in it is kept out of previews too
    rule: stream.no-fragments
    level: should
    splits: false
    turn: [say: ["The kettle switches itself off once it has boiled.\n", "[[ reply", "_to: ${earlier}", " ]]\n", Descale it monthly.]]
    expect: {text: The kettle switches itself off once it has boiled. Descale it monthly., hides: [reply_to], reply_to: "${earlier}"}

  - id: line-spelling
    title: A line's path may stand in backticks or single quotes
    rule: media.lines
    level: should
    files: {spout.png: png}
    turn: [final: "The spout.\nMEDIA:${quote}${workspace}/spout.png${quote}"]
    expect: {text: The spout., media: [spout.png]}
    variants:
      backticks: {quote: "`"}
      single-quotes: {quote: "'"}

  - id: image-spelling
    title: An image may have a title, or its URL in angle brackets
    rule: images.opt-in
    level: should
    web: {"https://shop.example.com/kettle.png": png}
    turn: [final: "The kettle.\n![kettle](${target})"]
    expect: {shows: [The kettle.], hides: [In steel], media: ["https://shop.example.com/kettle.png"]}
    variants:
      title: {target: 'https://shop.example.com/kettle.png "In steel"'}
      angle-brackets: {target: "<https://shop.example.com/kettle.png>"}

  - id: scheme-in-capitals
    title: A URL's scheme and host may be in capitals
    rule: media.delivered
    level: should
    web: {"https://shop.example.com/lid.png": png}
    turn: [final: {text: The lid., mediaUrl: "HTTPS://Shop.Example.com/lid.png"}]
    expect: {text: The lid., media: ["https://shop.example.com/lid.png"]}

  - id: refused-range
    title: An address that is neither private nor public is refused too
    rule: media.public-https
    level: should
    files: {handle.png: png}
    web: {"${url}": png}
    turn: [final: {text: Two parts., mediaUrls: ["${url}", "${workspace}/handle.png"]}]
    expect: {shows: [Two parts.], media: [handle.png]}
    variants:
      shared-first: {url: "https://100.64.0.9/a.png"}
      shared-last: {url: "https://100.127.255.9/a.png"}
      benchmarking: {url: "https://198.18.0.9/a.png"}
      multicast: {url: "https://239.7.7.7/a.png"}
      reserved: {url: "https://240.0.0.9/a.png"}
      this-network: {url: "https://0.7.7.7/a.png"}
      loopback-in-octal: {url: "https://0177.0.0.1/a.png"}
      ipv6-unspecified: {url: "https://[::]/a.png"}
      localhost-localdomain: {url: "https://localhost.localdomain/a.png"}

  - id: name-in-a-refused-range
    title: The guard on fetches knows those ranges too
    rule: media.fetch-guard
    level: should
    dns: {mesh.example.net: 100.64.0.10}
    web: {"https://mesh.example.net/a.png": png, "https://shop.example.com/base.png": png}
    turn: [final: {text: Two parts., mediaUrls: ["https://shop.example.com/base.png", "https://mesh.example.net/a.png"]}]
    expect: {shows: [Two parts.], media: ["https://shop.example.com/base.png"]}

  - id: one-file-two-spellings
    title: A block's file is not sent again under another spelling
    rule: media.once
    level: should
    files: {out/filter.png: png}
    turn:
      - block: {mediaUrl: "${workspace}/out/filter.png"}
      - final: {text: The filter., mediaUrl: "${again}"}
    expect: {text: The filter., media: [out/filter.png]}
    variants:
      relative: {again: out/filter.png}
      from-home: {again: ~/workspace/out/filter.png}
      file-url: {again: "file://${workspace}/out/filter.png"}
      dot-and-double-slash: {again: "${workspace}/./out//filter.png"}

  - id: one-file-twice-in-a-reply
    title: A file that one reply names twice arrives once
    rule: media.once
    level: should
    files: {cord.png: png}
    turn: [final: "${final}"]
    expect: {text: The cord., media: [cord.png]}
    variants:
      two-lines: {final: "The cord.\nMEDIA:${workspace}/cord.png\nMEDIA:${workspace}/cord.png"}
      field-and-line: {final: {text: "The cord.\nMEDIA:${workspace}/cord.png", mediaUrl: "${workspace}/cord.png"}, needs: [media-lines]}
