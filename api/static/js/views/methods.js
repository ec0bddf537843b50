// Every method of finding one solution, run on the same board.

import { queensOf } from "../boards/squares.js";
import { button, card, field, heading, muted } from "../controls.js";
import { fill, html } from "../dom.js";
import { duration, inWords, whole } from "../format.js";
import { allKinds, kindNamed } from "../jobs/kinds.js";
import { scratchJob } from "../jobs/scratch.js";
import { loader, showingRefusal } from "../loading.js";
import { randomBelow } from "../numbers.js";
import { integer } from "../parameters.js";
import { historyCard } from "../results/charts.js";
import { openInViewer, thumbnail } from "../viewer/thumbnails.js";

const KIND = "queens.solve";
const SIDES = { min: 4, max: 1000, usual: 20 }; // past it, a result does not hold its solution
const SEEDS = { max: 999_999 };
const TIME_LIMIT_SECONDS = 10;
const MOST_RUNS = 3;
const NOISY_SECONDS = { least: 0.001, most: 0.1 }; // a worker's warm-up would show in such a time
const NOTE =
  "Click a board to open it. The bars are on a log scale, and each method counts its own kind of step. " +
  `A short time is the best of ${MOST_RUNS} runs.`;

export async function methodsView(view) {
  const choices = kindNamed(await allKinds(view.signal), KIND).request_schema.properties.method.enum;
  const methods = choices.filter((method) => method !== "auto");
  const [state, keep] = view.kept({ n: integer(SIDES), seed: integer(SEEDS) });
  const list = html("ul", { class: "methods", "aria-label": "Methods" });
  const progress = html("div", { class: "result" });
  const size = html("input", { type: "number", required: true, min: SIDES.min, max: SIDES.max });
  const seed = html("input", { type: "number", required: true, min: 0, max: SEEDS.max });
  const refresh = loader(view, load);

  /** Runs the methods one at a time, so that they do not slow each other. */
  async function load(signal) {
    const entries = methods.map((method) => methodEntry(method, view));
    const request = { kind: KIND, ...state, reuse: false, timeout_seconds: TIME_LIMIT_SECONDS };
    [size.value, seed.value] = [state.n, state.seed];
    fill(progress);
    fill(
      list,
      entries.map(({ element }) => element),
    );
    for (const { method, say, show } of entries) {
      say("Running…");
      const job = await quickestRun({ ...request, method }, signal).catch(showingRefusal(say));
      if (job) show(job);
      if (job?.result.history) fill(progress, historyCard(job.result.history));
      scaleBars(list);
    }
  }

  function compare(changes) {
    keep({ n: size.valueAsNumber, seed: seed.valueAsNumber, ...changes }, { isNewPlace: true });
    refresh();
  }

  function onsubmit(event) {
    event.preventDefault();
    compare({});
  }

  const form = html(
    "form",
    { class: "card stack", onsubmit },
    html("div", { class: "pair" }, field("Board size", size), field("Seed", seed)),
    html(
      "div",
      { class: "pair" },
      html("button", { class: "primary" }, "Compare"),
      button("Another seed", () => form.reportValidity() && compare({ seed: randomBelow(SEEDS.max) })),
    ),
  );

  refresh();
  return [
    heading("Compare the methods", `Each looks for one solution of the same board, for up to ${TIME_LIMIT_SECONDS} s.`),
    html(
      "div",
      { class: "desk" },
      html("div", { class: "stack methods-side" }, form, progress),
      card(list, html("small", {}, NOTE)),
    ),
  ];
}

/** Runs a short job again, as the first jobs of a worker that has just started are charged for its warming up. */
async function quickestRun(request, signal) {
  const isNoisy = ({ cpu_seconds: seconds }) => seconds >= NOISY_SECONDS.least && seconds < NOISY_SECONDS.most;
  let quickest = await scratchJob(request, { signal });
  for (let runs = 1; runs < MOST_RUNS && isNoisy(quickest); runs++) {
    const again = await scratchJob(request, { signal });
    if (again.cpu_seconds < quickest.cpu_seconds) quickest = again;
  }
  return quickest;
}

function methodEntry(method, view) {
  const name = html("h2", {}, inWords(method));
  const element = html("li");
  const say = (text) => fill(element, name, html("div", { class: "placeholder" }, muted(text)));

  function show({ result: { solution, work }, cpu_seconds: seconds }) {
    const state = { n: solution.length, label: `Found by ${inWords(method)}`, queens: queensOf(solution) };
    const board = thumbnail(state, null, () => openInViewer(state, 0, view));
    fill(element, name, board, html("p", { class: "cost" }, `CPU: ${duration(seconds)}`), workParts(work));
  }

  say("Waiting");
  return { method, element, say, show };
}

function workParts(work) {
  const counters = Object.entries(work ?? {});
  if (!counters.length) return muted("No search");
  const lines = counters.map(([name, count]) => muted(`${inWords(name)}: ${whole(count)}`));
  const length = Math.log10(1 + Math.max(...Object.values(work)));
  return [html("progress", { max: Math.max(length, 1), value: length, "aria-hidden": "true" }), lines];
}

/** Gives every bar the scale of the longest. */
function scaleBars(list) {
  const bars = [...list.querySelectorAll("progress")];
  const longest = Math.max(...bars.map((bar) => bar.max));
  for (const bar of bars) bar.max = longest;
}
