// Keeps the API key, and asks for one.

import { html } from "./dom.js";
import { standingNotice } from "./notices.js";
import { nextEvent } from "./timing.js";

const STORED_AS = "bezzel-key";
const dialog = document.getElementById("key-dialog");
const form = dialog.querySelector("form");
const forgetButton = document.getElementById("forget-key");
const reminder = standingNotice(html("button", { class: "small", onclick: ask }, "Enter a key"));

export function currentKey() {
  return sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS);
}

/** Resolves once there is a key to try in place of the refused one, however long the user puts it off. */
export async function keyOtherThan(refused, signal) {
  if (currentKey() && currentKey() !== refused) return;
  const waiter = {};
  ask();
  try {
    await nextEvent(dialog, "close", signal);
    while (!currentKey()) {
      reminder.hold(waiter, "This service needs a key.");
      await nextEvent(dialog, "close", signal);
    }
  } finally {
    reminder.release(waiter);
  }
}

/** Asks for a key. Requests that are refused together share one question. */
function ask() {
  if (dialog.open) return;
  document.getElementById("key-refused").hidden = !currentKey();
  forgetKey();
  dialog.returnValue = "";
  dialog.showModal();
}

function takeAnswer() {
  const { key, remember } = form.elements;
  if (dialog.returnValue) (remember.checked ? localStorage : sessionStorage).setItem(STORED_AS, key.value.trim());
  key.value = "";
  forgetButton.hidden = !currentKey();
}

function forgetKey() {
  sessionStorage.removeItem(STORED_AS);
  localStorage.removeItem(STORED_AS);
}

dialog.addEventListener("close", takeAnswer);
forgetButton.hidden = !currentKey();
forgetButton.addEventListener("click", () => {
  forgetKey();
  location.reload();
});
