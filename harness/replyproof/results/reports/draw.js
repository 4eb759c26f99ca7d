// Draws one scenario. Data only ever becomes text nodes, never markup, a link or a source.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

/** `spec` is a tag with classes, as in "p.note". Children that are empty or false are left out. */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.className = classes.join(" ");
  node.append(...children.flat().filter(Boolean));
  return node;
}

function drawDiff(lines) {
  const tones = { "-": "removed", "+": "added" };
  return lines?.length && el("pre.diff", lines.map((line) => el(`span.${tones[line[0]] ?? "same"}`, line)));
}

function drawAttachment({ kind: shape, name, facts, marked }) {
  const wave = shape === "voice" && el(".wave", Array.from({ length: 26 }, () => el("i")));
  const label = el(".label", wave, el("b", name, marked && el("span.mark", "this one")), el("small", shape === "voice" && "Voice note · ", facts));
  return el(`.attachment.${shape}`, el(".icon"), label);
}

function drawCanvas({ title, url }) {
  const frame = el(".frame", el("code", url || "no URL"), el("small", "A canvas, drawn here and never loaded"));
  return el(".canvas", el(".title", el("i"), el("b", title)), frame);
}

function drawMessage(message) {
  if (message.gap) return el("p.gap", `${message.gap} more messages`);
  const bubble = el(
    `.bubble.${message.user ? "user" : "bot"}`,
    message.quote && el(".quote", el("small", "In reply to"), message.quote),
    (message.attachments ?? []).map(drawAttachment),
    message.text && el("p.text", message.text),
    (message.remarks ?? []).map((remark) => el("small", remark)),
    (message.canvas ?? []).map(drawCanvas),
    message.id && el(".meta", message.mark && el("span.mark", message.mark), message.id),
  );
  bubble.classList.toggle("marked", Boolean(message.mark));
  return bubble;
}

function drawEvent(event) {
  if (event.gap) return el("li.gap", `${event.gap} more events`);
  const what = el(
    ".what",
    el("b", event.action),
    event.text && el("code", event.text),
    (event.tags ?? []).map((tag) => el("span.tag", tag)),
    event.note && el("em", event.note),
    event.mark && el("span.mark", event.mark),
  );
  const row = el("li", el("time", `${(event.at ?? 0).toFixed(1)}s`), el(`span.actor.by-${event.actor}`, event.actor), what);
  row.classList.toggle("marked", Boolean(event.mark));
  return row;
}

function drawScene({ heading, chat = [], events = [] }) {
  const silence = chat.every((message) => message.user) && el("p.gap", "Nothing reached the chat");
  return el(
    ".scene",
    heading && el("h3", heading),
    el("section", el("h4", "What the user saw"), el(".chat", chat.map(drawMessage), silence)),
    el("section", el("h4", "What the agent emitted, and what followed"), el("ol.events", events.map(drawEvent))),
  );
}

function drawFindings(findings) {
  return [...new Set(findings.map((finding) => finding.rule))].map((rule) => {
    const group = findings.filter((finding) => finding.rule === rule);
    const { level, known } = group[0];
    const hint = data.rules[rule]?.hint;
    return el(
      `.finding.${known ? "known" : "failed"}`,
      el("p", el("code", rule), el("span.level", level), known && el("span.level", "known")),
      group.flatMap(({ message, split, diff }) => [
        el("p.message", message, split && el("small", ` With the stream cut as ${split}.`)),
        drawDiff(diff),
      ]),
      hint && el("p.hint", el("b", "Hint: "), hint),
    );
  });
}

function changeTone({ kind, blocks }) {
  return blocks ? "failed" : { fixed: "passed", new: "not-applicable" }[kind] ?? "known";
}

function drawBody(scenario) {
  const { change, reason, place, source, again } = scenario;
  const label = scenario.outcome === "known" ? "Accepted because: " : "Not judged: ";
  return el(
    ".body",
    change && el(`.finding.${changeTone(change)}`, el("p.message", el("b", `Since ${data.old}: `), change.why), drawDiff(change.diff)),
    reason && el("p.reason", el("b", label), reason),
    drawFindings(scenario.findings ?? []),
    (scenario.scenes ?? []).map(drawScene),
    el(
      "dl",
      [el("dt", "Tests"), el("dd", el("code", scenario.rule), ` ${data.rules[scenario.rule]?.statement ?? ""}`)],
      place && [el("dt", "Written in"), el("dd", el("code", place))],
      source && [el("dt", "Reported at"), el("dd", el("code.whole", source))],
      again && [el("dt", "Run again"), el("dd", el("code.whole", again))],
    ),
  );
}

function drawScenario(scenario, open) {
  const { outcome = "not-run", change, findings = [] } = scenario;
  const shown = findings.find((finding) => !finding.known) ?? findings[0] ?? scenario;
  const sign = el("span.sign");
  sign.setAttribute("role", "img");
  sign.title = data.outcomes[outcome];
  const labels = el(
    "span.labels",
    change && el(`span.change.${changeTone(change)}`, data.changes[change.kind]),
    data.runs.length > 1 && el("span.tag", data.runs[scenario.run]),
    el("code", shown.rule),
    el("span.level", shown.level),
  );
  const names = el("span.names", el("span", scenario.title || scenario.id), el("code", scenario.id));
  const node = el(`details.scenario.${outcome}`, el("summary", sign, names, labels));
  const fill = () => node.childElementCount === 1 && node.append(drawBody(scenario));
  node.addEventListener("toggle", fill);
  if (open) {
    node.open = true;
    fill();
  }
  return node;
}
