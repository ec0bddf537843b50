// A picture of a board with a button over each square. It is one tab stop, and arrow keys move within it.

import { fill, html } from "../dom.js";
import { clamp, range } from "../numbers.js";
import { allSquares } from "./squares.js";

export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Makes the board. `onPoint` is given the square that the pointer or the focus comes to. */
export function pressableBoard(rows, cols, label, { onPress, onPoint = () => {} }) {
  const buttons = range(rows).map((row) => range(cols).map((col) => squareButton([row, col])));
  const lines = buttons.map((line) =>
    html(
      "div",
      { role: "row" },
      line.map((button) => html("div", { role: "gridcell" }, button)),
    ),
  );
  const picture = html("div");
  const element = html(
    "div",
    { class: "pressable" },
    picture,
    html("div", { role: "grid", "aria-label": label }, lines),
  );
  let tabStop = buttons[0][0];
  tabStop.tabIndex = 0;

  function squareButton(square) {
    return html("button", {
      tabindex: -1,
      onclick: () => onPress(square),
      onkeydown: (event) => moveFocus(event, square),
      onpointermove: () => onPoint(square),
      onfocus: ({ target }) => {
        onPoint(square);
        tabStop.tabIndex = -1;
        tabStop = target;
        tabStop.tabIndex = 0;
      },
    });
  }

  function moveFocus(event, [row, col]) {
    const step = { ...ARROWS, Home: [0, -cols], End: [0, cols] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    buttons[clamp(row + step[0], 0, rows - 1)][clamp(col + step[1], 0, cols - 1)].focus();
  }

  /** Shows the drawing. `describe(square)` says what a sighted user sees there. */
  function show(drawing, describe) {
    fill(picture, drawing);
    for (const [row, col] of allSquares(rows, cols)) buttons[row][col].setAttribute("aria-label", describe([row, col]));
  }

  return { element, show };
}
