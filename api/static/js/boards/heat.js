// A heat map, which shades each square of a chessboard by the number of solutions through it.

import { html, svg } from "../dom.js";
import { whole } from "../format.js";
import { allSquares, includes } from "./squares.js";
import { centredText } from "./tiles.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const RAMP = ["#dbe8f1", "#5d93bd", "#17233b"]; // as in the service's own pictures
const DARK_FROM = 0.55; // along the ramp: from here on, a label must be light
const TEXT_HEIGHT = 0.3;

/** Draws the `heat` of a chessboard's state. */
export function heatLayer(state) {
  const { shaded, least, most } = scaleOf(state);
  const warmthOf = (count) => (most > least ? (count - least) / (most - least) : 0.5);
  const shades = shaded.map(({ square, count }) => shade(square, count, warmthOf(count)));
  return svg("g", { class: "heat" }, shades, gridLines(state.n));
}

/** Explains the colours of `heatLayer`. `noun` is what is counted, such as "Solutions". */
export function heatLegend(state, noun) {
  const { shaded, least, most } = scaleOf(state);
  if (!shaded.length) return null;
  const ramp = html("span", { class: "ramp" });
  ramp.style.background = most > least ? `linear-gradient(to right, ${RAMP})` : colourAt(0.5);
  return html(
    "p",
    { class: "heat-legend" },
    `${noun} through a square:`,
    html("span", { class: "row" }, most > least && whole(least), ramp, whole(most)),
    "A blank square has none.",
  );
}

/** Finds the squares to shade. Those with queens are left out, as every solution passes through a placed queen. */
function scaleOf({ n, heat, queens, found = [] }) {
  const free = allSquares(n, n).filter((square) => !includes([...queens, ...found], square));
  const shaded = free.map((square) => ({ square, count: heat[square[0]][square[1]] })).filter(({ count }) => count);
  const counts = shaded.map(({ count }) => count);
  return { shaded, least: Math.min(...counts), most: Math.max(...counts) };
}

function colourAt(warmth) {
  const [from, to, share] = warmth < 0.5 ? [RAMP[0], RAMP[1], 2 * warmth] : [RAMP[1], RAMP[2], 2 * warmth - 1];
  return `color-mix(in srgb, ${from}, ${to} ${100 * share}%)`;
}

function gridLines(n) {
  const d = Array.from({ length: n - 1 }, (_, at) => `M0 ${at + 1}h${n}M${at + 1} 0v${n}`).join("");
  return svg("path", { d });
}

function shade([row, col], count, warmth) {
  return svg(
    "g",
    { class: warmth >= DARK_FROM && "dark" },
    svg("rect", { x: col, y: row, width: 1, height: 1, fill: colourAt(warmth) }),
    centredText(COMPACT.format(count), col + 0.5, row + 0.5, TEXT_HEIGHT),
  );
}
