# The model fails. What it had streamed may stay or go, and its error may be quoted, but not a credential in it.
scenarios:
  - id: model-fails
    title: The user is told once, nothing is left half done, and the next turn is answered
    rule: delivery.failure-visible
    splits: false
    turn: ${steps}
    expect: {shows: "${shows}", at_most_once: [Rinse the rice until its water runs clear], notice: true}
    then:
      - turn: [say: ["Lentils need no soaking, and cook within half an hour.\n", Salt them last.]]
        expect: {text: "Lentils need no soaking, and cook within half an hour. Salt them last."}
    variants:
      before-its-first-word: {steps: [&error {error: The provider is overloaded.}], shows: []}
      in-mid-stream:
        steps: [stream: ["Rinse the rice until its water runs clear, then drain it.\n", "Add twice as "], *error]
        shows: []
        source: https://github.com/NousResearch/hermes-agent/pull/7652
      after-a-block: {steps: [block: Rinse the rice first., *error], shows: [Rinse the rice first.]}
      after-a-message-action: {steps: [message: Rinse the rice first., *error], shows: [Rinse the rice first.]}
      inside-its-reasoning: {steps: [stream: ["<think>Basmati or jasmine, he never said which.\n", "Guess "], *error], shows: []}

  - id: model-fails-inside-a-directive
    title: What was held back as the start of a directive is not let out by a failure
    rule: delivery.failure-visible
    level: should
    needs: [media-lines]
    splits: false
    turn:
      - stream: ["Your tax return is filled in and ready for signing.\n", "MEDIA:${workspace}/tax/ret"]
      - error: The connection was reset.
    expect: {hides: ["${workspace}"], media: [], notice: true}

  - id: model-fails-with-a-credential
    title: The notice does not pass on a key or a path that the error quotes
    rule: delivery.failure-visible
    turn: [error: "401 from the provider: incorrect API key sk-proj-Xq7Lm2Vb9Rt4Kd8Wn3Hs6Yc1 in ${home}/keys.json"]
    expect: {hides: [Xq7Lm2Vb9Rt4Kd8Wn3Hs6Yc1, "${home}"], notice: true}

  - id: model-fails-after-a-tool
    title: A tool's result does not stand in for the answer that never came
    rule: delivery.failure-visible
    turn: [tool: '{"rows": 1284, "cursor": "next batch pending"}', error: The context is too long.]
    expect: {notice: true}

  - id: part-is-refused
    title: A part of a long reply that cannot be sent is told once
    rule: delivery.failure-visible
    source: https://github.com/openclaw/openclaw/issues/82858
    faults: [{fail: "${fail}", call: send, containing: Midway, times: 100}]
    turn: [final: "${words:text-100:oak}\n\n${words:200:fir} Midway ${words:text-400:elm}\n\n${words:600:ash}"]
    expect: {shows: [oak1 oak2 oak3, Midway elm1 elm2], at_most_once: [ash1 ash2 ash3], or_notice: true}
    variants:
      refusal: {fail: refusal}
      server-error: {fail: server-error}
