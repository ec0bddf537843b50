// Buttons, fields and the frames that the views share.

import { html, setText } from "./dom.js";
import { clearReports, report } from "./notices.js";

let hintsMade = 0;

/** Makes a button whose every press counts. `act` changes the state, and a loader fetches what that needs. */
export const button = (text, act, attributes = {}) =>
  html("button", { type: "button", onclick: () => act(), ...attributes }, text);

/**
 * Makes a button that asks the service to do something, once. It ignores the second click of a double click, whose
 * first may have been on another button.
 */
export function actionButton(text, act, attributes = {}) {
  function onclick({ detail: clicks, currentTarget }) {
    if (clicks <= 1) actUnlessBusy(currentTarget, act);
  }
  return button(text, act, { ...attributes, onclick });
}

/** Runs `act` for a press of the button, and reports a refusal. Further presses are ignored until it ends. */
export async function actUnlessBusy(pressed, act) {
  if (pressed.ariaDisabled) return;
  clearReports();
  pressed.ariaDisabled = "true";
  try {
    await act();
  } catch (error) {
    report(error);
  } finally {
    pressed.ariaDisabled = null;
  }
}

export const field = (text, ...controls) => html("label", { class: "field" }, text, controls);

/** Puts a hint beneath a field. It is outside the label, so that it is no part of the control's name. */
export function withHint(label, hint) {
  const note = hint && html("small", { id: `hint-${hintsMade++}` }, hint);
  if (note) label.control.setAttribute("aria-describedby", note.id);
  return html("div", { class: "hinted" }, label, note || null);
}

export const checkbox = (text, attributes) =>
  html("label", { class: "check" }, html("input", { type: "checkbox", ...attributes }), text);

/** Makes a menu. `choices` maps each value to its text. */
export function select(choices, { value: chosen, ...attributes } = {}) {
  const options = Object.entries(choices).map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  return html("select", attributes, options);
}

/** Makes a slider, which `show(value)` moves. `describe` words the value, and `onchange` is given it as a number. */
export function slider(text, { min, max, value }, describe, onchange) {
  const shown = html("span", { class: "value", "aria-hidden": "true" });
  const input = html("input", { type: "range", min, max, oninput });

  function oninput() {
    show(input.valueAsNumber);
    onchange(input.valueAsNumber);
  }

  function show(number) {
    input.value = number;
    shown.textContent = input.ariaValueText = describe(number);
  }

  show(value);
  return { element: field(html("span", { class: "row spread" }, text, shown), input), show };
}

export const sizeSlider = (sides, value, onchange) =>
  slider("Board size", { ...sides, value }, (n) => `${n} × ${n}`, onchange);

export const row = (...children) => html("div", { class: "row" }, children);

export const card = (...children) => html("section", { class: "card stack" }, children);

export const muted = (...children) => html("p", { class: "muted" }, children);

export const heading = (title, introduction) => html("div", {}, html("h1", {}, title), muted(introduction));

/** Opens a dialog over the view. It is removed when it closes, and goes with the view. */
export function dialog(attributes, ...children) {
  const element = html("dialog", { ...attributes, closedby: "any", onclose: () => element.remove() }, children);
  document.querySelector("main").append(element);
  element.showModal();
  return element;
}

/** Lays out a board with its controls beside it. */
export const workbench = (board, ...panels) =>
  html("div", { class: "workbench" }, board, html("div", { class: "stack" }, panels));

/** Makes a table. `headings` maps each column's class to its heading. */
export function table(label, headings, body) {
  const cells = Object.entries(headings).map(([name, text]) => html("th", { class: name, scope: "col" }, text));
  return html("table", { "aria-label": label }, html("thead", {}, html("tr", {}, cells)), body);
}

/** Lists names with their values. Those with no value are left out. */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  const entries = given.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  return html("dl", { class: "facts" }, entries);
}

/** Makes a line that says how things stand. Its tone is "good", "bad" or neither. */
export function verdict() {
  const element = html("p", { class: "verdict", role: "status" });
  function say(text, tone = "") {
    setText(element, text);
    element.dataset.tone = tone;
  }
  return { element, say };
}
