// Keeps the API key, and asks for one.

const STORED_AS = "bezzel-key";
const dialog = document.getElementById("key-dialog");
const form = dialog.querySelector("form");
const forgetButton = document.getElementById("forget-key");
let openQuestion = null;

export function currentKey() {
  return sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS);
}

/** Resolves to whether a key was given. Requests that are refused together share one question. */
export function askForKey() {
  openQuestion ??= ask().finally(() => (openQuestion = null));
  return openQuestion;
}

async function ask() {
  document.getElementById("key-refused").hidden = !currentKey();
  forgetKey();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const { key, remember } = form.elements;
  if (dialog.returnValue) (remember.checked ? localStorage : sessionStorage).setItem(STORED_AS, key.value.trim());
  key.value = "";
  forgetButton.hidden = !currentKey();
  return Boolean(currentKey());
}

function forgetKey() {
  sessionStorage.removeItem(STORED_AS);
  localStorage.removeItem(STORED_AS);
}

forgetButton.hidden = !currentKey();
forgetButton.addEventListener("click", () => {
  forgetKey();
  location.reload();
});
