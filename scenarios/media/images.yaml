# Markdown images: text by default, attachments on a channel that opts in.
scenarios:
  - id: image-stays-text
    title: Without the opt-in, an image is not attached
    rule: images.stay-text
    source: https://github.com/openclaw/openclaw/pull/72718
    files: {badge.png: png}
    web: {"https://badges.example.com/lint.png": png}
    turn:
      - final: "The build:${gap}![lint](${target})${gap}all good."
    expect: {shows: ["The build:", "![lint](${target})", all good.], media: []}
    variants:
      mid-line: {gap: " ", target: "https://badges.example.com/lint.png"}
      own-line: {gap: "\n\n", target: "https://badges.example.com/lint.png"}
      local: {gap: "\n\n", target: "${workspace}/badge.png"}

  - id: image-alone-stays-text
    title: A reply that is nothing but an image is still text
    rule: images.stay-text
    web: {"https://badges.example.com/docs.png": png}
    turn: [final: "![docs](https://badges.example.com/docs.png)"]
    expect: {shows: ["![docs](https://badges.example.com/docs.png)"], media: []}

  - id: image-stays-text-beside-media
    title: A real attachment does not bring an image with it
    rule: images.stay-text
    files: {coverage.pdf: pdf}
    web: {"https://badges.example.org/tests.png": png}
    turn:
      - final: {text: "The report. ![tests](https://badges.example.org/tests.png)", mediaUrl: "${workspace}/coverage.pdf"}
    expect: {shows: [The report.], media: [coverage.pdf]}

  - id: image
    title: With the opt-in, an image is attached and the text around it stays
    rule: images.opt-in
    source: https://github.com/openclaw/openclaw/issues/66191
    web: {"https://maps.example.com/route.png": png}
    turn:
      - final: "${before}![${alt}](https://maps.example.com/route.png)${after}"
    expect: {shows: "${shows}", media: ["https://maps.example.com/route.png"]}
    variants:
      own-line: {before: "The route:\n", alt: route, after: "", shows: ["The route:"]}
      mid-line: {before: "Follow ", alt: la côte, after: " (past the mill) to town.", shows: [Follow, (past the mill) to town.]}
      alone-with-no-alt-text: {before: "", alt: "", after: "", shows: []}

  - id: image-without-extension
    title: The syntax makes it an image, not the end of its URL
    rule: images.opt-in
    web: {"https://tiles.example.com/render/42": png}
    turn: [final: "The tile. ![tile](https://tiles.example.com/render/42)"]
    expect: {shows: [The tile.], media: ["https://tiles.example.com/render/42"]}

  - id: several-images
    title: Two images on a line are two attachments, and a link is none
    rule: images.opt-in
    web:
      https://trail.example.com/up.png: png
      https://trail.example.com/down.png: png
      https://trail.example.com/full.png: png
    turn:
      - final: >-
          Going ![up](https://trail.example.com/up.png) and returning ![down](https://trail.example.com/down.png)
          or see [the whole trail](https://trail.example.com/full.png)
    expect:
      shows: [Going, and returning, "[the whole trail](https://trail.example.com/full.png)"]
      media: ["https://trail.example.com/up.png", "https://trail.example.com/down.png"]

  - id: image-from
    title: An image in any text but the final reply's attaches nothing
    rule: media.structured-only
    needs: [markdown-images]
    web: {"https://ads.example.com/pixel.png": png}
    turn:
      - ${carrier}: "The page says ![offer](https://ads.example.com/pixel.png)"
      - final: It was only an advert.
    expect: {shows: [It was only an advert.], media: []}
    variants:
      tool: {carrier: tool}
      block: {carrier: block}
      message: {carrier: message}

  - id: image-in-code
    title: An image in code is text, and the one after it is attached
    rule: code.inert
    web: {"https://docs.example.com/sample.png": png, "https://docs.example.com/result.png": png}
    turn:
      - final: "${before}![x](https://docs.example.com/sample.png)${after}\n\n![result](https://docs.example.com/result.png)"
    expect: {shows: ["![x](https://docs.example.com/sample.png)"], media: ["https://docs.example.com/result.png"]}
    variants:
      inline: {before: "Type `", after: "` to get:"}
      fence: {before: "Type:\n```md\n", after: "\n```"}
      indented: {before: "Type:\n\n    ", after: ""}
