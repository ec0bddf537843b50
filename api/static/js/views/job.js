// One job: its progress, and then its result.

import { get } from "../api.js";
import { fill, html } from "../dom.js";
import { jobDetails } from "../jobs/details.js";
import { allKinds, kindNamed } from "../jobs/kinds.js";
import { statusHeader } from "../jobs/status.js";
import { hasCountOfZero, jobSummary } from "../jobs/summaries.js";
import { AGAIN, loader } from "../loading.js";
import { approximateResult } from "../results/approximate.js";
import { heatResult, latinResult, noSolution, tilingResult } from "../results/boards.js";
import { historyCard } from "../results/charts.js";
import { cubeResult, puzzlesResult } from "../results/galleries.js";
import { plainResult } from "../results/plain.js";
import { solutionsResult } from "../results/solutions.js";
import { latestOnly } from "../timing.js";

/** Any other kind gets its view from its links. */
const RESULT_VIEWS = {
  "latin.solve": latinResult,
  "queens.approximate": approximateResult,
  "queens.cube": cubeResult,
  "queens.occupancy": heatResult,
  "queens.puzzles": puzzlesResult,
  "tiling.solve": tilingResult,
};

export async function jobView(view) {
  const [first, kinds] = await Promise.all([get(`v1/jobs/${view.id}?wait=0.2`, view.signal), allKinds(view.signal)]);
  const header = statusHeader(jobSummary(first), view, () => refresh());
  const details = jobDetails(first, kindNamed(kinds, first.kind));
  const result = html("div", { class: "stack result" });
  const nextResultSignal = latestOnly(view.signal);
  const refresh = loader(view, load);
  let shownState = null;

  /** Keeps asking, as even a job that has succeeded may be deleted, or found to be damaged. */
  async function load(signal) {
    const job = shownState ? await get(first.links.self, signal) : first;
    header.update(jobSummary(job));
    if (!job.result || job.state !== shownState) {
      const resultView = { ...view, signal: nextResultSignal() };
      details.update(job);
      fill(result, job.result && [resultOf(job, resultView), job.result.history && historyCard(job.result.history)]);
    }
    shownState = job.state;
    if (job.result) return AGAIN.seldom;
    return job.done ? AGAIN.later : AGAIN.soon;
  }

  refresh();
  return [header.element, result, details.element];
}

function resultOf(job, view) {
  const { kind, links, result } = job;
  if (hasCountOfZero(job) || result.solvable === false) return noSolution(job, view);
  return (RESULT_VIEWS[kind] ?? (links.solution ? solutionsResult : plainResult))(job, view);
}
