// One batch: a plot and a table of its results, in the order of its request.

import { get, withQuery } from "../api.js";
import { card, muted, table } from "../controls.js";
import { fill, html, keyedChildren, setText } from "../dom.js";
import { duration, whole } from "../format.js";
import { metadataFacts } from "../jobs/details.js";
import { filters, jobMenus } from "../jobs/filters.js";
import { allKinds } from "../jobs/kinds.js";
import { pages } from "../jobs/pages.js";
import { showState, statusHeader } from "../jobs/status.js";
import { batchSummary, outcomeText } from "../jobs/summaries.js";
import { AGAIN, loader } from "../loading.js";
import { growthCard } from "../results/charts.js";
import { fileButtons, fileName } from "../results/files.js";

const PAGE_SIZE = 100;
const MOST_PLOTTED = 500;
const HEADINGS = { name: "Job", outcome: "Result", "cost figure": "CPU time", state: "State" };
const LIST_FORMATS = ["parquet", "ndjson", "csv"];

export async function batchView(view) {
  const path = `v1/batches/${view.id}?job_ids=false`;
  const [first, kinds] = await Promise.all([get(path, view.signal), allKinds(view.signal)]);
  const summary = await batchSummary(first, view.signal);
  const header = statusHeader(summary, view, () => refresh());
  const [plots, files, body] = [html("div", { class: "result" }), html("div", { class: "row spread" }), html("tbody")];
  const showRows = keyedChildren(body, resultRow);
  const results = table("Results", HEADINGS, body);
  const remark = muted();
  const pager = pages(view, { of: "jobs", order: "oldest" }, () => refresh());
  const search = filters(view, jobMenus(kinds.filter(({ name }) => first.kinds.includes(name))), pager.restart);
  const refresh = loader(view, load, { stale: [body] });
  let shownResults = null;

  async function load(signal) {
    const batch = await get(path, signal);
    const query = { order: "oldest", limit: PAGE_SIZE, ...search.query() };
    const jobs = await pager.load(withQuery(batch.links.jobs, query), signal);
    header.update(await batchSummary(batch, signal));
    showRows(jobs.map((job) => ({ ...job, label: job.label === batch.label ? null : job.label })));
    results.hidden = !jobs.length;
    remark.hidden = jobs.length > 0;
    setText(remark, search.isSet() ? "No job of this batch matches." : "All its jobs have been deleted.");
    await showResults(batch, signal);
    return batch.done ? AGAIN.later : AGAIN.soon;
  }

  /** Draws the plots and offers the files, whenever they may have changed. */
  async function showResults(batch, signal) {
    const latest = `${batch.counts.succeeded} ${batch.done}`;
    if (latest === shownResults) return;
    fill(files, batchFiles(batch, summary));
    if (batch.sizes && batch.sizes.min < batch.sizes.max) fill(plots, await batchPlots(batch, kinds, signal));
    shownResults = latest;
  }

  refresh();
  const metadata = metadataFacts(first);
  return [header.element, plots, card(search.element, results, remark, pager.element), card(files, metadata)];
}

function resultRow({ id, title }) {
  const [outcome, cost] = [html("td", { class: "outcome" }), html("td", { class: "cost figure" })];
  const [badge, label] = [html("span", { class: "badge" }), html("bdi", { class: "label" })];
  const name = html("th", { class: "name", scope: "row" }, html("a", { href: `#/jobs/${id}` }, title), label);

  function update(job) {
    setText(label, job.label ?? "");
    setText(outcome, outcomeText(job));
    setText(cost, job.reused ? "Reused" : job.cpu_seconds ? duration(job.cpu_seconds) : "");
    showState(badge, job.state);
  }

  return { element: html("tr", {}, name, outcome, cost, html("td", { class: "state" }, badge)), update };
}

function batchFiles({ links }, summary) {
  const listFormats = LIST_FORMATS.filter((format) => links[`solutions_${format}`]);
  return [
    fileButtons("Download the results", ["csv", "ndjson"], (format) => ({
      path: links[format],
      name: fileName(summary),
    })),
    fileButtons("Download all its lists in one file", listFormats, (format) => ({
      path: links[`solutions_${format}`],
      name: fileName(summary, "solutions"),
    })),
  ];
}

async function batchPlots({ links, counts }, kinds, signal) {
  const query = { state: "succeeded", order: "oldest", limit: MOST_PLOTTED };
  const { jobs, next } = await get(withQuery(links.jobs, query), signal);
  return growthCard(
    jobs,
    kinds,
    next && `These are the first ${whole(jobs.length)} of ${whole(counts.succeeded)} results.`,
  );
}
