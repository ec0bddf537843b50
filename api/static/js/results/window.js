// A window on a tiled board of any size. Only what it shows, and a margin, is ever fetched.

import { get, withQuery } from "../api.js";
import { ARROWS } from "../boards/pressable.js";
import { fromBase } from "../boards/squares.js";
import { missingSquare, tileLayer, tilesIn } from "../boards/tiles.js";
import { fill, html, svg } from "../dom.js";
import { report } from "../notices.js";
import { clamp } from "../numbers.js";

const SMALLEST_SIDE = 8;
const FIRST_SIDE = 32;
const LARGEST_SIDE = 128;
const LARGEST_NUMBERED = 16;
const MARGIN = 1 / 4; // of the window's side
const KEY_STEP = 1 / 4;

/** `onMoved` is given the window, as 0-based `top`, `left`, `height` and `width`. */
export function boardWindow(job, signal, onMoved) {
  const { rows, cols } = job.spec;
  const missing = fromBase(job.spec.missing, job.base);
  const label = "Tiled board. Arrow keys pan, and plus and minus zoom.";
  const picture = svg("svg", { class: "board tiling", role: "img", "aria-label": "Window on the tiling" });
  const events = { onkeydown, onpointerdown, onpointermove };
  const element = html(
    "div",
    { class: "window", tabindex: 0, role: "application", "aria-label": label, ...events },
    picture,
  );
  let side = Math.min(FIRST_SIDE, Math.max(rows, cols));
  let view, drawn, grip;
  let isLoading = false;

  function centreOn([row, col]) {
    const [height, width] = [Math.min(side, rows), Math.min(side, cols)];
    view = {
      top: clamp(row - height / 2, 0, rows - height),
      left: clamp(col - width / 2, 0, cols - width),
      height,
      width,
    };
    element.style.setProperty("--shape", width / height);
    element.classList.toggle("pannable", height < rows || width < cols);
    aim();
    onMoved(shownWindow());
    load().catch(report);
  }

  const centre = () => [view.top + view.height / 2, view.left + view.width / 2];
  const shownWindow = () => ({ ...view, top: Math.round(view.top), left: Math.round(view.left) });

  function panBy(down, right) {
    const [row, col] = centre();
    centreOn([row + down, col + right]);
  }

  function zoom(factor) {
    side = Math.min(Math.max(Math.round(side / factor), SMALLEST_SIDE), LARGEST_SIDE, Math.max(rows, cols));
    panBy(0, 0);
  }

  /** The picture counts from the corner of what is drawn, as SVG has too few digits for squares in the millions. */
  function aim() {
    const origin = drawn ?? view;
    picture.setAttribute("viewBox", `${view.left - origin.left} ${view.top - origin.top} ${view.width} ${view.height}`);
  }

  /** One request at a time: a drag asks for wherever it has got to when the last reply comes. */
  async function load() {
    if (isLoading) return;
    isLoading = true;
    try {
      while (!isDrawn())
        draw(await get(withQuery(`${job.links.self}/board`, { base: 0, ...around(side * MARGIN) }), signal));
    } finally {
      isLoading = false;
    }
  }

  function around(margin) {
    const [top, left] = [view.top, view.left].map((start) => Math.max(0, Math.floor(start - margin)));
    const bottom = Math.min(rows, Math.ceil(view.top + view.height + margin));
    const right = Math.min(cols, Math.ceil(view.left + view.width + margin));
    return { top, left, height: bottom - top, width: right - left };
  }

  /** A tile on the window's edge is whole only with the next square too. */
  function isDrawn() {
    return drawn?.isNumbered === side <= LARGEST_NUMBERED && contains(drawn, around(1));
  }

  function draw({ cells, ...fetched }) {
    drawn = { ...fetched, isNumbered: side <= LARGEST_NUMBERED };
    const holes = missing.map(([row, col]) => missingSquare([row - drawn.top, col - drawn.left]));
    fill(picture, tileLayer(tilesIn(cells), drawn.isNumbered), holes);
    aim();
  }

  function onkeydown(event) {
    const [step, factor] = [ARROWS[event.key], { "+": 2, "=": 2, "-": 0.5 }[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
    event.preventDefault();
    if (step) panBy(...step.map((direction) => direction * Math.ceil(side * KEY_STEP)));
    else zoom(factor);
  }

  function onpointerdown(event) {
    element.setPointerCapture(event.pointerId);
    if (event.isPrimary) grip = event;
  }

  function onpointermove(event) {
    if (!event.isPrimary || !element.hasPointerCapture(event.pointerId)) return;
    const squaresAPixel = view.width / element.clientWidth;
    panBy((grip.clientY - event.clientY) * squaresAPixel, (grip.clientX - event.clientX) * squaresAPixel);
    grip = event;
  }

  return { element, centreOn, zoom, shownWindow };
}

function contains(outer, inner) {
  const spans = (start, length) =>
    outer[start] <= inner[start] && inner[start] + inner[length] <= outer[start] + outer[length];
  return spans("top", "height") && spans("left", "width");
}
