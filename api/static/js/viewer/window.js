// A window on a board of any size, which pans and zooms. Only what it shows, and a margin, is ever drawn.

import { coordinateFrame } from "../boards/coordinates.js";
import { ARROWS } from "../boards/pressable.js";
import { fill, html, svg } from "../dom.js";
import { loader } from "../loading.js";
import { clamp } from "../numbers.js";
import { integer } from "../parameters.js";

const MARGIN = 1 / 4; // of the window's side
const KEY_STEP = 1 / 4;
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };
const ZOOM_SNAP = 1.3; // a zoom that would stop this near to its end goes all the way
const LONGEST_TAP_PIXELS = 5;
const LARGEST_SIDE_FOR_ONE_SQUARE = 32;
const KEYS_HINT = "Board. Arrow keys pan, and plus and minus zoom.";

/**
 * Makes a window on a board, as boards.js describes one. `onChanged()` follows each move, and each change of the marked
 * square. `onPoint` is given the square under the pointer, or null.
 */
export function boardWindow(board, view, { onChanged, onPoint }) {
  const { rows, cols, base, sides } = board;
  const line = (length) => integer({ min: base, max: length - 1 + base, usual: null });
  const [state, keep] = view.kept({
    top: line(rows),
    left: line(cols),
    side: integer(sides),
    row: line(rows),
    col: line(cols),
  });
  const isZoomable = sides.min < sides.max;
  const keyboard = isZoomable && { tabindex: 0, role: "application", "aria-label": KEYS_HINT, onkeydown };
  const pointer = { onpointerdown, onpointermove, onpointerup, onpointerleave: () => onPoint(null) };
  const pane = html("div", { class: "window", ...keyboard, ...pointer });
  const frame = coordinateFrame(pane, { base });
  const marker = svg("rect", { class: "chosen", width: 1, height: 1 });
  const refresh = loader(view, load);
  let seen; // an area, whose corner may lie within a square
  let drawn; // the `area` that has a `picture`, with the `board` and `side` that it was drawn for
  let press, grip; // the pointer's events where a drag began, and where it has got to
  let isLoading = false;

  const centre = () => [seen.top + seen.height / 2, seen.left + seen.width / 2];
  const shownArea = () => ({ ...seen, top: Math.round(seen.top), left: Math.round(seen.left) });
  const markedSquare = () => (state.row === null || state.col === null ? null : [state.row - base, state.col - base]);

  /** Shows another board of the same shape, in the same place. At first that is where the address says. */
  function show(next) {
    board = next;
    if (seen) return lookAt(centre());
    const [row, col] = markedSquare() ?? board.hole ?? [0, 0];
    const middle = (start, length) => start - base + Math.min(state.side, length) / 2;
    lookAt([state.top === null ? row : middle(state.top, rows), state.left === null ? col : middle(state.left, cols)]);
  }

  function lookAt([row, col]) {
    const [height, width] = [Math.min(state.side, rows), Math.min(state.side, cols)];
    const [top, left] = [clamp(row - height / 2, 0, rows - height), clamp(col - width / 2, 0, cols - width)];
    seen = { top, left, height, width };
    pane.classList.toggle("pannable", height < rows || width < cols);
    frame.show(seen);
    aim();
    onChanged();
    if (!isLoading) refresh();
  }

  function centreOn(square) {
    lookAt(square);
    const { top, left } = shownArea();
    keep({ top: top + base, left: left + base });
  }

  function panBy(down, right) {
    const [row, col] = centre();
    centreOn([row + down, col + right]);
  }

  function zoom(factor) {
    const wanted = Math.round(state.side / factor);
    const isAtEnd = factor > 1 ? wanted < sides.min * ZOOM_SNAP : wanted * ZOOM_SNAP > sides.max;
    keep({ side: isAtEnd ? sides[factor > 1 ? "min" : "max"] : wanted });
    panBy(0, 0);
  }

  function mark([row, col]) {
    keep({ row: row + base, col: col + base });
    aim();
    onChanged();
  }

  /** Marks the square, and comes near enough to see it. */
  function goTo(square) {
    keep({ side: Math.min(state.side, LARGEST_SIDE_FOR_ONE_SQUARE) });
    mark(square);
    centreOn(square);
  }

  /** Moves the picture, which counts from the corner of its own area, as SVG has too few digits for a huge board. */
  function aim() {
    if (!drawn) return;
    const { area, picture } = drawn;
    const square = markedSquare();
    picture.setAttribute("viewBox", `${seen.left - area.left} ${seen.top - area.top} ${seen.width} ${seen.height}`);
    if (!square) return;
    marker.setAttribute("x", square[1] - area.left);
    marker.setAttribute("y", square[0] - area.top);
    picture.append(marker);
  }

  /** Draws one picture at a time: a drag asks for wherever it has got to when the last one comes. */
  async function load(signal) {
    isLoading = true;
    try {
      while (!isDrawn()) {
        const wanted = { board, side: state.side, area: around(state.side * MARGIN) };
        drawn = { ...wanted, ...(await board.draw(wanted.area, wanted.side, signal)) };
        fill(pane, drawn.picture);
        aim();
        onChanged();
      }
    } finally {
      isLoading = false;
    }
  }

  function around(margin) {
    const [top, left] = [seen.top, seen.left].map((start) => Math.max(0, Math.floor(start - margin)));
    const bottom = Math.min(rows, Math.ceil(seen.top + seen.height + margin));
    const right = Math.min(cols, Math.ceil(seen.left + seen.width + margin));
    return { top, left, height: bottom - top, width: right - left };
  }

  /** Tells whether the picture is up to date. It needs one more square on each side, for the tiles on its edge. */
  function isDrawn() {
    return drawn?.board === board && drawn.side === state.side && contains(drawn.area, around(1));
  }

  function onkeydown(event) {
    const [step, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
    event.preventDefault();
    if (step) panBy(...step.map((direction) => direction * Math.ceil(state.side * KEY_STEP)));
    else zoom(factor);
  }

  function onpointerdown(event) {
    pane.setPointerCapture(event.pointerId);
    if (event.isPrimary) press = grip = event;
  }

  function onpointermove(event) {
    if (!event.isPrimary) return;
    if (!pane.hasPointerCapture(event.pointerId) || !pane.matches(".pannable")) return onPoint(squareUnder(event));
    const squaresAPixel = seen.width / pane.clientWidth;
    panBy((grip.clientY - event.clientY) * squaresAPixel, (grip.clientX - event.clientX) * squaresAPixel);
    grip = event;
  }

  function onpointerup(event) {
    if (!event.isPrimary || !pane.hasPointerCapture(event.pointerId) || !drawn?.describe) return;
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (distance <= LONGEST_TAP_PIXELS) mark(squareUnder(event));
  }

  function squareUnder({ clientX, clientY }) {
    const box = pane.getBoundingClientRect();
    const row = seen.top + ((clientY - box.top) / box.height) * seen.height;
    const col = seen.left + ((clientX - box.left) / box.width) * seen.width;
    return [clamp(Math.floor(row), 0, rows - 1), clamp(Math.floor(col), 0, cols - 1)];
  }

  return { element: frame.element, show, centreOn, goTo, zoom, shownArea, markedSquare, state, drawn: () => drawn };
}

function contains(outer, inner) {
  const spans = (start, length) =>
    outer[start] <= inner[start] && inner[start] + inner[length] <= outer[start] + outer[length];
  return spans("top", "height") && spans("left", "width");
}
