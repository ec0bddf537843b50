// A job in words.

import { counted, duration, whole } from "../format.js";

export const KINDS = {
  "queens.enumerate": "List queens solutions",
  "queens.count": "Count queens solutions",
  "queens.solve": "Find one queens solution",
  "tiling.solve": "Tile a board",
  "tiling.count": "Count tilings",
};

export const STATES = {
  queued: "Queued",
  running: "Running",
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
};

const TITLES = {
  "queens.enumerate": ({ n }) => `List ${counted(n, "queen")}`,
  "queens.count": ({ n }) => `Count ${counted(n, "queen")}`,
  "queens.solve": ({ n }) => `Solve ${counted(n, "queen")}`,
  "tiling.solve": ({ rows, cols }) => `Tile ${whole(rows)} × ${whole(cols)}`,
  "tiling.count": ({ rows, cols }) => `Count tilings of ${whole(rows)} × ${whole(cols)}`,
};

export function problemText({ kind, spec }) {
  const lists = ["fixed", "blocked", "missing"].filter((name) => spec[name]?.length);
  const phrases = [
    TITLES[kind]?.(spec) ?? kind,
    ...lists.map((name) => `${whole(spec[name].length)} ${name}`),
    spec.unique && "unique",
    spec.limit && `first ${whole(spec.limit)}`,
  ];
  return phrases.filter(Boolean).join(", ");
}

/** `count_text` keeps the digits that a JavaScript number loses past 2^53. */
function answerText({ kind, result }) {
  const noun = kind.startsWith("tiling.") ? "tiling" : "solution";
  if ("count" in result) return counted(result.count_text ?? result.count, noun);
  if (result.solvable === false) return `No ${noun}`;
  return "tiles" in result ? counted(result.tiles, "tile") : "Solved";
}

export function progressText({ state, progress }) {
  if (state === "queued" && !progress.fraction) return "Waiting for a worker";
  const left = state === "running" && progress.eta_seconds ? `, about ${duration(progress.eta_seconds)} left` : "";
  return `${Math.floor(progress.fraction * 100)}% done${left}`;
}

export const outcomeText = (job) => (job.result ? answerText(job) : (job.error?.detail ?? progressText(job)));

export function countsText(counts) {
  const present = Object.keys(STATES).filter((state) => counts[state]);
  return present.map((state) => `${whole(counts[state])} ${state}`).join(", ");
}
