// The one viewer for every board: large, with coordinates, a caption, and the tools to move about it.

import { isInside } from "../boards/squares.js";
import { button, facts, field, row } from "../controls.js";
import { fill, html, setText, svg } from "../dom.js";
import { whole } from "../format.js";
import { boardWindow } from "./window.js";

const MAP_SIDE = 100;
const THINNEST_MAP = 12; // a very thin board is drawn thicker, so that it can be seen and clicked
const SMALLEST_MARKER = 8;

/**
 * Shows a board, as boards.js describes one. `show(board)` replaces it with another of the same shape.
 * The `tools` are null for a board that is always seen whole.
 */
export function boardViewer(board, view) {
  const { base, sides } = board;
  const [readout, caption] = [html("p", { class: "readout" }), html("div", { class: "caption" })];
  const pane = boardWindow(board, view, { onChanged, onPoint: readOut });
  const tools = sides.min < sides.max ? toolsOf(board, pane) : null;

  function onChanged() {
    tools?.update();
    readOut(null);
  }

  /** Says what is on the square under the pointer, or else on the marked one. */
  function readOut(pointed) {
    const { describe, area } = pane.drawn() ?? {};
    const square = pointed ?? pane.markedSquare();
    readout.hidden = !describe;
    if (!describe) return;
    if (!square || !isInside(square, area)) return setText(readout, "Point at a square, or tap it, to read it.");
    setText(readout, `Row ${whole(square[0] + base)}, column ${whole(square[1] + base)}: ${describe(square)}`);
  }

  function show(next) {
    fill(caption, next.caption);
    pane.show(next);
  }

  show(board);
  const element = html("div", { class: "viewer stack tight" }, pane.element, readout, caption);
  return { element, tools: tools?.element ?? null, show, shownArea: pane.shownArea };
}

function toolsOf(board, pane) {
  const { base, sides, hole } = board;
  const whereabouts = html("div", { class: "whereabouts" });
  const map = overview(board, pane.centreOn);
  const [zoomIn, zoomOut] = [button("Zoom in", () => pane.zoom(2)), button("Zoom out", () => pane.zoom(0.5))];

  function update() {
    const shown = pane.shownArea();
    const span = (start, length) => `${whole(start + base)} to ${whole(start + length - 1 + base)}`;
    fill(whereabouts, facts({ Rows: span(shown.top, shown.height), Columns: span(shown.left, shown.width) }));
    map.mark(shown);
    zoomIn.disabled = pane.state.side === sides.min;
    zoomOut.disabled = pane.state.side === sides.max;
  }

  const element = html(
    "div",
    { class: "stack" },
    html("div", { class: "row locator" }, map.element, whereabouts),
    row(zoomIn, zoomOut, hole && button("Missing square", () => pane.goTo(hole))),
    html("small", {}, "To move, drag the board, use the arrow keys, or click the map."),
    squareForm(board, pane.goTo),
  );
  return { element, update };
}

function squareForm({ rows, cols, base }, goTo) {
  const inputs = [rows, cols].map((length) =>
    html("input", { type: "number", required: true, min: base, max: length - 1 + base }),
  );
  function onsubmit(event) {
    event.preventDefault();
    goTo(inputs.map((input) => input.valueAsNumber - base));
  }
  return html(
    "form",
    { class: "row ends", onsubmit },
    field("Row", inputs[0]),
    field("Column", inputs[1]),
    html("button", {}, "Go"),
  );
}

/** Makes a map of the whole board. `onChosen` is given the clicked square, and `mark(area)` shows the window. */
function overview({ rows, cols, hole }, onChosen) {
  const [height, width] = [rows, cols].map((length) =>
    Math.max(THINNEST_MAP, (MAP_SIDE * length) / Math.max(rows, cols)),
  );
  const marker = svg("rect", { class: "marker" });
  const gap =
    hole && svg("circle", { cx: ((hole[1] + 0.5) / cols) * width, cy: ((hole[0] + 0.5) / rows) * height, r: 1.5 });
  const element = svg(
    "svg",
    { class: "overview", width, height, role: "img", "aria-label": "Map of the whole board", onclick },
    marker,
    gap,
  );

  function onclick({ clientX, clientY }) {
    const box = element.getBoundingClientRect();
    onChosen([
      Math.round(((clientY - box.top) / box.height) * rows),
      Math.round(((clientX - box.left) / box.width) * cols),
    ]);
  }

  function mark(shown) {
    markSpan("y", "height", shown.top, shown.height, height / rows);
    markSpan("x", "width", shown.left, shown.width, width / cols);
  }

  function markSpan(startName, lengthName, start, length, scale) {
    const drawnLength = Math.max(SMALLEST_MARKER, length * scale);
    marker.setAttribute(startName, (start + length / 2) * scale - drawnLength / 2);
    marker.setAttribute(lengthName, drawnLength);
  }

  return { element, mark };
}
