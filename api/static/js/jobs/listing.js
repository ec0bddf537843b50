// A list of jobs or of batches, in pages, which is refreshed in place.

import { muted } from "../controls.js";
import { html, keyedChildren, setText } from "../dom.js";
import { moment } from "../format.js";
import { AGAIN, loader } from "../loading.js";
import { pages } from "./pages.js";
import { statusParts } from "./status.js";
import { batchSummary, jobSummary } from "./summaries.js";

const SUMMARISERS = { jobs: jobSummary, batches: batchSummary };

/**
 * Makes the list that starts at `path()`, or else says `emptyText()`. The other options are those of pages.js.
 * `restart()` goes back to the first page, for a path that has changed.
 */
export function listing(view, { path, emptyText, ...options }) {
  const rows = html("ul", { class: "jobs" });
  const showRows = keyedChildren(rows, (summary) => summaryRow(summary, view.signal, () => refresh()));
  const pager = pages(view, options, () => refresh());
  const remark = muted();
  const refresh = loader(view, load, { stale: [rows], onRefusal: (message) => show([], message) });

  async function load(signal) {
    const items = await pager.load(path(), signal);
    const summaries = await Promise.all(items.map((item) => SUMMARISERS[options.of](item, signal)));
    signal.throwIfAborted();
    show(summaries, emptyText());
    return summaries.every((summary) => summary.done) ? AGAIN.later : AGAIN.soon;
  }

  function show(summaries, textIfNone) {
    showRows(summaries);
    setText(remark, textIfNone);
    remark.hidden = summaries.length > 0;
  }

  refresh();
  return { elements: [rows, remark, pager.element], restart: pager.restart };
}

function summaryRow({ href, batchHref, title, createdAt }, signal, onChanged) {
  const parts = statusParts({ signal, onChanged, onDeleted: onChanged });
  const batchLink = batchHref && html("a", { class: "membership", href: batchHref }, "in a batch");
  const element = html(
    "li",
    {},
    html("div", { class: "name" }, html("a", { href }, title), " ", parts.label, " ", batchLink),
    html("div", { class: "row state" }, html("time", { datetime: createdAt }, moment(createdAt)), parts.badge),
    html("div", {}, parts.outcome, parts.settings, parts.bar),
    parts.actions,
  );
  return { element, update: parts.update };
}
