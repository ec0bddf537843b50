// A list of jobs and batches that is refreshed in place.

import { html, setText } from "../dom.js";
import { moment } from "../format.js";
import { statusParts } from "./status.js";

export function jobRows(onChanged) {
  const element = html("ul", { class: "jobs" });
  let rows = new Map();

  function update(summaries) {
    const previous = rows;
    rows = new Map(summaries.map((summary) => [summary.id, previous.get(summary.id) ?? jobRow(summary, onChanged)]));
    for (const [id, row] of previous) if (!rows.has(id)) row.element.remove();
    summaries.forEach((summary, place) => {
      const row = rows.get(summary.id);
      row.update(summary);
      if (element.children[place] !== row.element) element.insertBefore(row.element, element.children[place]);
    });
  }

  return { element, update };
}

function jobRow({ href, label, createdAt }, onChanged) {
  const parts = statusParts({ onChanged, onDeleted: onChanged });
  const link = html("a", { href });
  const element = html(
    "li",
    {},
    html("div", { class: "name" }, link, label && html("bdi", { class: "label" }, label)),
    html("div", { class: "row state" }, html("time", { datetime: createdAt }, moment(createdAt)), parts.badge),
    html("div", {}, parts.outcome, parts.bar),
    parts.actions,
  );

  function update(summary) {
    setText(link, summary.title);
    parts.update(summary);
  }

  return { element, update };
}
