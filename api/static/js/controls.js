// Buttons, fields and the frames that the views share.

import { html, setText } from "./dom.js";
import { clearProblems, report } from "./notices.js";

/** Ignores presses while `act` is at work, and reports its failure. */
export function button(text, act, attributes = {}) {
  async function onclick() {
    if (element.ariaDisabled) return;
    clearProblems();
    element.ariaDisabled = "true";
    try {
      await act();
    } catch (error) {
      report(error);
    } finally {
      element.ariaDisabled = null;
    }
  }
  const element = html("button", { type: "button", onclick, ...attributes }, text);
  return element;
}

export const field = (text, ...controls) => html("label", { class: "field" }, text, controls);

export const checkbox = (text, attributes) =>
  html("label", { class: "check" }, html("input", { type: "checkbox", ...attributes }), text);

/** `choices` maps each value to its text. */
export function select(choices, attributes = {}) {
  const options = Object.entries(choices).map(([value, text]) => html("option", { value }, text));
  return html("select", attributes, options);
}

/** `describe` words the value, and `onchange` is given it as a number. */
export function slider(text, attributes, describe, onchange = () => {}) {
  const shown = html("span", { class: "value", "aria-hidden": "true" });
  const input = html("input", { type: "range", ...attributes });
  const showValue = () => (shown.textContent = input.ariaValueText = describe(input.valueAsNumber));
  input.addEventListener("input", () => {
    showValue();
    onchange(input.valueAsNumber);
  });
  showValue();
  return field(html("span", { class: "row spread" }, text, shown), input);
}

export const row = (...children) => html("div", { class: "row" }, children);

export const card = (...children) => html("section", { class: "card stack" }, children);

export const muted = (...children) => html("p", { class: "muted" }, children);

/** A heading, then a board with its controls beside it. */
export function workbench(title, introduction, board, ...panels) {
  const heading = html("div", {}, html("h1", {}, title), muted(introduction));
  return [heading, html("div", { class: "workbench" }, board, html("div", { class: "stack" }, panels))];
}

/** Names with their values. Those with no value are left out. */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  const entries = given.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  return html("dl", { class: "facts" }, entries);
}

/** A line that says how things stand. Its tone is "good", "bad" or neither. */
export function verdict() {
  const element = html("p", { class: "verdict", role: "status" });
  function say(text, tone = "") {
    setText(element, text);
    element.dataset.tone = tone;
  }
  return { element, say };
}
