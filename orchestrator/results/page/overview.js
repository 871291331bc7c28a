const agentHeading = (standing) => h("th", { scope: "row" }, named(standing.agent));
const signed = (value) => (value < -0.005 ? "−" : "+") + Math.abs(value).toFixed(2);

function differenceCell(row, column) {
  const between = (a, b) => DATA.differences.find((pair) => pair.first === a && pair.second === b);
  const forward = between(row, column);
  const pair = forward ?? between(column, row);
  if (!pair) return h("td.muted", row === column ? "" : ABSENT);
  const sign = forward ? 1 : -1;
  const bounds = present(pair.low) ? [sign * pair.low, sign * pair.high].sort((a, b) => a - b).map(signed) : [];
  const verdict = pair.distinguishable ? "Distinguishable" : "Not distinguishable";
  const tone = !pair.distinguishable ? "muted" : sign * pair.difference > 0 ? "good" : "bad";
  return h(`td.${tone}`, { title: `${verdict}: p = ${pair.p.toPrecision(2)} on ${counted(pair.tasks, "task")}` },
    signed(sign * pair.difference), h("small", bounds.join(" to ")));
}

function differences() {
  return DATA.differences.length > 0 && card("differences", "Which differences are real?",
    "The row's testcase score less the column's, paired by task, with its 95% interval. " +
      "Bold ones are distinguishable after allowing for the number of pairs; grey ones could be chance.",
    table(["", ...SCORED.map((standing) => standing.agent)],
      SCORED.map((row) => [agentHeading(row), ...SCORED.map((column) => differenceCell(row.agent, column.agent))])));
}

function reliability() {
  const ks = [...new Set(SCORED.flatMap((standing) => standing.reliability.map(({ k }) => k)))].sort((a, b) => a - b);
  const columns = [...ks.map((k) => [`pass@${k}`, k, "any"]), ...ks.slice(1).map((k) => [`pass^${k}`, k, "all"])];
  const cells = (standing) => columns.map(([, k, field]) => percent(standing.reliability.find((r) => r.k === k)?.[field]));
  return ks.length > 0 && card("reliability", "Reliability",
    "pass@k is the chance that any of k attempts solves a task; pass^k, that all of them do.",
    table(["Agent", ...columns.map(([name]) => name)], SCORED.map((standing) => [agentHeading(standing), ...cells(standing)])));
}

function otherScores() {
  const met = SCORED.some((standing) => standing.unsupported);
  return (met || DATA.uneven) && card("other-scores", "Testcase score on other sets of trials",
    "A command that the router does not emulate is not the agent's mistake, and neither is an error.",
    table(["Agent", "As ranked", "Without failed trials that met an unsupported command", "On all its scored trials"],
      SCORED.map((s) => [agentHeading(s), score(s.testcase?.mean), score(s.without_unsupported), score(s.own_testcase)])));
}

function stops() {
  const reasons = [...new Set(SCORED.flatMap((standing) => Object.keys(standing.stop_reasons)))];
  return reasons.length > 1 && card("stops", "Why agents stopped", "Scored trials. An agent is scored on whatever it left.",
    table(["Agent", ...reasons.map(words)],
      SCORED.map((standing) => [agentHeading(standing), ...reasons.map((r) => tally(standing.stop_reasons[r] ?? 0, ""))])));
}

function refusals() {
  return DATA.refusals.length > 0 && card("refusals", "Commonest refused lines",
    "Unsupported: real IOS that the router does not emulate. Invalid: not recognised; real IOS among these is a gap in the router.",
    table(["Line", "Verdict", "Trials"],
      DATA.refusals.map((line) => [h("td.wraps", h("code", shortened(line.text, 200))), line.verdict, whole(line.trials)])));
}

const moment = (iso) => iso?.replace("T", " ").replace("+00:00", " UTC");

function provenance() {
  const { manifest } = DATA;
  const listed = (object) => Object.entries(object).filter(([, v]) => present(v)).map(([k, v]) => `${k} ${asText(v)}`).join(", ");
  return card("provenance", "This run", null,
    facts([
      ["NetConfBench", manifest.version], ["Suite", listed(manifest.suite)], ["Lab", listed(manifest.lab)],
      ["Limits", listed(manifest.limits)], ["Embedding model", manifest.embedding_model],
      ["Started", moment(manifest.started)], ["Finished", moment(manifest.finished)],
      ["Rescored from", manifest.rescored_from], ["Machine", listed(manifest.machine)],
    ]),
    folded("The whole manifest", () => h("pre", JSON.stringify(manifest, null, 2))));
}

function drawOverview() {
  document.getElementById("run-facts").textContent = [
    counted(TASKS.size, "task"), counted(DATA.standings.length, "agent"), counted(DATA.trials.length, "trial"),
    DATA.manifest.started?.slice(0, 10),
  ].filter(Boolean).join(" · ");
  document.getElementById("leaderboard").prepend(...leaderboard());
  document.getElementById("overview").append(...shown([
    charts(), grid(), differences(), h("div.pairs", reliability(), otherScores(), stops(), refusals()), provenance(),
  ]));
}
