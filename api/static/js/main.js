// Shows the view that the address names.

import { fill, html } from "./dom.js";
import { clearProblems, report } from "./notices.js";
import { latestOnly } from "./timing.js";
import { backtrackingView } from "./views/backtracking.js";
import { batchView } from "./views/batch.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { queensView } from "./views/queens.js";
import { tilingView } from "./views/tiling.js";

// A view takes `{ id, query, signal }` and gives its elements. The signal aborts when the user leaves.
const ROUTES = [
  { path: /^(?:\/|\/queens)?$/, tab: "Queens", view: queensView },
  { path: /^\/backtracking$/, tab: "Backtracking", view: backtrackingView },
  { path: /^\/tiling$/, tab: "Tiling", view: tilingView },
  { path: /^\/jobs$/, tab: "Jobs", view: jobsView },
  { path: /^\/jobs\/([\w-]+)$/, tab: "Jobs", view: jobView },
  { path: /^\/batches\/([\w-]+)$/, tab: "Jobs", view: batchView },
  { path: /^/, tab: "Not found", view: () => html("h1", {}, "There is no such page") },
];

const main = document.querySelector("main");
const nextSignal = latestOnly(new AbortController().signal);

async function showView() {
  const [path, query] = location.hash.slice(1).split("?");
  const route = ROUTES.find((route) => route.path.test(path));
  const signal = nextSignal();
  clearProblems();
  markTab(route.tab);
  fill(main);
  try {
    const elements = await route.view({ id: path.match(route.path)[1], query: new URLSearchParams(query), signal });
    if (!signal.aborted) fill(main, elements);
  } catch (error) {
    if (signal.aborted) return;
    if (!error.code) report(error);
    fill(main, html("h1", {}, "This cannot be shown"), html("p", { class: "problem", role: "alert" }, error.message));
  }
}

function markTab(tab) {
  document.title = `${tab} · Bezzel`;
  for (const link of document.querySelectorAll(".masthead nav a")) link.ariaCurrent = link.text === tab ? "page" : null;
}

addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  showView();
});
showView();
