// Messages that float over the page.

import { Problem } from "./api.js";
import { html } from "./dom.js";

const notices = document.getElementById("notices");

export function showNotice(attributes, ...children) {
  return notices.appendChild(html("div", { class: "notice", ...attributes }, children));
}

/** Tells the user of a Problem. Work that was called off is no news, and any other error is a bug. */
export function report(error) {
  if (error.name === "AbortError") return null;
  if (!(error instanceof Problem)) console.error(error);
  clearProblems();
  const dismiss = html("button", { class: "small", onclick: clearProblems }, "Dismiss");
  return showNotice({ class: "notice problem", role: "alert" }, html("span", {}, error.message), dismiss);
}

export function clearProblems() {
  for (const notice of notices.querySelectorAll(".problem")) notice.remove();
}
