// Draws a chessboard as SVG, one unit to a square. A board has one state, and `set` is the one way to change it.

import { fill, svg } from "../dom.js";
import { heatLayer } from "./heat.js";
import { conflicts, firstDeadLine, isAttacked } from "./rules.js";
import { allSquares, includes, isInside, wholeArea } from "./squares.js";
import { markedSquare } from "./tiles.js";

// With more squares across than its `widest`, a board has dots for queens, and no chequers.
const DETAIL = {
  large: { widest: 48, dotWidth: (span) => Math.max(1, span / 140) },
  thumbnail: { widest: 8, dotWidth: (span) => Math.max(0.9, Math.sqrt(span) / 4) },
};

const BLANK = {
  label: "Chessboard",

  // The position, as rules.js takes it.
  n: 8,
  torus: false,
  queens: [], // the user's or the problem's own
  blocked: [],

  // What is shown besides.
  found: [], // the solver's queens
  given: [], // queens that cannot be moved
  marked: [], // squares that a reason names
  last: null, // the queen just placed
  removed: null, // the queen just taken back
  heat: null, // for each square, the number of solutions through it
  showsThreats: false, // attacked squares, conflicts, and a line with no room for its queen

  // How much is shown, and in what detail.
  area: null, // the part to draw, if not the whole board
  span: null, // how many squares are seen across, if not n
  isThumbnail: false,
};

export function chessboard(initial = {}) {
  const state = { ...BLANK };
  const element = svg("svg", { class: "board chessboard", role: "img" });

  function set(changes) {
    Object.assign(state, changes);
    const { top, left, height, width } = state.area ?? wholeArea(state.n, state.n);
    element.setAttribute("aria-label", state.label);
    element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    fill(element, svg("g", { transform: `translate(${-left} ${-top})` }, layers(state)));
  }

  set(initial);
  return { element, state, set };
}

/** Gives what is drawn, from the bottom up. */
function layers(state) {
  const { n, heat, last, removed, showsThreats } = state;
  const detail = state.isThumbnail ? DETAIL.thumbnail : DETAIL.large;
  const [area, span] = [state.area ?? wholeArea(n, n), state.span ?? n];
  const inArea = (squares) => squares.filter((square) => isInside(square, area));
  const [queens, found, blocked] = [state.queens, state.found, state.blocked].map(inArea);
  if (span > detail.widest) {
    const width = detail.dotWidth(span);
    return [dots(blocked, "blocked", width / 2), dots(found, "found", width), dots(queens, "", width)];
  }

  const pairs = showsThreats ? conflicts(state) : [];
  const deadLine = showsThreats && !pairs.length && firstDeadLine(state);
  return [
    heat ? heatLayer(state) : chequers(n, area),
    showsThreats && !found.length && !heat && attackedSquares(state).map(attackMark),
    state.given.map((square) => highlight(square, "given")),
    state.marked.map(markedSquare),
    blocked.map(cross),
    last && highlight(last, "last"),
    deadLine && lineOutline(deadLine),
    pairs.map((pair) => conflictLine(pair, n)),
    removed && queen(removed, "removed"),
    found.map((square) => queen(square, "found")),
    queens.map((square) => queen(square, includes(pairs.flat(), square) ? "in-conflict" : "")),
  ];
}

function attackedSquares(position) {
  const taken = [...position.queens, ...position.blocked];
  return allSquares(position.n, position.n).filter(
    (square) => isAttacked(square, position) && !includes(taken, square),
  );
}

function chequers(n, { top, left, height, width }) {
  const squares = allSquares(height, width).map(([row, col]) => [top + row, left + col]);
  const dark = squares.filter(([row, col]) => (n - row + col) % 2);
  return svg("path", { class: "chequers", d: dark.map(([row, col]) => `M${col} ${row}h1v1h-1z`).join("") });
}

function dots(squares, look, width) {
  const d = squares.map(([row, col]) => `M${col + 0.5} ${row + 0.5}h0`).join("");
  return svg("path", { class: `dots ${look}`, d, "stroke-width": width });
}

function queen([row, col], look) {
  return svg("use", {
    href: "#queen",
    class: `queen ${look}`,
    x: col + 0.04,
    y: row + 0.03,
    width: 0.92,
    height: 0.92,
  });
}

function attackMark([row, col]) {
  const shade = svg("rect", { x: col, y: row, width: 1, height: 1 });
  return svg("g", { class: "attacked" }, shade, svg("circle", { cx: col + 0.5, cy: row + 0.5, r: 0.07 }));
}

function cross([row, col]) {
  return svg("path", { class: "blocked", d: `M${col + 0.28} ${row + 0.28}l.44 .44m0 -.44l-.44 .44` });
}

function highlight([row, col], look) {
  return svg("rect", { class: look, x: col + 0.04, y: row + 0.04, width: 0.92, height: 0.92, rx: 0.1 });
}

function lineOutline({ squares }) {
  const [[top, left], [bottom, right]] = [squares[0], squares.at(-1)];
  const size = { width: right - left + 0.9, height: bottom - top + 0.9 };
  return svg("rect", { class: "dead-line", x: left + 0.05, y: top + 0.05, rx: 0.1, ...size });
}

/** A line is drawn from each queen. They coincide, unless the diagonal wraps and each runs off its own edge. */
function conflictLine([from, to], n) {
  const [down, right] = [to[0] - from[0], to[1] - from[1]];
  const wraps = down !== 0 && right !== 0 && Math.abs(down) !== Math.abs(right);
  const across = wraps ? right - Math.sign(right) * n : right;
  const stroke = ([row, col], sign) => `M${col + 0.5} ${row + 0.5}l${sign * across} ${sign * down}`;
  return svg("path", { class: "conflict", d: stroke(from, 1) + stroke(to, -1) });
}
