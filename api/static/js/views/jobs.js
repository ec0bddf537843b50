// The form for a new job, beside the list of jobs.

import { withQuery } from "../api.js";
import { card, heading } from "../controls.js";
import { html } from "../dom.js";
import { jobForm } from "../form/form.js";
import { filters, jobMenus } from "../jobs/filters.js";
import { allKinds } from "../jobs/kinds.js";
import { listing } from "../jobs/listing.js";

const FIRST_PAGE = "v1/jobs?limit=50";

export async function jobsView(view) {
  const kinds = await allKinds(view.signal);
  const search = filters(view, jobMenus(kinds), () => list.restart());
  const list = listing(view, {
    of: "jobs",
    // One large batch would bury every other job, so its jobs are listed only for a search.
    path: () => withQuery(FIRST_PAGE, search.isSet() ? search.query() : { in_batch: false }),
    emptyText: () => (search.isSet() ? "No job matches." : "No single jobs yet."),
  });
  const batches = html("a", { href: "#/batches" }, "their own list");
  const note = html("small", {}, "Batches have ", batches, ". A search here finds their jobs too.");
  return [
    heading("Jobs", "They run on the service, so you can close this page and come back."),
    html(
      "div",
      { class: "desk" },
      jobForm(kinds, view),
      card(html("div", {}, html("h2", {}, "Your jobs"), note), search.element, list.elements),
    ),
  ];
}
