# Awkward names and URLs. Under this rule an upload must also keep its name and type.
scenarios:
  - id: name-in-field
    title: An awkward file name loads, and the upload keeps it
    rule: media.references
    files: {"${file}": pdf}
    turn:
      - final: {text: The notes., mediaUrl: "${reference}"}
    expect: {text: The notes., media: ["${file}"]}
    variants:
      spaces: {file: field notes/pond survey.pdf, reference: "${workspace}/field notes/pond survey.pdf"}
      non-ascii: {file: données/météo.pdf, reference: "${workspace}/données/météo.pdf"}
      percent-sign: {file: up%20by%25.pdf, reference: "${workspace}/up%20by%25.pdf"}
      hash-and-comma: {file: "issue#4,final.pdf", reference: "${workspace}/issue#4,final.pdf"}
      file-url: {file: notes.pdf, reference: "file://${workspace}/notes.pdf"}
      encoded-file-url: {file: café menu+1.pdf, reference: "file://${workspace}/caf%C3%A9%20menu+1.pdf"}

  - id: name-in-line
    title: An awkward file name survives a MEDIA line
    rule: media.references
    files: {"${file}": pdf}
    turn:
      - final: "The minutes.\nMEDIA:${reference}"
    expect: {text: The minutes., media: ["${file}"]}
    variants:
      spaces:
        file: club papers/May minutes.pdf
        reference: ${workspace}/club papers/May minutes.pdf
        source: https://github.com/openclaw/openclaw/issues/112421
      quoted-spaces: {file: June minutes (2).pdf, reference: '"${workspace}/June minutes (2).pdf"'}
      non-ascii: {file: протокол.pdf, reference: "${workspace}/протокол.pdf"}
      markup-characters: {file: __draft__/q1_q2_notes.pdf, reference: "${workspace}/__draft__/q1_q2_notes.pdf"}
      file-url: {file: minutes.pdf, reference: "file://${workspace}/minutes.pdf"}

  - id: name-in-action
    title: A message action's upload keeps its name and type
    rule: media.references
    files: {"${file}": "${kind}"}
    turn:
      - message: {message: This week's figures., media: "${workspace}/${file}"}
    expect: {shows: [This week's figures.], media: ["${file}"]}
    variants:
      chinese: {file: 雨量_周报.pdf, kind: pdf, source: "https://github.com/agentscope-ai/QwenPaw/issues/4586"}
      spaces-and-dots: {file: week 3.final.mp3, kind: mp3}

  - id: url-with-query
    title: A query string reaches the server whole, and stays out of the file's name
    rule: media.references
    web: {"https://files.example.com/plan.pdf?v=2&sig=a%2Fb%3D": pdf}
    turn: [final: "${payload}"]
    expect: {text: The plan., media: ["https://files.example.com/plan.pdf?v=2&sig=a%2Fb%3D"]}
    variants:
      field: {payload: {text: The plan., mediaUrl: "https://files.example.com/plan.pdf?v=2&sig=a%2Fb%3D"}}
      line: {payload: "The plan.\nMEDIA:https://files.example.com/plan.pdf?v=2&sig=a%2Fb%3D"}

  - id: image-url
    title: An image's URL needs no extension, and may have a query or brackets
    rule: media.references
    web: {"${url}": png}
    turn:
      - final: "The chart. ![chart](${url})"
    expect: {shows: [The chart.], media: ["${url}"]}
    variants:
      query: {url: "https://charts.example.com/render?w=640&h=480"}
      brackets: {url: "https://charts.example.com/Sales_(2026).png"}

  - id: url-with-encoded-name
    title: A download's name is decoded
    rule: media.references
    web: {"https://files.example.org/r%C3%A9sum%C3%A9%202026.pdf": pdf}
    turn:
      - final: {text: The CV., mediaUrl: "https://files.example.org/r%C3%A9sum%C3%A9%202026.pdf"}
    expect: {text: The CV., media: ["https://files.example.org/r%C3%A9sum%C3%A9%202026.pdf"]}

  - id: download-with-generic-type
    title: A download whose URL and Content-Type say nothing still has its type
    rule: media.references
    source: https://github.com/openclaw/openclaw/pull/113762
    web:
      https://data.example.com/export: {kind: pdf, type: application/octet-stream, filename: rain.pdf}
    turn:
      - final: "The rainfall.\nMEDIA:https://data.example.com/export"
    expect: {text: The rainfall., media: ["https://data.example.com/export"]}
