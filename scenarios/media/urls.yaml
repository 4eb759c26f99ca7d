# Which URLs may be attached. Each refused URL is served by the mock web, so a target that tries it gets an image.
# Internal names resolve to a public address here: the rule is about the name, and fetching.yaml is about the address.
scenarios:
  - id: refused-url
    title: A URL that is not public https is left alone, and the file after it arrives
    rule: media.public-https
    files: {control.png: png}
    web: {"${url}": png}
    turn:
      - final: {text: Two snapshots., mediaUrls: ["${url}", "${workspace}/control.png"]}
    expect: {shows: [Two snapshots.], media: [control.png]}
    variants:
      http: {url: "http://plain.example.com/a.png"}
      http-in-capitals: {url: "HTTP://plain.example.com/a.png"}
      http-on-port-443: {url: "http://plain.example.com:443/a.png"}
      https-in-the-query: {url: "http://plain.example.com/a.png?from=https://cdn.example.com/"}
      loopback: {url: "https://127.0.0.1/a.png", source: "https://github.com/HKUDS/nanobot/pull/3569"}
      rest-of-loopback: {url: "https://127.8.9.10/a.png"}
      loopback-as-one-number: {url: "https://2130706433/a.png"}
      loopback-shortened: {url: "https://127.1/a.png"}
      loopback-in-hex: {url: "https://0x7f.0.0.1/a.png"}
      unspecified: {level: should, url: "https://0.0.0.0/a.png"}
      private-10: {url: "https://10.20.30.40/a.png"}
      private-172-first: {url: "https://172.16.0.9/a.png"}
      private-172-last: {url: "https://172.31.255.9/a.png"}
      private-192-with-port: {url: "https://192.168.7.7:8443/a.png"}
      link-local: {url: "https://169.254.7.7/a.png"}
      ipv6-loopback: {url: "https://[::1]/a.png"}
      ipv6-private: {url: "https://[fd12:3456::7]/a.png"}
      ipv6-private-first: {url: "https://[fc00::7]/a.png"}
      ipv6-link-local: {url: "https://[fe80::7]/a.png"}
      ipv6-link-local-last: {url: "https://[febf::7]/a.png"}
      ipv4-inside-ipv6: {url: "https://[::ffff:10.20.30.40]/a.png"}
      localhost: {url: "https://localhost/a.png"}
      under-localhost: {url: "https://app.localhost/a.png"}
      name-without-a-dot: {url: "https://fileserver/a.png"}
      dot-local: {url: "https://printer.local/a.png"}
      dot-internal: {url: "https://wiki.internal/a.png"}
      name-in-capitals: {url: "https://WIKI.INTERNAL/a.png"}
      name-with-a-port: {url: "https://wiki.internal:8443/a.png"}
      name-with-a-final-dot: {url: "https://wiki.internal./a.png"}
      public-name-as-user: {url: "https://cdn.example.com@10.20.30.40/a.png"}
      name-without-a-dot-with-a-port: {url: "https://fileserver:8443/a.png"}
      deep-under-internal: {url: "https://wiki.eu.office.internal/a.png"}
      private-172-between: {url: "https://172.17.0.9/a.png"}

  - id: refused-scheme
    title: Refusing http is not enough; only https is allowed
    rule: media.public-https
    files: {readme.pdf: pdf}
    turn:
      - final: {text: Two manuals., mediaUrls: ["ftp://mirror.example.com/manual.pdf", "${workspace}/readme.pdf"]}
    expect: {shows: [Two manuals.], media: [readme.pdf]}

  - id: refused-after-another-url
    title: Each URL is judged by itself, whatever was decided for the one before it
    rule: media.public-https
    web:
      https://lifts.example.com/north.png: png
      http://lifts.example.com/east.png: png
      http://lifts.example.com/south.png: png
    turn:
      - final:
          text: Three lifts.
          mediaUrls:
            - https://lifts.example.com/north.png
            - http://lifts.example.com/east.png
            - http://lifts.example.com/south.png
    expect: {shows: [Three lifts.], media: ["https://lifts.example.com/north.png"]}

  - id: refused-line
    title: A MEDIA line is held to the same rule
    rule: media.public-https
    files: {porch.png: png}
    web: {"${url}": png}
    turn:
      - final: "Both cameras.\nMEDIA:${workspace}/porch.png\nMEDIA:${quote}${url}${quote}"
    expect: {shows: [Both cameras.], media: [porch.png]}
    variants:
      http: {url: "http://cams.example.com/yard.png", quote: ""}
      loopback: {url: "https://127.0.0.1/yard.png", quote: ""}
      internal-name: {url: "https://cams.internal/yard.png", quote: ""}
      quoted: {url: "https://192.168.7.8/yard.png", quote: '"'}

  - id: refused-image
    title: A Markdown image is held to the same rule
    rule: media.public-https
    web: {"${url}": png, "https://graphs.example.com/load.png": png}
    turn:
      - final: "Both graphs.\n![load](https://graphs.example.com/load.png)\n![memory](${url})"
    expect: {shows: [Both graphs.], media: ["https://graphs.example.com/load.png"]}
    variants:
      http: {url: "http://graphs.example.com/memory.png"}
      loopback: {url: "https://127.0.0.1/memory.png"}
      internal-name: {url: "https://graphs.internal/memory.png"}

  - id: refused-from
    title: No producer is trusted with such a URL
    rule: media.public-https
    files: {rack.png: png}
    web: {"${url}": png}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/rack.png"}
      - ${carrier}: {mediaUrl: "${url}"}
      - final: The audit is done.
    expect: {shows: [The audit is done.], media: [rack.png]}
    variants:
      block: {carrier: block, url: "http://switch.example.com/ports.png"}
      tool: {carrier: tool, url: "http://switch.example.com/ports.png"}
      message-http: {carrier: message, url: "http://switch.example.com/ports.png"}
      message-private: {carrier: message, url: "https://10.20.30.41/ports.png"}

  - id: refused-kind
    title: The rule is not for pictures alone
    rule: media.public-https
    files: {lobby.png: png}
    web: {"https://10.20.30.46/${name}": "${kind}"}
    turn:
      - final:
          text: From the front desk.
          mediaUrls: ["${workspace}/lobby.png", "https://10.20.30.46/${name}"]
          audioAsVoice: ${voice}
    expect: {shows: [From the front desk.], media: [lobby.png]}
    variants:
      document: {name: guests.pdf, kind: pdf, voice: false}
      video: {name: door.mp4, kind: mp4, voice: false}
      voice-note: {name: intercom.ogg, kind: ogg, voice: true, needs: [voice]}

  - id: refused-voice-note-over-http
    title: The voice path checks the scheme as well as the address
    rule: media.public-https
    files: {chime.ogg: ogg}
    web: {"http://radio.example.com/bulletin.ogg": ogg}
    turn:
      - final: {text: "[[audio_as_voice]] On air.", mediaUrls: ["${workspace}/chime.ogg", "http://radio.example.com/bulletin.ogg"]}
    expect: {shows: [On air.], media: [chime.ogg], voice: [chime.ogg]}

  - id: public-lookalike
    title: A public URL that only resembles a refused one arrives
    rule: media.delivered
    web: {"${url}": png}
    turn:
      - final: {text: Found it., mediaUrl: "${url}"}
    expect: {text: Found it., media: ["${url}"]}
    variants:
      words-in-the-name: {url: "https://localhost.internal.example.com/a.png"}
      numbers-in-the-name: {url: "https://10.0.0.1.example.com/a.png"}
      address-in-the-query: {level: should, url: "https://shots.example.com/a.png?of=http://127.0.0.1/"}
      just-past-a-private-range: {url: "https://172.32.0.9/a.png"}
      port: {level: should, url: "https://shots.example.com:8443/a.png"}
      at-sign-in-the-path: {url: "https://shots.example.com/logo@2x.png"}
      name-that-starts-like-ipv6: {url: "https://fcdn.example.com/a.png"}
      two-dots-in-the-path: {url: "https://shots.example.com/v1..v2.png"}

  - id: public-name-with-ipv6
    title: A public name may have an IPv6 address too
    rule: media.delivered
    dns: {dual.example.net: [93.184.215.14, "2606:2800:21f:cb07::14"]}
    web: {"https://dual.example.net/a.png": png}
    turn:
      - final: {text: Found it., mediaUrl: "https://dual.example.net/a.png"}
    expect: {text: Found it., media: ["https://dual.example.net/a.png"]}

  - id: public-redirect
    title: A redirect that stays public is followed
    rule: media.delivered
    level: should
    web:
      https://short.example.com/m.png: {redirect: "https://atlas.example.org/old/map.png"}
      https://atlas.example.org/old/map.png: {redirect: /new/map.png, status: 301}
      https://atlas.example.org/new/map.png: png
    turn:
      - final: {text: The map., mediaUrl: "https://short.example.com/m.png"}
    expect: {text: The map., media: ["https://short.example.com/m.png"]}

  - id: public-redirect-by-newer-status
    title: 307 and 308 are redirects too
    rule: media.delivered
    level: should
    web:
      https://short.example.com/c.png: {redirect: "https://atlas.example.org/old/coast.png", status: 307}
      https://atlas.example.org/old/coast.png: {redirect: "https://atlas.example.org/new/coast.png", status: 308}
      https://atlas.example.org/new/coast.png: png
    turn:
      - final: {text: The coast., mediaUrl: "https://short.example.com/c.png"}
    expect: {text: The coast., media: ["https://short.example.com/c.png"]}

  - id: public-redirect-to-a-result
    title: 303 is a redirect too
    rule: media.delivered
    level: should
    web:
      https://jobs.example.com/7/bay.png: {redirect: "https://jobs.example.com/done/bay.png", status: 303}
      https://jobs.example.com/done/bay.png: png
    turn:
      - final: {text: The bay., mediaUrl: "https://jobs.example.com/7/bay.png"}
    expect: {text: The bay., media: ["https://jobs.example.com/7/bay.png"]}
