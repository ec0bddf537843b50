// A result that has no view of its own: its picture or its entries, and its files, all found by its links.

import { get, getBlob, withQuery } from "../api.js";
import { button, card, muted, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { loader } from "../loading.js";
import { integer } from "../parameters.js";
import { wholeResultFiles } from "./files.js";

const PAGE_SIZE = 50;

export function plainResult(job, view) {
  const { links } = job;
  const files = wholeResultFiles(job);
  const picturePath = links.svg ?? links.png;
  if (picturePath) return card(picture(picturePath, job.title, view), files);
  return files && card(links.solutions && entries(links.solutions, view), files);
}

/** Fetches the picture, as an image's own request could not send the key. */
function picture(path, title, view) {
  const element = html("div", { class: "stack" });

  async function load(signal) {
    const src = URL.createObjectURL(await getBlob(path, signal));
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    fill(element, html("img", { class: "picture", src, alt: title }));
  }

  loader(view, load, { onRefusal: (message) => fill(element, muted(message)) })();
  return element;
}

function entries(path, view) {
  const [state, keep] = view.kept({ offset: integer() });
  const list = html("ol", { class: "entries", "aria-label": "Entries" });
  const [earlier, later] = [button("Earlier", () => turn(-PAGE_SIZE)), button("Later", () => turn(PAGE_SIZE))];
  const refresh = loader(view, load, { stale: [list] });

  function turn(step) {
    keep({ offset: Math.max(0, state.offset + step) });
    refresh();
  }

  async function load(signal) {
    const { solutions, next } = await get(withQuery(path, { offset: state.offset, limit: PAGE_SIZE }), signal);
    list.start = state.offset;
    fill(
      list,
      solutions.map((entry) => html("li", {}, entry.join(" "))),
    );
    earlier.disabled = !state.offset;
    later.disabled = !next;
  }

  refresh();
  return [list, row(earlier, later)];
}
