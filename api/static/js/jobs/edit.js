// The dialog that changes a job's or a batch's label, priority and retention.

import { patch } from "../api.js";
import { button, dialog, field, row, select, withHint } from "../controls.js";
import { fill, html } from "../dom.js";
import { duration } from "../format.js";
import { showingRefusal } from "../loading.js";
import { report } from "../notices.js";

const [HOUR, DAY] = [3600, 86400];
const RETENTIONS = [HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const FOR_GOOD = "null";
const UNCHANGED = "As each job has it";
const PRIORITY_HINT = "From -10 to 10. Your jobs of a higher priority run first.";

/**
 * Opens the dialog for this summary (see summaries.js). A batch's jobs may each have their own priority and retention,
 * so those two controls start blank for a batch, and a value in one is set on every job.
 */
export function edit(summary, signal, onChanged) {
  const { settings, isBatch } = summary;
  const label = html("input", { value: settings.label, maxlength: 200 });
  const start = isBatch ? { placeholder: UNCHANGED } : { value: settings.priority, required: true };
  const priority = html("input", { type: "number", min: -10, max: 10, ...start });
  const retention = retentionMenu(summary);
  const refusal = html("div");

  async function save() {
    const changes = { label: label.value.trim() ? label.value : null };
    if (priority.value) changes.priority = priority.valueAsNumber;
    if (retention.value) changes.keep_seconds = retention.value === FOR_GOOD ? null : Number(retention.value);
    await patch(summary.path, changes, signal);
    box.close();
    onChanged();
  }

  function onsubmit(event) {
    event.preventDefault();
    const showRefusal = (message) => fill(refusal, html("p", { class: "problem", role: "alert" }, message));
    save().catch(showingRefusal(showRefusal)).catch(report);
  }

  const form = html(
    "form",
    { class: "stack", onsubmit },
    html("h2", {}, summary.title),
    field("Label", label),
    withHint(field("Priority", priority), PRIORITY_HINT),
    withHint(field("Keep", retention), `Counted from when ${isBatch || summary.batchHref ? "the batch" : "it"} ends.`),
    refusal,
    row(
      html("button", { class: "primary" }, "Save"),
      button("Close", () => box.close()),
    ),
  );
  const box = dialog({ "aria-label": `Edit ${summary.title}` }, form);
}

/** Makes the menu, which points out each time that may have passed already. */
function retentionMenu({ settings: { keep_seconds: current }, isBatch, finishedAt }) {
  const age = finishedAt ? (Date.now() - new Date(finishedAt)) / 1000 : -1;
  const menu = select({ ...(isBatch && { "": UNCHANGED }), [FOR_GOOD]: "Until it is deleted" });
  for (const seconds of [...new Set([...RETENTIONS, current ?? HOUR])].sort((one, other) => one - other)) {
    const warning = seconds <= age ? ", which may delete it now" : "";
    menu.add(new Option(`For ${duration(seconds)}${warning}`, seconds, false, !isBatch && seconds === current));
  }
  return menu;
}
