const DIFFICULTIES = ["easy", "medium", "hard"];

function breakdown(field, title) {
  const order = (name) => (DIFFICULTIES.indexOf(name) + 1 || DIFFICULTIES.length + 1);
  const names = [...new Set(SCORED.flatMap((standing) => Object.keys(standing[field])))];
  if (!names.length) return null;
  names.sort((a, b) => order(a) - order(b) || a.localeCompare(b));
  const row = (standing, name) => {
    const estimate = Object.hasOwn(standing[field], name) && standing[field][name];
    return estimate && h("div.bar-row", { title: `${standing.agent}: ${score(estimate.mean)} ${interval(estimate)}` },
      h("span.label", standing.agent), bar(estimate, standing.agent), h("span.value", score(estimate.mean)));
  };
  return card(field, title, "Testcase score, with 95% intervals.",
    names.map((name) => h("div.bar-group", h("h3", name), SCORED.map((standing) => row(standing, name)))));
}

const COSTS = {
  cost: { name: "Cost", axis: "Mean cost of a trial", format: money },
  tokens: { name: "Tokens", axis: "Mean tokens in a trial", format: compact },
  seconds: { name: "Time", axis: "Mean seconds of a trial", format: money },
};

function ticksUpTo(most) {
  const rough = (most || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => index * step);
}

/** Moves each label down until it clears those already placed. */
function placeLabels(points, width) {
  const placed = [];
  for (const point of [...points].sort((a, b) => a.y - b.y)) {
    const text = shortened(point.agent, 22);
    const length = text.length * 7;
    const flipped = point.x + 10 + length > width;
    const label = { text, flipped, length, left: flipped ? point.x - 10 - length : point.x + 10, y: point.y + 4 };
    const collides = (other) =>
      Math.abs(other.y - label.y) < 13 && other.left < label.left + length && label.left < other.left + other.length;
    while (placed.some(collides)) label.y += 2;
    placed.push(label);
  }
  return placed.map(({ text, flipped, left, length, y }) =>
    svg("text.point-label", { x: flipped ? left + length : left, y, "text-anchor": flipped ? "end" : "start" }, text));
}

function scatter(field) {
  const [width, height, left, right, top, bottom] = [380, 290, 38, 364, 12, 242];
  const { axis, format } = COSTS[field];
  const standings = SCORED.filter((standing) => standing.testcase && present(standing[field]));
  const ticks = ticksUpTo(Math.max(...standings.map((standing) => standing[field])));
  const x = (value) => left + ((right - left) * value) / ticks.at(-1);
  const y = (value) => bottom - (bottom - top) * value;
  const points = standings.map((s) => ({ ...s, x: x(s[field]), y: y(s.testcase.mean) }));
  return svg("svg.scatter", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Testcase score against: ${axis}` },
    [0, 0.25, 0.5, 0.75, 1].map((tick) => [
      svg("line.rule", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, score(tick)),
    ]),
    ticks.map((tick) => svg("text", { x: x(tick), y: bottom + 22, "text-anchor": "middle" }, format(tick))),
    svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, axis),
    points.map((point) => svg("g", { style: { color: colour(point.agent) } },
      svg("title", `${point.agent}: ${score(point.testcase.mean)} at ${format(point[field])}`),
      present(point.testcase.low) &&
        svg("line.range", { x1: point.x, x2: point.x, y1: y(point.testcase.low), y2: y(point.testcase.high) }),
      svg("circle", { cx: point.x, cy: point.y, r: 6 }))),
    placeLabels(points, width));
}

function costChart() {
  const fields = Object.keys(COSTS).filter((field) => SCORED.some((s) => s.testcase && present(s[field])));
  if (!fields.length) return null;
  const plot = h("div", scatter(fields[0]));
  const options = Object.fromEntries(fields.map((field) => [field, COSTS[field].name]));
  return card("by_cost", "Score against cost", "Higher and further left is better.",
    fields.length > 1 && switcher("Cost as", options, (field) => plot.replaceChildren(scatter(field))), plot);
}

const charts = () =>
  h("div.charts", breakdown("by_category", "By category"), breakdown("by_difficulty", "By difficulty"), costChart());
