// Draws a window of a Latin or magic square as SVG, one unit to a square.

import { svg } from "../dom.js";
import { allSquares } from "./squares.js";
import { centredText } from "./tiles.js";

const LIGHTNESSES = [68, 88, 78];

/** Draws each number on the colour of its symbol. A magic square has the symbols of its first Latin square. */
export function symbolLayer(cells, { n, magic }, isNumbered) {
  const squares = allSquares(cells.length, cells[0].length);
  const symbolAt = ([row, col]) => (magic ? Math.ceil(cells[row][col] / n) : cells[row][col]);
  const patches = [...Map.groupBy(squares, symbolAt)].map(([symbol, own]) =>
    svg("path", { fill: colourOf(symbol, n), d: own.map(([row, col]) => `M${col} ${row}h1v1h-1z`).join("") }),
  );
  const height = Math.min(0.5, 1.4 / String(magic ? n * n : n).length);
  const numberOn = ([row, col]) => centredText(cells[row][col], col + 0.5, row + 0.5, height);
  return [patches, isNumbered && squares.map(numberOn)];
}

/** Gives the colour that the service's own pictures have for the symbol. */
const colourOf = (symbol, n) => `hsl(${(360 * symbol) / n} 75% ${LIGHTNESSES[symbol % 3]}%)`;
