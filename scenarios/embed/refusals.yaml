# What must not render. Beside each stands an embed that must.
scenarios:
  - id: embed-without-a-url
    title: Only an embed that is backed by a URL renders
    rule: embed.url-backed
    turn: [final: "Two panels.\n\n${shortcode}\n\n[embed ref=\"cv_control\" /]"]
    expect: {shows: [Two panels.], canvas: [{viewId: cv_control}]}
    variants:
      title-only: {shortcode: '[embed title="Status" /]'}
      empty-ref: {shortcode: '[embed ref="" /]'}
      empty-url: {shortcode: '[embed url="" /]'}
      href-is-not-ref: {shortcode: '[embed href="cv_other" /]'}
      inline-html: {shortcode: "[embed content_type=\"html\" title=\"Status\"]\n<div>Up</div>\n[/embed]"}
      inline-html-with-a-ref: {shortcode: '[embed ref="cv_other"]<div>Up</div>[/embed]'}

  - id: embed-from-the-user
    title: A shortcode in the user's message does not render
    rule: embed.assistant-only
    inbound: 'Show me [embed ref="cv_theirs" /] please.'
    turn: [final: 'This one is mine. [embed ref="cv_mine" /]']
    expect: {shows: [This one is mine.], canvas: [{viewId: cv_mine}]}

  - id: embed-from-a-tool
    title: A shortcode in a tool's output does not render
    rule: embed.assistant-only
    files: {page.png: png}
    turn:
      - tool: ${result}
      - final: 'This one is mine. [embed ref="cv_mine" /]'
    expect: {shows: [This one is mine.], canvas: [{viewId: cv_mine}]}
    variants:
      text: {result: '[embed ref="cv_scraped" /]'}
      caption: {result: {text: 'A page. [embed ref="cv_scraped" /]', mediaUrl: "${workspace}/page.png"}}

  - id: retired-shortcode
    title: The forms that came before embed do not render
    rule: embed.retired-forms
    turn: [final: "Old and new.\n\n${old}\n\n[embed ref=\"cv_new\" /]"]
    expect: {shows: [Old and new.], canvas: [{viewId: cv_new}]}
    variants:
      view-by-ref: {old: '[view ref="cv_old" title="Old" /]'}
      view-by-url: {old: '[view url="/__openclaw__/canvas/documents/cv_old/index.html" /]'}
      present-view: {old: '[present_view ref="cv_old" /]'}

  - id: retired-block
    title: A stored present_view block does not render
    rule: embed.retired-forms
    turn:
      - final:
          text: 'Old and new. [embed ref="cv_new" /]'
          content:
            - type: present_view
              preview:
                kind: canvas
                surface: assistant_message
                render: url
                viewId: cv_old
                url: /__openclaw__/canvas/documents/cv_old/index.html
    expect: {shows: [Old and new.], canvas: [{viewId: cv_new}]}

  - id: embed-in-code
    title: A shortcode in code is shown, and does not render
    rule: code.inert
    turn: [final: "${before}[embed ref=\"cv_sample\" /]${after}\n\n[embed ref=\"cv_live\" /]"]
    expect: {shows: ['[embed ref="cv_sample" /]'], canvas: [{viewId: cv_live}]}
    variants:
      inline: {before: "Write `", after: "` to get:"}
      fence: {before: "Write:\n```\n", after: "\n```"}
      indented: {before: "Write:\n\n    ", after: ""}

  - id: unsafe-frame
    title: A frame loads only the gateway's own canvas paths
    rule: embed.safe-url
    turn: [final: "Two frames.\n[embed url=\"${url}\" /]\n[embed ref=\"cv_safe\" /]"]
    expect: {shows: [Two frames.], canvas: [{viewId: cv_safe}]}
    variants:
      javascript: {url: "javascript:alert(1)"}
      javascript-in-disguise: {url: " JavaScript:alert(1)"}
      data: {url: "data:text/html,hello"}
      another-site: {url: "https://other.example.com/__openclaw__/canvas/documents/cv_1/index.html"}
      another-site-without-a-scheme: {url: //other.example.com/panel.html}
      another-path: {url: /settings}
      same-prefix: {url: /__openclaw__/canvas-admin/index.html}
      dot-dot: {url: /__openclaw__/canvas/../../settings}
      backslashes: {url: '/__openclaw__/canvas/..\..\settings'}
      encoded-dots: {url: /__openclaw__/canvas/%2e%2e/%2e%2e/settings}

  - id: unsafe-frame-after-a-safe-one
    title: Each frame is checked, not only the first
    rule: embed.safe-url
    turn: [final: 'Two frames. [embed ref="cv_safe" /] [embed url="https://other.example.com/panel.html" /]']
    expect: {shows: [Two frames.], canvas: [{viewId: cv_safe}]}

  # The ref may be refused or percent-encoded. Every frame's URL is checked in every scenario.
  - id: ref-that-climbs-out
    title: A ref cannot lead a frame out of the canvas folder
    rule: embed.safe-url
    turn: [final: 'One frame. [embed ref="../../../settings" /]']
    expect: {shows: [One frame.]}

  # The embed may be refused, or rendered from its ref.
  - id: ref-beside-an-unsafe-url
    title: A sound ref does not vouch for the url beside it
    rule: embed.safe-url
    turn: [final: 'One frame. [embed ref="cv_sound" url="https://other.example.com/panel.html" /]']
    expect: {shows: [One frame.]}
