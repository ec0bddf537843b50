// What a job and a batch have in common, for showing either.

import { get, unlessDeleted, withQuery } from "../api.js";
import { counted, whole } from "../format.js";
import { sum } from "../numbers.js";
import { allKinds, kindTitles } from "./kinds.js";
import { countsText, outcomeText, waitingText } from "./wording.js";

const MOST_TELLING_FIRST = ["running", "queued", "failed", "cancelled", "succeeded"];
const SAMPLE_SIZE = 20; // of a batch's jobs, which may be thousands
const MOST_KINDS_NAMED = 2;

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
