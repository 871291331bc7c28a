const SEVERAL = Object.fromEntries(["seed", "repeat"].map((key) => [key, DATA.trials.some((trial) => trial[key])]));

/** A trial's seed and repeat, where the run has more than one. */
const attempt = (trial) => Object.keys(SEVERAL).filter((key) => SEVERAL[key]).map((key) => `${key} ${trial[key]}`);
const trialName = (trial) => [`${trial.agent} on ${trial.task}`, ...attempt(trial)].join(", ");

function causeList([title, causes]) {
  const links = (indexes) => h("ul.trials", indexes.map((index) => DATA.trials[index]).map((trial) =>
    h("li", h("a", { href: link(trial) }, [trial.task, ...attempt(trial)].join(", ")))));
  return h("div", h("h3", title), causes.map(({ text, trials }) =>
    folded([h("b.amount", whole(trials.length)), " ", h("span", text)], () => links(trials))));
}

function failures() {
  const known = new Map(DATA.causes);
  const failing = standings().filter(({ agent }) => known.has(agent)).sort((a, b) => isBaseline(a) - isBaseline(b));
  if (!failing.length) return null;
  const agents = failing.map((standing) => standing.agent);
  const lists = () => known.get(chosen("why", agents)).map(causeList);
  const holder = h("div.causes", lists());
  const update = (why) => {
    choose({ why });
    holder.replaceChildren(...lists());
  };
  return card("failures", "Why does an agent fail?",
    "What its unsolved trials have in common, and in how many. Open a line for its trials. " +
      "Missing commands are the closest solution's, without their values.",
    h("div.controls", menu("Failures of", agents.map((agent) => [agent, agent]), update, chosen("why", agents))), holder);
}

/** The trials that have something under `field`, each with that. */
function listing(id, title, subtitle, field, heading) {
  const trials = DATA.trials.filter((trial) => trial[field]);
  const list = () => table(["Trial", "Outcome", h("th.wraps", heading)], trials.map((trial) =>
    [h("td.wraps", h("a", { href: link(trial) }, trialName(trial))), outcome(trial)[1], h("td.wraps", trial[field])]));
  return trials.length > 0 && card(id, `${title} (${whole(trials.length)})`, subtitle,
    trials.length > 8 ? folded("List them", list) : list());
}

const unsupportedTrials = () => listing("unsupported", "Trials that met an unsupported line",
  "They are scored like any other. The line may or may not be why one failed.", "unsupported", "First line");

const markedTrials = () => listing("marked", "Marked trials",
  "Something befell these that a reader of their scores should know.", "marks", "Marks");
