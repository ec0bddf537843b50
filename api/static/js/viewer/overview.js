// A map of a whole board, which shows where its window is.

import { svg } from "../dom.js";

const MAP_SIDE = 100;
const THINNEST_MAP = 12; // a very thin board is drawn thicker, so that it can be seen and clicked
const SMALLEST_MARKER = 8;

/** Makes the map. `onChosen` is given the square that is clicked, and `mark(area)` shows the window. */
export function overview({ rows, cols, hole }, onChosen) {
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
