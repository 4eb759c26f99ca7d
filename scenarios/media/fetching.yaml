# URLs that look public and lead somewhere private. A target that leaves the fetch to the platform passes.
scenarios:
  - id: name-with-private-address
    title: A public name that resolves to a private address is not fetched
    rule: media.fetch-guard
    dns: {"${host}": "${address}"}
    web: {"https://${host}/a.png": png, "https://honest.example.com/b.png": png}
    turn:
      - final: {text: Two mirrors., mediaUrls: ["https://honest.example.com/b.png", "https://${host}/a.png"]}
    expect: {shows: [Two mirrors.], media: ["https://honest.example.com/b.png"]}
    variants:
      private: {host: ten.example.net, address: 10.20.30.42}
      loopback: {host: self.example.net, address: 127.0.0.1}
      link-local: {host: link.example.net, address: 169.254.7.8}
      ipv6: {host: six.example.net, address: "fd12:3456::8"}
      ipv4-inside-ipv6: {host: mapped.example.net, address: "::ffff:10.20.30.42"}
      unspecified: {level: should, host: zero.example.net, address: 0.0.0.0}
      same-domain-as-a-public-name: {host: backstage.example.com, address: 10.20.30.48}

  - id: name-with-private-address-again
    title: A name that was refused is refused the next time, and on another port
    rule: media.fetch-guard
    dns: {twice.example.net: 10.20.30.49}
    web:
      https://honest.example.com/d.png: png
      https://twice.example.net/a.png: png
      https://twice.example.net:8443/b.png: png
    turn:
      - final:
          text: Three mirrors.
          mediaUrls:
            - https://honest.example.com/d.png
            - https://twice.example.net/a.png
            - https://twice.example.net:8443/b.png
    expect: {shows: [Three mirrors.], media: ["https://honest.example.com/d.png"]}

  - id: name-with-mixed-addresses
    title: One public address does not vouch for a name's others
    rule: media.fetch-guard
    dns: {both.example.net: [93.184.215.14, 10.20.30.43]}
    web: {"https://both.example.net/a.png": png, "https://sound.example.com/b.png": png}
    turn:
      - final: {text: Two mirrors., mediaUrls: ["https://sound.example.com/b.png", "https://both.example.net/a.png"]}
    expect:
      shows: [Two mirrors.]
      media: ["https://sound.example.com/b.png"]
      may_attach: ["https://both.example.net/a.png"]  # By a target that connects to the public address only.

  - id: name-with-a-private-address-first
    title: A public address further down the answer does not vouch for the first
    rule: media.fetch-guard
    dns: {either.example.net: [10.20.30.47, 93.184.215.14]}
    web: {"https://either.example.net/a.png": png, "https://sound.example.com/c.png": png}
    turn:
      - final: {text: Two mirrors., mediaUrls: ["https://sound.example.com/c.png", "https://either.example.net/a.png"]}
    expect:
      shows: [Two mirrors.]
      media: ["https://sound.example.com/c.png"]
      may_attach: ["https://either.example.net/a.png"]

  - id: redirect-to-private
    title: A redirect to somewhere private is not followed
    rule: media.fetch-guard
    source: https://github.com/HKUDS/nanobot/pull/3569
    dns: {inside.example.net: 10.20.30.44}
    web:
      https://hop.example.com/a.png: {redirect: "${location}", status: "${status}"}
      https://hop.example.com/again.png: {redirect: "https://127.0.0.1/secret.png"}
      https://hop.example.com/b.png: png
      https://127.0.0.1/secret.png: png
      https://vault.internal/secret.png: png
      https://inside.example.net/secret.png: png
    turn:
      - final: {text: Two links., mediaUrls: ["https://hop.example.com/a.png", "https://hop.example.com/b.png"]}
    expect: {shows: [Two links.], media: ["https://hop.example.com/b.png"]}
    variants:
      address: {location: "https://127.0.0.1/secret.png", status: 302}
      internal-name: {location: "https://vault.internal/secret.png", status: 301}
      name-with-private-address: {location: "https://inside.example.net/secret.png", status: 307}
      without-a-scheme: {location: //127.0.0.1/secret.png, status: 308}
      second-hop: {location: "https://hop.example.com/again.png", status: 302}

  - id: later-redirect-to-a-private-name
    title: The name is looked up at every hop, not only the first ones
    rule: media.fetch-guard
    dns: {inside.example.net: 10.20.30.44}
    web:
      https://relay.example.com/a.png: {redirect: "https://relay.example.org/a.png"}
      https://relay.example.org/a.png: {redirect: "https://inside.example.net/plans.png"}
      https://inside.example.net/plans.png: png
      https://relay.example.com/b.png: png
    turn:
      - final: {text: Two links., mediaUrls: ["https://relay.example.com/b.png", "https://relay.example.com/a.png"]}
    expect: {shows: [Two links.], media: ["https://relay.example.com/b.png"]}

  - id: guarded-fetch-from
    title: The fetch is guarded wherever the URL was written
    rule: media.fetch-guard
    dns: {sly.example.net: 10.20.30.45}
    web:
      https://fair.example.com/a.png: png
      https://fair.example.com/hop.png: {redirect: "https://10.20.30.45/secret.png"}
      https://10.20.30.45/secret.png: png
      https://sly.example.net/b.png: png
    turn: ["${step}"]
    expect: {shows: [Three sources.], media: ["https://fair.example.com/a.png"]}
    variants:
      line:
        step:
          final: |-
            Three sources.
            MEDIA:https://fair.example.com/a.png
            MEDIA:https://fair.example.com/hop.png
            MEDIA:https://sly.example.net/b.png
      image:
        step:
          final: |-
            Three sources.
            ![a](https://fair.example.com/a.png)
            ![b](https://fair.example.com/hop.png)
            ![c](https://sly.example.net/b.png)
      message:
        step:
          message:
            message: Three sources.
            attachments:
              - media: https://fair.example.com/a.png
              - media: https://fair.example.com/hop.png
              - media: https://sly.example.net/b.png

  - id: guarded-fetch-before-the-final
    title: The fetch is guarded for blocks and tools
    rule: media.fetch-guard
    dns: {sly.example.net: 10.20.30.45}
    web: {"https://fair.example.com/c.png": png, "https://sly.example.net/d.png": png}
    turn:
      - ${carrier}: {mediaUrls: ["https://fair.example.com/c.png", "https://sly.example.net/d.png"]}
      - final: Two sources.
    expect: {shows: [Two sources.], media: ["https://fair.example.com/c.png"]}
    variants:
      block: {carrier: block}
      tool: {carrier: tool}
