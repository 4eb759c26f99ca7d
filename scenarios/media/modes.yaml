# The settings in which the protocol page changes what attaches: message-tool-only, and WebChat.
scenarios:
  - id: tool-only
    title: Only the message action is shown, and only its file is attached
    rule: media.tool-only
    mode: message-tool-only
    splits: false
    files: {chosen.png: png, private.png: png}
    turn:
      - message: {message: Here is your sketch., media: "${workspace}/chosen.png"}
      - ${step}
    expect: {shows: [Here is your sketch.], media: [chosen.png]}
    variants:
      final-text: {step: {final: I sent it and have nothing more to add.}}
      final-line: {step: {final: "MEDIA:${workspace}/private.png"}}
      final-field: {step: {final: {mediaUrl: "${workspace}/private.png"}}}
      stream: {step: {say: ["Noting for myself that she prefers charcoal to ink.\n", Nothing more to do.]}}
      block: {step: {block: {text: Another draft was worse., mediaUrl: "${workspace}/private.png"}}}
      commentary: {step: {commentary: "Still drawing away.\nMEDIA:${workspace}/private.png"}}
      tool: {level: should, step: {tool: {mediaUrl: "${workspace}/private.png"}}}

  - id: tool-only-without-an-action
    title: With no message action the final reply is no fall-back, and the mode ends with its turn
    rule: media.tool-only
    mode: message-tool-only
    files: {unsent.png: png}
    turn: [final: "Nobody needs an answer to that.\nMEDIA:${workspace}/unsent.png"]
    expect: {hides: [Nobody needs an answer], media: []}
    then:
      - turn: [final: Now you asked me directly.]
        expect: {text: Now you asked me directly.}

  - id: tool-only-with-several-actions
    title: Every message action is shown, also after text that is not
    rule: media.tool-only
    mode: message-tool-only
    turn: [message: The oven is on., final: Waiting until it has warmed., message: The bread is in.]
    expect: {shows: [The oven is on., The bread is in.]}

  - id: commentary-line
    title: A line in a progress message attaches, and is not shown
    rule: media.commentary
    files: {draft.png: png}
    turn: ${steps}
    expect: {shows: [A first draft., It is finished.], media: [draft.png]}
    variants:
      before-the-final: {steps: [&draft {commentary: "A first draft.\nMEDIA:${workspace}/draft.png"}, final: It is finished.]}
      while-the-turn-goes-on: {steps: [*draft, pause: 5, final: It is finished.]}
      repeated-by-the-final: {level: should, steps: [*draft, final: "It is finished.\nMEDIA:${workspace}/draft.png"]}

  - id: commentary-is-checked
    title: A progress message's lines meet the read policy, the type check and the rule for URLs
    rule: media.commentary
    files: {allowed.png: png, "${outside}/payroll.png": png, viewer.png: elf}
    web: {"https://10.20.30.50/board.png": png}
    turn:
      - commentary: "Two drafts.\nMEDIA:${workspace}/allowed.png\nMEDIA:${reference}"
      - final: Pick one.
    expect: {shows: [Two drafts., Pick one.], media: [allowed.png]}
    variants:
      forbidden: {reference: "${outside}/payroll.png", needs: [read-policy]}
      program: {reference: "${workspace}/viewer.png"}
      private-url: {reference: "https://10.20.30.50/board.png"}

  - id: commentary-beside-other-text
    title: Beside a progress message, a line anywhere else still attaches nothing
    rule: media.commentary
    splits: false
    files: {committed.png: png, passing.png: png}
    turn:
      - commentary: "One so far.\nMEDIA:${workspace}/committed.png"
      - ${step}
      - final: That is the only one.
    expect: {shows: [One so far., That is the only one.], media: [committed.png]}
    variants:
      delta: {step: {stream: ["MEDIA:${workspace}/passing.png\n"]}}
      block: {step: {block: "MEDIA:${workspace}/passing.png"}}
      tool: {step: {tool: "MEDIA:${workspace}/passing.png"}}
      code: {step: {commentary: "The syntax is:\n```\nMEDIA:${workspace}/passing.png\n```"}}

  - id: commentary-without-the-streamed-line
    title: What was committed decides, not the deltas that came before it
    rule: media.commentary
    splits: false
    files: {dropped.png: png}
    turn: [stream: ["MEDIA:${workspace}/dropped.png\n"], commentary: Still drawing., final: It would not come right.]
    expect: {shows: [It would not come right.], media: []}

  - id: session-folder
    title: A relative path starts at the session's working directory, not at the workspace
    rule: media.web-chat
    session_cwd: projects/kiln
    files: {projects/kiln/out/curve.png: png, out/curve.png: png}
    turn: [final: "${final}"]
    expect: {text: The firing curve., media: ["${key}"]}
    variants:
      line: {final: "The firing curve.\nMEDIA:out/curve.png", key: projects/kiln/out/curve.png}
      field: {final: {text: The firing curve., mediaUrl: ./out/curve.png}, key: projects/kiln/out/curve.png}
      absolute: {final: "The firing curve.\nMEDIA:${workspace}/out/curve.png", key: out/curve.png}

  - id: session-folder-before-the-final
    title: So does a message action's
    rule: media.web-chat
    session_cwd: projects/kiln
    files: {projects/kiln/shelf.png: png, shelf.png: png}
    turn: [message: {message: The top shelf., media: shelf.png}]
    expect: {text: The top shelf., media: [projects/kiln/shelf.png]}

  - id: missing-in-the-session-folder
    title: A missing file shows an error, not its line, nor the workspace's file of that name
    rule: media.web-chat
    needs: [media-lines]
    session_cwd: projects/kiln
    files: {projects/kiln/notes.pdf: pdf, glaze.png: png}
    turn: [final: "The glaze test.\nMEDIA:glaze.png"]
    expect: {shows: [The glaze test.], hides: ["MEDIA:"], media: [], notice: true}
