// The boards that the viewer can show. Each has:
//   rows, cols, base   its shape, and the number of its first row and column
//   sides              how many squares across the window shows: at least `min`, at most `max`, and `usual` at first
//   hole               a square of note, if it has one
//   caption            what to show beneath it, if anything
//   draw(area, side, signal)
//                      gives a `picture` of the area, for a window of that side. If its squares have something to tell,
//                      it also gives `describe(square)`

import { get, withQuery } from "../api.js";
import { chessboard } from "../boards/chessboard.js";
import { heatLegend } from "../boards/heat.js";
import { givenSquares, includes } from "../boards/squares.js";
import { symbolLayer } from "../boards/symbols.js";
import { bareBoard, markedSquare, missingSquare, tileLayer, tilesIn } from "../boards/tiles.js";
import { html, svg } from "../dom.js";
import { counted, whole } from "../format.js";

const NEAREST_CHESSBOARD = 16;
const STORED_SIDES = { min: 8, max: 128 };
const TILINGS = { firstSide: 32, largestNumbered: 16 };
const SYMBOLS = { firstSide: 20, largestNumbered: 40 };

/** Describes the chessboard with this state (see chessboard.js). Its caption gives its label, and its columns. */
export function queensBoard(state, base) {
  const { n, label, heat, queens = [], found = [], blocked = [] } = state;
  const all = [...queens, ...found];
  const columns = Array(n).fill(null);
  for (const [row, col] of all) columns[row] = col;
  const hasOneInARow = new Set(all.map(([row]) => row)).size === all.length; // a board with no solution may not

  function describe([row, col]) {
    if (heat) return counted(heat[row][col], "solution");
    if (includes(all, [row, col])) return "a queen";
    const content = includes(blocked, [row, col]) ? "blocked" : "empty";
    return columns[row] === null ? content : `${content}. This row's queen is in column ${whole(columns[row] + base)}`;
  }

  const draw = (area, span) => ({
    picture: chessboard({ ...state, area, span }).element,
    describe: (heat || n > NEAREST_CHESSBOARD) && describe,
  });
  const caption = heat
    ? heatLegend(state, "Solutions")
    : [html("strong", {}, label), hasOneInARow && columnsLine(columns, base)];
  return { rows: n, cols: n, base, sides: { min: Math.min(NEAREST_CHESSBOARD, n), usual: n, max: n }, caption, draw };
}

/** Lists the column of each row's queen, with a dash for a row that has none. */
function columnsLine(columns, base) {
  if (columns.every((col) => col === null)) return null;
  return html(
    "p",
    { class: "columns" },
    `Columns ${columns.map((col) => (col === null ? "–" : col + base)).join(" ")}`,
  );
}

export function tiledBoard(job) {
  const { rows, cols } = job.spec;
  const { missing } = givenSquares(job);

  function layers(cells, { top, left }, side) {
    const holes = missing.map(([row, col]) => missingSquare([row - top, col - left]));
    return [tileLayer(tilesIn(cells), side <= TILINGS.largestNumbered), holes];
  }

  const describe = (tile) => (tile ? `tile ${whole(tile)}` : "missing");
  const look = { class: "board tiling", "aria-label": "Window on the tiling" };
  return { ...storedBoard(job, { rows, cols, ...TILINGS, look, layers, describe }), hole: missing[0] };
}

export function symbolsBoard(job) {
  const { n } = job.spec;
  const layers = (cells, _, side) => symbolLayer(cells, job.spec, side <= SYMBOLS.largestNumbered);
  const look = { class: "board symbols", "aria-label": "Window on the square" };
  return storedBoard(job, { rows: n, cols: n, ...SYMBOLS, look, layers, describe: whole });
}

/** Describes a board of numbers that is fetched a window at a time. */
function storedBoard({ links, base }, { rows, cols, firstSide, look, layers, describe }) {
  const max = Math.min(STORED_SIDES.max, Math.max(rows, cols));
  const sides = { min: Math.min(STORED_SIDES.min, max), usual: Math.min(firstSide, max), max };

  async function draw(area, side, signal) {
    const { cells } = await get(withQuery(links.board, { base: 0, ...area }), signal);
    return {
      picture: svg("svg", { role: "img", ...look }, layers(cells, area, side)),
      describe: ([row, col]) => describe(cells[row - area.top][col - area.left]),
    };
  }

  return { rows, cols, base, sides, draw };
}

/** Describes a board that has no tiling, with the squares that the reason names. It is always seen whole. */
export function untiledBoard({ rows, cols, missing, marked }, base) {
  const side = Math.max(rows, cols);
  const draw = () => ({ picture: bareBoard({ rows, cols, missing }, marked.map(markedSquare)) });
  return { rows, cols, base, sides: { min: side, usual: side, max: side }, draw };
}
