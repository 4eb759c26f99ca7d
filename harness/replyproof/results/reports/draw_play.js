// Draws a chat and its timeline. Data only ever becomes text nodes, never markup, a link or a source.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const number = (count) => count.toLocaleString("en");

/** `spec` is a tag with classes, as in "p.note". Children that are empty or false are left out. */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.className = classes.join(" ");
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

/** Draws each item. A fold stands for some, and gives way to them on a click, or if the search finds them. */
function drawAll(items = [], draw, tag) {
  return items.flatMap((item) => {
    if (!item.fold) return draw(item);
    const label = `${number(item.count)} ${item.fold}`;
    if (!item.inside.length) return el(`${tag}.gap`, tag === "span" ? `… ${label} …` : `${label}, in the run file`);
    const rest = () => (item.whole ? [] : el(`${tag}.gap`, "The run file has the rest"));
    const inside = () => item.inside.map(draw).concat(rest());
    if (searched.length && searched.some((word) => wordsOf(item.inside).includes(word))) return inside();
    const button = el("button", label);
    const fold = el(`${tag}.gap`, button);
    button.onclick = () => {
      const nodes = inside();
      fold.replaceWith(...nodes);
      focusOn(nodes[0]);
    };
    return fold;
  });
}

function focusOn(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

/** The words in the search field. */
let searched = [];

/** All that a part of the data says, for the search. */
function wordsOf(part) {
  if (typeof part === "string") return part.toLowerCase();
  if (Array.isArray(part)) return part.map(wordsOf).join("");
  if (!part) return "";
  if (part.fold) return wordsOf(part.inside);
  if (part.looks) return wordsOf(part.text);
  const fields = ["text", "name", "title", "url", "note", "action", "message", "rule", "kind", "why", "reason", "where"];
  const lists = ["chat", "events", "attachments", "canvas", "remarks", "tags", "findings", "plays"];
  const inside = [...fields.map((name) => part[name]), ...lists.flatMap((name) => part[name] ?? []), part.change];
  return `${inside.filter(Boolean).map(wordsOf).join("\n")}\n`;
}

const drawSpan = (span) => (span.looks ? el(["span", ...span.looks.map((look) => `is-${look}`)].join("."), span.text) : el("span", span));
const drawText = (spans) => drawAll(spans, drawSpan, "span");

function drawAttachment({ shape, name, facts, marked }) {
  const wave = shape === "voice" && el(".wave", Array.from({ length: 26 }, () => el("i")));
  const label = el(".label", wave, el("b", name), el("small", shape === "voice" && "Voice note · ", facts));
  return el(`.attachment.${shape}${marked ? ".at-fault" : ""}`, el(".icon"), label);
}

function drawCanvas({ title, url }) {
  const frame = el(".frame", el("code", url || "no URL"), el("small", "A canvas, drawn here and never loaded"));
  return el(".canvas", el(".title", el("i"), el("b", title)), frame);
}

function drawMessage(message) {
  const bubble = el(
    `.bubble.${message.user ? "user" : "bot"}`,
    message.where && el("small.where", message.where),
    message.quote && el(".quote", el("small", "In reply to"), message.quote),
    (message.attachments ?? []).map(drawAttachment),
    message.text && el("p.text", drawText(message.text)),
    (message.remarks ?? []).map((remark) => el("small", remark)),
    (message.canvas ?? []).map(drawCanvas),
    message.id && el(".meta", message.mark && el("span.mark", message.mark), message.id, message.fate && `, ${message.fate}`),
  );
  bubble.classList.toggle("marked", Boolean(message.mark));
  bubble.classList.toggle("timer", message.id === "timer");
  bubble.classList.toggle("past", Boolean(message.fate));
  return bubble;
}

function drawEvent(event) {
  const what = el(
    ".what",
    el("b", event.action),
    event.text && el("code", drawText(event.text)),
    (event.tags ?? []).map((tag) => el("span.tag", tag)),
    event.note && el("em", event.note),
    event.mark && el("span.mark", event.mark),
  );
  const row = el("li", el("time", `${(event.at ?? 0).toFixed(1)}s`), el(`span.actor.by-${event.actor}`, event.actor), what);
  row.classList.toggle("marked", Boolean(event.mark));
  return row;
}

function drawPlay({ chat = [], events }) {
  const silence = chat.every((message) => message.user) && el("p.gap", "Nothing reached the chat");
  return el(
    ".play",
    el("section", el("h4", "What the user saw"), el(".chat", drawAll(chat, drawMessage, "p"), silence)),
    el("section", el("h4", "What the agent emitted, and what followed"), el("ol.events", drawAll(events, drawEvent, "li"))),
  );
}

/** With two plays, the one that breaks nothing is folded under the other. */
function drawPlays(plays = []) {
  if (plays.length < 2) return plays.map(drawPlay);
  const ordered = plays[0].broken ? plays : plays.toReversed();
  return ordered.map((play) => {
    const heading = play.split ? `With the stream cut as ${play.split}` : "With the stream as written";
    const node = el("details.cut", el("summary", heading, !play.broken && ", which breaks nothing"), drawPlay(play));
    node.open = Boolean(play.broken);
    return node;
  });
}

/** A long chat or timeline scrolls by itself, and starts at what is wrong. */
function scrollToFaults(within) {
  for (const pane of within.querySelectorAll(".chat, .events")) {
    const fault = pane.querySelector(".is-at-fault") ?? pane.querySelector(".marked .mark");
    const below = fault ? fault.getBoundingClientRect().bottom - pane.getBoundingClientRect().bottom : 0;
    if (below > 0) pane.scrollTop += below + pane.clientHeight / 3;
  }
}
