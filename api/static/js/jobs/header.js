// The top of a job's or a batch's own page.

import { row } from "../controls.js";
import { html } from "../dom.js";
import { statusParts } from "./status.js";

export function statusHeader(summary, view, onChanged) {
  const onDeleted = () => view.goTo(summary.batchHref ?? view.tabHash, { isReplacing: true });
  const parts = statusParts({ signal: view.signal, onChanged, onDeleted });
  const name = html(
    "div",
    { class: "name" },
    row(html("h1", {}, summary.title), parts.badge),
    parts.label,
    parts.settings,
  );
  const headline = html("div", { class: "headline" }, parts.outcome, parts.bar);
  parts.badge.role = "status";
  parts.update(summary);
  return {
    element: html("section", { class: "card job-header" }, name, parts.actions, headline),
    update: parts.update,
  };
}
