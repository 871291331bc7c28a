async function unpack(number) {
  const packed = Uint8Array.from(atob(document.getElementById(`chunk-${number}`).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const overviewView = document.getElementById("overview");
const trialView = document.getElementById("trial");
const RUN_TITLE = document.title;

// What outlives a reload: how far each page was scrolled, and the overview's choices while a trial is open.
const memory = { scrolls: {}, view };
try {
  Object.assign(memory, JSON.parse(sessionStorage.getItem(location.pathname)));
  Object.assign(view, memory.view);
  addEventListener("pagehide", () => {
    noteScroll();
    sessionStorage.setItem(location.pathname, JSON.stringify({ ...memory, view }));
  });
} catch {
  // A sandboxed frame has no storage.
}

let page = null;
let drawnView = null;
let opener = null;
let lastTrial = null;

function noteScroll() {
  if (page) memory.scrolls[page] = scrollY;
}

function show(name, title, scroll) {
  overviewView.hidden = name !== "overview";
  trialView.hidden = name === "overview";
  document.title = title;
  document.querySelector(".brand").href = name === "overview" ? "#results?" : viewAddress();
  scrollTo(0, scroll ?? 0);
  page = name;
}

function showOverview() {
  for (const name of Object.keys(view)) view[name] = parameters().get(name) ?? "";
  if (drawnView !== viewAddress()) drawOverview();
  show("overview", RUN_TITLE, memory.scrolls.overview);
  if (!lastTrial) return;
  const stays = opener?.isConnected && !opener.matches(".cell");
  ((stays ? opener : cellOf(lastTrial)) ?? opener)?.focus();
  lastTrial = null;
}

async function load(headline) {
  const chunk = await unpack(headline.chunk);
  return { headline, trial: chunk.trials[headline.place], texts: chunk.configs };
}

async function showTrials(revisited) {
  const [address, wanted] = [location.hash, namedTrials()];
  const found = wanted.map((trial) => BY_KEY.get(keyOf(trial)));
  const whole = found.length > 0 && found.every(present);
  const content = !whole ? absentPage(wanted[found.indexOf(undefined)]) : await Promise.all(found.map(load))
    .then((loaded) => (loaded.length > 1 ? pairPage(loaded) : trialPage(loaded[0])))
    .catch((error) => [backLink(), h("p.warning", `This trial cannot be shown: ${error.message}`)]);
  if (location.hash !== address) return;
  trialView.replaceChildren(...shown(content));
  const title = whole ? found.map(trialName).join(" beside ") : "No such trial";
  show(address, `${title} · ${RUN_TITLE}`, revisited ? memory.scrolls[address] : 0);
  trialView.querySelector("h1")?.focus({ preventScroll: true });
  lastTrial = found[0] ?? lastTrial;
}

function route() {
  noteScroll();
  if (page === "overview") drawnView = viewAddress();
  const revisited = history.state === "visited";
  history.replaceState("visited", "");
  if (location.hash.startsWith("#trial")) showTrials(revisited);
  else showOverview();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !trialView.hidden) location.hash = viewAddress();
});
overviewView.addEventListener("click", (event) => (opener = event.target.closest("a") ?? opener));
route();
