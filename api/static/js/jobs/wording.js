// A job in words.

import { duration, whole } from "../format.js";
import { inPageWords } from "../problem.js";

export const STATES = {
  queued: "Queued",
  running: "Running",
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
};

export const waitingText = ({ waiting }) => (waiting ? inPageWords(waiting.detail) : "Waiting for a worker");

export function progressText(job) {
  const { state, progress, waiting } = job;
  const done = `${Math.floor(progress.fraction * 100)}% done`;
  if (waiting || state === "queued") return progress.fraction ? `${done}. ${waitingText(job)}` : waitingText(job);
  return state === "running" && progress.eta_seconds ? `${done}, about ${duration(progress.eta_seconds)} left` : done;
}

export const outcomeText = (job) => job.headline ?? (job.error ? inPageWords(job.error.detail) : progressText(job));

export function countsText(counts) {
  const present = [...Object.keys(STATES), "deleted"].filter((state) => counts[state]);
  return present.map((state) => `${whole(counts[state])} ${state}`).join(", ");
}

/** Names the priority and the retention in a summary, unless they are the usual ones. */
export function settingsText({ settings: { priority, keep_seconds: seconds }, batchHref }) {
  const retention = seconds !== null && `Kept for ${duration(seconds)} after ${batchHref ? "its batch" : "it"} ends`;
  return [priority && `Priority ${priority}`, retention].filter(Boolean).join(" · ");
}
