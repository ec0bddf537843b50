// The rules of the queens. A position has a side `n`, its `queens` and `blocked` squares, and may be on a `torus`.

import { range } from "../numbers.js";
import { allSquares, includes, sameSquare } from "./squares.js";

function attacks(queen, square, { n, torus }) {
  const [down, across] = [Math.abs(queen[0] - square[0]), Math.abs(queen[1] - square[1])];
  const sharesDiagonal = down === across || (torus && down + across === n);
  return !sameSquare(queen, square) && (down === 0 || across === 0 || sharesDiagonal);
}

export const isAttacked = (square, position) => position.queens.some((queen) => attacks(queen, square, position));

/** Finds each pair of queens that attack each other. */
export function conflicts(position) {
  return position.queens.flatMap((queen, at) =>
    position.queens
      .slice(at + 1)
      .filter((other) => attacks(queen, other, position))
      .map((other) => [queen, other]),
  );
}

export function safeSquares(position) {
  const { n, queens, blocked } = position;
  const taken = [...queens, ...blocked];
  return allSquares(n, n).filter((square) => !includes(taken, square) && !isAttacked(square, position));
}

/** Finds a row, or else a column, that has no queen and no square for one. */
export function firstDeadLine(position) {
  const indexes = range(position.n);
  const usable = [...position.queens, ...safeSquares(position)];
  const rows = indexes.map((row) => ({ isRow: true, squares: indexes.map((col) => [row, col]) }));
  const columns = indexes.map((col) => ({ isRow: false, squares: indexes.map((row) => [row, col]) }));
  return [...rows, ...columns].find(({ squares }) => !squares.some((square) => includes(usable, square)));
}
