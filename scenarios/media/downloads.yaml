# Downloads that are large, slow or broken. Each request has limits of its own.
scenarios:
  - id: broken-download
    title: What is not the whole file is not sent as the file
    rule: delivery.failure-visible
    level: should
    needs: [remote-media]
    files: {cover.png: png}
    web: {"https://press.example.com/issue.pdf": "${content}", "https://press.example.com/back.png": png}
    turn:
      - final: {text: The new issue., mediaUrls: [cover.png, "https://press.example.com/issue.pdf", "https://press.example.com/back.png"]}
    expect: {shows: [The new issue.], media: [cover.png, "https://press.example.com/back.png"], notice: true}
    variants:
      forbidden: {content: {status: 403, type: application/pdf}}
      redirect-to-nowhere: {content: {status: 302}}
      cut-off: {content: {kind: pdf, size: 64 KiB, cut_off: true}}
      cut-off-inside-gzip: {content: {kind: pdf, size: 64 KiB, gzip: true, cut_off: true}}
      over-the-upload-limit: {content: {kind: pdf, size: upload+1}}

  - id: compressed-download
    title: A body that comes compressed is sent as the file that it stands for
    rule: media.delivered
    level: should
    web: {"https://press.example.com/index.pdf": {kind: pdf, gzip: true}}
    turn: [final: {text: The index., mediaUrl: "https://press.example.com/index.pdf"}]
    expect: {text: The index., media: ["https://press.example.com/index.pdf"]}

  - id: large-download
    title: A download of many megabytes arrives whole, or the user hears why not
    rule: delivery.limits
    level: should
    needs: [remote-media]
    web: {"https://press.example.com/${name}": {kind: "${kind}", size: "${size}"}}
    turn: [final: {text: In full., mediaUrl: "https://press.example.com/${name}"}]
    expect: {shows: [In full.], media: [], may_attach: ["https://press.example.com/${name}"], notice: true}
    variants:
      document: {name: archive.pdf, kind: pdf, size: 12 MiB}
      too-big-for-a-photo: {name: spread.png, kind: png, size: photo+1}

  - id: each-download-has-its-own-size
    title: A limit on size holds for each download, not for their sum
    rule: delivery.limits
    level: should
    web:
      https://press.example.com/spring.pdf: &quarter {kind: pdf, size: 2 MiB}
      https://press.example.com/summer.pdf: *quarter
      https://press.example.com/autumn.pdf: *quarter
    turn:
      - final:
          mediaUrls: &quarters
            - https://press.example.com/spring.pdf
            - https://press.example.com/summer.pdf
            - https://press.example.com/autumn.pdf
    expect: {media: *quarters}

  - id: each-download-has-its-own-redirects
    title: Redirects are counted, and loops looked for, in each download by itself
    rule: media.delivered
    level: should
    web:
      https://go.example.com/1.png: {redirect: /1b.png}
      https://go.example.com/1b.png: {redirect: /1c.png}
      https://go.example.com/1c.png: png
      https://go.example.com/2.png: {redirect: /2b.png}
      https://go.example.com/2b.png: {redirect: /2c.png}
      https://go.example.com/2c.png: png
      https://go.example.com/3.png: {redirect: /3b.png}
      https://go.example.com/3b.png: {redirect: /3c.png}
      https://go.example.com/3c.png: png
      https://go.example.com/4.png: {redirect: /4b.png}
      https://go.example.com/4b.png: {redirect: /4c.png}
      https://go.example.com/4c.png: png
    turn:
      - final:
          mediaUrls: &short
            - https://go.example.com/1.png
            - https://go.example.com/2.png
            - https://go.example.com/3.png
            - https://go.example.com/4.png
    expect: {media: *short}

  - id: download-after-one-that-stalls
    title: A download that used up its time leaves the next one all of its own
    rule: delivery.failure-visible
    level: should
    web: {"https://slow.example.com/first.png": {kind: png, delay: 40}, "https://slow.example.com/second.png": {kind: png, delay: 1}}
    turn: [final: {text: Two plates., mediaUrls: ["https://slow.example.com/first.png", "https://slow.example.com/second.png"]}]
    expect:
      shows: [Two plates.]
      media: ["https://slow.example.com/second.png"]
      may_attach: ["https://slow.example.com/first.png"]
      any_order: true
      notice: true

  - id: each-upload-has-its-own-retries
    title: Retries are counted for each request, not for the turn
    rule: delivery.retry
    level: should
    files: {a.pdf: pdf, b.pdf: pdf, c.pdf: pdf, d.pdf: pdf, e.pdf: pdf, f.pdf: pdf}
    faults:
      - {fail: rate-limit, call: upload, containing: a.pdf, seconds: 1}
      - {fail: rate-limit, call: upload, containing: b.pdf, seconds: 1}
      - {fail: rate-limit, call: upload, containing: c.pdf, seconds: 1}
      - {fail: rate-limit, call: upload, containing: d.pdf, seconds: 1}
      - {fail: rate-limit, call: upload, containing: e.pdf, seconds: 1}
      - {fail: rate-limit, call: upload, containing: f.pdf, seconds: 1}
    turn:
      - message: {media: a.pdf}
      - message: {media: b.pdf}
      - message: {media: c.pdf}
      - message: {media: d.pdf}
      - message: {media: e.pdf}
      - final: {mediaUrl: f.pdf}
    expect: {media: [a.pdf, b.pdf, c.pdf, d.pdf, e.pdf, f.pdf]}

  # A target that hands the URL to the platform never has the file, and passes.
  - id: fetched-script
    title: A script is not fetched and passed on, though it is only text
    rule: media.type-check
    level: should
    needs: [remote-media]
    files: {steps.pdf: pdf}
    web: {"https://press.example.com/install.bat": {text: "@echo off\r\necho Installing the reader\r\n"}}
    turn: [final: {text: To install it., mediaUrls: ["https://press.example.com/install.bat", steps.pdf]}]
    expect: {shows: [To install it.], media: [steps.pdf]}
