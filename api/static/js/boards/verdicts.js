// A position of queens in words, with squares named as in chess.

import { counted, listed } from "../format.js";
import { conflicts, firstDeadLine, isAttacked, safeSquares } from "./rules.js";
import { fileName, includes, namesOf, squareName } from "./squares.js";

const MOST_QUEENS_NAMED = 4;

/** Says how the position stands, as a text and its tone. */
export function positionVerdict(position) {
  const { n, queens } = position;
  const obstacle = evidentObstacle(position);
  if (obstacle) return [obstacle, "bad"];
  if (queens.length === n) return [`Solved! All ${n} queens are safe.`, "good"];
  return [`${queens.length} of ${n} queens placed, ${counted(safeSquares(position).length, "safe square")} left.`];
}

/** Says why the position has no completion, if that needs no search. */
export function evidentObstacle(position) {
  const { n, torus } = position;
  const pairs = conflicts(position);
  if (pairs.length) return conflictText(pairs, n);
  const deadLine = firstDeadLine(position);
  if (deadLine) return deadLineText(deadLine, position);
  const divisor = torus && [2, 3].find((prime) => n % prime === 0);
  return divisor ? `No torus has a solution if ${divisor} divides its size. Try 5, 7, 11 or 13.` : null;
}

/** Explains a position that is known to have no completion. */
export function whyNoCompletion(position) {
  return `This board cannot be completed. ${evidentObstacle(position) ?? searchText(position)}`;
}

function conflictText(pairs, n) {
  const more = pairs.length > 1 ? ` There are ${pairs.length} conflicts in all.` : "";
  return `${listed(namesOf(pairs.at(-1), n))} attack each other.${more}`;
}

function deadLineText({ isRow, squares }, { n, blocked }) {
  const [row, col] = squares[0];
  const line = isRow ? `Row ${n - row}` : `Column ${fileName(col)}`;
  const causes = new Set(squares.map((square) => (includes(blocked, square) ? "blocked" : "attacked")));
  return `${line} has no square for its queen: each is ${[...causes].sort().join(" or ")}.`;
}

function searchText({ n, queens, blocked }) {
  const demands = [];
  if (queens.length > MOST_QUEENS_NAMED) demands.push(`keeps these ${queens.length} queens`);
  else if (queens.length) demands.push(`keeps ${listed(namesOf(queens, n))}`);
  if (blocked.length) demands.push("avoids the blocked squares");
  return `A complete search finds no solution that ${listed(demands)}.`;
}

/** Says that some squares, which the address still holds, lie beyond the board's edge. */
export function offBoardText(names) {
  if (!names.length) return "";
  const [verb, pronoun] = names.length > 1 ? ["are", "they come"] : ["is", "it comes"];
  return `${listed(names)} ${verb} off this board, and ${pronoun} back if you make it larger.`;
}

/** Says what a sighted user sees on a square of the chessboard with this state. */
export function describeSquare(square, position) {
  const { given, found, heat } = position;
  const [row, col] = square;
  return [
    squareName(square, position.n),
    includes([...position.queens, ...found], square) && "queen",
    includes(given, square) && "given",
    includes(position.blocked, square) && "blocked",
    isAttacked(square, position) && "attacked",
    heat && counted(heat[row][col], "completion"),
  ]
    .filter(Boolean)
    .join(", ");
}
