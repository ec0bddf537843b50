// Buttons that download a result. A plain link could not send the key, nor show a refusal in words.

import { getFile } from "../api.js";
import { actionButton, button } from "../controls.js";
import { html } from "../dom.js";
import { bytes } from "../format.js";
import { showNotice } from "../notices.js";
import { Problem } from "../problem.js";

const BYTES_A_NUMBER = 4; // roughly, in any format
const ID_DIGITS = 6;

const LARGE_BYTES = 200e6;
const KEEP_BLOB_MS = 60_000;

/**
 * Makes a button for each format. `describe(format)` gives the file's `path`, its `name` before the extension, and how
 * many `numbers` it has.
 */
export function fileButtons(title, formats, describe) {
  if (!formats.length) return null;
  const save = (format) => {
    const { path, name, numbers = 0 } = describe(format);
    return download(path, `${name}.${format}`, numbers * BYTES_A_NUMBER);
  };
  const buttons = formats.map((format) => actionButton(format.toUpperCase(), () => save(format), { class: "small" }));
  return html(
    "div",
    { class: "field downloads", role: "group", "aria-label": title },
    title,
    html("div", { class: "row" }, buttons),
  );
}

/** Makes a button for each of the job's links that is named for a format, and so is its whole result. */
export function wholeResultFiles(job) {
  const formats = Object.keys(job.links).filter((name) => job.links[name].endsWith(`.${name}`));
  return fileButtons("Download", formats, (format) => ({ path: job.links[format], name: fileName(job) }));
}

/** Names the file of a job or a batch, as in "list-8-queens-3f9a1c". The id tells apart those with one title. */
export function fileName({ title, id }, ...parts) {
  const plainTitle = title.replaceAll(",", "").replaceAll(" × ", "x").toLowerCase();
  return [...plainTitle.match(/[a-z\d]+/g), id.slice(-ID_DIGITS), ...parts].join("-");
}

/** Saves the file. It gets its name only after its last byte has come, so a failed download leaves nothing. */
async function download(path, name, roughSize = 0) {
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
