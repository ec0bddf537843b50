// The form for a new job. What it holds is submitted only once its estimate shows that the service would take it.

import { submit } from "../api.js";
import { actUnlessBusy, button, field, muted, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { kindNamed, kindTitles } from "../jobs/kinds.js";
import { loader } from "../loading.js";
import { report } from "../notices.js";
import { choice, flag, text } from "../parameters.js";
import { Problem } from "../problem.js";
import { sleep } from "../timing.js";
import { costFacts, estimatesOf } from "./estimate.js";
import { OPTIONS, control, fieldsOf, valueOf } from "./fields.js";
import { remediesFor } from "./remedies.js";
import { readRequests } from "./requests.js";

const TYPING_PAUSE_MS = 200;
const SIZE_NAMES = { rows: "size", cols: "size" }; // one control stands for these

/** Makes the form. `kinds` are as the API lists them. */
export function jobForm(kinds, view) {
  const { typed, type } = typedValues(kinds, view);
  const controlOf = (described) => control(described, valueOf(described, typed()));
  const kindMenu = select(kindTitles(kinds), { name: "kind" });
  const ownFields = html("div", { class: "fields" });
  const options = html(
    "details",
    { open: OPTIONS.some(({ name }) => typed()[name] !== null) },
    html("summary", {}, "Label and options"),
    html("div", { class: "fields" }, OPTIONS.map(controlOf)),
  );
  const advice = html("div", { class: "advice stack tight", role: "status", "aria-label": "What to change" });
  const shownEstimate = html("div", { role: "status", "aria-label": "Estimate" });
  const submitButton = html("button", { class: "primary" }, "Submit");
  const form = html(
    "form",
    { class: "card stack", autocomplete: "off", oninput, onsubmit },
    html("h2", {}, "New job"),
    field("Kind", kindMenu),
    ownFields,
    options,
    html("div", { class: "estimate" }, html("h3", {}, "Estimate"), shownEstimate),
    submitButton,
  );
  const refresh = loader(view, review, { stale: [shownEstimate, advice] });
  let reviewed; // settles once the latest estimate has come or been called off
  let approved = null;

  const fieldsOfKind = (name) => fieldsOf(kindNamed(kinds, name));

  /** Gives the requests that the form would make, after these changes to what is typed. */
  function requestsWith(changes) {
    const values = { ...typed(), ...carried(changes) };
    const fields = [...OPTIONS, ...fieldsOfKind(values.kind)];
    return readRequests(fields.map((one) => ({ ...one, value: valueOf(one, values) }))).map((request) => ({
      kind: values.kind,
      ...request,
    }));
  }

  /** Gives a remedy's changes as text. They keep the size, which another kind would take from its own example. */
  function carried(changes) {
    const size = changes.kind && { n: form.elements.n.value };
    return Object.fromEntries(Object.entries({ ...size, ...changes }).map(([name, value]) => [name, String(value)]));
  }

  function oninput({ target }) {
    type({ [target.name]: target.type === "checkbox" ? target.checked : target.value });
    if (target === kindMenu) showFields();
    reviewed = refresh();
  }

  function apply({ changes }) {
    type(carried(changes));
    showFields();
    reviewed = refresh();
    submitButton.focus();
  }

  function showFields() {
    kindMenu.value = typed().kind;
    fill(ownFields, fieldsOfKind(typed().kind).map(controlOf));
  }

  async function review(signal) {
    approved = null;
    submitButton.disabled = false; // a form whose button is disabled ignores Enter
    for (const remedy of advice.querySelectorAll("button")) remedy.disabled = true;
    await sleep(TYPING_PAUSE_MS, signal);
    let requests = null;
    try {
      requests = requestsWith({});
      submitButton.textContent = requests.length > 1 ? `Submit a batch of ${requests.length}` : "Submit";
      fill(shownEstimate, costFacts(await estimatesOf(requests, signal)));
      approved = requests;
      blame(null);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const faulty = showRefusal(error);
      if (requests && ["n", "size"].includes(faulty.name)) offerRemedies(signal).catch(report);
    }
  }

  /** Shows the message beneath the control that is at fault, and gives that control. */
  function showRefusal({ message, field: name }) {
    const faulty = form.elements[SIZE_NAMES[name] ?? name] ?? kindMenu;
    fill(advice, html("p", { class: "problem" }, message));
    fill(shownEstimate, muted("There is none until the marked field is changed."));
    submitButton.disabled = true;
    blame(faulty);
    return faulty;
  }

  function blame(faulty) {
    for (const input of form.elements) input.ariaInvalid = input === faulty ? "true" : null;
    if (!faulty) return advice.remove();
    options.open ||= options.contains(faulty);
    (faulty.closest(".hinted") ?? faulty.closest(".field")).after(advice);
  }

  async function offerRemedies(signal) {
    const remedies = await remediesFor(requestsWith, fieldsOfKind(typed().kind), signal);
    advice.append(...remedies.map((remedy) => button(remedy.text, () => apply(remedy), { class: "small" })));
    if (form.contains(document.activeElement)) advice.scrollIntoView({ block: "nearest" });
  }

  function onsubmit(event) {
    event.preventDefault();
    actUnlessBusy(submitButton, async () => {
      await reviewed;
      if (approved) view.goTo(await submitted(approved, view.signal));
    });
  }

  showFields();
  reviewed = refresh();
  return form;
}

/** Submits one job, or a batch of several, and gives the address of what it made. */
async function submitted(requests, signal) {
  if (requests.length === 1) return `#/jobs/${(await submit("v1/jobs", requests[0], signal)).id}`;
  const [{ label, priority }] = requests;
  return `#/batches/${(await submit("v1/batches", { jobs: requests, label, priority }, signal)).id}`;
}

/**
 * Keeps what is typed in the address, by field, so that a change of kind keeps what the two kinds share. A field is
 * null until it is touched. Each name there begins with "new.", as the list beside the form has a `kind` too.
 */
function typedValues(kinds, view) {
  const names = kinds.map(({ name }) => name);
  const own = [...kinds.flatMap(fieldsOf), ...OPTIONS].map(({ name, type }) => [
    name,
    type === "boolean" ? flag(null) : text(null),
  ]);
  const renamed = (values, rename) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [rename(name), value]));
  const inAddress = (values) => renamed(values, (name) => `new.${name}`);
  const [state, keep] = view.kept(inAddress({ kind: choice(names, names[0]), ...Object.fromEntries(own) }));
  return {
    typed: () => renamed(state, (name) => name.replace("new.", "")),
    type: (changes) => keep(inAddress(changes)),
  };
}
