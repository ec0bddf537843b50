// Jobs that answer a click on a board.

import { Problem, get, post, remove } from "../api.js";

const ABANDONED_AFTER_SECONDS = 120; // a tab that is closed deletes nothing

/**
 * Runs a job and gives what `read(job)` makes of it. The job is then deleted, so that play does not fill the list.
 * That also cancels it when the signal aborts, which is why the submit itself is never aborted.
 */
export async function scratchJob(request, { signal, onProgress, read = (job) => job }) {
  let job = await post("/v1/jobs", { ...request, timeout_seconds: ABANDONED_AFTER_SECONDS });
  try {
    signal.throwIfAborted();
    while (!job.done) {
      job = await get(`${job.links.self}?wait=0.5`, signal);
      if (!job.done) onProgress(job);
    }
    if (job.state !== "succeeded")
      throw new Problem(job.error ?? { code: job.state, detail: "The job was cancelled." });
    return await read(job);
  } finally {
    remove(job.links.self).catch(() => {}); // at worst it stays in the list
  }
}

/** Submits a job that stays, and goes to its page. */
export async function openAsJob(request) {
  location.hash = `#/jobs/${(await post("/v1/jobs", request)).id}`;
}
