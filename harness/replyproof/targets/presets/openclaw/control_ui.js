// Runs in each page of OpenClaw's Control UI, before its own code. The selectors are those of 2026.9.6.
if (window === top) {
  const state = (window.replyproof = { ends: 0, answers: {}, seen: [] });

  window.WebSocket = class extends WebSocket {
    constructor(...parameters) {
      super(...parameters);
      this.addEventListener("message", ({ data }) => {
        const frame = typeof data === "string" ? JSON.parse(data) : {};
        if (frame.payload?.type === "hello-ok") state.socket = this;
        if (frame.type === "res" && frame.id.startsWith("replyproof")) state.answers[frame.id] = frame;
        if (frame.event === "chat" && ["final", "error", "aborted"].includes(frame.payload.state)) state.ends += 1;
      });
    }
  };

  // The page may show a blob, but its security policy lets nothing fetch one.
  const blobs = new Map();
  const createObjectURL = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  state.bytesAt = async (url) => [...new Uint8Array(await (blobs.get(url) ?? (await fetch(url))).arrayBuffer())];

  const BLOCKS = new Set(["P", "PRE", "LI", "DIV", "BR", "TR", "H1", "H2", "H3", "H4", "H5", "H6"]);
  const textOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("button, .code-block-header")) return "";
    return [...node.childNodes].map(textOf).join("") + (BLOCKS.has(node.tagName) ? "\n" : "");
  };

  // What follows the user's latest message, with that message itself for its frames.
  state.turn = () => {
    const groups = [...document.querySelectorAll(".chat-group")];
    return groups.slice(Math.max(0, groups.findLastIndex((group) => group.matches(".user"))));
  };
  const within = (selector) => state.turn().flatMap((group) => [...group.querySelectorAll(selector)]);
  const UNAVAILABLE = ".chat-assistant-attachment-card--blocked:not(.chat-assistant-attachment-card--checking)";
  state.text = () =>
    within(`.assistant .chat-text, .chat-group--work .chat-text, ${UNAVAILABLE}`)
      .map((one) => (one.matches(UNAVAILABLE) ? textOf(one).replace(/\s+/g, " ").trim() : textOf(one)))
      .join("\n")
      .trim();
  state.unfold = () => within('.chat-work-group > button[aria-expanded="false"]').forEach((button) => button.click());
  state.isLoading = () => within(".chat-assistant-attachment-card--checking").length > 0;
  state.files = () =>
    within("img.chat-message-image, a.chat-assistant-attachment-card__download").map((one) => one.src ?? one.href);
  state.cards = () => within('.chat-tool-card__preview[data-kind="canvas"]');
  state.isSettled = () =>
    !document.querySelector(".chat-send-btn--stop") && within(".assistant .chat-bubble[data-entry-id]").length > 0;
}
