// Everything on the page is built here, from text nodes: no string is ever parsed as markup.

const DATA = JSON.parse(document.getElementById("data").textContent);
const AGENTS = new Map(Object.values(DATA.boards)[0].standings.map((standing) => [standing.agent, standing]));
const TITLES = new Map(DATA.titles);
const CURRENCY = DATA.manifest.currency ?? "currency of the prices";
const COST = `Cost (${CURRENCY})`;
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

function switcher(label, options, pick, current = Object.keys(options)[0]) {
  const buttons = Object.entries(options).map(([value, text]) =>
    h("button", { type: "button", "aria-pressed": String(value === current), onclick: (event) => {
      buttons.forEach((button) => button.setAttribute("aria-pressed", button === event.currentTarget));
      pick(value);
    } }, text));
  return h("div.switcher", { role: "group", "aria-label": label }, buttons);
}

function menu(label, options, pick, current) {
  return h("select", { "aria-label": label, onchange: ({ target }) => pick(target.value) },
    options.map(([value, text]) => h("option", { value, selected: value === current }, text)));
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const total = (values) => values.reduce((sum, value) => sum + Number(value), 0);

function average(values) {
  const known = values.filter(present);
  return known.length ? total(known) / known.length : null;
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
const interval = (figure, format = score) => (present(figure?.low) ? `${format(figure.low)}–${format(figure.high)}` : "");
/** A score, or the range that errors leave it. */
const ranged = (figure, format = score) =>
  figure?.least === figure?.most ? format(figure?.least) : `${format(figure.least)} to ${format(figure.most)}`;
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

const isBaseline = (standing) => ["reference", "noop", "ansible"].includes(standing.kind);

/** Baselines are grey, so that colour goes to the agents under test. */
function colour(agent) {
  const standing = AGENTS.get(agent);
  const place = [...AGENTS.values()].filter((other) => isBaseline(other) === isBaseline(standing)).indexOf(standing);
  return isBaseline(standing) ? `var(--baseline-${place % 3})` : `var(--series-${place % 8})`;
}

const swatch = (agent) => h("span.swatch", { style: { background: colour(agent) } });
const named = (agent) => h("span.named", swatch(agent), agent);

/** The trial most worth a look: the lowest score, then an error, then the first. */
function worst(trials) {
  const merit = (trial) => (trial.solved ? 3 : { scored: trial.safe ?? 0, error: 2, skipped: 4 }[trial.status]);
  return trials.reduce((chosen, trial) => (merit(trial) < merit(chosen) ? trial : chosen));
}
