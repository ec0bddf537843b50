// Draws a chart of points and lines as SVG.

import { svg } from "./dom.js";
import { range, roundStep } from "./numbers.js";

const [WIDTH, HEIGHT] = [340, 210];
const PLOT = { left: 56, right: WIDTH - 16, top: 10, bottom: HEIGHT - 38 };
const MOST_INTERVALS = 6;

/**
 * Draws the series, each of which has `points` and may be `joined` by "lines" or by "steps". A point has `x` and `y`,
 * a `title` for its tooltip, and perhaps the two ends of an `error` bar. The axes `across` and `up` have a `name` for
 * each whole number, and may have a number that they run `from`. `across` has a `title`.
 */
export function chart(label, { across, up }, series) {
  const points = series.flatMap((one) => one.points);
  const x = scale(points.map((point) => point.x).concat(across.from ?? []), PLOT.left, PLOT.right);
  const y = scale(points.flatMap((point) => point.error ?? point.y).concat(up.from ?? []), PLOT.bottom, PLOT.top);
  const levels = y.ticks.map((tick) => [
    svg("path", { class: "level", d: `M${PLOT.left} ${y.place(tick)}H${PLOT.right}` }),
    svg("text", { class: "level-name", x: PLOT.left - 7, y: y.place(tick) }, up.name(tick)),
  ]);
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    levels,
    x.ticks.map((tick) => svg("text", { x: x.place(tick), y: PLOT.bottom + 14 }, across.name(tick))),
    svg("text", { x: (PLOT.left + PLOT.right) / 2, y: HEIGHT - 7 }, across.title),
    series.map((one, at) => svg("g", { "data-series": at }, seriesShapes(one, x, y))),
  );
}

function seriesShapes({ points, joined }, x, y) {
  const places = points.map((point) => [x.place(point.x), y.place(point.y)]);
  const segments = places.map(([left, top]) => (joined === "steps" ? `H${left}V${top}` : `L${left} ${top}`));
  const marks = points.map(({ title, error }, at) => {
    const [cx, cy] = places[at];
    const bar =
      error && svg("path", { class: "error", d: error.map((end) => `M${cx} ${cy}V${y.place(end)}m-5 0h10`).join("") });
    return [bar, svg("circle", { class: error && "estimated", cx, cy, r: 3 }, svg("title", {}, title))];
  });
  return [joined && places.length > 1 && svg("path", { class: "line", d: `M${places[0]}${segments.join("")}` }), marks];
}

/** Makes a scale between two round numbers that hold the values, drawn from `start` to `end`. */
function scale(values, start, end) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = roundStep((most - least) / MOST_INTERVALS);
  const first = Math.floor(least / step) * step;
  const intervals = Math.max(1, Math.ceil((most - first) / step));
  return {
    ticks: range(intervals + 1).map((at) => first + at * step),
    place: (value) => start + ((end - start) * (value - first)) / (intervals * step),
  };
}
