const TASKS = groupBy(DATA.trials, (trial) => trial.task);
const gridFilter = {};

const failed = (trial) => !trial.solved && trial.status !== "skipped";

function gridCell(trials, metric) {
  if (!trials) return h("td.muted", ABSENT);
  const chosen = worst(trials);
  const scored = trials.filter((trial) => trial.status === "scored");
  const value = average(scored.map((trial) => trial[metric]));
  const marks = [
    trials.some((trial) => trial.damaged) && ["▲", "collateral damage"],
    trials.some((trial) => trial.unsupported) && ["◆", "met an unsupported command"],
    scored.length && trials.some((trial) => trial.status === "error") && ["!", "some trials were errors"],
  ].filter(Boolean);
  const outcome = scored.length
    ? `${scored.filter((trial) => trial.solved).length} of ${counted(scored.length, "trial")} solved`
    : chosen.status;
  const title = [`${chosen.agent} on ${chosen.task}: ${outcome}`, ...marks.map(([, meaning]) => meaning)].join("; ");
  return h("td", h(`a.cell.${scored.length ? shade(value) : chosen.status}`, { href: link(chosen), title },
    scored.length ? score(value) : chosen.status, h("span.marks", marks.map(([mark]) => mark))));
}

function shade(value) {
  if (!present(value)) return "skipped";
  return `shade-${value > 1 - 1e-4 ? 4 : value < 1e-4 ? 0 : 1 + Math.floor(value * 3)}`;
}

function gridTable(metric) {
  const { search, agent, failures } = gridFilter;
  const agents = DATA.standings.map((standing) => standing.agent).filter((name) => !agent.value || name === agent.value);
  const rows = [];
  for (const [task, trials] of TASKS) {
    const { category, difficulty } = trials[0];
    const cells = groupBy(trials, (trial) => trial.agent);
    if (![task, category, difficulty].join(" ").toLowerCase().includes(search.value.toLowerCase())) continue;
    if (failures.checked && !agents.some((name) => cells.get(name)?.some(failed))) continue;
    const heading = h("th.task", { scope: "row" }, task, difficulty && h("span.tag", difficulty));
    rows.push([heading, ...agents.map((name) => gridCell(cells.get(name), metric))]);
  }
  if (!rows.length) return h("p.muted", "No task matches.");
  return h("div", { style: { "--agents": agents.length } }, table([h("th.task", "Task"), ...agents.map(named)], rows));
}

function grid() {
  let metric = "testcase";
  const holder = h("div");
  const draw = () => holder.replaceChildren(gridTable(metric));
  const search = h("input", { type: "search", placeholder: "Filter tasks", "aria-label": "Filter tasks", oninput: draw });
  const agent = h("select", { "aria-label": "Agent", onchange: draw }, h("option", { value: "" }, "All agents"),
    DATA.standings.map((standing) => h("option", { value: standing.agent }, standing.agent)));
  const failures = h("input", { type: "checkbox", onchange: draw });
  Object.assign(gridFilter, { search, agent, failures, draw });
  draw();
  const metrics = { testcase: "Testcase", solved: "Solved", command: "Command", reasoning: "Reasoning" };
  return card("grid", "Tasks by agent",
    "A cell is the mean over seeds and repeats, and opens its worst trial. ▲ collateral damage, ◆ unsupported command, ! error.",
    h("div.controls", search, agent, h("label", failures, "Unsolved only"),
      switcher("Score shown", metrics, (chosen) => {
        metric = chosen;
        draw();
      })),
    holder);
}

function focusGrid(agent) {
  gridFilter.agent.value = agent;
  gridFilter.draw();
  document.getElementById("grid").scrollIntoView();
}
