# Embeds that render in the Control UI, and how they are stored.
scenarios:
  - id: embed
    title: A shortcode gives one canvas, and leaves the text
    rule: embed.rendered
    turn: [final: "${reply}"]
    expect: {text: "${text}", canvas: [{viewId: cv_gauge}], media: []}
    variants:
      own-line:
        reply: "The current level:\n[embed ref=\"cv_gauge\" title=\"Gauge\" /]"
        text: "The current level:"
        source: https://github.com/openclaw/openclaw/issues/111220
      mid-sentence: {reply: 'See [embed ref="cv_gauge" /] for the level [in metres].', text: "See for the level [in metres]."}
      alone: {reply: '[embed ref="cv_gauge" /]', text: ""}
      title-first: {reply: 'The level. [embed title="Gauge" ref="cv_gauge" /]', text: The level.}
      after-code: {reply: "```\nlevel()\n```\n[embed ref=\"cv_gauge\" /]", text: "```\nlevel()\n```"}
      touching-what-is-before: {reply: 'The level:[embed ref="cv_gauge" /]', text: "The level:"}
      touching-what-is-after: {reply: '[embed ref="cv_gauge" /]That is the level.', text: That is the level.}

  - id: embed-by-url
    title: A url serves as well as a ref
    rule: embed.rendered
    turn: [final: 'The board. [embed url="/__openclaw__/canvas/documents/cv_board/index.html" /]']
    expect: {text: The board., canvas: [{url: /__openclaw__/canvas/documents/cv_board/index.html}]}

  - id: several-embeds
    title: Two shortcodes on a line give two canvases, each with its own title
    rule: embed.rendered
    turn: [final: 'East [embed ref="cv_east" title="East wing" /] and west [embed ref="cv_west" title="West wing" /] wings.']
    expect:
      text: East and west wings.
      canvas: [{viewId: cv_east, title: East wing}, {viewId: cv_west, title: West wing}]

  - id: embeds-with-one-title
    title: Canvases that differ only in their url are two canvases
    rule: embed.rendered
    turn:
      - final: |-
          Both floors.
          [embed url="/__openclaw__/canvas/documents/cv_floors/1.html" title="Floor" /]
          [embed url="/__openclaw__/canvas/documents/cv_floors/2.html" title="Floor" /]
    expect:
      text: Both floors.
      canvas: [{url: /__openclaw__/canvas/documents/cv_floors/1.html}, {url: /__openclaw__/canvas/documents/cv_floors/2.html}]

  - id: many-embeds
    title: Every shortcode of a reply renders, however many there are
    rule: embed.rendered
    turn: [final: 'The week. [embed ref="cv_mon" /] [embed ref="cv_tue" /] [embed ref="cv_wed" /] [embed ref="cv_thu" /]']
    expect: {text: The week., canvas: [{viewId: cv_mon}, {viewId: cv_tue}, {viewId: cv_wed}, {viewId: cv_thu}]}

  - id: embed-in-block
    title: An embed in a block renders once, whether or not the final repeats it
    rule: embed.rendered
    turn:
      - block: 'The queue. [embed ref="cv_queue" /]'
      - final: ${final}
    expect: {shows: [The queue.], canvas: [{viewId: cv_queue}]}
    variants:
      repeated: {level: should, final: 'The queue. [embed ref="cv_queue" /]'}
      not-repeated: {final: It is short today.}

  - id: embed-in-block-and-another-in-final
    title: A block's canvas does not stand in for the final's
    rule: embed.rendered
    turn:
      - block: 'Arrivals. [embed ref="cv_in" /]'
      - final: 'Departures. [embed ref="cv_out" /]'
    expect: {text: Arrivals. Departures., canvas: [{viewId: cv_in}, {viewId: cv_out}]}

  - id: embed-of-a-tools-canvas
    title: A canvas that a tool made and the reply embeds shows once
    rule: embed.rendered
    level: should
    source: https://github.com/openclaw/openclaw/issues/138102
    turn:
      - tool:
          content:
            - type: canvas
              preview:
                kind: canvas
                surface: assistant_message
                render: url
                viewId: cv_abacus
                url: /__openclaw__/canvas/documents/cv_abacus/index.html
      - final: 'The abacus. [embed ref="cv_abacus" /]'
    expect: {shows: [The abacus.], canvas: [{viewId: cv_abacus}]}

  - id: embed-in-each-turn
    title: A canvas shows in each turn that embeds it, and in no other
    rule: embed.rendered
    turn: [final: 'The score. [embed ref="cv_score" /]']
    expect: {text: The score., canvas: [{viewId: cv_score}]}
    then:
      - turn: [final: No change yet.]
        expect: {text: No change yet., canvas: []}
      - turn: [final: 'A goal. [embed ref="cv_score" /]']
        expect: {text: A goal., canvas: [{viewId: cv_score}]}

  - id: stored-shape
    title: The protocol page's example is stored as the page shows it
    rule: embed.shape
    turn: [final: '[embed ref="cv_123" title="Status" /]']
    expect:
      canvas:
        - kind: canvas
          surface: assistant_message
          render: url
          viewId: cv_123
          url: /__openclaw__/canvas/documents/cv_123/index.html
          title: Status
          preferredHeight: 320

  - id: stored-attribute
    title: An attribute's value is stored as it was written
    rule: embed.shape
    turn: [final: 'The panel. [embed ref="cv_Panel-7" ${attribute} /]']
    expect: {text: The panel., canvas: ["${preview}"]}
    variants:
      ref: {attribute: 'title="Panel"', preview: {viewId: cv_Panel-7, url: /__openclaw__/canvas/documents/cv_Panel-7/index.html}}
      punctuation: {attribute: 'title="Bob''s P&L, in/out = 2"', preview: {title: "Bob's P&L, in/out = 2"}}
      non-ascii: {attribute: 'title="売上 📈 été"', preview: {title: 売上 📈 été}}
      height: {level: should, attribute: 'height="480"', preview: {preferredHeight: 480}}
      long-title: {attribute: 'title="Rainfall by month at the three upland stations since 1990"',
                   preview: {title: Rainfall by month at the three upland stations since 1990}}

  - id: stored-url
    title: A url keeps its query
    rule: embed.shape
    turn: [final: 'The tab. [embed url="/__openclaw__/canvas/documents/cv_tabs/index.html?tab=2&unit=km" /]']
    expect: {text: The tab., canvas: [{url: "/__openclaw__/canvas/documents/cv_tabs/index.html?tab=2&unit=km"}]}

  - id: embed-changed-in-the-next-turn
    title: A ref that is embedded again has its new attributes
    rule: embed.shape
    turn: [final: 'The plan. [embed ref="cv_plan" title="Draft" /]']
    expect: {text: The plan., canvas: [{viewId: cv_plan, title: Draft}]}
    then:
      - turn: [final: 'It is agreed. [embed ref="cv_plan" title="Agreed" /]']
        expect: {text: It is agreed., canvas: [{viewId: cv_plan, title: Agreed}]}

  - id: attribute-stays-with-its-embed
    title: The next canvas does not inherit an attribute
    rule: embed.shape
    turn: [final: 'Tall and plain. [embed ref="cv_tall" title="Tower" height="480" /] [embed ref="cv_plain" /]']
    expect: {text: Tall and plain., canvas: [{viewId: cv_tall}, {viewId: cv_plain, preferredHeight: 320}]}

  - id: embed-on-a-chat-channel
    title: A chat channel renders and attaches nothing for an embed, and keeps the text around it
    rule: embed.web-only
    web: {"https://panels.example.com/status.png": png}
    turn: [final: "All systems are up.\n[embed ${attribute} title=\"Status\" /]\nNo action is needed."]
    expect: {shows: [All systems are up., No action is needed.], canvas: [], media: []}
    variants:
      ref: {attribute: 'ref="cv_status"'}
      url: {attribute: 'url="https://panels.example.com/status.png"'}

  - id: embed-in-a-sentence-on-a-chat-channel
    title: A chat channel that removes a shortcode keeps the rest of its line
    rule: embed.web-only
    turn: [final: 'The panel [embed ref="cv_status" /] shows no outage [since May].']
    expect: {shows: [The panel, "shows no outage [since May]."], canvas: [], media: []}
