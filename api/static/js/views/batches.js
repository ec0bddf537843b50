// The list of batches.

import { withQuery } from "../api.js";
import { card, heading } from "../controls.js";
import { filters } from "../jobs/filters.js";
import { listing } from "../jobs/listing.js";

const FIRST_PAGE = "v1/batches?limit=20";
const MENUS = {
  done: { label: "Show batches that are", all: "All states", choices: { false: "Unfinished", true: "Done" } },
};

export function batchesView(view) {
  const search = filters(view, MENUS, () => list.restart());
  const list = listing(view, {
    of: "batches",
    path: () => withQuery(FIRST_PAGE, search.query()),
    emptyText: () => (search.isSet() ? "No batch matches." : "No batches yet."),
  });
  return [
    heading("Batches", "Jobs that are submitted together are a batch. In the form, a size like 4..12 makes one."),
    card(search.element, list.elements),
  ];
}
