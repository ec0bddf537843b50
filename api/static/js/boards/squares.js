// A square is [row, col], counted from 0 at the top left.

import { range } from "../numbers.js";

export const sameSquare = (one, other) => one[0] === other[0] && one[1] === other[1];

export const includes = (squares, square) => squares.some((other) => sameSquare(square, other));

export const without = (squares, square) => squares.filter((other) => !sameSquare(square, other));

export const toggled = (squares, square) =>
  includes(squares, square) ? without(squares, square) : [...squares, square];

export const allSquares = (rows, cols) => range(rows).flatMap((row) => range(cols).map((col) => [row, col]));

export const queensOf = (solution) => solution.map((col, row) => [row, col]);

export const fromBase = (squares = [], base) => squares.map(([row, col]) => [row - base, col - base]);

export const fileName = (col) => String.fromCharCode("a".charCodeAt(0) + col);

/** As in chess, for boards of up to 26 files. */
export const squareName = ([row, col], n) => `${fileName(col)}${n - row}`;

export function attacks(queen, square) {
  const [down, across] = [Math.abs(queen[0] - square[0]), Math.abs(queen[1] - square[1])];
  return !sameSquare(queen, square) && (down === 0 || across === 0 || down === across);
}

export const isAttacked = (square, queens) => queens.some((queen) => attacks(queen, square));

/** Each pair of queens that attack each other. */
export function conflicts(queens) {
  return queens.flatMap((queen, at) =>
    queens
      .slice(at + 1)
      .filter((other) => attacks(queen, other))
      .map((other) => [queen, other]),
  );
}
