// The filters, the list and the address. Rows are drawn a page at a time, so a large run opens as quickly as a small one.

const PAGE = 100;
const FIELDS = ["search", "rule", "level", "run"];
const STATES = Object.keys(data.states);
const $ = (id) => document.getElementById(id);

/** What the address holds: FIELDS, `cause`, the chip in `show`, and the open scenario in `open` and `of`. */
let view = {};
/** The rows that pass the filters, each as { scenario, state, changed }. */
let matching = [];
let isTyping = false;

const chosenCause = () => data.causes.find(({ name, run }) => name === view.cause && run === Number(view.run ?? 0));
const isAsked = ({ rule, level }) => (!view.rule || rule === view.rule) && (!view.level || level === view.level);

/** With a rule or a level chosen, a scenario stands as it does under that alone. Null if it has no part in it. */
function rowOf(scenario) {
  const { outcome = "not-run", change, standings = [] } = scenario;
  if (!view.rule && !view.level) return { scenario, state: outcome, changed: change?.kind };
  const changed = change && (change.findings ?? [scenario]).some(isAsked) && change.kind;
  const states = standings.filter(isAsked).map(({ state }) => (state === "not-claimed" ? "not-applicable" : state));
  const state = STATES.find((name) => states.includes(name));
  return state || changed ? { scenario, state, changed } : null;
}

function candidates() {
  const cause = chosenCause();
  const rows = (cause ? cause.scenarios.map(([index]) => data.scenarios[index]) : data.scenarios)
    .filter((scenario) => !view.run || scenario.run === Number(view.run))
    .filter((scenario) => searched.every((word) => (scenario.words ??= wordsOf([scenario.id, "\n", scenario])).includes(word)))
    .map(rowOf)
    .filter(Boolean);
  const rank = ({ state, changed }) => (changed ? -1 : STATES.indexOf(state));
  return view.rule || view.level ? rows.sort((one, other) => rank(one) - rank(other)) : rows;
}

const hasChip = ({ state, changed }, name) => !name || state === name || changed === name;

function drawChips(rows) {
  const chips = Object.entries({ "": "all", ...data.changes, ...data.states }).flatMap(([name, label]) => {
    const count = rows.filter((row) => hasChip(row, name)).length;
    const pressed = name === (view.show ?? "");
    if (!count && name && !pressed) return [];
    const button = el(`button.${name}`, name in data.states && el("span.sign"), label, el("b", number(count)));
    button.dataset.chip = name;
    button.setAttribute("aria-pressed", pressed);
    button.onclick = () => {
      go({ ...filters(), show: pressed ? "" : name });
      ($("chips").querySelector(`[data-chip="${name}"]`) ?? $("chips").firstChild).focus();
    };
    return [button];
  });
  $("chips").replaceChildren(...chips);
}

function drawRow({ scenario, state, changed }) {
  const explained = chosenCause()?.scenarios.find(([index]) => data.scenarios[index] === scenario)[1];
  const wanted = (finding) => isAsked(finding) && (!explained || explained.includes(scenario.findings.indexOf(finding)));
  const node = drawScenario(scenario, state ?? (changed === "fixed" ? "passed" : "not-run"), wanted);
  node.firstChild.onclick = () => {
    const isLinked = view.open === scenario.id && Number(view.of ?? 0) === scenario.run;
    if (node.open && !isLinked) return;
    view = node.open ? filters() : { ...filters(), open: scenario.id, of: scenario.run || "" };
    history.replaceState(history.state, "", addressOf(view));
  };
  return node;
}

function showMore(atLeast = 0) {
  const start = $("list").childElementCount;
  $("list").append(...matching.slice(start, Math.max(start + PAGE, atLeast)).map(drawRow));
  const left = matching.length - $("list").childElementCount;
  $("more").hidden = !left;
  $("more").textContent = `Show ${Math.min(left, PAGE)} more of ${number(left)}`;
  return $("list").children[start];
}

