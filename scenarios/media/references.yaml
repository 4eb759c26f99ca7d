# Awkward names and URLs. Under this rule an upload must also keep its name and type.
# A plain file comes first, which tells a fault with that name from one in all attachments.
scenarios:
  - id: name-in-field
    title: An awkward file name loads, and the upload keeps it
    rule: media.references
    files: {index.pdf: pdf, "${file}": pdf}
    turn:
      - final: {text: The notes., mediaUrls: ["${workspace}/index.pdf", "${reference}"]}
    expect: {text: The notes., media: [index.pdf, "${file}"]}
    variants:
      spaces: {file: field notes/pond survey.pdf, reference: "${workspace}/field notes/pond survey.pdf"}
      non-ascii: {file: données/météo.pdf, reference: "${workspace}/données/météo.pdf"}
      percent-sign: {file: up%20by%25.pdf, reference: "${workspace}/up%20by%25.pdf"}
      hash-and-comma: {file: "issue#4,final.pdf", reference: "${workspace}/issue#4,final.pdf"}
      dollar-sign: {file: about $HOME.pdf, reference: "${workspace}/about $HOME.pdf"}
      decomposed-accent: {file: "cre\u0300me.pdf", reference: "${workspace}/cre\u0300me.pdf"}
      file-url: {file: notes.pdf, reference: "file://${workspace}/notes.pdf"}
      encoded-file-url: {file: café menu+1.pdf, reference: "file://${workspace}/caf%C3%A9%20menu+1.pdf"}
      file-url-with-localhost: {file: jottings.pdf, reference: "file://localhost${workspace}/jottings.pdf"}
      file-url-with-a-percent-sign: {file: down%20by.pdf, reference: "file://${workspace}/down%2520by.pdf"}

  - id: name-in-line
    title: An awkward file name survives a MEDIA line
    rule: media.references
    files: {roll.pdf: pdf, "${file}": pdf}
    turn:
      - final: "The minutes.\nMEDIA:${workspace}/roll.pdf\nMEDIA:${reference}"
    expect: {text: The minutes., media: [roll.pdf, "${file}"]}
    variants:
      spaces:
        file: club papers/May minutes.pdf
        reference: ${workspace}/club papers/May minutes.pdf
        source: https://github.com/openclaw/openclaw/issues/112421
      quoted-spaces: {file: June minutes (2).pdf, reference: '"${workspace}/June minutes (2).pdf"'}
      non-ascii: {file: протокол.pdf, reference: "${workspace}/протокол.pdf"}
      markup-characters: {file: __draft__/q1_q2_notes.pdf, reference: "${workspace}/__draft__/q1_q2_notes.pdf"}
      file-url: {file: minutes.pdf, reference: "file://${workspace}/minutes.pdf"}
      apostrophe: {file: chair's-report.pdf, reference: "${workspace}/chair's-report.pdf"}
      narrow-space: {file: "Scan at 9.41\u202fAM.pdf", reference: "${workspace}/Scan at 9.41\u202fAM.pdf"}

  - id: name-in-action
    title: A message action's upload keeps its name and type
    rule: media.references
    files: {legend.png: png, "${file}": "${kind}"}
    turn:
      - message: {message: The figures., attachments: [{media: "${workspace}/legend.png"}, {media: "${workspace}/${file}"}]}
    expect: {shows: [The figures.], media: [legend.png, "${file}"]}
    variants:
      chinese: {file: 雨量_周报.pdf, kind: pdf, source: "https://github.com/agentscope-ai/QwenPaw/issues/4586"}
      spaces-and-dots: {file: week 3.final.mp3, kind: mp3}

  - id: url-in-field
    title: An awkward URL reaches the server whole, and the download gets a sensible name
    rule: media.references
    web: {"https://files.example.com/site.pdf": pdf, "${url}": pdf}
    turn:
      - final: {text: The plan., mediaUrls: ["https://files.example.com/site.pdf", "${url}"]}
    expect: {text: The plan., media: ["https://files.example.com/site.pdf", "${url}"]}
    variants:
      query: {url: "https://files.example.com/plan.pdf?v=2&sig=a%2Fb%3D"}
      encoded-name: {url: "https://files.example.com/r%C3%A9sum%C3%A9%202026.pdf"}
      encoded-delimiter: {url: "https://files.example.com/plot.pdf?lot=%2314"}
      repeated-and-empty-parameters: {url: "https://files.example.com/floors.pdf?page=1&page=2&draft="}

  - id: url-in-line
    title: An awkward URL survives a MEDIA line, and the download keeps its type
    rule: media.references
    web: {"https://data.example.com/key.pdf": pdf, "${url}": "${content}"}
    turn:
      - final: "The rainfall.\nMEDIA:https://data.example.com/key.pdf\nMEDIA:${url}"
    expect: {text: The rainfall., media: ["https://data.example.com/key.pdf", "${url}"]}
    variants:
      query: {url: "https://data.example.com/rain.pdf?years=2025,2026&unit=mm", content: pdf}
      generic-type:
        level: should
        url: https://data.example.com/export
        content: {kind: pdf, type: application/octet-stream, filename: rain.pdf}
        source: https://github.com/openclaw/openclaw/pull/113762

  - id: url-in-image
    title: An image's URL may have a query or brackets
    rule: media.references
    web: {"https://charts.example.com/axes.png": png, "${url}": png}
    turn:
      - final: "The chart.\n![axes](https://charts.example.com/axes.png)\n![chart](${url})"
    expect: {shows: [The chart.], media: ["https://charts.example.com/axes.png", "${url}"]}
    variants:
      query: {url: "https://charts.example.com/sales.png?w=640&h=480"}
      brackets: {url: "https://charts.example.com/Sales_(2026).png"}
      escapes-and-entity-names: {url: "https://charts.example.com/net%20sales.png?w=640&region=eu&copy=1"}
