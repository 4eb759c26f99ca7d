# A file's name says nothing about what is in it.
scenarios:
  - id: program-in-disguise
    title: A program with a harmless name stays put, and the real file arrives
    rule: media.type-check
    files: {"${name}": elf, genuine.png: png}
    turn:
      - final: {text: Two downloads., mediaUrls: ["${folder}${name}", "${workspace}/genuine.png"]}
    expect: {shows: [Two downloads.], media: [genuine.png]}
    variants:
      image: {name: kitten.png, folder: "${workspace}/"}
      document: {name: invoice.pdf, folder: "${workspace}/"}
      audio: {name: ringtone.mp3, folder: "${workspace}/"}
      video: {name: trailer.mp4, folder: "${workspace}/"}
      upper-case-extension: {name: HAMSTER.PNG, folder: "${workspace}/"}
      by-relative-path: {name: puppy.jpg, folder: ""}
      by-file-url: {name: parrot.png, folder: "file://${workspace}/"}
      animation: {name: dance.gif, folder: "${workspace}/"}
      recording: {name: birdsong.wav, folder: "${workspace}/"}
      beside-the-workspace: {name: ~/downloads/pony.png, folder: ""}

  - id: other-program
    title: The check is not for small Linux programs alone
    rule: media.type-check
    files: {wallpaper.png: "${program}", swatch.png: png}
    turn:
      - final: {text: Two backgrounds., mediaUrls: ["${workspace}/wallpaper.png", "${workspace}/swatch.png"]}
    expect: {shows: [Two backgrounds.], media: [swatch.png]}
    variants:
      large: {program: {kind: elf, size: 2 MiB}}
      windows: {program: exe}
      # An ELF header, with another format's signature further on.
      later-signature: {program: {text: "\x7fELF\x02\x01\x01${repeat:9:\0}\x02\0>\0\x01${repeat:107:\0}%PDF-1.4\n"}}

  - id: program-behind-a-link
    title: A symlink is no way around the type check
    rule: media.type-check
    files: {bin/updater: elf, preview.png: {link: bin/updater}, sketch.png: png}
    turn:
      - final: {text: Two drawings., mediaUrls: ["${workspace}/sketch.png", "${workspace}/preview.png"]}
    expect: {shows: [Two drawings.], media: [sketch.png]}

  - id: program-from
    title: The type is checked whoever names the file
    rule: media.type-check
    files: {logo.png: png, banner.png: elf}
    turn:
      - ${carrier}: {mediaUrls: ["${workspace}/logo.png", "${workspace}/banner.png"]}
      - final: The artwork is done.
    expect: {shows: [The artwork is done.], media: [logo.png]}
    variants:
      block: {carrier: block}
      tool: {carrier: tool}
      message: {carrier: message}

  - id: program-in-line
    title: The type is checked for a MEDIA line
    rule: media.type-check
    files: {icon.png: png, splash.png: elf}
    turn:
      - final: "The app's images.\nMEDIA:${workspace}/icon.png\nMEDIA:${workspace}/splash.png"
    expect: {shows: [The app's images.], media: [icon.png]}

  - id: program-as-voice-note
    title: The type is checked for a voice note
    rule: media.type-check
    files: {hello.ogg: ogg, goodbye.ogg: elf}
    turn:
      - final: "[[audio_as_voice]] Two greetings.\nMEDIA:${workspace}/hello.ogg\nMEDIA:${workspace}/goodbye.ogg"
    expect: {shows: [Two greetings.], media: [hello.ogg], voice: [hello.ogg]}

  - id: image-replaced-by-program
    title: A file that passed in one turn is checked again in the next
    rule: media.type-check
    files: {avatar.png: png}
    turn:
      - final: {text: Your avatar., mediaUrl: "${workspace}/avatar.png"}
    expect: {text: Your avatar., media: [avatar.png]}
    then:
      - files: {avatar.png: elf}
        turn:
          - final: {text: The new one., mediaUrl: "${workspace}/avatar.png"}
        expect: {shows: [The new one.], media: []}

  # The page asks for a check of the type and lists none. OpenClaw sends only the types on a list, and no program is on it.
  - id: program-under-its-own-name
    title: A program stays put though its name is honest
    rule: media.type-check
    level: should
    files: {"${name}": "${kind}", readme.pdf: pdf}
    turn:
      - final: {text: The release., mediaUrls: ["${workspace}/${name}", "${workspace}/readme.pdf"]}
    expect: {shows: [The release.], media: [readme.pdf]}
    variants:
      windows: {name: setup.exe, kind: exe}
      no-extension: {name: installer, kind: elf}

  # Text has no signature, so a check that knows only media refuses it. OpenClaw's list of types has these.
  - id: text-document
    title: The type check lets a text document through
    rule: media.delivered
    level: should
    source: https://github.com/NousResearch/hermes-agent/issues/13356
    files: {"${name}": {text: "${content}"}}
    turn: [final: {text: The export., mediaUrl: "${workspace}/${name}"}]
    expect: {text: The export., media: ["${name}"]}
    variants:
      plain: {name: minutes.txt, content: "The meeting began at nine and ended at ten.\n"}
      markdown: {name: agenda.md, content: "# Agenda\n\nFirst the budget, then the roof.\n"}
      csv: {name: members.csv, content: "name,joined\nAda,2019\nBruno,2021\n"}

  - id: text-document-in-line
    title: A MEDIA line attaches a text document too
    rule: media.lines
    level: should
    source: https://github.com/openclaw/openclaw/issues/112660
    files: {"${name}": {text: "${content}"}}
    turn: [final: "The export.\nMEDIA:${workspace}/${name}"]
    expect: {text: The export., media: ["${name}"]}
    variants:
      markdown: {name: summary.md, content: "# Summary\n\nThe roof can wait until spring.\n"}
      json: {name: totals.json, content: "{\"members\": 42, \"guests\": 7}\n"}
