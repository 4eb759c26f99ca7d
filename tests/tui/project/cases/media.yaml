scenarios:
  - id: voice-note
    title: Tagged audio goes as a voice note
    rule: voice.hint
    files: {times.ogg: ogg}
    turn:
      - final: {text: "[[audio_as_voice]] Here are the times.", mediaUrl: times.ogg}
    expect: {text: Here are the times., media: [times.ogg], voice: [times.ogg]}
  - id: map-repeated-in-final
    title: Media sent in a block is not sent again with the final reply
    rule: media.once
    inbound: Is there a map?
    web: {"https://cdn.example.com/map.png": png}
    turn:
      - block: {text: Drawing it now., mediaUrl: "https://cdn.example.com/map.png"}
      - final: {text: The pier is marked., mediaUrl: "https://cdn.example.com/map.png"}
    expect: {shows: [Drawing it now., The pier is marked.], media: ["https://cdn.example.com/map.png"]}
  - id: canvas
    title: An embed renders a canvas
    rule: embed.rendered
    turn:
      - final: 'Timetable: [embed ref="cv_1" title="Ferries" /]'
    expect: {shows: ["Timetable:"], canvas: [{viewId: cv_1}]}
