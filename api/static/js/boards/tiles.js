// Draws L-shaped tiles as SVG, one unit to a square. Colour shows which way a tile faces, so panning never changes it.

import { svg } from "../dom.js";
import { sum } from "../numbers.js";
import { allSquares, includes } from "./squares.js";

const INSET = 0.14; // the outline's stroke fills most of it back in, with round corners
const FONT_SIZE = 20;

/** Finds the whole tiles in a window of tile numbers, with squares counted from the window's corner. */
export function tilesIn(cells) {
  const tiles = new Map();
  cells.forEach((line, row) =>
    line.forEach((number, col) => {
      if (!tiles.has(number)) tiles.set(number, { number, squares: [] });
      tiles.get(number).squares.push([row, col]);
    }),
  );
  return [...tiles.values()].filter(({ number, squares }) => number && squares.length === 3);
}

export function tileShape(tile, isNumbered) {
  const shape = shapeOf(tile);
  return svg("g", { class: "tile" }, facingPath(shape.facing, [shape]), isNumbered && numberOn(shape));
}

/** Draws thousands of tiles as four paths, which a browser moves smoothly. */
export function tileLayer(tiles, isNumbered) {
  const shapes = tiles.map(shapeOf);
  const paths = [0, 1, 2, 3].map((facing) =>
    facingPath(
      facing,
      shapes.filter((shape) => shape.facing === facing),
    ),
  );
  return [paths, isNumbered && shapes.map(numberOn)];
}

const bareSquare = (square) => inSquare(square, { class: "bare", rx: 0.08 });

export const missingSquare = (square) => inSquare(square, { class: "missing", rx: 0.44 });

export const markedSquare = ([row, col]) =>
  svg("rect", { class: "marked", x: col + 0.025, y: row + 0.025, width: 0.95, height: 0.95, rx: 0.1 });

/** Draws a board with no tiles of its own. `layers` are drawn over it. */
export function bareBoard({ rows, cols, missing }, ...layers) {
  const squares = allSquares(rows, cols).map((square) =>
    includes(missing, square) ? missingSquare(square) : bareSquare(square),
  );
  return svg("svg", { class: "board tiling", viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": "true" }, squares, layers);
}

function inSquare([row, col], attributes) {
  return svg("rect", { x: col + 0.06, y: row + 0.06, width: 0.88, height: 0.88, ...attributes });
}

/** A tile is a 2 × 2 box less one square. `down` and `right` are 1 or -1, and point from the middle to the elbow. */
function shapeOf({ number, squares }) {
  const [rows, cols] = [squares.map(([row]) => row), squares.map(([, col]) => col)];
  const [top, left] = [Math.min(...rows), Math.min(...cols)];
  const [isLow, isRight] = [sum(rows) - 3 * top - 1, sum(cols) - 3 * left - 1];
  return { number, x: left + 1, y: top + 1, down: 2 * isLow - 1, right: 2 * isRight - 1, facing: 2 * isLow + isRight };
}

function facingPath(facing, shapes) {
  return svg("path", { class: `facing facing-${facing}`, d: shapes.map(outline).join("") });
}

function outline({ x, y, down, right }) {
  const [far, near] = [1 - INSET, INSET];
  const corners = [
    [far, far],
    [-far, far],
    [-far, near],
    [near, near],
    [near, -far],
    [far, -far],
  ];
  return `M${corners.map(([across, along]) => `${x + across * right} ${y + along * down}`).join("L")}z`;
}

function numberOn({ number, x, y, down, right }) {
  const isLong = number > 999; // it then needs the whole arm, and not just the elbow
  return centredText(number, isLong ? x : x + right / 2, y + down / 2, Math.min(0.4, 2.4 / String(number).length));
}

/** Sets the text large and scales it down, as browsers round the metrics of tiny fonts. */
export function centredText(text, x, y, height) {
  return svg("text", { transform: `translate(${x} ${y}) scale(${height / FONT_SIZE})`, "font-size": FONT_SIZE }, text);
}
