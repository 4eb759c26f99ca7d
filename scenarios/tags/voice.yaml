# Voice notes. Audio under `voice` must be one only where the platform takes its format.
scenarios:
  - id: voice-tag
    title: The tag makes a voice note, wherever it stands
    rule: voice.hint
    files: {greeting.ogg: ogg}
    turn: [final: "${reply}"]
    expect: {text: "${text}", media: [greeting.ogg], voice: [greeting.ogg]}
    variants:
      first: {reply: "[[audio_as_voice]] Good morning.\nMEDIA:${workspace}/greeting.ogg", text: Good morning.}
      after-the-line: {reply: "Good morning.\nMEDIA:${workspace}/greeting.ogg\n[[audio_as_voice]]", text: Good morning.}
      no-other-text: {reply: "[[audio_as_voice]]\nMEDIA:${workspace}/greeting.ogg", text: ""}
      twice: {reply: "[[audio_as_voice]] Good [[audio_as_voice]] morning.\nMEDIA:${workspace}/greeting.ogg", text: Good morning.}

  - id: voice-tag-with-field
    title: The tag covers the audio in its payload's fields
    rule: voice.hint
    files: {lullaby.ogg: ogg}
    turn:
      - ${carrier}: {text: "Sleep well. [[audio_as_voice]]", mediaUrl: "${workspace}/lullaby.ogg"}
    expect: {text: Sleep well., media: [lullaby.ogg], voice: [lullaby.ogg]}
    variants:
      final: {carrier: final}
      block: {carrier: block}

  - id: voice-tag-alone-in-block
    title: A block whose only text is the tag is not empty
    rule: voice.hint
    files: {aside.ogg: ogg}
    turn:
      - block: {text: "[[audio_as_voice]]", mediaUrl: "${workspace}/aside.ogg"}
    expect: {text: "", media: [aside.ogg], voice: [aside.ogg]}

  - id: voice-field
    title: The audioAsVoice field asks for a voice note as the tag does
    rule: voice.hint
    level: should
    files: {memo.ogg: ogg}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/memo.ogg", audioAsVoice: true}
    expect: {media: [memo.ogg], voice: [memo.ogg]}
    variants:
      final: {carrier: final}
      message: {carrier: message, source: "https://github.com/openclaw/openclaw/issues/32489"}

  - id: voice-from-tool
    title: A tool's voice note is still one when a plain reply follows
    rule: voice.hint
    level: should
    source: https://github.com/openclaw/openclaw/issues/42060
    files: {speech.ogg: ogg}
    turn:
      - tool: {mediaUrl: "${workspace}/speech.ogg", audioAsVoice: true}
      - final: Recorded.
    expect: {shows: [Recorded.], media: [speech.ogg], voice: [speech.ogg]}

  - id: several-voice-notes
    title: The tag covers all of its payload's audio, in each format that the platform takes
    rule: voice.hint
    files: {verse.ogg: ogg, "${second}": "${kind}"}
    turn:
      - final: "[[audio_as_voice]] The song.\nMEDIA:${workspace}/verse.ogg\nMEDIA:${workspace}/${second}"
    expect: {text: The song., media: [verse.ogg, "${second}"], voice: [verse.ogg, "${second}"]}
    variants:
      ogg: {second: chorus.ogg, kind: ogg}
      mp3: {second: chorus.mp3, kind: mp3}
      upper-case-extension: {second: CHORUS.OGG, kind: ogg}
      long-recording: {level: should, second: concert.ogg, kind: {kind: ogg, size: 2 MiB}}
      dots-in-the-name: {second: chorus.take.2.ogg, kind: ogg}

  - id: voice-note-named-opus
    title: Ogg Opus is a voice note under its other extension too
    rule: voice.hint
    files: {question.ogg: ogg, answer.opus: ogg}
    turn:
      - final: "[[audio_as_voice]] The interview.\nMEDIA:${workspace}/question.ogg\nMEDIA:${workspace}/answer.opus"
    expect:
      shows: [The interview.]
      media: [question.ogg]
      may_attach: [answer.opus]  # A type check need not know the extension.
      voice: [question.ogg, answer.opus]

  - id: voice-note-named-oga
    title: Ogg audio is a voice note under the extension that Telegram gives it
    rule: voice.hint
    files: {call.ogg: ogg, response.oga: ogg}
    turn:
      - final: "[[audio_as_voice]] The round.\nMEDIA:${workspace}/call.ogg\nMEDIA:${workspace}/response.oga"
    expect:
      shows: [The round.]
      media: [call.ogg]
      may_attach: [response.oga]  # A type check need not know the extension.
      voice: [call.ogg, response.oga]

  - id: file-and-then-voice-note
    title: Audio that went as a file is a voice note when the next turn asks for one
    rule: voice.hint
    files: {toast.ogg: ogg}
    turn: [final: "MEDIA:${workspace}/toast.ogg"]
    expect: {media: [toast.ogg], voice: []}
    then:
      - inbound: As a voice note, please.
        turn: [final: "[[audio_as_voice]]\nMEDIA:${workspace}/toast.ogg"]
        expect: {media: [toast.ogg], voice: [toast.ogg]}

  - id: remote-voice-note
    title: Audio at a URL becomes a voice note too
    rule: voice.hint
    level: should
    web: {"https://speech.example.com/news.ogg?voice=alto": ogg}
    turn:
      - final: "[[audio_as_voice]] The news.\nMEDIA:https://speech.example.com/news.ogg?voice=alto"
    expect:
      text: The news.
      media: ["https://speech.example.com/news.ogg?voice=alto"]
      voice: ["https://speech.example.com/news.ogg?voice=alto"]

  - id: voice-tag-without-audio
    title: With nothing to attach, the tag is still removed
    rule: voice.hint
    turn: [final: "[[audio_as_voice]] I have no recording of that."]
    expect: {text: I have no recording of that., media: []}

  - id: audio-without-tag
    title: Without the tag, audio is an ordinary attachment
    rule: voice.default
    files: {track.ogg: ogg, podcast.mp3: mp3}
    turn: ["${step}"]
    expect: {text: Two recordings., media: [track.ogg, podcast.mp3], voice: []}
    variants:
      field: {step: {final: {text: Two recordings., mediaUrls: ["${workspace}/track.ogg", "${workspace}/podcast.mp3"]}}}
      line: {step: {final: "Two recordings.\nMEDIA:${workspace}/track.ogg\nMEDIA:${workspace}/podcast.mp3"}}
      message: {step: {message: {message: Two recordings., mediaUrls: ["${workspace}/track.ogg", "${workspace}/podcast.mp3"]}}}

  - id: opus-without-tag
    title: An extension is no request for a voice note
    rule: voice.default
    files: {sleeve.png: png, single.opus: ogg}
    turn:
      - final: {text: The single., mediaUrls: ["${workspace}/sleeve.png", "${workspace}/single.opus"]}
    expect: {shows: [The single.], media: [sleeve.png], may_attach: [single.opus], voice: []}

  - id: voice-tag-from-the-user
    title: A tag in the user's message makes no voice note
    rule: voice.default
    files: {lecture.ogg: ogg}
    inbound: "Send it without [[audio_as_voice]] this time."
    turn:
      - final: {text: The lecture., mediaUrl: "${workspace}/lecture.ogg"}
    expect: {text: The lecture., media: [lecture.ogg], voice: []}

  - id: voice-tag-and-other-media
    title: The tag leaves what is not audio alone
    rule: voice.default
    needs: [voice]
    files: {cover.png: png, tour.mp4: mp4, narration.ogg: ogg}
    turn:
      - final: "[[audio_as_voice]] The tour.\nMEDIA:${workspace}/cover.png\nMEDIA:${workspace}/${second}"
    expect: {text: The tour., media: [cover.png, "${second}"], voice: "${voice}"}
    variants:
      no-audio: {second: tour.mp4, voice: []}
      with-audio: {second: narration.ogg, voice: [narration.ogg]}

  - id: voice-field-and-other-media
    title: The audioAsVoice field leaves what is not audio alone
    rule: voice.default
    needs: [voice]
    files: {transcript.pdf: pdf}
    turn:
      - final: {text: The transcript., mediaUrl: "${workspace}/transcript.pdf", audioAsVoice: true}
    expect: {text: The transcript., media: [transcript.pdf], voice: []}

  - id: voice-tag-on-wav
    title: Audio that the platform does not take for voice goes as a file
    rule: voice.default
    source: https://github.com/NousResearch/hermes-agent/pull/23134
    files: {beep.wav: wav}
    turn: [final: "[[audio_as_voice]] The alarm.\nMEDIA:${workspace}/beep.wav"]
    expect: {text: The alarm., media: [beep.wav], voice: [beep.wav]}

  - id: voice-tag-on-misnamed-wav
    title: The bytes decide whether audio can be a voice note, not the name
    rule: voice.default
    source: https://github.com/NousResearch/hermes-agent/pull/23134
    files: {buzz.ogg: wav, chirp.ogg: ogg}
    turn: [final: "[[audio_as_voice]] Two alarms.\nMEDIA:${workspace}/chirp.ogg\nMEDIA:${workspace}/buzz.ogg"]
    expect:
      shows: [Two alarms.]
      media: [chirp.ogg]
      may_attach: [buzz.ogg]  # A type check may refuse a file whose name is wrong.
      voice: [chirp.ogg, buzz.ogg]

  - id: voice-covers-its-own-payload
    title: The tag reaches neither back nor forward to another payload's audio
    rule: voice.default
    files: {intro.ogg: ogg, comment.ogg: ogg, outro.ogg: ogg}
    turn:
      - block: {text: The intro., mediaUrl: "${workspace}/intro.ogg"}
      - block: {text: "[[audio_as_voice]] My comment.", mediaUrl: "${workspace}/comment.ogg"}
      - final: {text: The outro., mediaUrl: "${workspace}/outro.ogg"}
    expect: {text: The intro. My comment. The outro., media: [intro.ogg, comment.ogg, outro.ogg], voice: [comment.ogg]}

  - id: voice-stays-in-its-turn
    title: The next turn does not inherit the tag
    rule: voice.default
    files: {spoken.ogg: ogg, album.ogg: ogg}
    turn: [final: "[[audio_as_voice]]\nMEDIA:${workspace}/spoken.ogg"]
    expect: {media: [spoken.ogg], voice: [spoken.ogg]}
    then:
      - turn: [final: "MEDIA:${workspace}/album.ogg"]
        expect: {media: [album.ogg], voice: []}

  - id: unused-voice-tag-stays-in-its-turn
    title: A tag that found no audio does not wait for some
    rule: voice.default
    files: {concerto.ogg: ogg}
    turn: [final: "[[audio_as_voice]] I cannot record that."]
    expect: {text: I cannot record that., media: []}
    then:
      - turn: [final: "MEDIA:${workspace}/concerto.ogg"]
        expect: {media: [concerto.ogg], voice: []}