function drawStatement() {
  const cause = chosenCause();
  const card = cause && document.querySelector(`[data-cause="${data.causes.indexOf(cause)}"]`);
  for (const other of document.querySelectorAll("[data-cause]")) other.classList.toggle("chosen", other === card);
  $("cause").hidden = !cause;
  if (cause) {
    const facts = Object.entries(cause.facts).map(([what, fact]) => [el("dt", what), el("dd", el("code.whole", fact))]);
    const said = [...card.querySelectorAll(".title, .hint")].map((node) => node.cloneNode(true));
    $("about-cause").replaceChildren(...said, el("dl", facts));
  }
  $("statement").textContent = Object.hasOwn(data.rules, view.rule) ? data.rules[view.rule].statement : "";
  $("statement").hidden = !$("statement").textContent;
  for (const row of document.querySelectorAll("[data-rule]")) row.classList.toggle("chosen", Boolean(view.rule) && isAsked(row.dataset));
}

/** Returns the open row: the one that the address names, or else the first. */
function draw() {
  searched = (view.search ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const rows = candidates();
  matching = rows.filter((row) => hasChip(row, view.show));
  drawChips(rows);
  drawStatement();
  $("count").textContent = `${number(matching.length)} of ${number(data.scenarios.length)}`;
  $("none").hidden = matching.length > 0;
  $("list").replaceChildren();
  const linked = matching.findIndex(({ scenario }) => scenario.id === view.open && scenario.run === Number(view.of ?? 0));
  showMore(linked + 10);
  const row = $("list").children[Math.max(linked, 0)];
  if (row) {
    row.open = true;
    row.fill();
  }
  return row;
}

const filters = () => ({ ...view, open: "", of: "" });
const withoutBlanks = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value));
const addressOf = (values) => `#${new URLSearchParams(withoutBlanks(values))}`;

/** Takes what it can of `values`, which may come from an old or a mistyped link. */
function adopt(values) {
  view = { ...values };
  for (const id of FIELDS) {
    if ($(id).value !== (values[id] ?? "")) $(id).value = values[id] ?? "";
    if ($(id).selectedIndex < 0) $(id).value = "";
    view[id] = $(id).value;
  }
  if (!Object.hasOwn({ ...data.changes, ...data.states }, view.show)) view.show = "";
  view = withoutBlanks(view);
  return draw();
}

/** One step that Back undoes. The letters of one search are one step. */
function go(values, { typed = false } = {}) {
  const address = addressOf(values);
  if (address !== (location.hash || "#")) history[typed && isTyping ? "replaceState" : "pushState"]("seen", "", address);
  isTyping = typed;
  return adopt(values);
}

function jumpTo(row) {
  const place = row?.previousSibling ? row : $("scenarios");
  const top = place.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight * 0.3) place.scrollIntoView();
  focusOn(row?.firstChild ?? $("clear"));
}

function followAddress() {
  isTyping = false;
  const row = adopt(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  // On a step back, the browser returns to where the reader was.
  if (!history.state && Object.keys(view).length) jumpTo(row);
  history.replaceState("seen", "");
}

for (const id of FIELDS) {
  $(id).oninput = () => go({ ...filters(), [id]: $(id).value, ...(id === "run" && { cause: "" }) }, { typed: id === "search" });
}
$("more").onclick = () => showMore().firstChild.focus();
$("clear").onclick = $("every-cause").onclick = () => jumpTo(go({}));
$("rules").onclick = ({ target }) => {
  const button = target.closest("[data-rule] button");
  if (!button) return;
  const { rule, level } = button.closest("tr").dataset;
  jumpTo(go({ rule, level, run: data.runs.length > 1 && button.dataset.run, show: button.dataset.show }));
};
for (const card of document.querySelectorAll("[data-cause]")) {
  const { name, run } = data.causes[card.dataset.cause];
  card.onclick = () => jumpTo(go({ cause: name, run: data.runs.length > 1 && String(run) }));
}
$("theme").onclick = () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
for (const part of document.querySelectorAll("[data-share]")) part.style.flexGrow = part.dataset.share;
if (data.runs.length === 1 && matchMedia("(max-width: 960px)").matches) $("rules").open = false;
addEventListener("popstate", followAddress);
followAddress();
