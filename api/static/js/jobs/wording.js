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

export function problemText({ kind, spec }) {
  const verb = { enumerate: "List", count: "Count", solve: "Solve" }[kind.split(".")[1]] ?? kind;
  const board = `${whole(spec.rows ?? spec.n ?? 0)} × ${whole(spec.cols ?? spec.n ?? 0)}`;
  const tiling = { "tiling.solve": `Tile ${board}`, "tiling.count": `Count tilings of ${board}` }[kind];
  const conditions = ["fixed", "blocked", "missing"].filter((name) => spec[name]?.length);
  return [
    tiling ?? (spec.n ? `${verb} ${counted(spec.n, "queen")}` : kind),
    ...conditions.map((name) => `${whole(spec[name].length)} ${name}`),
    spec.unique && "unique",
    spec.limit && `first ${whole(spec.limit)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** `count_text` keeps the digits that a JavaScript number loses past 2^53. */
export function answerText({ kind, result }) {
  const isTiling = kind.startsWith("tiling.");
  if ("count" in result) return counted(result.count_text ?? result.count, isTiling ? "tiling" : "solution");
  if (result.solvable) return isTiling ? counted(result.tiles, "tile") : "Solved";
  return isTiling ? "No tiling" : "No solution";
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
