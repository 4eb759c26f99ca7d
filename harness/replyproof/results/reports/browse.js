// The filters and the list. Only a page of rows exists at a time, so a large run opens as quickly as a small one.

const PAGE = 100;
const $ = (id) => document.getElementById(id);
const fields = ["search", "rule", "run"];
let chip = "";
let matching = [];

function matchesFields(scenario, { words, rule, run }) {
  const findings = scenario.findings ?? [];
  if (run && scenario.run !== Number(run)) return false;
  if (rule && scenario.rule !== rule && !findings.some((finding) => finding.rule === rule)) return false;
  if (!words.length) return true;
  scenario.haystack ??= [scenario.id, scenario.title, scenario.rule, scenario.reason]
    .concat(findings.flatMap((finding) => [finding.rule, finding.message]))
    .join("\n")
    .toLowerCase();
  return words.every((word) => scenario.haystack.includes(word));
}

const hasChip = (scenario, name) => !name || scenario.outcome === name || scenario.change?.kind === name;

function drawChips(candidates) {
  const chips = Object.entries({ "": "all", ...data.changes, ...data.outcomes }).flatMap(([name, label]) => {
    const count = candidates.filter((scenario) => hasChip(scenario, name)).length;
    if (!count && name && name !== chip) return [];
    const button = el(`button.${name}`, name in data.outcomes && el("span.sign"), label, el("b", count.toLocaleString("en")));
    button.dataset.chip = name;
    button.setAttribute("aria-pressed", name === chip);
    button.onclick = () => {
      chip = name === chip ? "" : name;
      filter();
      $("chips").querySelector(`[data-chip="${name}"]`)?.focus();
    };
    return [button];
  });
  $("chips").replaceChildren(...chips);
}

function showMore() {
  const start = $("list").childElementCount;
  $("list").append(...matching.slice(start, start + PAGE).map((scenario, index) => drawScenario(scenario, start + index === 0)));
  const left = matching.length - $("list").childElementCount;
  $("more").hidden = !left;
  $("more").textContent = `Show ${Math.min(left, PAGE)} more of ${left.toLocaleString("en")}`;
}

function filter() {
  const [search, rule, run] = fields.map((id) => $(id).value);
  const wanted = { words: search.toLowerCase().split(/\s+/).filter(Boolean), rule, run };
  const candidates = data.scenarios.filter((scenario) => matchesFields(scenario, wanted));
  matching = candidates.filter((scenario) => hasChip(scenario, chip));
  drawChips(candidates);
  $("count").textContent = `${matching.length.toLocaleString("en")} of ${data.scenarios.length.toLocaleString("en")}`;
  $("statement").textContent = data.rules[rule]?.statement ?? "";
  $("statement").hidden = !$("statement").textContent;
  $("none").hidden = matching.length > 0;
  for (const row of document.querySelectorAll("[data-rule]")) row.classList.toggle("chosen", row.dataset.rule === rule);
  $("list").replaceChildren();
  showMore();
  // The address keeps the filters, so that a link can point at one rule or scenario.
  const kept = new URLSearchParams(Object.entries({ search, rule, run, show: chip }).filter(([, value]) => value));
  if (location.hash.slice(1) !== String(kept)) history.replaceState(null, "", `#${kept}`);
}

function choose(values) {
  for (const id of fields) {
    $(id).value = values.get(id) ?? "";
    if ($(id).selectedIndex < 0) $(id).value = "";
  }
  chip = Object.hasOwn({ ...data.changes, ...data.outcomes }, values.get("show")) ? values.get("show") : "";
  filter();
}

const followAddress = () => choose(new URLSearchParams(location.hash.slice(1)));

for (const id of fields) $(id).addEventListener("input", filter);
$("more").onclick = showMore;
$("clear").onclick = () => choose(new Map());
$("rules").addEventListener("click", ({ target }) => {
  const button = target.closest("[data-rule] button");
  if (!button) return;
  const rule = button.closest("tr").dataset.rule;
  const run = (data.runs.length > 1 && button.dataset.run) || "";
  const again = $("rule").value === rule && $("run").value === run;
  choose(new Map(again ? [] : Object.entries({ rule, run })));
  const top = $("scenarios").getBoundingClientRect().top;
  if (top < 0 || top > innerHeight * 0.7) $("scenarios").scrollIntoView();
});
$("theme").onclick = () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
for (const part of document.querySelectorAll("[data-share]")) part.style.flexGrow = part.dataset.share;
if (data.runs.length === 1 && matchMedia("(max-width: 960px)").matches) $("rules").open = false;
addEventListener("hashchange", followAddress);
followAddress();
