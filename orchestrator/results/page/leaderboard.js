const ROLES = new Map([
  ["ansible", "scripted per task: a ceiling"],
  ["reference", "replays a known solution"],
  ["noop", "does nothing: the floor"],
]);

/** A bar for the mean, and a whisker for its interval. */
function bar(estimate, agent) {
  const share = (value) => `${100 * value}%`;
  return h("span.bar",
    h("span.mean", { style: { width: share(estimate.mean), background: colour(agent) } }),
    present(estimate.low) &&
      h("span.whisker", { style: { left: share(estimate.low), width: share(estimate.high - estimate.low) } }));
}

function agentCell(standing) {
  const role = ROLES.get(standing.kind) ?? [standing.kind, standing.model].filter(Boolean).join(" · ");
  return h("th.agent", { scope: "row" },
    h("span.rank", standing.rank ?? ABSENT),
    h("span.who",
      h("button.link", { title: "Show this agent's tasks", onclick: () => focusGrid(standing.agent) }, standing.agent),
      h("small", role)));
}

function testcaseCell({ testcase, agent }) {
  if (!testcase) return h("td.primary.muted", "not scored");
  return h("td.primary", h("div", h("span", h("b", score(testcase.mean)), h("small", interval(testcase))), bar(testcase, agent)));
}

const tally = (amount, tone) => h(`td.${amount ? tone : "muted"}`, whole(amount));

// Each column: its group, name, meaning and cell.
const COLUMNS = [
  ["", "Solved", "Share of trials that passed every testcase and every guard",
    (s) => h("td", { title: s.solved && `95% interval ${interval(s.solved)}` }, percent(s.solved?.mean))],
  ["Diagnostic", "Command", "Likeness of the config changes to the closest known solution", (s) => score(s.command)],
  ["Diagnostic", "Reasoning", "Likeness in topic to known reasoning; not a sign of truth", (s) => score(s.reasoning)],
  ["Trials with", "Collateral damage", "A guard that held before and failed after", (s) => tally(s.damaged, "bad")],
  ["Trials with", "False claims", "The agent claimed success and had not solved the task", (s) => tally(s.false_claims, "bad")],
  ["Mean per trial", "Time", "The agent's own time", (s) => duration(s.seconds)],
  ["Mean per trial", "Tokens", "Prompt and completion", (s) => compact(s.tokens)],
  ["Mean per trial", "Cost", "At the pipeline's prices", (s) => money(s.cost)],
  ["Coverage", "Scored", "Trials with a score", (s) => whole(s.scored)],
  ["Coverage", "Errors", "Faults of the lab or an endpoint; left out of scores", (s) => tally(s.errors, "caution")],
  ["Coverage", "Skipped", "Trials that could not run here", (s) => tally(s.skipped, "caution")],
  ["Coverage", "Unsupported", "Trials that met real IOS that the router does not emulate", (s) => tally(s.unsupported, "caution")],
];

function leaderboard() {
  const board = table(
    [h("th.agent", "Agent"), h("th.primary", "Testcase score"), ...COLUMNS.map(([, name, title]) => h("th", { title }, name))],
    DATA.standings.map((standing) => [agentCell(standing), testcaseCell(standing), ...COLUMNS.map((column) => column[3](standing))]));
  const groups = [...groupBy(COLUMNS, ([group]) => group)];
  board.querySelector("thead").prepend(h("tr.groups", h("td", { colspan: 2 }),
    groups.map(([name, columns]) => h(name ? "th" : "td", { colspan: columns.length }, name && h("span", name)))));
  return [
    h("h2", "Leaderboard"),
    h("p.subtitle", "The testcase score is the share of a task's testcases that passed in the lab, averaged over tasks."),
    board,
  ];
}
