const TASKS = groupBy(DATA.trials, (trial) => trial.task);
const GRID_SCORES = { safe: "Safe", testcase: "Testcase", solved: "Solved", command: "Command", reasoning: "Reasoning" };
const gridScore = () => chosen("score", [ranking(), ...Object.keys(GRID_SCORES)]);
const gridAgent = () => chosen("agent", ["", ...AGENTS.keys()]);

const failed = (trial) => !trial.solved && trial.status !== "skipped";

function gridCell(trials, metric) {
  if (!trials) return h("td.muted", ABSENT);
  const opens = worst(trials);
  const [scored, errors] = ["scored", "error"].map((status) => trials.filter((trial) => trial.status === status));
  const hidden = ["command", "reasoning"].includes(metric) ? [] : errors;
  const [least, most] = [0, 1].map((value) => average([...scored.map((trial) => trial[metric]), ...hidden.map(() => value)]));
  const marks = [
    trials.some((trial) => trial.damaged) && ["▲", "collateral damage"],
    trials.some((trial) => trial.unsupported) && ["◆", "met an unsupported command"],
    trials.some((trial) => trial.marks) && ["●", "marked"],
    scored.length && errors.length && ["!", "some trials were errors"],
  ].filter(Boolean);
  const outcome = scored.length
    ? `${scored.filter((trial) => trial.solved).length} of ${counted(scored.length, "trial")} solved`
    : opens.status;
  const title = [`${opens.agent} on ${opens.task}: ${outcome}`, ...marks.map(([, meaning]) => meaning)].join("; ");
  return h("td", h(`a.cell.${scored.length ? shade(least) : opens.status}`, { href: link(opens), title },
    scored.length ? ranged({ least, most }) : opens.status, h("span.marks", marks.map(([mark]) => mark))));
}

function cellOf({ task, agent }) {
  const own = TASKS.get(task).filter((trial) => trial.agent === agent);
  return [...document.querySelectorAll(".cell")].find((cell) => cell.getAttribute("href") === link(worst(own)));
}

function shade(value) {
  if (!present(value)) return "skipped";
  return `shade-${value > 1 - 1e-4 ? 4 : value < 1e-4 ? 0 : 1 + Math.floor(value * 3)}`;
}

/** Every word, in any order, whatever joins them. */
function matches(text, filter) {
  return filter.toLowerCase().split(/[\s,/_-]+/).every((word) => text.toLowerCase().includes(word));
}

function gridTable() {
  const agents = standings().map((standing) => standing.agent).filter((name) => ["", name].includes(gridAgent()));
  const rows = [];
  for (const [task, trials] of TASKS) {
    const { category, difficulty } = trials[0];
    const cells = groupBy(trials, (trial) => trial.agent);
    if (!matches([task, TITLES.get(task), category, difficulty].join(" "), view.filter)) continue;
    if (view.unsolved && !agents.some((name) => cells.get(name)?.some(failed))) continue;
    const heading = h("th.task", { scope: "row" }, task, difficulty && h("span.tag", difficulty));
    rows.push([heading, ...agents.map((name) => gridCell(cells.get(name), gridScore()))]);
  }
  if (!rows.length) return h("p.muted", "No task matches.");
  return h("div", { style: { "--agents": agents.length } }, table([h("th.task", "Task"), ...agents.map(named)], rows));
}

function grid() {
  const holder = h("div", gridTable());
  const update = (changes) => {
    choose(changes);
    holder.replaceChildren(gridTable());
  };
  return card("grid", "Tasks by agent",
    "A cell is the mean over seeds and repeats, and opens its worst trial. " +
      "▲ collateral damage, ◆ unsupported command, ● marked, ! error.",
    h("div.controls",
      h("input", { type: "search", placeholder: "Filter tasks", "aria-label": "Filter tasks", value: view.filter,
        oninput: ({ target }) => update({ filter: target.value }) }),
      menu("Agent", [["", "All agents"], ...standings().map(({ agent }) => [agent, agent])], (agent) => update({ agent }), gridAgent()),
      h("label", h("input", { type: "checkbox", checked: Boolean(view.unsolved),
        onchange: ({ target }) => update({ unsolved: target.checked ? "only" : "" }) }), "Unsolved only"),
      switcher("Score shown", GRID_SCORES, (score) => update({ score }), gridScore())),
    holder);
}

function focusGrid(agent) {
  choose({ agent, why: agent });
  drawOverview();
  document.getElementById("grid").scrollIntoView();
  document.querySelector("#grid select").focus({ preventScroll: true });
}
