/** Hops between every two nodes. Separate parts of the network count as a little further than any joined pair. */
function hopCounts(size, edges) {
  const neighbours = Array.from({ length: size }, () => []);
  for (const [a, b] of edges) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const hops = neighbours.map((_, start) => {
    const reached = new Map([[start, 0]]);
    for (const [node, distance] of reached) {
      for (const next of neighbours[node]) if (!reached.has(next)) reached.set(next, distance + 1);
    }
    return neighbours.map((_, node) => reached.get(node));
  });
  const apart = hops.flat().reduce((most, distance) => Math.max(most, distance ?? 0), 0) / 2 + 1;
  return hops.map((row) => row.map((distance) => distance ?? apart));
}

/** Stress majorisation: moves each node until distances on the page match hops. */
function relax(points, hops) {
  let stress = 0;
  for (let round = 0; round < 150; round++) {
    stress = 0;
    points.forEach((point, i) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, j) => {
        if (i === j) return;
        const [dx, dy, weight] = [point.x - other.x, point.y - other.y, hops[i][j] ** -2];
        const distance = Math.sqrt(dx * dx + dy * dy) || 1e-6;
        x += weight * (other.x + (hops[i][j] * dx) / distance);
        y += weight * (other.y + (hops[i][j] * dy) / distance);
        total += weight;
        stress += weight * (distance - hops[i][j]) ** 2;
      });
      if (total) Object.assign(point, { x: x / total, y: y / total });
    });
  }
  return { points, stress };
}

/** Turns the drawing so that its long axis lies across the page, with the first node on the left. */
function levelled(points) {
  const [cx, cy] = [average(points.map((p) => p.x)), average(points.map((p) => p.y))];
  const centred = points.map((p) => ({ x: p.x - cx, y: p.y - cy }));
  const angle = Math.atan2(average(centred.map((p) => 2 * p.x * p.y)), average(centred.map((p) => p.x ** 2 - p.y ** 2))) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = centred.map((p) => ({ x: p.x * cos + p.y * sin, y: p.y * cos - p.x * sin }));
  return turned.map((p) => ({ x: turned[0].x > 0 ? -p.x : p.x, y: p.y }));
}

/** The best of a few seeded starts, so that a task always looks the same. */
function layout(size, edges) {
  const hops = hopCounts(size, edges);
  let state = 1;
  const random = () => (state = (state * 16807) % 2147483647) / 2147483647;
  const attempts = Array.from({ length: size > 30 ? 2 : 8 }, () => relax(hops.map(() => ({ x: random(), y: random() })), hops));
  const best = attempts.reduce((a, b) => (b.stress < a.stress - 1e-6 ? b : a));
  return levelled(best.points).map((p) => ({ x: p.x * 135, y: p.y * 130 }));
}

function cable(from, to, ports, bend, labelled) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const control = {
    x: (from.x + to.x) / 2 - (bend * (to.y - from.y)) / length,
    y: (from.y + to.y) / 2 + (bend * (to.x - from.x)) / length,
  };
  const along = (t, axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * to[axis];
  const near = Math.min(0.33, 44 / length);
  const label = (port, t) => svg("text.port", { x: along(t, "x"), y: along(t, "y") + 3 }, port.replace(/^(\D\D)\D+/, "$1"));
  return [
    svg("path.cable", { d: `M${from.x} ${from.y}Q${control.x} ${control.y} ${to.x} ${to.y}` }, svg("title", ports.join(" to "))),
    labelled && [label(ports[0], near), label(ports[1], 1 - near)],
  ];
}

function deviceIcon(kind) {
  if (kind === "host") {
    return [svg("rect", { x: -15, y: -14, width: 30, height: 21, rx: 3 }), svg("path", { d: "M0 7v6M-8 13H8" })];
  }
  if (kind === "switch") {
    return [svg("rect", { x: -20, y: -13, width: 40, height: 26, rx: 4 }), svg("path", { d: "M-10-4H10l-4-3M10 4H-10l4 3" })];
  }
  return [svg("circle", { r: 18 }), svg("path", { d: "M-10 0H10M0-10V10M-3-7l3-3 3 3M-3 7l3 3 3-3M-7-3l-3 3 3 3M7-3l3 3-3 3" })];
}

const NAME_PLACES = [
  { dx: 0, dy: 1, at: { y: 34 } },
  { dx: 0, dy: -1, at: { y: -25 } },
  { dx: 1, dy: 0, at: { x: 25, y: 4, style: { "text-anchor": "start" } } },
  { dx: -1, dy: 0, at: { x: -25, y: 4, style: { "text-anchor": "end" } } },
];

/** Below or above a device if no cable leaves that way, else on its clearest side. */
function namePlace(point, peers) {
  const crowding = ({ dx, dy }) => Math.max(0.3, ...peers.map(({ x, y }) =>
    (dx * (x - point.x) + dy * (y - point.y)) / Math.hypot(x - point.x, y - point.y)));
  return NAME_PLACES.reduce((best, place) => (crowding(place) < crowding(best) - 0.05 ? place : best)).at;
}

function topology({ nodes, links, kinds, devices }) {
  const ordered = links.map((ends) => [...ends].sort(([a], [b]) => nodes.indexOf(a) - nodes.indexOf(b)));
  const indexes = (ends) => ends.map(([node]) => nodes.indexOf(node));
  const edges = ordered.map(indexes);
  // A phone has room downwards.
  const points = layout(nodes.length, edges).map(({ x, y }) => (innerWidth < 640 ? { x: y * 0.85, y: x } : { x, y }));
  const changed = new Set(devices.filter((device) => device.diff.length).map((device) => device.name));
  const cables = [...groupBy(ordered, (ends) => String(indexes(ends))).values()].map((bundle) =>
    bundle.map((ends, place) => {
      const [from, to] = indexes(ends).map((index) => points[index]);
      return cable(from, to, ends.map(([, port]) => port), (place - (bundle.length - 1) / 2) * 56, links.length <= 24);
    }));
  const extent = (axis, margin) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values) - margin, Math.max(...values) - Math.min(...values) + 2 * margin];
  };
  const [[left, width], [top, height]] = [extent("x", Math.max(...nodes.map((node) => 30 + 8 * shortened(node, 14).length))), extent("y", 46)];
  const frame = { viewBox: `${left} ${top} ${width} ${height}`, style: { "--width": `${width}px` } };
  const drawing = svg("svg.topology", { ...frame, role: "img", "aria-label": "Topology" },
    cables,
    nodes.map((node, index) => {
      const { x, y } = points[index];
      const peers = edges.filter((edge) => edge.includes(index)).map(([a, b]) => points[a === index ? b : a]);
      return svg(`g.node.${changed.has(node) ? "changed" : ""}`, { transform: `translate(${x} ${y})` },
        svg("title", node), deviceIcon(kinds[node]), svg("text", namePlace(points[index], peers), shortened(node, 14)));
    }));
  return [
    switcher("Zoom", { normal: "Normal", large: "Zoom in", fit: "Fit" }, (zoom) => (drawing.dataset.zoom = zoom)),
    h("div.scroll", { tabindex: 0, role: "group", "aria-label": "Topology, which scrolls" }, drawing),
  ];
}
