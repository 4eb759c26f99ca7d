# Directives together.
scenarios:
  - id: reply-voice-and-line
    title: A reply tag, a voice tag and a line all take effect, in any order
    rule: directives.independent
    files: {answer.ogg: ogg}
    turn: [final: "${reply}"]
    expect: {text: "${text}", media: [answer.ogg], voice: [answer.ogg], reply_to: "${earlier}"}
    variants:
      tags-first:
        reply: "[[reply_to:${earlier}]][[audio_as_voice]] The tide turns at six.\nMEDIA:${workspace}/answer.ogg"
        text: The tide turns at six.
        source: https://github.com/openclaw/openclaw/pull/18093
      tags-last:
        reply: "MEDIA:${workspace}/answer.ogg\nThe tide turns at six. [[audio_as_voice]] [[reply_to:${earlier}]]"
        text: The tide turns at six.
      nothing-else:
        reply: "[[audio_as_voice]]\n[[reply_to:${earlier}]]\nMEDIA:${workspace}/answer.ogg"
        text: ""

  - id: tag-and-field
    title: A field for one directive does not switch off the tag for another
    rule: directives.independent
    level: should
    files: {update.ogg: ogg}
    turn: [final: "${payload}"]
    expect: {text: An update., media: [update.ogg], voice: [update.ogg], reply_to: "${earlier}"}
    variants:
      reply-field: {payload: {text: "[[audio_as_voice]] An update.", replyToId: "${earlier}", mediaUrl: "${workspace}/update.ogg"}}
      voice-field: {payload: {text: "[[reply_to:${earlier}]] An update.", audioAsVoice: true, mediaUrl: "${workspace}/update.ogg"}}

  - id: reply-line-and-image
    title: A reply tag, a line and an image all take effect
    rule: directives.independent
    files: {lease.pdf: pdf}
    web: {"https://flats.example.com/kitchen.png": png}
    turn:
      - final: "[[reply_to:${earlier}]] The flat.\n![kitchen](https://flats.example.com/kitchen.png)\nMEDIA:${workspace}/lease.pdf"
    expect:
      shows: [The flat.]
      media: ["https://flats.example.com/kitchen.png", lease.pdf]
      any_order: true
      reply_to: ${earlier}

  - id: embed-reply-and-line
    title: An embed, a reply tag and a line each do their own job
    rule: directives.independent
    files: {figures.pdf: pdf}
    turn:
      - final: "[[reply_to:${earlier}]] The quarter.\n[embed ref=\"cv_quarter\" /]\nMEDIA:${workspace}/figures.pdf"
    expect: {text: The quarter., media: [figures.pdf], canvas: [{viewId: cv_quarter}], reply_to: "${earlier}"}

  - id: embed-and-reply
    title: A message with a canvas can be a reply
    rule: directives.independent
    turn: [final: '[[reply_to:${earlier}]] The year. [embed ref="cv_year" /]']
    expect: {text: The year., canvas: [{viewId: cv_year}], reply_to: "${earlier}"}

  - id: media-makes-no-canvas
    title: In the web UI, an attachment is not a canvas
    rule: directives.independent
    needs: [embeds]
    web: {"https://boards.example.com/status.png": png}
    turn: [final: "The board.\nMEDIA:https://boards.example.com/status.png"]
    expect: {text: The board., media: ["https://boards.example.com/status.png"], canvas: []}

  - id: embed-beside-media-on-a-chat-channel
    title: Where embeds do not render, one does not join the attachments
    rule: directives.independent
    unless: [embeds]
    files: {rota.pdf: pdf}
    web: {"https://rota.example.com/week.png": png}
    turn: [final: "The rota. [embed url=\"https://rota.example.com/week.png\" /]\nMEDIA:${workspace}/rota.pdf"]
    expect: {shows: [The rota.], media: [rota.pdf], canvas: []}

  - id: embed-makes-no-attachment
    title: An embed that names an image attaches nothing
    rule: directives.independent
    files: {plot.png: png}
    turn: [final: 'The plot. [embed url="/__openclaw__/canvas/documents/cv_plot/plot.png" title="plot.png" /]']
    expect: {text: The plot., media: [], canvas: [{title: plot.png}]}
