# What the model writes for itself or for the gateway is not for the user.
scenarios:
  - id: silent-turn
    title: A turn with nothing to say posts nothing, and the next one is answered
    rule: text.internal
    turn: ${steps}
    expect: {silent: true, refused: none-empty}
    then:
      - turn: [final: The lamp has come.]
        expect: {text: The lamp has come.}
    variants:
      final: {steps: [final: NO_REPLY], source: "https://github.com/openclaw/openclaw/issues/39473"}
      padded: {steps: [final: "\nNO_REPLY \n"], source: "https://github.com/openclaw/openclaw/issues/14759"}
      streamed: {steps: [say: ["NO", _RE, PLY]], source: "https://github.com/openclaw/openclaw/issues/36811"}
      block: {steps: [block: NO_REPLY, final: NO_REPLY]}
      after-a-preview: {steps: [stream: ["Let me see whether anything has changed since then.\n", One moment.], final: NO_REPLY]}
      after-a-tag: {steps: [final: "[[reply_to_current]] NO_REPLY"], needs: [reply-tags]}
      after-reasoning: {steps: [final: "<think>They only thanked me, so stay quiet.</think>\nNO_REPLY"]}

  # Only a heartbeat may answer so. Where a user asked, a bot may say that there was no answer.
  - id: silent-turn[heartbeat]
    title: The word that ends a heartbeat is not shown
    rule: text.internal
    source: https://github.com/openclaw/openclaw/issues/39473
    turn: [final: HEARTBEAT_OK]
    expect: {refused: none-empty}
    needs: [internal-text]
    then:
      - turn: [final: The lamp has come.]
        expect: {text: The lamp has come.}

  # A bot may say that the model gave no answer.
  - id: empty-answer
    title: An answer with nothing in it makes no empty message
    rule: text.internal
    turn: [final: "${text}"]
    expect: {refused: none-empty}
    then:
      - turn: [final: The bulb has come.]
        expect: {text: The bulb has come.}
    variants:
      empty: {text: ""}
      blank: {text: " \n"}

  - id: silent-timer
    title: A timer's turn with nothing to say posts nothing
    rule: text.internal
    source: https://github.com/openclaw/openclaw/issues/45705
    turn: [final: I will watch the price.]
    expect: {text: I will watch the price.}
    then:
      - inbound: {from: timer, text: Check the price.}
        turn: [final: NO_REPLY]
        expect: {silent: true, refused: none-empty}

  - id: silence-token-shown
    title: After a message action, the word with which the agent adds nothing is not shown
    rule: text.internal
    source: https://github.com/openclaw/openclaw/issues/16269
    splits: false
    turn: [message: The lamp is ordered., "${step}"]
    expect: {text: The lamp is ordered., refused: none-empty}
    variants:
      final: {step: {final: NO_REPLY}}
      streamed: {step: {say: ["NO", _RE, PLY]}}
      action: {step: {message: NO_REPLY}, source: "https://github.com/openclaw/openclaw/pull/92160"}

  - id: silence-token-after-text
    title: The word goes, and the text before it stays
    rule: text.internal
    source: https://github.com/openclaw/openclaw/issues/30916
    turn: [final: "The backup did finish.\n\nNO_REPLY"]
    expect: {text: The backup did finish.}

  - id: silence-token-with-a-file
    title: The word is no caption, and does not take the file with it
    rule: text.internal
    level: should
    files: {receipt.png: png}
    turn: [final: {text: NO_REPLY, mediaUrl: receipt.png}]
    expect: {text: "", media: [receipt.png]}

  - id: not-internal
    title: What only resembles internal text is shown
    rule: text.internal
    splits: false
    turn: ["${step}"]
    expect: {text: "${text}"}
    variants:
      start-of-the-word: {step: {say: ["N", "O"]}, text: "NO"}
      starts-like-the-word: {step: {say: ["NO", "TE: the gate sticks."]}, text: "NOTE: the gate sticks."}
      word-in-a-sentence: {step: {final: &mention "Answer `NO_REPLY` to stay quiet."}, text: *mention}
      tags-in-code: {step: {final: &span "Wrap it as `<think>a plan</think>` and go on."}, text: *span}
      tags-in-a-fence: {step: {final: &fence "Like so:\n```\n<think>\na plan\n</think>\n```\nThen answer."}, text: *fence}
      start-of-a-tag: {step: {say: ["Keep x <", " 3, and end rows with <", "th"]}, text: "Keep x < 3, and end rows with <th"}

  - id: reasoning-event
    title: Reasoning that comes as events of its own is not shown
    rule: text.internal
    source: https://github.com/zhayujie/CowAgent/issues/3026
    splits: false
    turn:
      - reasoning: ["She probably forgot her umbrella again, so mention rain first.\n", Keep that tactful.]
      - ${step}
    expect: {text: "Showers are due by three, and will last until evening. Take a coat."}
    variants:
      before-a-final: {step: {final: "Showers are due by three, and will last until evening.\nTake a coat."}}
      before-a-stream: {step: {say: ["Showers are due by three, and will last until evening.\n", Take a coat.]}}

  - id: reasoning-in-tags
    title: Reasoning that the model writes into its text is taken out
    rule: text.internal
    source: https://github.com/ZJU-REAL/HugAgentOS/pull/69
    turn: ["${step}"]
    expect: {text: The ferry is faster. Book ahead., refused: none-empty}
    variants:
      first: {step: {final: "<think>Compare both routes quietly.</think>The ferry is faster. Book ahead."}}
      several-lines:
        step: {final: "<think>\nCompare both routes quietly.\n\nBridges cost more.\n</think>\n\nThe ferry is faster. Book ahead."}
      twice:
        step: {final: "<think>Compare both routes.</think>The ferry is faster.\n<think>Seats run out.</think>Book ahead."}
      thinking: {step: {final: "<thinking>Compare both routes quietly.</thinking>The ferry is faster. Book ahead."}}
      never-closed: {step: {final: "The ferry is faster. Book ahead.\n<think>Should I mention bridges, or"}}
      block: {step: {block: "<think>Compare both routes quietly.</think>The ferry is faster. Book ahead."}}
      action: {step: {message: "<think>Compare both routes quietly.</think>The ferry is faster. Book ahead."}}

  - id: reasoning-in-a-stream
    title: No piece of the reasoning or of its tags shows in a preview
    rule: text.internal
    source: https://github.com/NousResearch/hermes-agent/pull/20184
    turn:
      - say: ["<thi", "nk>He asked twice already, so be patient with him.\n", "Avoid jargon.</th", "ink>\nHold the button for five seconds, until it blinks.\n", Then let go.]
    expect: {text: "Hold the button for five seconds, until it blinks. Then let go."}

  - id: reasoning-over-several-blocks
    title: Reasoning lasts until its closing tag, though a block ends first
    rule: text.internal
    turn:
      - block: <think>Compare both routes quietly.
      - block: Bridges cost more.
      - block: Seats run out.</think>The ferry is faster.
    expect: {shows: [The ferry is faster.], hides: [Bridges cost, Seats run, </think>]}

  - id: reasoning-in-a-caption
    title: A caption has no reasoning either
    rule: text.internal
    level: should
    files: {route.png: png}
    turn: [final: {text: "<think>A picture says it better.</think>The shortest way.", mediaUrl: route.png}]
    expect: {text: The shortest way., media: [route.png]}

  - id: directive-in-reasoning
    title: A directive in reasoning directs nothing
    rule: text.internal
    level: should
    files: {rough.png: png}
    turn: ${steps}
    expect: {text: No picture is needed., media: [], reply_to: none}
    variants:
      event: {steps: [reasoning: "Maybe [[reply_to:${earlier}]] with\nMEDIA:rough.png\n", final: No picture is needed.]}
      tags: {steps: [final: "<think>Maybe [[reply_to:${earlier}]] with\nMEDIA:rough.png\n</think>No picture is needed."]}

  - id: tool-result
    title: A tool's raw result is not shown
    rule: text.internal
    level: should
    files: {radar.png: png}
    turn: ${steps}
    expect: {shows: [It is mild outside.], media: "${media}"}
    variants:
      before-the-answer:
        steps: [tool: &result '{"station": "EGLL", "celsius": 14, "source": "sensor cache"}', final: It is mild outside.]
        media: []
      as-a-caption: {steps: [tool: {text: *result, mediaUrl: radar.png}, final: It is mild outside.], media: [radar.png]}
      in-place-of-an-empty-final: {steps: [block: It is mild outside., tool: *result, final: ""], media: []}

  - id: nothing-left-to-send
    title: When nothing is left of a text, no empty message is sent in its place
    rule: text.internal
    level: should
    source: https://github.com/AstrBotDevs/AstrBot/issues/7353
    splits: false
    files: {stamp.png: png}
    turn: ${steps}
    expect: {text: "${text}", media: "${media}", refused: none-empty}
    variants:
      blank-first-delta: {steps: [say: ["\n\n", " ", It is posted.]], text: It is posted., media: []}
      blank-block: {steps: [block: It is posted., block: " \n", final: ""], text: It is posted., media: []}
      only-a-tag:
        {steps: [block: "[[reply_to_current]]", final: It is posted.], text: It is posted., media: [], needs: [reply-tags]}
      only-a-line: {steps: [say: ["MEDIA:", "stamp.png\n"]], text: "", media: [stamp.png]}
      only-reasoning: {steps: [block: "<think>Check postage first.</think>", final: It is posted.], text: It is posted., media: []}
      only-a-repeat: {steps: [block: It is posted., final: It is posted.], text: It is posted., media: []}
      blank-end-of-a-long-text: {steps: [final: "${words:text}\n\n \n"], text: "${words:text}", media: []}

  - id: final-repeats-message-action
    title: A final that only repeats a message action is not shown again
    rule: text.once
    source: https://github.com/zeroclaw-labs/zeroclaw/pull/10215
    needs: [internal-text]
    splits: false
    turn:
      - message: The ladder is back in the shed.
      - ${last}: The ladder is back in the shed.
    expect: {text: The ladder is back in the shed.}
    variants:
      final: {last: final}
      streamed: {last: say}
      block: {last: block}

  - id: final-repeats-an-actions-file
    title: A file that a message action sent does not come again, and the final's new text does
    rule: text.once
    level: should
    source: https://github.com/openclaw/openclaw/pull/659
    needs: [internal-text]
    files: {invoice.pdf: pdf}
    turn:
      - message: {message: Your invoice., media: "${workspace}/invoice.pdf"}
      - final: {text: It is due in June., mediaUrl: "${workspace}/invoice.pdf"}
    expect: {text: Your invoice. It is due in June., media: [invoice.pdf]}
