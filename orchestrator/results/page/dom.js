// Everything on the page is built here, from text nodes: no string is ever parsed as markup.

const DATA = JSON.parse(document.getElementById("data").textContent);
DATA.trials.forEach((trial, index) => (trial.index = index));
const SCORED = DATA.standings.filter((standing) => standing.scored);
const ABSENT = "–";

const present = (value) => value !== null && value !== undefined;
const isObject = (value) => present(value) && Object.getPrototypeOf(value) === Object.prototype;
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2) ?? "");
const shown = (children) => children.flat(Infinity).filter((c) => present(c) && c !== false && c !== "");

function fill(element, classes, rest) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  const attributes = isObject(rest[0]) ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!present(value) || value === false) continue;
    if (name === "style") Object.entries(value).forEach(([key, v]) => element.style.setProperty(key, v));
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of shown(rest)) element.append(child);
  return element;
}

/** h("td.figure", {title: "..."}, child, [more, children]) */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes.filter(Boolean), rest);
}

function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes.filter(Boolean), rest);
}

function card(id, title, subtitle, ...content) {
  return h("section.card", { id }, h("h2", title), subtitle && h("p.subtitle", subtitle), content);
}

function table(header, rows) {
  const cell = (tag) => (value) => (value?.matches?.("td, th") ? value : h(tag, value));
  return h("div.scroll", h("table",
    h("thead", h("tr", header.map(cell("th")))),
    h("tbody", rows.map((row) => h("tr", row.map(cell("td")))))));
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => present(value) && value !== "");
  return h("dl.facts", known.map(([name, value]) => [h("dt", name), h("dd", String(value))]));
}

/** The content is built when it is first opened. */
function folded(summary, content) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

function switcher(label, options, choose) {
  const buttons = Object.entries(options).map(([value, text], index) =>
    h("button", { type: "button", "aria-pressed": String(!index), onclick: (event) => {
      buttons.forEach((button) => button.setAttribute("aria-pressed", button === event.currentTarget));
      choose(value);
    } }, text));
  return h("div.switcher", { role: "group", "aria-label": label }, buttons);
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

function average(values) {
  const known = values.filter(present);
  return known.length ? known.reduce((sum, value) => sum + Number(value), 0) / known.length : null;
}

/** 1.00 and 0.00 mean all and nothing, never a figure rounded to them. */
function score(value) {
  if (!present(value)) return ABSENT;
  return (value > 1e-4 && value < 1 - 1e-4 ? Math.min(Math.max(value, 0.01), 0.99) : value).toFixed(2);
}

const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (present(value) ? format.format(value) : ABSENT);
};
const whole = formatter({ maximumFractionDigits: 0 });
const compact = formatter({ notation: "compact", maximumFractionDigits: 1 });
const money = formatter({ maximumSignificantDigits: 3 });
const duration = (value) => (present(value) ? `${value < 100 ? value.toFixed(1) : whole(value)} s` : ABSENT);
const percent = (value) => (present(value) ? `${Math.round(score(value) * 100)}%` : ABSENT);
const counted = (amount, noun) => `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;
const words = (identifier) => identifier.replace(/[_-]/g, " ");
const interval = (estimate) => (present(estimate?.low) ? `${score(estimate.low)}–${score(estimate.high)}` : "");
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

const isBaseline = (standing) => ["reference", "noop", "ansible"].includes(standing.kind);

/** Baselines are grey, so that colour goes to the agents under test. */
function colour(agent) {
  const standing = DATA.standings.find((candidate) => candidate.agent === agent);
  const place = DATA.standings.filter((other) => isBaseline(other) === isBaseline(standing)).indexOf(standing);
  return isBaseline(standing) ? `var(--baseline-${place % 3})` : `var(--series-${place % 8})`;
}

const swatch = (agent) => h("span.swatch", { style: { background: colour(agent) } });
const named = (agent) => h("span.named", swatch(agent), agent);
const link = (trial) => `#trial-${trial.index}`;

/** The trial most worth a look: the lowest score, then an error, then the first. */
function worst(trials) {
  const merit = (trial) => (trial.solved ? 3 : { scored: trial.testcase ?? 0, error: 2, skipped: 4 }[trial.status]);
  return trials.reduce((chosen, trial) => (merit(trial) < merit(chosen) ? trial : chosen));
}
