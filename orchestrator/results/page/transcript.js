const filled = (value) => present(value) && !(isObject(value) && !Object.keys(value).length);

/** Short text whole; long text with its start showing and the rest a click away. */
function excerpt(selector, text, mostLines = 12) {
  const full = text.trimEnd();
  const start = full.split("\n", mostLines).join("\n").slice(0, mostLines * 120);
  if (full.length - start.length < 120) return full && h(selector, full);
  const block = h(selector, `${start} …`);
  const button = h("button.link.more", { onclick: () => {
    block.textContent = full;
    button.remove();
  } }, "Show all");
  return [block, button];
}

/** What became of each command of a write, by device. A write to one device has no name here. */
function written(result) {
  const replies = isObject(result?.devices) ? Object.entries(result.devices) : [["", result]];
  return replies.filter(([, reply]) => Array.isArray(reply?.results)).map(([device, reply]) => [device, reply.results]);
}

const wentWrong = (entry) =>
  present(entry.error) || written(entry.result).some(([, results]) => results.some((r) => r?.status === "error"));

// Over SSH there are only lines, so all but the usual ways of looking count.
const isWrite = ({ method, params }) =>
  method === "ssh" ? !/^\s*(do )?(sh\w*(?= )|term\w*|ping|trace\w*)\b/.test(params?.command) : present(params?.commands);

function commandResults(results) {
  return h("div.listing", results.map((result) => result?.status === "error"
    ? h("div.removed", asText(result.command), h("div.why", [result.error, result.message].filter(Boolean).join(": ")))
    : h("div", asText(result?.command ?? result))));
}

function callEntry({ method, params, result, error, via }) {
  const { device, command, ...others } = isObject(params) ? params : { params: params ?? undefined };
  const writes = written(result);
  const perCommand = writes.length > 0;
  if (perCommand) delete others.commands;
  const output = result?.output ?? result?.running_config;
  const argument = (name, value) => `${name}: ${Array.isArray(value) ? ["", ...value.map(asText)].join("\n  ") : asText(value)}`;
  const given = Object.entries(others).filter(([, value]) => present(value));
  return [
    h("div.call-head", h("b", method), present(device) && h("span.tag", asText(device)),
      present(command) && h("code", asText(command)), via && !["socket", method].includes(via) && h("span.muted", `via ${via}`)),
    given.length > 0 && excerpt("pre", given.map(([name, value]) => argument(name, value)).join("\n")),
    writes.map(([name, results]) => [name && h("b", name), commandResults(results)]),
    !perCommand && present(output) && excerpt("pre", asText(output), present(result.output) ? 12 : 3),
    !perCommand && !present(output) && filled(result) && excerpt("pre", JSON.stringify(result), 2),
    present(error) && h("div.listing", h("div.removed", error)),
  ];
}

function entryBody(entry) {
  if (entry.kind === "call") return callEntry(entry);
  const tokens = present(entry.completion_tokens) &&
    `${whole(entry.prompt_tokens)} tokens in, ${whole(entry.completion_tokens)} out`;
  return [
    h("div.call-head", h("b", [entry.role, entry.kind].filter(Boolean).join(" ")), tokens && h("span.muted", tokens)),
    entry.reasoning && excerpt("p.prose.thought", entry.reasoning, 6),
    entry.text && excerpt("p.prose", entry.text, entry.kind === "prompt" ? 2 : 8),
    filled(entry.params) && excerpt("pre", asText(entry.params)),
    filled(entry.data) && folded(entry.data.calls ? "Its tool calls" : "Details", () => h("pre", asText(entry.data))),
  ];
}

const NONE = { writes: "The agent wrote nothing.", errors: "No call failed." };

function transcript(trial) {
  if (trial.status === "skipped") return null;
  if (!trial.entries) {
    return card("transcript", "Transcript", null, h("p.muted", trial.has_files && !trial.efficiency.calls
      ? "Nothing was recorded."
      : "This report was made without this trial's files, which hold its transcript and configs. Report on the whole run folder to see them."));
  }
  const list = h("ol.transcript");
  const filters = { all: () => true, writes: isWrite, errors: wentWrong };
  const draw = (filter) => {
    const items = trial.transcript.filter(filters[filter]).map((entry) =>
      h(`li.${wentWrong(entry) ? "wrong" : entry.kind === "model" ? "said" : ""}`,
        h("time", duration(Number(entry.at))), h("div.entry", entryBody(entry))));
    list.replaceChildren(...(items.length ? items : [h("li.muted", trial.entries > trial.transcript.length ? "None among the entries shown." : NONE[filter])]));
  };
  draw("all");
  const errors = trial.transcript.filter(wentWrong).length;
  return card("transcript", "Transcript",
    trial.entries > trial.transcript.length &&
      `The first ${whole(trial.transcript.length)} of ${whole(trial.entries)} entries. The run folder has them all.`,
    trial.entries > 1 && switcher("Entries shown", { all: "All", writes: "Writes", errors: `Errors (${errors})` }, draw),
    list);
}
