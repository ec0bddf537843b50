// Puts a job or a batch into words. A summary is what the two have in common, for showing either.

import { get, unlessDeleted, withQuery } from "../api.js";
import { counted, duration, whole } from "../format.js";
import { sum } from "../numbers.js";
import { inPageWords } from "../problem.js";
import { allKinds, kindTitles } from "./kinds.js";

const MOST_TELLING_FIRST = ["running", "queued", "failed", "cancelled", "succeeded"];
const SAMPLE_SIZE = 20; // of a batch's jobs, which may be thousands
const MOST_KINDS_NAMED = 2;

export const STATES = {
  queued: "Queued",
  running: "Running",
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
};

function sharedSummary({ id, links, created_at, finished_at, done, label, priority, keep_seconds }) {
  const settings = { label, priority, keep_seconds };
  return { id, path: links.self, createdAt: created_at, finishedAt: finished_at, done, settings };
}

export function jobSummary(job) {
  return {
    ...sharedSummary(job),
    href: `#/jobs/${job.id}`,
    batchHref: job.batch_id && `#/batches/${job.batch_id}`,
    title: job.title,
    state: job.state,
    fraction: job.progress.fraction,
    outcome: outcomeText(job),
    canResume: job.done && job.state !== "succeeded",
    ranOutOfTime: ranOutOfTime(job),
  };
}

export async function batchSummary(batch, signal) {
  const { counts } = batch;
  const size = sum(Object.values(counts));

  async function sample(state, limit = SAMPLE_SIZE) {
    if (!counts[state]) return [];
    return (await get(withQuery(batch.links.jobs, { state, limit }), signal).catch(unlessDeleted))?.jobs ?? [];
  }

  const [running, failed, queued] = await Promise.all([sample("running"), sample("failed"), sample("queued", 1)]);
  const ended = size - counts.queued - counts.running;
  const unfinished = [...running, ...queued];
  const isWaiting = unfinished.length > 0 && unfinished.every((job) => job.waiting);
  return {
    ...sharedSummary(batch),
    isBatch: true,
    href: `#/batches/${batch.id}`,
    title: batchTitle(batch, size, kindTitles(await allKinds(signal))),
    state: MOST_TELLING_FIRST.find((state) => counts[state]) ?? "empty",
    fraction: (ended + sum(running.map((job) => job.progress.fraction))) / (size || 1),
    outcome: countsText(counts) + (isWaiting ? `. ${waitingText(unfinished[0])}` : ""),
    canResume: counts.failed + counts.cancelled > 0,
    ranOutOfTime: failed.some(ranOutOfTime),
  };
}

/** Names a batch, as in "Batch of 6 jobs: Count queens solutions, sizes 4 to 9". */
function batchTitle({ kinds, sizes }, size, titles) {
  const titleOf = (kind) => titles[kind] ?? kind;
  const names = kinds.length > MOST_KINDS_NAMED ? counted(kinds.length, "kind") : kinds.map(titleOf).join(" + ");
  const range =
    sizes &&
    (sizes.min === sizes.max ? `size ${whole(sizes.min)}` : `sizes ${whole(sizes.min)} to ${whole(sizes.max)}`);
  const subject = [names, range].filter(Boolean).join(", ");
  return `Batch of ${counted(size, "job")}${subject && `: ${subject}`}`;
}

/** Tells whether the job has counted no solutions. An approximate count has only a `count_text`. */
export const hasCountOfZero = ({ result }) => String(result.count ?? result.count_text) === "0";

const ranOutOfTime = (job) => job.error?.code === "timeout";

const waitingText = ({ waiting }) => (waiting ? inPageWords(waiting.detail) : "Waiting for a worker");

export function progressText(job) {
  const { state, progress, waiting } = job;
  const done = `${Math.floor(progress.fraction * 100)}% done`;
  if (waiting || state === "queued") return progress.fraction ? `${done}. ${waitingText(job)}` : waitingText(job);
  return state === "running" && progress.eta_seconds ? `${done}, about ${duration(progress.eta_seconds)} left` : done;
}

export const outcomeText = (job) => job.headline ?? (job.error ? inPageWords(job.error.detail) : progressText(job));

function countsText(counts) {
  const present = [...Object.keys(STATES), "deleted"].filter((state) => counts[state]);
  return present.map((state) => `${whole(counts[state])} ${state}`).join(", ");
}

/** Names the priority and the retention in a summary, unless they are the usual ones. */
export function settingsText({ settings: { priority, keep_seconds: seconds }, batchHref }) {
  const retention = seconds !== null && `Kept for ${duration(seconds)} after ${batchHref ? "its batch" : "it"} ends`;
  return [priority && `Priority ${priority}`, retention].filter(Boolean).join(" · ");
}
