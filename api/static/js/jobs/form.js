// The form for a new job. It can be submitted only while it shows the estimate of what it holds.

import { post } from "../api.js";
import { checkbox, field, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { report } from "../notices.js";
import { latestOnly, sleep } from "../timing.js";
import { estimate } from "./estimate.js";
import { readRequests } from "./requests.js";
import { KINDS } from "./wording.js";

const TYPING_PAUSE_MS = 200;
const METHODS = {
  auto: "Automatic",
  backtracking: "Backtracking",
  construction: "Construction",
  local_search: "Local search",
};

export function jobForm(signal) {
  const nextSignal = latestOnly(signal);
  const shownEstimate = html("div", { class: "stack", role: "status", "aria-label": "Estimate" });
  const submitButton = html("button", { class: "primary" }, "Submit");
  const form = html(
    "form",
    { class: "card stack", autocomplete: "off", oninput: review, onsubmit: submit },
    html("h2", {}, "New job"),
    fields(),
    html("div", { class: "estimate" }, html("h3", {}, "Estimate"), shownEstimate),
    submitButton,
  );
  let estimated = [];

  async function review() {
    const current = nextSignal();
    showFieldsOfKind(form);
    submitButton.disabled = true;
    shownEstimate.ariaBusy = "true";
    await sleep(TYPING_PAUSE_MS);
    if (!current.aborted) await showEstimate(current).catch(showProblem);
  }

  async function showEstimate(current) {
    const requests = readRequests(Object.fromEntries(new FormData(form)));
    const { elements, isAllowed } = await estimate(requests, current);
    estimated = requests;
    showVerdict(elements);
    submitButton.textContent = requests.length > 1 ? `Submit a batch of ${requests.length}` : "Submit";
    submitButton.disabled = !isAllowed;
  }

  function showProblem(error) {
    if (error.name === "AbortError") return;
    showVerdict(html("p", { class: "problem" }, error.message), error.pointer?.split("/")[1]);
  }

  function showVerdict(elements, faultyField) {
    fill(shownEstimate, elements);
    shownEstimate.ariaBusy = null;
    const faulty = ["rows", "cols"].includes(faultyField) ? "size" : faultyField;
    for (const input of form.elements) input.ariaInvalid = input.name === faulty ? "true" : null;
  }

  async function submit(event) {
    event.preventDefault();
    submitButton.disabled = true;
    try {
      location.hash = await submitted(estimated);
    } catch (error) {
      report(error);
      review();
    }
  }

  review();
  return form;
}

/** Gives the address of what it made. */
async function submitted(requests) {
  if (requests.length === 1) return `#/jobs/${(await post("/v1/jobs", requests[0])).id}`;
  return `#/batches/${(await post("/v1/batches", { jobs: requests })).id}`;
}

function fields() {
  const text = (name, attributes) => html("input", { name, spellcheck: "false", autocapitalize: "off", ...attributes });
  const hint = (words) => html("small", {}, words);
  const pair = (...children) => html("div", { class: "pair" }, children);
  const number = { inputmode: "numeric" };
  return [
    field("Kind", select(KINDS, { name: "kind" })),
    onlyFor(
      "queens.",
      field("Board size", text("n", { value: 8 }), hint("A range like 4..16 makes a batch.")),
      pair(
        field("Fixed queens", text("fixed", { placeholder: "like b4 d5" })),
        field("Blocked squares", text("blocked", { placeholder: "like a1 h8" })),
      ),
    ),
    onlyFor(
      "queens.enumerate",
      field("Only the first", text("limit", { ...number, placeholder: "all" })),
      checkbox("One of each symmetry class", { name: "unique" }),
    ),
    onlyFor(
      "queens.solve",
      pair(
        field("Method", select(METHODS, { name: "method" })),
        field("Seed", text("seed", { ...number, placeholder: 0 })),
      ),
    ),
    onlyFor(
      "tiling.",
      field("Board size", text("size", { value: 8 }), hint("Or 100x250. A range like 2..12 makes a batch.")),
      field("Missing squares", text("missing", { value: "0,1" }), hint("Each is row,column. Leave it empty for none.")),
    ),
    html(
      "details",
      {},
      html("summary", {}, "Label and options"),
      html(
        "div",
        { class: "stack" },
        field("Label", text("label", { maxlength: 200 })),
        pair(
          field("Time limit, seconds", text("timeout_seconds", { inputmode: "decimal" })),
          field("First row and column", select({ 0: "0", 1: "1" }, { name: "base" })),
        ),
        checkbox("Reuse a stored result", { name: "reuse", checked: true }),
      ),
    ),
  ];
}

function onlyFor(kindPrefix, ...children) {
  return html("fieldset", { class: "stack", "data-kinds": kindPrefix }, children);
}

/** A disabled fieldset is left out of the form's data. */
function showFieldsOfKind(form) {
  for (const fieldset of form.querySelectorAll("[data-kinds]")) {
    fieldset.hidden = fieldset.disabled = !form.elements.kind.value.startsWith(fieldset.dataset.kinds);
  }
}
