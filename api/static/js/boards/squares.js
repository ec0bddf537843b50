// A square is [row, col], counted from 0 at the top left. An area has a `top`, a `left`, a `height` and a `width`.

import { range } from "../numbers.js";

export const sameSquare = (one, other) => one[0] === other[0] && one[1] === other[1];

export const includes = (squares, square) => squares.some((other) => sameSquare(square, other));

export const toggled = (squares, square) =>
  includes(squares, square) ? squares.filter((other) => !sameSquare(square, other)) : [...squares, square];

export const allSquares = (rows, cols) => range(rows).flatMap((row) => range(cols).map((col) => [row, col]));

export const wholeArea = (rows, cols) => ({ top: 0, left: 0, height: rows, width: cols });

export const isInside = ([row, col], { top, left, height, width }) =>
  row >= top && row < top + height && col >= left && col < left + width;

export const queensOf = (solution) => solution.map((col, row) => [row, col]);

const fromBase = (squares = [], base) => squares.map(([row, col]) => [row - base, col - base]);

/** Gives the squares that a job's request named. */
export const givenSquares = ({ spec, base }) => ({
  fixed: fromBase(spec.fixed, base),
  blocked: fromBase(spec.blocked, base),
  missing: fromBase(spec.missing, base),
});

export const fileName = (col) => String.fromCharCode("a".charCodeAt(0) + col);

/** Names a square as in chess, for boards of up to 26 files. */
export const squareName = ([row, col], n) => `${fileName(col)}${n - row}`;

/** Gives the squares of those names that are on the board. */
export function namedSquares(names, n) {
  const squares = names.map((name) => [n - name.slice(1), name.charCodeAt(0) - "a".charCodeAt(0)]);
  return onBoard(squares, n, n);
}

export const namesOffBoard = (names, n) => names.filter((name) => !namedSquares([name], n).length);

export const namesOf = (squares, n) => squares.map((square) => squareName(square, n));

export const onBoard = (squares, rows, cols) => squares.filter((square) => isInside(square, wholeArea(rows, cols)));

/** Finds the squares that a reason from the API names, as in "No tile can cover [0, 1]". */
export function squaresIn(reason, base) {
  const pairs = [...reason.matchAll(/\[(\d+), (\d+)\]/g)].map(([, row, col]) => [row, col]);
  return fromBase(pairs, base);
}
