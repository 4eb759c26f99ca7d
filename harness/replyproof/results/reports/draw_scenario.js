// Draws one scenario: its row, and once that is opened, its findings and its plays.

/** `sides` has the name and the tone of the lines that start with "-", and of those that start with "+". */
function drawDiff(lines, sides) {
  if (!lines?.length) return null;
  const legend = Object.entries(sides).map(([sign, [name, tone]]) => el(`span.${tone}`, `${sign} ${name}`));
  const rows = lines.map((line) => el(`span.${sides[line[0]]?.[1] ?? "same"}`, line));
  return el(".diff", el("p.key", legend), el("pre", rows));
}

/** What the baseline does not accept comes first, and then a MUST. */
const worstFirst = (findings = []) =>
  findings.toSorted((one, other) => Boolean(one.known) - Boolean(other.known) || one.level.localeCompare(other.level));

const drawLevel = (level) => el(`span.level.${level}`, level);

function drawFindings(findings) {
  const groups = Map.groupBy(findings, ({ rule, level, known }) => `${level} ${known} ${rule}`);
  return [...groups.values()].map((group) => {
    const { rule, level, known } = group[0];
    const hint = data.rules[rule]?.hint;
    return el(
      `.finding.${known ? "known" : "failed"}`,
      el("p", el("code", rule), drawLevel(level), known && el("span.level", "known")),
      group.map(({ message, kind, split, diff }) => [
        el("p.message", message, split && el("small", ` With the stream cut as ${split}.`), kind && el("span.tag", kind)),
        drawDiff(diff, rule.startsWith("snapshot.") ? SNAPSHOT_SIDES : FINDING_SIDES),
      ]),
      hint && el("p.hint", el("b", "Hint: "), hint),
    );
  });
}

const FINDING_SIDES = { "-": ["expected", "right"], "+": ["actual", "wrong"] };
const SNAPSHOT_SIDES = { "-": ["stored", "before"], "+": ["now", "after"] };

function changeTone({ kind, blocks }) {
  return blocks ? "failed" : { fixed: "passed", new: "not-applicable" }[kind] ?? "known";
}

function drawChange(change) {
  const [fixed, worse] = [change.kind === "fixed", ["regressed", "accepted"].includes(change.kind)];
  return el(
    `.finding.${changeTone(change)}`,
    el("p.message", el("b", `Since ${data.old}: `), change.why),
    fixed && (change.findings ?? []).map(({ message }) => el("p.hint", el("b", "OLD: "), message)),
    drawDiff(change.diff, { "-": ["OLD", fixed ? "wrong" : "before"], "+": ["NEW", worse ? "wrong" : "after"] }),
  );
}

function drawSides({ change, plays, run }) {
  const side = (name, target, drawn) =>
    el(`section.side.${name.toLowerCase()}`, el("h3", el("b", name), target), drawn ? drawPlays(drawn) : el("p.gap", "Not played"));
  return el(".sides", side("OLD", data.old, change.plays), side("NEW", data.runs[run], plays));
}

function drawBody(scenario, findings) {
  const { change, reason, place, source, again } = scenario;
  const label = scenario.outcome === "known" ? "Accepted because: " : "Not judged: ";
  return el(
    ".body",
    change && drawChange(change),
    reason && el("p.reason", el("b", label), reason),
    drawFindings(findings),
    change?.plays ? drawSides(scenario) : drawPlays(scenario.plays),
    el(
      "dl",
      [el("dt", "Tests"), el("dd", el("code", scenario.rule), ` ${data.rules[scenario.rule]?.statement ?? ""}`)],
      place && [el("dt", "Written in"), el("dd", el("code", place))],
      source && [el("dt", "Reported at"), el("dd", el("code.whole", source))],
      again && [el("dt", "Run again"), el("dd", el("code.whole", again))],
    ),
  );
}

/** `state` is how it stands under the filters, and `wanted` says which findings those ask for. */
function drawScenario(scenario, state, wanted) {
  const { change } = scenario;
  const askedFirst = (findings) => worstFirst(findings).toSorted((one, other) => wanted(other) - wanted(one));
  const findings = askedFirst(scenario.findings);
  // A row of a comparison names the rule that changed, whatever else is still broken.
  const shown = [...askedFirst(change?.findings), ...findings].find(wanted) ?? findings[0] ?? scenario;
  const tally = (listed, words) => {
    const rules = new Set(listed.map(({ rule }) => rule).filter((rule) => rule !== shown.rule));
    return rules.size > 0 && Object.assign(el("small", `${words}${rules.size}`), { title: [...rules].join(", ") });
  };
  const sign = el("span.sign");
  sign.setAttribute("role", "img");
  sign.title = data.states[state];
  const labels = el(
    "span.labels",
    change && el(`span.change.${changeTone(change)}`, data.changes[change.kind]),
    data.runs.length > 1 && el("span.tag", data.runs[scenario.run]),
    el("code", shown.rule),
    drawLevel(shown.level),
    tally(change?.findings ?? findings, "+"),
    change?.kind === "fixed" && tally(findings, "still breaks "),
  );
  const names = el("span.names", el("span", scenario.title || scenario.id), el("code", scenario.id));
  const node = el(`details.scenario.${state}`, el("summary", sign, names, labels));
  node.fill = () => {
    if (node.childElementCount > 1) return;
    node.append(drawBody(scenario, findings));
    scrollToFaults(node);
  };
  node.addEventListener("toggle", node.fill);
  return node;
}
