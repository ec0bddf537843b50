// Saves a file from the API. A plain link could not send the key, nor show a refusal in words.

import { getFile } from "./api.js";
import { button } from "./controls.js";
import { html } from "./dom.js";
import { bytes } from "./format.js";
import { showNotice } from "./notices.js";
import { Problem } from "./problem.js";

const LARGE_BYTES = 200e6;
const KEEP_BLOB_MS = 60_000;

/** Saves the file. It gets its name only after its last byte has come, so a failed download leaves nothing. */
export async function download(path, name, roughSize = 0) {
  const isStreamed = roughSize > LARGE_BYTES && window.showSaveFilePicker;
  const file = isStreamed ? await window.showSaveFilePicker({ suggestedName: name }) : null;
  const stopper = new AbortController();
  const status = html("span", {}, `Downloading ${name}`);
  const notice = showNotice(
    {},
    status,
    button("Stop", () => stopper.abort(), { class: "small" }),
  );
  try {
    const response = await getFile(path, stopper.signal);
    const body = metered(response.body, (size) => (status.textContent = `Downloading ${name}: ${bytes(size)}`));
    if (file) await body.pipeTo(await file.createWritable());
    else saveBlob(await new Response(body).blob(), name);
  } catch (error) {
    await discardIfEmpty(file);
    if (!stopper.signal.aborted) throw error instanceof Problem ? error : brokenOff(name);
  } finally {
    notice.remove();
  }
}

function metered(stream, onSize) {
  let size = 0;
  const transform = (chunk, controller) => {
    onSize((size += chunk.length));
    controller.enqueue(chunk);
  };
  return stream.pipeThrough(new TransformStream({ transform }));
}

function saveBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

/** Removes the empty file that the browser makes as soon as the user names it. */
async function discardIfEmpty(file) {
  if (file && (await file.getFile()).size === 0) await file.remove?.();
}

function brokenOff(name) {
  const cure = "Try again, or use “bezzel jobs export” for a very large file.";
  return new Problem({
    code: "broken_off",
    detail: `The download of ${name} broke off, so nothing was saved. ${cure}`,
  });
}
