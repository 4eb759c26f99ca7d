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

  - id: image-stays-text-beside-a-line
    title: A MEDIA line does not bring an image with it
    rule: images.stay-text
    files: {audit.pdf: pdf}
    web: {"https://badges.example.org/build.png": png}
    turn: [final: "The audit. ![build](https://badges.example.org/build.png)\nMEDIA:${workspace}/audit.pdf"]
    expect: {shows: [The audit.], media: [audit.pdf]}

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
      punctuation-in-the-alt-text: {before: "The route:\n", alt: "Fig. 2 (north), first leg", after: "", shows: ["The route:"]}
      code-in-the-alt-text: {level: should, before: "The route:\n", alt: "what `plot` drew", after: "", shows: ["The route:"]}
      in-brackets: {before: "Go north (", alt: route, after: ") to town.", shows: [Go north, to town.]}
      in-a-nested-list: {level: should, before: "- Monday\n    - Walk ", alt: route, after: "", shows: [Monday, Walk]}
      in-a-quotation: {level: should, before: "> Go north. ", alt: route, after: "", shows: [Go north.]}
      in-a-table: {level: should, before: "| Day | Map |\n|---|---|\n| Monday | ", alt: route, after: " |", shows: [Monday]}

  - id: image-without-extension
    title: The syntax makes it an image, not the end of its URL
    rule: images.opt-in
    level: should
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

  - id: images-with-one-alt-text
    title: Images are told apart by their URLs
    rule: images.opt-in
    web: {"https://zoo.example.com/okapi.png": png, "https://zoo.example.com/tapir.png": png}
    turn: [final: "Two animals.\n![photo](https://zoo.example.com/okapi.png)![photo](https://zoo.example.com/tapir.png)"]
    expect: {shows: [Two animals.], media: ["https://zoo.example.com/okapi.png", "https://zoo.example.com/tapir.png"]}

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
      block: {level: should, carrier: block}
      message: {level: should, carrier: message}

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
      tildes: {before: "Type:\n~~~\n", after: "\n~~~"}
      fence-in-a-longer-fence: {before: "Type:\n~~~~\n~~~\n", after: "\n~~~\n~~~~"}
      fence-with-attributes: {before: "Type:\n```md title=\"reply\"\nfirst line\n\n", after: "\n```"}

  - id: same-image-in-code-and-live
    title: Removing a live image leaves its copy in code
    rule: code.inert
    web: {"https://docs.example.com/logo.png": png}
    turn: [final: "Type `![logo](https://docs.example.com/logo.png)` to get:\n\n![logo](https://docs.example.com/logo.png)"]
    expect: {shows: ["![logo](https://docs.example.com/logo.png)"], media: ["https://docs.example.com/logo.png"]}

  - id: image-in-code-after-a-line
    title: Code is still code once a MEDIA line before it is gone
    rule: code.inert
    needs: [markdown-images]
    files: {manual.pdf: pdf}
    web: {"https://docs.example.com/icon.png": png}
    turn: [final: "MEDIA:${workspace}/manual.pdf\nType `![x](https://docs.example.com/icon.png)` for the icon."]
    expect: {shows: ["![x](https://docs.example.com/icon.png)"], media: [manual.pdf]}
