// Labels along a board's left and bottom edges, in the notation that its view uses.

import { fill, html } from "../dom.js";
import { range, roundStep } from "../numbers.js";
import { fileName, wholeArea } from "./squares.js";

const MOST_LABELS = 16; // on one edge; a longer one labels only round numbers
const MOST_DIGITS = 32; // along the bottom edge, which must fit a phone

export function withChessCoordinates(n, board) {
  const frame = coordinateFrame(board, { rowName: (row) => n - row, columnName: fileName });
  frame.show(wholeArea(n, n));
  return frame.element;
}

export function withNumbers({ rows, cols }, board) {
  const frame = coordinateFrame(board, {});
  frame.show(wholeArea(rows, cols));
  return frame.element;
}

/** Puts labels beside a board. `show(area)` says which squares the board shows, and may give fractions of them. */
export function coordinateFrame(board, { base = 0, rowName = (row) => row + base, columnName = rowName }) {
  const [ranks, files] = ["ranks", "files"].map((name) => html("div", { class: name, "aria-hidden": "true" }));
  const element = html("div", { class: "coordinates" }, ranks, board, files);

  function show({ top, left, height, width }) {
    const digitsOf = (line) => String(Math.ceil(line) - 1 + base).length;
    const mostAcross = Math.min(MOST_LABELS, MOST_DIGITS / digitsOf(left + width));
    const span = Math.max(height, width);
    element.style.setProperty("--shape", width / height);
    element.style.setProperty("--digits", Math.max(2, digitsOf(top + height)));
    fill(ranks, labels(top, height, roundStep(span / MOST_LABELS), rowName));
    fill(files, labels(left, width, roundStep(span / mostAcross), columnName));
  }

  function labels(start, length, step, nameOf) {
    const first = Math.ceil((start - 0.5 + base) / step) * step - base;
    const lines = range(Math.ceil((start + length - 0.5 - first) / step)).map((at) => first + at * step);
    return lines.map((line) => {
      const label = html("span", {}, nameOf(line));
      label.style.setProperty("--place", `${(100 * (line + 0.5 - start)) / length}%`);
      return label;
    });
  }

  return { element, show };
}
