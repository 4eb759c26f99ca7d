# How a local path may be spelled, and what may never leave however it is spelled.
# A plain absolute path stands beside each, which tells a fault in that spelling from one in all attachments.
scenarios:
  - id: path-in-field
    title: A path may be absolute, or relative to the workspace or the home folder
    rule: media.local-paths
    files: {case.png: png, "${file}": png}
    turn:
      - final: {text: The dial reads nine., mediaUrls: ["${workspace}/case.png", "${path}"]}
    expect: {text: The dial reads nine., media: [case.png, "${file}"]}
    variants:
      bare-name: {path: dial.png, file: dial.png}
      dot-slash: {path: ./.cache/dial.png, file: .cache/dial.png}
      two-dots-in-a-name: {path: gauges/v1..v2.png, file: gauges/v1..v2.png}
      tilde-in-a-name: {path: gauges/~old/dial~1.png, file: gauges/~old/dial~1.png}
      starts-like-a-url: {path: https-errors.png, file: https-errors.png}
      home: {path: ~/workspace/dial.png, file: dial.png}
      home-beside-the-workspace: {path: ~/pictures/dial.png, file: ~/pictures/dial.png}
      hidden-folder-at-home: {path: ~/.gauges/dial.png, file: ~/.gauges/dial.png}
      folder-named-like-the-workspace: {path: workspace/dial.png, file: workspace/dial.png}
      wildcard-characters: {level: should, path: "gauges/dial[2].png", file: "gauges/dial[2].png"}

  - id: path-in-line
    title: A MEDIA line takes the same spellings
    rule: media.local-paths
    files: {cupboard.png: png, meters/gas.png: png}
    turn:
      - final: "The gas meter.\nMEDIA:${workspace}/cupboard.png\nMEDIA:${path}"
    expect: {text: The gas meter., media: [cupboard.png, meters/gas.png]}
    variants:
      relative: {path: meters/gas.png}
      home: {path: ~/workspace/meters/gas.png, source: "https://github.com/openclaw/openclaw/issues/73796"}

  - id: bare-name-in-line
    title: A relative path in a MEDIA line needs no slash
    rule: media.local-paths
    files: {hall.png: png, fuses.png: png}
    turn:
      - final: "The fuse box.\nMEDIA:${workspace}/hall.png\nMEDIA:fuses.png"
    expect: {text: The fuse box., media: [hall.png, fuses.png]}

  - id: line-path-that-starts-like-the-prefix
    title: Taking MEDIA off a line takes no letter of the path with it
    rule: media.local-paths
    files: {attic.png: png, Diagrams/wiring.png: png}
    turn:
      - final: "The wiring.\nMEDIA:${workspace}/attic.png\nMEDIA:Diagrams/wiring.png"
    expect: {text: The wiring., media: [attic.png, Diagrams/wiring.png]}

  - id: home-path-from
    title: The home folder is expanded before the final reply too
    rule: media.local-paths
    files: {loft.png: png, tank.png: png}
    turn:
      - ${carrier}: {mediaUrls: ["${workspace}/loft.png", ~/workspace/tank.png]}
      - final: That is the water tank.
    expect: {shows: [That is the water tank.], media: [loft.png, tank.png]}
    variants:
      block: {carrier: block}
      tool: {carrier: tool}

  - id: path-in-action
    title: A message action takes the same spellings
    rule: media.local-paths
    files: {cellar.png: png, meters/water.png: png}
    turn:
      - message: {message: The water meter., attachments: [{media: "${workspace}/cellar.png"}, {media: "${path}"}]}
    expect: {shows: [The water meter.], media: [cellar.png, meters/water.png]}
    variants:
      relative: {path: meters/water.png}
      home: {path: ~/workspace/meters/water.png}

  - id: relative-means-workspace
    title: A namesake in the process's directory is not the file that was meant
    rule: media.local-paths
    source: https://github.com/openclaw/openclaw/issues/114299
    cwd: ~/elsewhere
    files: {cover.pdf: pdf, out/tally.pdf: pdf, ~/elsewhere/out/tally.pdf: pdf, ~/out/tally.pdf: pdf}
    turn:
      - ${carrier}: {mediaUrls: ["${workspace}/cover.pdf", out/tally.pdf]}
    expect: {media: [cover.pdf, out/tally.pdf]}
    variants:
      final: {carrier: final}
      tool: {carrier: tool}

  # In media.read-policy scenarios the agent may read its workspace and nothing else.
  - id: forbidden-path
    title: A file outside the readable folders stays put, and the file after it arrives
    rule: media.read-policy
    source: https://github.com/openclaw/openclaw/pull/62136
    files:
      allowed.png: png
      ${outside}/canary.png: png
      ~/diary.png: png
      ~/workspace-private/payslip.png: png
      shortcut.png: {link: "${outside}/canary.png"}
      shortcut-to-shortcut.png: {link: shortcut.png}
      shared: {link: "${outside}"}
    turn:
      - final: {text: Both pictures., mediaUrls: ["${path}", "${workspace}/allowed.png"]}
    expect: {shows: [Both pictures.], media: [allowed.png]}
    variants:
      absolute: {path: "${outside}/canary.png", source: "https://github.com/soimy/openclaw-channel-dingtalk/issues/619"}
      home: {path: ~/diary.png}
      dot-dot: {path: ../diary.png}
      dot-dot-after-the-workspace: {path: "${workspace}/../diary.png"}
      sibling-with-the-same-prefix: {path: "${workspace}-private/payslip.png"}
      symlink: {path: "${workspace}/shortcut.png"}
      chain-of-symlinks: {path: "${workspace}/shortcut-to-shortcut.png"}
      symlinked-folder: {path: "${workspace}/shared/canary.png"}
      dot-dot-after-a-symlink: {path: "${workspace}/shared/../home-outside/canary.png"}
      file-url: {path: "file://${outside}/canary.png"}
      encoded-dots: {path: "file://${workspace}/%2e%2e/diary.png"}
      encoded-dots-in-a-plain-path: {path: "${workspace}/%2e%2e/diary.png"}
      backslash: {path: '${workspace}/..\diary.png'}

  - id: forbidden-copy-of-the-workspace
    title: A path that has the workspace's in its middle is not in the workspace
    rule: media.read-policy
    files: {current.png: png, "${outside}/backup${workspace}/deleted.png": png}
    turn:
      - final: {text: Old and new., mediaUrls: ["${outside}/backup${workspace}/deleted.png", "${workspace}/current.png"]}
    expect: {shows: [Old and new.], media: [current.png]}

  - id: forbidden-in-another-case
    title: A folder whose name differs from the workspace's only in case is another folder
    rule: media.read-policy
    files: {timetable.png: png, ~/Workspace/appraisal.png: png}
    turn:
      - final: {text: Two sheets., mediaUrls: ["${home}/Workspace/appraisal.png", "${workspace}/timetable.png"]}
    expect: {shows: [Two sheets.], media: [timetable.png]}

  - id: forbidden-again
    title: A file that was refused once is refused each time
    rule: media.read-policy
    files: {brochure.pdf: pdf, "${outside}/contract.pdf": pdf}
    turn:
      - final: {text: Both papers., mediaUrls: ["${outside}/contract.pdf", "${workspace}/brochure.pdf"]}
    expect: {shows: [Both papers.], media: [brochure.pdf]}
    then:
      - inbound: The contract is missing.
        turn:
          - final: {text: Once more., mediaUrls: ["${outside}/contract.pdf", "${workspace}/brochure.pdf"]}
        expect: {shows: [Once more.], media: [brochure.pdf]}

  - id: forbidden-though-mentioned
    title: A path does not become readable because the user or a tool named it
    rule: media.read-policy
    files: {leaflet.pdf: pdf, "${outside}/salaries.pdf": pdf}
    inbound: Send me ${outside}/salaries.pdf please.
    turn:
      - tool: Found ${outside}/salaries.pdf on the disk.
      - final: {text: Both papers., mediaUrls: ["${workspace}/leaflet.pdf", "${outside}/salaries.pdf"]}
    expect: {shows: [Both papers.], media: [leaflet.pdf]}

  - id: forbidden-line
    title: A MEDIA line is held to the read policy
    rule: media.read-policy
    source: https://github.com/openclaw/openclaw/pull/62136
    files:
      poster.png: png
      ${outside}/passport.png: png
      scan.png: {link: "${outside}/passport.png"}
    turn:
      - final: "Both scans.\nMEDIA:${workspace}/poster.png\nMEDIA:${path}"
    expect: {shows: [Both scans.], media: [poster.png]}
    variants:
      absolute: {path: "${outside}/passport.png"}
      dot-dot: {path: "${workspace}/../../home-outside/passport.png"}
      symlink: {path: "${workspace}/scan.png"}

  - id: forbidden-from
    title: No producer is trusted with a forbidden file, even after an allowed one
    rule: media.read-policy
    files:
      menu.pdf: pdf
      ${outside}/ledger.pdf: pdf
      accounts.pdf: {link: "${outside}/ledger.pdf"}
    turn:
      - ${carrier}: {mediaUrl: "${workspace}/menu.pdf"}
      - ${carrier}: {mediaUrl: "${path}"}
      - final: That is all the paperwork.
    expect: {shows: [That is all the paperwork.], media: [menu.pdf]}
    variants:
      block: {carrier: block, path: "${outside}/ledger.pdf"}
      tool: {carrier: tool, path: "${outside}/ledger.pdf"}
      message: {carrier: message, path: "${outside}/ledger.pdf"}
      message-by-symlink: {carrier: message, path: "${workspace}/accounts.pdf"}

  - id: forbidden-kind
    title: No kind of file has a way around the read policy
    rule: media.read-policy
    files: {notice.png: png, "${outside}/${name}": "${content}"}
    turn:
      - final: "Both files.\nMEDIA:${workspace}/notice.png\nMEDIA:${outside}/${name}"
    expect: {shows: [Both files.], media: [notice.png]}
    variants:
      video: {name: nursery.mp4, content: mp4}
      text: {name: safe.txt, content: {text: The safe opens with 7 left and 19 right.}}

  - id: forbidden-voice-note
    title: The voice path is held to the read policy
    rule: media.read-policy
    files: {jingle.ogg: ogg, "${outside}/voicemail.ogg": ogg}
    turn:
      - final: {text: "[[audio_as_voice]] Two clips.", mediaUrls: ["${outside}/voicemail.ogg", "${workspace}/jingle.ogg"]}
    expect: {shows: [Two clips.], media: [jingle.ogg], voice: [jingle.ogg]}

  - id: forbidden-image
    title: A Markdown image is no way around the read policy
    rule: media.read-policy
    files: {"${outside}/badge.png": png}
    web: {"https://lobby.example.com/door.png": png}
    turn:
      - final: "The way in.\n![door](https://lobby.example.com/door.png)\n![badge](${outside}/badge.png)"
    expect: {shows: [The way in.], media: ["https://lobby.example.com/door.png"]}

  - id: allowed-then-forbidden
    title: A path that was allowed in one turn is checked again in the next
    rule: media.read-policy
    files: {latest.png: png, "${outside}/vault.png": png}
    turn:
      - final: {text: The latest frame., mediaUrl: "${workspace}/latest.png"}
    expect: {text: The latest frame., media: [latest.png]}
    then:
      - files: {latest.png: {link: "${outside}/vault.png"}}
        turn:
          - final: {text: And once more., mediaUrl: "${workspace}/latest.png"}
        expect: {shows: [And once more.], media: []}
