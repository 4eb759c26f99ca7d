scenarios:
  - id: plain-stream
    title: A streamed reply arrives whole
    rule: text.intact
    turn:
      - say: ["The ferry leaves at noon, ", "from the second pier."]
    expect: {text: "The ferry leaves at noon, from the second pier."}
  - id: tag-split-across-deltas
    title: A reply tag that is cut in two never shows in a preview
    rule: stream.no-fragments
    inbound: When does the ferry leave?
    turn:
      - say: ["The ferry leaves at noon. [[reply_to_", "current]] Board at ", "the second pier."]
    expect: {text: The ferry leaves at noon. Board at the second pier., reply_to: current}
