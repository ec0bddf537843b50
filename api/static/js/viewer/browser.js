// Browses a list of chessboards: one in the viewer, beside a page of thumbnails.

import { button, card, field, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { whole } from "../format.js";
import { loader } from "../loading.js";
import { clamp, randomBelow } from "../numbers.js";
import { integer } from "../parameters.js";
import { queensBoard } from "./boards.js";
import { thumbnail } from "./thumbnails.js";
import { boardViewer } from "./viewer.js";

const PAGE_SIZE = 24;

/**
 * Makes a browser for some boards of the job. The list has:
 *   noun, total      what it holds, such as "Solution", and how many
 *   page(offset, limit, signal)
 *                    gives entries, each with a `board` (a chessboard's state) and a `caption` for its thumbnail
 * It may also have:
 *   enlarged(entry)  gives the state for the viewer, which may show more than the thumbnail does
 *   findRun(signal)  gives the `first` index and the `total` of the entries that a search leaves
 *   controls         go above the thumbnails
 *   onShown(entry, index)
 *                    is told what the viewer shows. The entry is null if a search leaves none
 */
export function boardBrowser({ spec: { n }, base }, view, list) {
  const { noun, total, findRun = () => ({ first: 0, total }), enlarged = (entry) => entry.board } = list;
  const [state, keep] = view.kept({ index: integer({ max: total - 1 }) });
  const blank = (label) => queensBoard({ n, label }, base);
  const viewer = boardViewer(blank("Loading…"), view);
  const [title, thumbnails] = [html("h2"), html("div", { class: "gallery" })];
  const indexInput = html("input", { type: "number", onchange: () => goTo(indexInput.valueAsNumber) });
  const indexLabel = html("span", {}, "Index");
  const stepButton = (text, step, attributes) => button(text, () => goTo(state.index + step), attributes);
  const [previous, next] = [stepButton("Previous", -1), stepButton("Next", 1)];
  const earlier = stepButton("Earlier", -PAGE_SIZE, { class: "small" });
  const later = stepButton("Later", PAGE_SIZE, { class: "small" });
  const random = button("Random", () => goTo(run.first + randomBelow(run.total)));
  const refresh = loader(view, load, { stale: [viewer.element, thumbnails] });
  let run = { first: 0, total };
  let shownPage = {};

  function goTo(wanted) {
    choose(Math.trunc(wanted) || 0);
    refresh();
  }

  /** Takes the nearest index that is in the run, and brings the controls up to date. */
  function choose(wanted) {
    const last = run.first + run.total - 1;
    if (run.total) keep({ index: clamp(wanted, run.first, last) });
    const { offset, limit } = pageAround(state.index);
    Object.assign(indexInput, { min: run.first, max: last, value: run.total ? state.index : "" });
    indexLabel.textContent = run.total ? `Index, ${whole(run.first)} to ${whole(last)}` : "Index";
    indexInput.disabled = random.disabled = run.total < 2;
    previous.disabled = !run.total || state.index === run.first;
    next.disabled = !run.total || state.index === last;
    earlier.hidden = later.hidden = run.total <= PAGE_SIZE;
    earlier.disabled = offset === run.first;
    later.disabled = offset + limit > last;
  }

  function pageAround(index) {
    const offset = index - ((index - run.first) % PAGE_SIZE);
    return { offset, limit: Math.min(PAGE_SIZE, run.first + run.total - offset) };
  }

  async function load(signal) {
    run = await findRun(signal);
    choose(state.index);
    if (!run.total) return showNone();
    const { offset, limit } = pageAround(state.index);
    if (offset !== shownPage.offset || limit !== shownPage.limit)
      showPage({ offset, limit, entries: await list.page(offset, limit, signal) });
    const place = state.index - offset;
    [...thumbnails.children].forEach((child, at) => (child.ariaCurrent = at === place ? "true" : null));
    viewer.show(queensBoard(enlarged(shownPage.entries[place]), base));
    list.onShown?.(shownPage.entries[place], state.index);
  }

  function showPage(page) {
    const { offset, limit, entries } = (shownPage = page);
    title.textContent =
      limit > 1 ? `${noun}s ${whole(offset)} to ${whole(offset + limit - 1)}` : `${noun} ${whole(offset)}`;
    fill(
      thumbnails,
      entries.map(({ board, caption }, at) => thumbnail(board, caption, () => open(offset + at))),
    );
  }

  function showNone() {
    shownPage = {};
    fill(title);
    fill(thumbnails);
    viewer.show(blank("No match"));
    list.onShown?.(null);
  }

  function open(index) {
    goTo(index);
    viewer.element.scrollIntoView({ block: "nearest" });
  }

  refresh();
  const navigation = html("div", { class: "row ends" }, field(indexLabel, indexInput), row(previous, next, random));
  const pages = html("div", { class: "row spread" }, title, row(earlier, later));
  return {
    stage: card(viewer.element, total > 1 && navigation),
    tools: viewer.tools && card(viewer.tools),
    gallery: total > 1 && card(list.controls, pages, thumbnails),
    refresh,
    /** Starts again from the first entry of the run, which may have changed. */
    restart() {
      keep({ index: 0 });
      refresh();
    },
  };
}
