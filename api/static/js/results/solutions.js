// A list of solutions, or the run of it that begins with some columns.

import { get, withQuery } from "../api.js";
import { givenSquares, includes, queensOf } from "../boards/squares.js";
import { symmetryClass } from "../boards/symmetry.js";
import { card, field, muted, workbench } from "../controls.js";
import { fill, html } from "../dom.js";
import { counted, whole } from "../format.js";
import { showingRefusal } from "../loading.js";
import { text } from "../parameters.js";
import { Problem } from "../problem.js";
import { boardBrowser } from "../viewer/browser.js";
import { openInViewer, thumbnail } from "../viewer/thumbnails.js";
import { fileButtons, fileName } from "./files.js";

const LARGEST_DRAWN = 4096;
const LIST_FORMATS = ["csv", "ndjson", "npy", "parquet"];
const PICTURE_FORMATS = ["svg", "png", "txt"];

export function solutionsResult(job, view) {
  const { links, spec } = job;
  const total = job.result.count ?? 1;
  const finder = prefixFinder(job, total, view, (hasPrefix) => (hasPrefix ? browser.restart() : browser.refresh()));
  const listFiles = fileButtons(total > 1 ? "Download the list" : "Download the columns", LIST_FORMATS, (format) => {
    const { prefix, total: entries } = finder.run();
    const name = prefix ? fileName(job, "from", ...prefix.split(",")) : fileName(job);
    return { path: withQuery(links[format], { prefix }), name, numbers: entries * spec.n };
  });
  if (spec.n > LARGEST_DRAWN) return card(muted("This board is too large to draw."), listFiles);

  let shownIndex = 0;
  const isOffered = (format) => links[`solution_${format}`] ?? (total === 1 && links[format]);
  const pictureFiles = fileButtons("Download this board", PICTURE_FORMATS.filter(isOffered), (format) => ({
    path: `${links.solutions}/${shownIndex}.${format}`,
    name: fileName(job, "solution", shownIndex),
  }));
  const files = html("fieldset", { class: "card row spread" }, pictureFiles, listFiles);
  const members = card();

  async function page(offset, limit, signal) {
    const { solutions } = await get(withQuery(links.solutions, { base: 0, symmetry: true, offset, limit }), signal);
    return solutions.map((record) => ({ record, board: solutionState(job, record), caption: whole(record.index) }));
  }

  function onShown(entry, index) {
    shownIndex = index;
    files.disabled = members.hidden = !entry;
    if (entry) fill(members, classParts(job, entry.record, view));
  }

  const isSorted = job.kind !== "queens.sample";
  const search = isSorted && { findRun: finder.findRun, controls: finder.element };
  const browser = boardBrowser(job, view, { noun: "Solution", total, page, onShown, ...search });
  return [workbench(browser.stage, browser.tools, browser.gallery, files), members];
}

/** Gives the state of a chessboard on which the job's fixed queens stand out from the others. */
function solutionState(job, { index, solution }) {
  const { fixed, blocked } = givenSquares(job);
  const board = { n: solution.length, label: `Solution ${whole(index)}`, blocked };
  const others = queensOf(solution).filter((square) => !includes(fixed, square));
  return fixed.length ? { ...board, queens: fixed, found: others } : { ...board, queens: others };
}

function classParts({ base }, { representative, symmetry: own, class_size: size }, view) {
  const members = symmetryClass(representative).map(({ symmetry, caption, solution }) => {
    const state = { n: solution.length, label: caption, queens: queensOf(solution) };
    const element = thumbnail(state, caption, () => openInViewer(state, base, view));
    element.ariaCurrent = symmetry === own ? "true" : null;
    return element;
  });
  const explanation = `${counted(size, "board")} by clockwise turns and mirrors. This solution is framed.`;
  return [
    html("div", {}, html("h2", {}, "Symmetry class"), muted(explanation)),
    html("div", { class: "symmetries" }, members),
  ];
}

/** Makes the search by first columns. A run has a `prefix`, a `first` index and a `total`, which is 0 if none match. */
function prefixFinder(job, total, view, onChanged) {
  const [state, keep] = view.kept({ prefix: text() });
  const wholeList = { prefix: "", first: 0, total };
  const nothing = { prefix: "", first: 0, total: 0 };
  const remark = html("small", { "aria-live": "polite" });
  let run = wholeList;

  function oninput({ target }) {
    keep({ prefix: target.value });
    onChanged(Boolean(target.value.trim()));
  }

  async function findRun(signal) {
    await search(signal).catch(showingRefusal((message) => take(nothing, message)));
    return run;
  }

  async function search(signal) {
    const columns = readColumns(state.prefix, job);
    const prefix = columns.join(",");
    if (!prefix) return take(wholeList, "");
    if (prefix === run.prefix) return;
    const found = await get(withQuery(job.links.solutions, { prefix, limit: 1 }), signal);
    const beginning = `${columns.join(" ")}.`;
    if (!found.total) return take(nothing, `No solution in this list begins with ${beginning}`);
    const matches = `${counted(found.total, "solution")} ${found.total > 1 ? "begin" : "begins"} with ${beginning}`;
    take({ prefix, first: found.first_index, total: found.total }, `${matches} Only those are shown and downloaded.`);
  }

  function take(found, message) {
    run = found;
    remark.className = found.total ? "" : "problem";
    fill(remark, message);
  }

  const example = `like ${job.base + 1} ${job.base + 3}`;
  const input = html("input", { type: "search", value: state.prefix, placeholder: example, oninput });
  const element = html("div", {}, field("Begins with the columns", input), remark);
  return { element, findRun, run: () => run };
}

/** Reads the columns of the first rows, as they were typed. */
function readColumns(typed, { spec: { n }, base }) {
  const columns = (typed.match(/[^\s,;[\]()]+/g) ?? []).map(Number);
  const isColumn = (col) => Number.isInteger(col) && col >= base && col < n + base;
  if (columns.length <= n && columns.every(isColumn)) return columns;
  const detail = `Write up to ${n} columns, each from ${base} to ${n - 1 + base}.`;
  throw new Problem({ code: "invalid_request", detail });
}
