// The top of a job's or a batch's own page.

import { card } from "../controls.js";
import { html, setText } from "../dom.js";
import { statusParts } from "./status.js";

export function statusHeader(summary, onChanged, ...details) {
  const parts = statusParts({ onChanged, onDeleted: () => location.replace("#/jobs") });
  const title = html("h1");
  const name = html("div", { class: "name" }, title, summary.label && html("bdi", { class: "label" }, summary.label));
  const element = card(
    html("div", { class: "row spread" }, html("div", { class: "row" }, name, parts.badge), parts.actions),
    html("div", { class: "headline" }, parts.outcome, parts.bar),
    details,
  );
  parts.badge.role = "status";

  function update(latest) {
    setText(title, latest.title);
    parts.update(latest);
  }

  update(summary);
  return { element, update };
}
