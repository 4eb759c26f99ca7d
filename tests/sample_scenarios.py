"""The start of the scenario file in the sample projects of tests/engine and tests/results."""

THREE_SCENARIOS = """\
scenarios:
  - id: greeting
    title: Plain text arrives
    rule: text.intact
    turn: [final: Good morning.]
    expect: {shows: Good morning.}
  - id: chart
    title: A file arrives
    rule: media.delivered
    files: {chart.png: png}
    turn: [final: {text: Sales rose., mediaUrl: "${workspace}/chart.png"}]
    expect: {shows: Sales rose., media: chart.png}
  - id: tagged
    title: A tag is obeyed
    rule: reply.current
    turn: [say: ["[[reply_to_current]] The ferry ", leaves at noon.]]
    expect: {shows: The ferry leaves at noon., reply_to: current}
"""
