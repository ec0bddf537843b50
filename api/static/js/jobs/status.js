// The live parts of a job or a batch (its label, state, progress and buttons), and the header that they make.

import { post, remove } from "../api.js";
import { actionButton, button, row } from "../controls.js";
import { html, setText } from "../dom.js";
import { inWords } from "../format.js";
import { edit } from "./edit.js";
import { settingsText } from "./summaries.js";

/** With the same limit, a job that ran out of time might well do so again. Other jobs keep their limits. */
const MORE_TIME = { timeout_factor: 2 };

export function showState(badge, state) {
  setText(badge, inWords(state));
  badge.dataset.state = state;
}

/** Makes the parts. `update(summary)` changes them in place, so that a refresh never takes the focus away. */
export function statusParts({ signal, onChanged, onDeleted }) {
  let shown;
  const badge = html("span", { class: "badge" });
  const [label, settings] = [html("bdi", { class: "label" }), html("small", { class: "settings" })];
  const outcome = html("p", { class: "outcome" });
  const bar = html("progress", { "aria-label": "Progress" });
  const cancel = actionButton("Cancel", () => order("cancel", {}));
  const resume = actionButton("Resume", () => order("resume", shown.ranOutOfTime ? MORE_TIME : {}));
  const change = button("Edit", () => edit(shown, signal, onChanged));
  const discard = actionButton("Delete", confirmDelete, { class: "danger" });
  const actions = html("div", { class: "row actions" }, cancel, resume, change, discard);

  /** Cancels or resumes. A wrong state is no fault: this very request may have changed it, if its reply was lost. */
  async function order(verb, body) {
    try {
      await post(`${shown.path}/${verb}`, body, signal);
    } catch (error) {
      if (error.code !== "wrong_state") throw error;
    } finally {
      onChanged();
    }
  }

  async function confirmDelete() {
    const labelled = shown.settings.label ? `, labelled “${shown.settings.label}”,` : "";
    if (!confirm(`Delete “${shown.title}”${labelled} and ${shown.isBatch ? "all its jobs" : "its results"}?`)) return;
    await remove(shown.path, signal);
    onDeleted();
  }

  function update(summary) {
    const focused = document.activeElement;
    shown = summary;
    showState(badge, summary.state);
    setText(label, summary.settings.label ?? "");
    setText(settings, settingsText(summary));
    setText(outcome, summary.outcome);
    setText(resume, summary.ranOutOfTime ? "Resume with twice the time" : "Resume");
    outcome.dataset.state = summary.state;
    bar.value = summary.fraction;
    bar.hidden = cancel.hidden = summary.done;
    resume.hidden = !summary.canResume;
    if (actions.contains(focused) && focused.hidden) actions.querySelector(":not([hidden])").focus();
  }

  return { badge, label, settings, outcome, bar, actions, update };
}

/** Makes the top of a job's or a batch's own page. */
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
