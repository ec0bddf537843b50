// Draws a chessboard as SVG, one unit to a square.

import { html, svg } from "../dom.js";
import { range } from "../numbers.js";
import { allSquares, conflicts, fileName, includes, isAttacked } from "./squares.js";

const LARGEST_CHEQUERED = 48; // past it, queens are too small to make out and the squares only flicker
const SMALLEST_DOT = 1 / 140; // of the board's side

/** `queens` are the user's or the problem's own, and `found` are the solver's. */
export function chessboard(n, { label, queens = [], found = [], blocked = [] }) {
  const pieces =
    n > LARGEST_CHEQUERED
      ? [dots(n, found, "found"), dots(n, queens, "")]
      : [
          chequers(n),
          blocked.map(cross),
          found.map((square) => queen(square, "found")),
          queens.map((square) => queen(square)),
        ];
  return frame(n, label, pieces);
}

/** Also shows what the queens attack, which of them conflict, the `last` placed and the one just `removed`. */
export function annotatedChessboard(n, { label, queens, found = [], blocked = [], last, removed }) {
  const pairs = conflicts(queens);
  const taken = [...queens, ...blocked];
  const attacked = allSquares(n, n).filter((square) => isAttacked(square, queens) && !includes(taken, square));
  return frame(n, label, [
    chequers(n),
    !found.length && attacked.map(attackMark),
    blocked.map(cross),
    last && svg("rect", { class: "last", x: last[1] + 0.04, y: last[0] + 0.04, width: 0.92, height: 0.92, rx: 0.1 }),
    pairs.map(conflictLine),
    removed && queen(removed, "removed"),
    found.map((square) => queen(square, "found")),
    queens.map((square) => queen(square, includes(pairs.flat(), square) ? "in-conflict" : "")),
  ]);
}

/** Puts rank numbers and file letters around a board. */
export function withCoordinates(n, board) {
  const edge = (name, text) =>
    html(
      "div",
      { class: name, "aria-hidden": "true" },
      range(n).map((at) => html("span", {}, text(at))),
    );
  return html(
    "div",
    { class: "coordinates" },
    edge("ranks", (row) => n - row),
    board,
    edge("files", fileName),
  );
}

function frame(n, label, children) {
  return svg(
    "svg",
    { class: "board chessboard", viewBox: `0 0 ${n} ${n}`, role: "img", "aria-label": label },
    children,
  );
}

function chequers(n) {
  const dark = allSquares(n, n).filter(([row, col]) => (n - row + col) % 2);
  return svg("path", { class: "chequers", d: dark.map(([row, col]) => `M${col} ${row}h1v1h-1z`).join("") });
}

function queen([row, col], look = "") {
  return svg("use", {
    href: "#queen",
    class: `queen ${look}`,
    x: col + 0.04,
    y: row + 0.03,
    width: 0.92,
    height: 0.92,
  });
}

function dots(n, squares, look) {
  const d = squares.map(([row, col]) => `M${col + 0.5} ${row + 0.5}h0`).join("");
  return svg("path", { class: `dots ${look}`, d, "stroke-width": Math.max(1, n * SMALLEST_DOT) });
}

function attackMark([row, col]) {
  const shade = svg("rect", { x: col, y: row, width: 1, height: 1 });
  return svg("g", { class: "attacked" }, shade, svg("circle", { cx: col + 0.5, cy: row + 0.5, r: 0.07 }));
}

function cross([row, col]) {
  return svg("path", { class: "blocked", d: `M${col + 0.28} ${row + 0.28}l.44 .44m0 -.44l-.44 .44` });
}

function conflictLine([from, to]) {
  return svg("path", { class: "conflict", d: `M${from[1] + 0.5} ${from[0] + 0.5}L${to[1] + 0.5} ${to[0] + 0.5}` });
}
