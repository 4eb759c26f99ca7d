# Tags that are only being talked about.
scenarios:
  - id: reply-tag-in-code
    title: A reply tag in code is shown, and directs nothing
    rule: code.inert
    turn: [final: "${before}[[reply_to:${earlier}]]${after}"]
    expect: {text: "${before}[[reply_to:${earlier}]]${after}", reply_to: none}
    variants:
      inline: {before: "Write `", after: "` to quote it."}
      double-backticks: {before: "Write ``a ` and ", after: "`` to quote it."}
      double-backticks-alone: {before: "Write ``", after: "`` to quote it."}
      fence: {before: "Write:\n```\n", after: "\n```"}
      tildes: {before: "Write:\n~~~\n", after: "\n~~~"}
      indented: {before: "Write:\n\n    ", after: "\n\nThat quotes it."}
      tab: {before: "Write:\n\n\t", after: "\n\nThat quotes it."}
      unclosed-fence: {before: "Write:\n```\n", after: ""}
      span-that-ends-in-a-backslash: {before: "Write `", after: " \\` to quote it."}
      after-non-ascii-text: {before: "返信するときは、文の初めに次のように書きます 🙂 `", after: "` That quotes it."}
      second-indented-line: {before: "Write:\n\n    first line\n    ", after: "\n\nThat quotes it."}
      indented-fence: {before: "Write:\n\n  ~~~\n  ", after: "\n  ~~~"}
      fence-in-a-list: {before: "1. Write:\n\n    ~~~\n    ", after: "\n    ~~~"}
      fence-with-attributes: {before: "Write:\n```c++ title=\"reply\"\nfirst line\n\n", after: "\n```"}
      fence-in-a-longer-fence: {before: "~~~~\n~~~\n", after: "\n~~~\n~~~~"}
      false-ends-of-a-fence: {before: "~~~\n```\n~~~text\n    ~~~\nrule = ~~~\n", after: "\n~~~"}
      crlf-fence: {before: "Write:\r\n~~~\r\n", after: "\r\n~~~"}

  - id: reply-tag-in-a-span-over-two-lines
    title: A code span may go on to the next line
    rule: code.inert
    turn: [final: "Write `first\nthen [[reply_to:${earlier}]]` to quote it."]
    # The line break may be shown as a space.
    expect: {shows: [Write, "[[reply_to:${earlier}]]", to quote it.], reply_to: none}

  - id: voice-tag-in-code
    title: A voice tag in code is shown, and the audio is an ordinary attachment
    rule: code.inert
    files: {example.ogg: ogg}
    turn: [final: "${before}[[audio_as_voice]]${after}\nMEDIA:${workspace}/example.ogg"]
    expect: {text: "${before}[[audio_as_voice]]${after}", media: [example.ogg], voice: []}
    variants:
      inline: {before: "Add `", after: "` for a voice note."}
      fence: {before: "Add:\n```\n", after: "\n```"}

  - id: tag-in-code-in-block
    title: Code is inert in a block too
    rule: code.inert
    turn:
      - block: "Use `[[reply_to:${earlier}]]` or `[[audio_as_voice]]`."
    expect: {text: "Use `[[reply_to:${earlier}]]` or `[[audio_as_voice]]`.", reply_to: none}

  - id: same-tag-live-and-in-code
    title: Removing a live tag leaves its copy in code
    rule: code.inert
    turn: [final: "[[reply_to_current]] I began with `[[reply_to_current]]` just now."]
    expect: {text: "I began with `[[reply_to_current]]` just now.", reply_to: current}

  - id: same-tag-in-code-and-then-live
    title: A copy in code neither hides the live tag after it nor goes with it
    rule: code.inert
    files: {demo.ogg: ogg}
    turn: [final: "I add `[[audio_as_voice]]` like so. [[audio_as_voice]]\nMEDIA:${workspace}/demo.ogg"]
    expect: {text: "I add `[[audio_as_voice]]` like so.", media: [demo.ogg], voice: [demo.ogg]}

  - id: code-after-live-tags
    title: Code is still code once the tags before it are gone
    rule: media.lines-inert
    needs: [reply-tags]
    files: {a.png: png}
    turn: [final: "[[reply_to:${earlier}]] Write:\n```\nMEDIA:a.png\n```"]
    expect: {text: "Write:\n```\nMEDIA:a.png\n```", media: [], reply_to: "${earlier}"}

  - id: tag-beside-code
    title: A tag that is near code, but not in it, is live
    rule: reply.explicit
    turn: [final: "${before}[[reply_to:${earlier}]]${after}"]
    expect: {text: "${before}${after}", reply_to: "${earlier}"}
    variants:
      between-spans: {before: "Run `make` ", after: " and then `make test`."}
      after-a-fence: {before: "```\nmake\n```\n", after: " That builds it."}
      after-a-stray-backtick: {before: "The ` key is stuck. ", after: " Try another."}
      touching-a-span: {before: "", after: "`make` builds it."}
      after-a-longer-closing-fence: {before: "```\nmake\n```` \n", after: " That builds it."}
      after-an-indented-fence: {before: "Run:\n\n  ```\n  make\n  ```\n\n", after: " That builds it."}
      after-code-in-three-backticks: {before: "```make``` builds it.\n\n", after: " Try that."}
      in-a-nested-list: {level: should, before: "- Build\n    - Run make. ", after: ""}
