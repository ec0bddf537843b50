// Buttons that download a result.

import { actionButton } from "../controls.js";
import { html } from "../dom.js";
import { download } from "../download.js";

const BYTES_A_NUMBER = 4; // roughly, in any format
const ID_DIGITS = 6;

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
