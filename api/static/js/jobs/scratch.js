// Jobs that answer a question from a view.

import { get, remove, submit, withQuery } from "../api.js";
import { duration } from "../format.js";
import { Problem } from "../problem.js";
import { progressText } from "./summaries.js";

const LIMITS = { timeout_seconds: 120, keep_seconds: 120 }; // a tab that is closed deletes nothing
const NO_RETRY = AbortSignal.abort();

/**
 * Runs a job and gives what `read(job)` makes of it. The job is then deleted, so that play does not fill the list.
 * That also cancels it when the signal aborts. `onProgress` is told in words how far it has got.
 */
export async function scratchJob(request, { signal, onProgress = () => {}, read = (job) => job }) {
  let job = await submit("v1/jobs", { ...LIMITS, ...request }, signal);
  try {
    signal.throwIfAborted();
    while (!job.done) {
      job = await get(withQuery(job.links.self, { wait: 0.5 }), signal);
      if (!job.done) onProgress(progressText(job));
    }
    if (job.state !== "succeeded") throw failureOf(job);
    return await read(job);
  } finally {
    remove(job.links.self, NO_RETRY).catch(() => {}); // at worst it stays in the list until it expires
  }
}

/** Says why the job failed. The API's own advice after a timeout is to resume the job, which is about to be deleted. */
function failureOf({ state, error, timeout_seconds: seconds }) {
  if (error?.code === "timeout")
    return new Problem({ ...error, detail: `No answer was found in ${duration(seconds)}.` });
  return new Problem(error ?? { code: state, detail: "The job was cancelled." });
}

/** Submits a job that stays, and goes to its page. */
export async function openAsJob(request, view) {
  const job = await submit("v1/jobs", request, view.signal);
  view.goTo(`#/jobs/${job.id}`);
}
