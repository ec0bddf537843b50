// Shows the view that the address names.

import { currentAddress } from "./address.js";
import { fill, html } from "./dom.js";
import { clearReports } from "./notices.js";
import { Problem } from "./problem.js";
import { latestOnly } from "./timing.js";
import { backtrackingView } from "./views/backtracking.js";
import { batchView } from "./views/batch.js";
import { batchesView } from "./views/batches.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { methodsView } from "./views/methods.js";
import { puzzleView } from "./views/puzzle.js";
import { queensView } from "./views/queens.js";
import { queueView } from "./views/queue.js";
import { tilingView } from "./views/tiling.js";

// `build(view)` gives a view's elements. A view has:
//   id           from the path, if it has one
//   signal       aborts when the user leaves
//   kept, goTo   see address.js
//   tabHash      the address of its tab's list, as the user left it
//   fail(error)  replaces the view with the error's message
const ROUTES = [
  { path: /^\/queens$/, tab: "Queens", build: queensView },
  { path: /^\/puzzle$/, tab: "Puzzle", build: puzzleView },
  { path: /^\/backtracking$/, tab: "Backtracking", build: backtrackingView },
  { path: /^\/methods$/, tab: "Methods", build: methodsView },
  { path: /^\/tiling$/, tab: "Tiling", build: tilingView },
  { path: /^\/jobs$/, tab: "Jobs", build: jobsView },
  { path: /^\/jobs\/([\w-]+)$/, tab: "Jobs", build: jobView },
  { path: /^\/batches$/, tab: "Batches", build: batchesView },
  { path: /^\/batches\/([\w-]+)$/, tab: "Batches", build: batchView },
  { path: /^\/queue$/, tab: "Queue", build: queueView },
  { path: /^/, tab: "Not found", build: () => html("h1", {}, "There is no such page") },
];

const main = document.querySelector("main");
const tabs = [...document.querySelectorAll(".masthead nav a")];
const nextSignal = latestOnly(new AbortController().signal);

async function showView() {
  if (/^(#\/?)?$/.test(location.hash)) history.replaceState(null, "", "#/queens");
  const signal = nextSignal();
  const { path, kept, goTo, flush } = currentAddress(signal, leadTabTo);
  const route = ROUTES.find((route) => route.path.test(path));
  const id = path.match(route.path)[1];
  const tab = tabs.find(({ text }) => text === route.tab);

  /** Makes the tab lead back to where its view was left. */
  function leadTabTo(hash) {
    if (!id) tab?.setAttribute("href", hash);
  }

  /** Stores the user's place in the history as they follow a link, for Back. */
  function rememberPlace({ target }) {
    if (!target.closest('a[href^="#"]')) return;
    flush();
    history.replaceState({ scrollY, height: main.offsetHeight }, "");
  }

  function fail(error) {
    if (signal.aborted) return;
    nextSignal();
    if (!(error instanceof Problem)) console.error(error);
    fill(main, html("h1", {}, "This cannot be shown"), html("p", { class: "problem", role: "alert" }, error.message));
  }

  clearReports();
  markTab(route.tab);
  leadTabTo(location.hash);
  fill(main);
  restorePlace(history.state);
  document.addEventListener("click", rememberPlace, { signal });
  try {
    const elements = await route.build({ id, signal, kept, goTo, tabHash: tab?.hash, fail });
    if (!signal.aborted) fill(main, elements);
  } catch (error) {
    fail(error);
  }
}

/** Scrolls to a remembered place. The view is given its old height, as its contents are still to come. */
function restorePlace(place) {
  main.style.minHeight = place ? `${place.height}px` : null;
  if (place) scrollTo(0, place.scrollY);
}

function markTab(name) {
  document.title = `${name} · Bezzel`;
  for (const tab of tabs) tab.ariaCurrent = tab.text === name ? "page" : null;
}

addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  showView();
});
showView();
