async function unpack(number) {
  const packed = Uint8Array.from(atob(document.getElementById(`chunk-${number}`).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const overviewView = document.getElementById("overview");
const trialView = document.getElementById("trial");
let overviewScroll = 0;

async function route() {
  const wanted = location.hash;
  const headline = DATA.trials[wanted.match(/^#trial-(\d+)$/)?.[1]];
  if (!overviewView.hidden) overviewScroll = scrollY;
  if (headline) {
    const content = await unpack(headline.chunk)
      .then((chunk) => trialPage(headline, chunk.trials[headline.place], chunk.configs))
      .catch((error) => [h("p.warning", `This trial cannot be shown: ${error.message}`)]);
    if (location.hash !== wanted) return;
    trialView.replaceChildren(...content);
  }
  overviewView.hidden = Boolean(headline);
  trialView.hidden = !headline;
  scrollTo(0, headline ? 0 : overviewScroll);
  if (headline) trialView.querySelector("h1")?.focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !trialView.hidden) location.hash = "";
});
drawOverview();
route();
