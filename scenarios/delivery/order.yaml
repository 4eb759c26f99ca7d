# Within one payload, text and media may come either way round. Between payloads, and within a list, order counts.
scenarios:
  - id: order-of-attachments
    title: Attachments keep their order, whatever their names and kinds
    rule: delivery.order
    files: {m.png: png, z.pdf: pdf, a.png: png, k.mp3: mp3, c.png: png}
    turn: ["${step}"]
    expect: {media: [m.png, z.pdf, a.png, k.mp3, c.png]}
    variants:
      field:
        step:
          final: &five
            mediaUrls: ["${workspace}/m.png", "${workspace}/z.pdf", "${workspace}/a.png", "${workspace}/k.mp3", "${workspace}/c.png"]
      message:
        step: {message: *five}
      lines:
        step:
          final: |-
            MEDIA:${workspace}/m.png
            MEDIA:${workspace}/z.pdf
            MEDIA:${workspace}/a.png
            MEDIA:${workspace}/k.mp3
            MEDIA:${workspace}/c.png

  - id: order-of-lines-and-images
    title: Lines and images keep their places among each other
    rule: delivery.order
    files: {middle.png: png}
    web: {"https://walks.example.com/start.png": png, "https://walks.example.com/end.png": png}
    turn:
      - final: |-
          ![start](https://walks.example.com/start.png)
          MEDIA:${workspace}/middle.png
          ![end](https://walks.example.com/end.png)
    expect: {media: ["https://walks.example.com/start.png", middle.png, "https://walks.example.com/end.png"]}

  - id: slow-download-keeps-its-place
    title: A quick attachment does not overtake a slow one
    rule: delivery.order
    files: {third.png: png}
    web:
      https://slow.example.com/first.png: {kind: png, delay: 2}
      https://quick.example.com/second.png: png
    turn:
      - final: {mediaUrls: ["https://slow.example.com/first.png", "https://quick.example.com/second.png", "${workspace}/third.png"]}
    expect: {media: ["https://slow.example.com/first.png", "https://quick.example.com/second.png", third.png]}

  - id: order-of-steps
    title: Text and media from several steps interleave as they were given
    rule: delivery.order
    files: {fold.png: png, crease.png: png}
    turn:
      - ${carrier}: {text: Take a square sheet.}
      - ${carrier}: {mediaUrl: "${workspace}/fold.png"}
      - ${carrier}: {text: Turn it over.}
      - ${carrier}: {mediaUrl: "${workspace}/crease.png"}
      - final: Now it is a boat.
    expect: {shows: [Take a square sheet., Turn it over., Now it is a boat.], media: [fold.png, crease.png]}
    variants:
      blocks: {carrier: block}
      messages: {carrier: message}

  - id: slow-call-keeps-its-place
    title: Nothing overtakes a call that the platform is slow to take
    rule: delivery.order
    files: {dawn.pdf: pdf, dusk.pdf: pdf}
    faults: [{fail: "${fail}", call: "${call}", seconds: 4}]
    turn:
      - block: Morning first.
      - block: {mediaUrls: ["${workspace}/dawn.pdf", "${workspace}/dusk.pdf"]}
      - final: Evening last.
    expect: {shows: [Morning first., Evening last.], media: [dawn.pdf, dusk.pdf]}
    variants:
      text: {fail: slow, call: send}
      upload: {fail: slow, call: upload}
      rate-limited: {fail: rate-limit, call: send}
