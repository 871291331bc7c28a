const DIFFICULTIES = ["easy", "medium", "hard"];

function breakdown(field, title) {
  const order = (name) => (DIFFICULTIES.indexOf(name) + 1 || DIFFICULTIES.length + 1);
  const groups = attempted().flatMap((s) => Object.entries(s[field]).map(([name, group]) => ({ name, agent: s.agent, ...group })));
  if (!groups.length) return null;
  const chart = ([name, members]) => {
    const most = Math.max(...members.map((member) => member.tasks));
    return h("div.bar-group", h("h3", name, h("span.muted", ` · ${counted(most, "task")}`)), members.map(({ agent, tasks, score: figure }) =>
      h("div.bar-row", h("span.label", agent, tasks < most && ` (${tasks})`), bar(figure, agent),
        h("span.value", ranged(figure)), h("small", interval(figure)))));
  };
  return card(field, title, `${capital(ranking())} score, with 95% intervals.`,
    h("div.bars", [...groupBy(groups, (group) => group.name)].sort(([a], [b]) => order(a) - order(b) || a.localeCompare(b)).map(chart)));
}

const COSTS = {
  cost: { name: "Cost", axis: `Mean cost of a trial (${CURRENCY})`, format: money },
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
  const plotted = attempted().filter((standing) => present(standing[field]));
  const ticks = ticksUpTo(Math.max(...plotted.map((standing) => standing[field])));
  const x = (value) => left + ((right - left) * value) / ticks.at(-1);
  const y = (value) => bottom - (bottom - top) * value;
  const points = plotted.map((s) => ({ ...s, figure: s[ranking()], x: x(s[field]), y: y(s[ranking()].least) }));
  return svg("svg.scatter", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${capital(ranking())} score against: ${axis}` },
    [0, 0.25, 0.5, 0.75, 1].map((tick) => [
      svg("line.rule", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, score(tick)),
    ]),
    ticks.map((tick) => svg("text", { x: x(tick), y: bottom + 22, "text-anchor": "middle" }, format(tick))),
    svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, axis),
    points.map((point) => svg("g", { style: { color: colour(point.agent) } },
      svg("title", `${point.agent}: ${ranged(point.figure)} at ${format(point[field])}`),
      present(point.figure.low) &&
        svg("line.range", { x1: point.x, x2: point.x, y1: y(point.figure.low), y2: y(point.figure.high) }),
      point.errors > 0 && svg("line.open", { x1: point.x, x2: point.x, y1: point.y, y2: y(point.figure.most) }),
      svg("circle", { cx: point.x, cy: point.y, r: 6 }))),
    placeLabels(points, width));
}

function costChart() {
  const fields = Object.keys(COSTS).filter((field) => attempted().some((s) => present(s[field])));
  if (!fields.length) return null;
  const plot = h("div", scatter(chosen("cost", fields)));
  const options = Object.fromEntries(fields.map((field) => [field, COSTS[field].name]));
  const update = (cost) => {
    choose({ cost });
    plot.replaceChildren(scatter(cost));
  };
  return card("by_cost", "Score against cost", "Higher and further left is better.",
    fields.length > 1 && switcher("Cost as", options, update, chosen("cost", fields)), plot);
}

const charts = () =>
  h("div.charts", breakdown("by_category", "By category"), breakdown("by_difficulty", "By difficulty"), costChart());
