// Messages that float over the page.

import { html, setText } from "./dom.js";
import { Problem } from "./problem.js";

const notices = document.getElementById("notices");

export function showNotice(attributes, ...children) {
  return notices.appendChild(html("div", { class: "notice", ...attributes }, children));
}

/** Tells the user of a Problem. Work that was called off is no news, and any other error is a bug. */
export function report(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Problem)) console.error(error);
  clearReports();
  warn(error.message);
}

/** Shows a message until it is dismissed, or the user moves on. */
export function warn(message) {
  const dismiss = html("button", { class: "small", onclick: clearReports }, "Dismiss");
  showNotice({ class: "notice problem report", role: "alert" }, html("span", {}, message), dismiss);
}

export function clearReports() {
  for (const notice of notices.querySelectorAll(".report")) notice.remove();
}

/** Makes one notice that stays for as long as anything holds it up. A holder is any object. */
export function standingNotice(...controls) {
  const holders = new Set();
  const text = html("span");
  const element = html("div", { class: "notice problem standing", role: "alert" }, text, controls);

  function hold(holder, message) {
    holders.add(holder);
    setText(text, message);
    if (!element.isConnected) notices.append(element);
  }

  function release(holder) {
    holders.delete(holder);
    if (!holders.size) element.remove();
  }

  return { hold, release };
}
