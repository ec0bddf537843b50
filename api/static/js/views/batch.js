// One batch, with its jobs.

import { get, withQuery } from "../api.js";
import { card } from "../controls.js";
import { statusHeader } from "../jobs/header.js";
import { jobPages } from "../jobs/pages.js";
import { jobRows } from "../jobs/rows.js";
import { batchSummary, jobSummary } from "../jobs/status.js";
import { keepFresh } from "../timing.js";

const PAGE_SIZE = 100;

export async function batchView({ id, signal }) {
  const first = await get(`/v1/batches/${id}`, signal);
  const header = statusHeader(batchSummary(first, []), () => refreshNow());
  const rows = jobRows(() => refreshNow());
  const pages = jobPages(withQuery(first.links.jobs, { limit: PAGE_SIZE }), () => refreshNow());

  const refreshNow = keepFresh(signal, async (current) => {
    const batch = await get(first.links.self, current);
    const page = await get(pages.path(), current);
    const isOnePage = batch.job_ids.length <= PAGE_SIZE;
    header.update(batchSummary(batch, page.jobs));
    rows.update((isOnePage ? page.jobs.toReversed() : page.jobs).map(jobSummary));
    pages.update(page);
    return !batch.done;
  });

  return [header.element, card(rows.element, pages.element)];
}
