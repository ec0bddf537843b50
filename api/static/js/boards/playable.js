// A chessboard to play on, with a button over each square.

import { fill, html } from "../dom.js";
import { counted } from "../format.js";
import { chessboard } from "./chessboard.js";
import { withChessCoordinates } from "./coordinates.js";
import { heatLegend } from "./heat.js";
import { pressableBoard } from "./pressable.js";
import { squareName } from "./squares.js";
import { describeSquare } from "./verdicts.js";

const MARKS = {
  given: "Given",
  attacked: "Attacked",
  last: "Last placed",
  conflict: "In conflict",
  found: "Found for you",
};

/** Makes a board whose `set` is that of chessboard.js. `onPress` is given a square. */
export function playableChessboard(onPress) {
  const board = chessboard({ showsThreats: true });
  const { state } = board;
  const [frame, key, readout] = [html("div"), html("div"), html("p", { class: "readout" })];
  const heatParts = html("div", { class: "stack tight" }, readout, key);
  let buttons, side;

  function set(changes) {
    const { n = state.n } = changes;
    if (n !== side) {
      side = n;
      buttons = pressableBoard(n, n, "Chessboard", { onPress, onPoint });
      fill(frame, withChessCoordinates(n, buttons.element));
    }
    board.set({ label: `${n} × ${n} board`, ...changes });
    buttons.show(board.element, (square) => describeSquare(square, state));
    heatParts.hidden = !state.heat;
    fill(key, state.heat && heatLegend(state, "Completions"));
    readout.textContent = "Point at a square for its exact figure.";
  }

  function onPoint([row, col]) {
    if (!state.heat) return;
    readout.textContent = `${squareName([row, col], side)}: ${counted(state.heat[row][col], "completion")}`;
  }

  return { element: html("div", { class: "stack tight" }, frame, heatParts), set };
}

export function legend(...marks) {
  const entries = marks.map((mark) => html("li", { "data-mark": mark }, MARKS[mark]));
  return html("ul", { class: "legend" }, entries);
}
