// Remove a square, and watch the rest being tiled.

import { get, withQuery } from "../api.js";
import { withNumbers } from "../boards/coordinates.js";
import { pressableBoard } from "../boards/pressable.js";
import { includes, onBoard, squaresIn } from "../boards/squares.js";
import { bareBoard, markedSquare, tileShape } from "../boards/tiles.js";
import { offBoardText } from "../boards/verdicts.js";
import { actionButton, button, card, checkbox, heading, row, slider, verdict, workbench } from "../controls.js";
import { fill, html, svg } from "../dom.js";
import { verdictOn } from "../form/estimate.js";
import { counted } from "../format.js";
import { openAsJob, scratchJob } from "../jobs/scratch.js";
import { loader } from "../loading.js";
import { flag, integer, words } from "../parameters.js";
import { player } from "../player.js";
import { inPageWords } from "../problem.js";

const SIDES = { min: 2, max: 32, usual: 8 };
const LARGEST_NUMBERED = 16;
const TWO_HOLES = [
  [0, 0],
  [0, 1],
];
const HUGE_BOARD = { kind: "tiling.solve", size: 4096, missing: [1365, 2730] };

// A missing square is kept as "row-col", even while the board is too small for it.
const FIELDS = {
  rows: integer(SIDES),
  cols: integer(SIDES),
  missing: words(/^[1-9]?\d-[1-9]?\d$/, "squares like 0-1,4-4"),
  several: flag(),
  count: flag(),
};

export function tilingView(view) {
  const [state, keep] = view.kept(FIELDS);
  const [stage, laid, marks] = [html("div"), svg("g"), svg("g")];
  const { element: status, say } = verdict();
  const playback = player(view, { noun: "tile", speed: 8, show: layTiles });
  const offBoard = html("small", { "aria-live": "polite" });
  const countButton = button("Count the tilings", askForCount, { disabled: true });
  const countLine = html("p", { class: "tally", "aria-live": "polite" });
  const sayOfCount = (text) => fill(countLine, text);
  const keepButton = actionButton("Keep as a job", () => openAsJob(request("tiling.solve"), view));
  const refreshTiling = loader(view, tile, { onRefusal: (message) => say(message, "bad") });
  const refreshCount = loader(view, count, { onRefusal: sayOfCount });
  let board;
  let tiles = [];

  const namedMissing = () => state.missing.map((word) => word.split("-").map(Number));

  function problem() {
    const { rows, cols } = state;
    return { rows, cols, missing: onBoard(namedMissing(), rows, cols) };
  }

  const request = (kind) => ({ kind, ...problem() });
  const spareSquares = () => (state.rows * state.cols) % 3; // so many must go, for tiles to cover the rest
  const awaitedHoles = () => Math.max(0, spareSquares() - problem().missing.length);

  function layOut() {
    board = pressableBoard(state.rows, state.cols, "Board to tile", { onPress: press });
    fill(stage, withNumbers(state, board.element));
  }

  function change(changes) {
    keep({ ...changes, count: false });
    playback.rewind();
    refreshTiling();
    refreshCount();
  }

  function resize(changes) {
    keep(changes);
    layOut();
    change({});
  }

  /** Removes the square or puts it back. Unless several may go, the earliest hole that is not needed closes. */
  function press(square) {
    const name = square.join("-");
    if (state.missing.includes(name)) return change({ missing: state.missing.filter((other) => other !== name) });
    if (state.several) return change({ missing: [...state.missing, name] });
    const names = [...problem().missing.map((hole) => hole.join("-")), name];
    change({ missing: names.slice(-Math.max(1, spareSquares())) });
  }

  function askForCount() {
    keep({ count: true });
    refreshCount();
  }

  async function tile(signal) {
    const shown = problem();
    const strays = namedMissing().filter((square) => !includes(shown.missing, square));
    offBoard.textContent = offBoardText(strays.map((square) => `[${square.join(", ")}]`));
    playback.unload();
    fill(marks);
    board.show(bareBoard(shown, laid, marks), (square) => describeSquare(square, shown));
    keepButton.disabled = true;
    if (awaitedHoles()) return askForHoles(signal);

    say("Tiling…");
    const read = (job) => withTiles(job, signal);
    const answer = await scratchJob(request("tiling.solve"), { signal, onProgress: say, read });
    keepButton.disabled = false;
    if (answer.solvable) return play(answer.tiles);
    fill(marks, squaresIn(answer.reason, 0).map(markedSquare));
    say(inPageWords(answer.reason), "bad");
  }

  /** Says how many squares to remove. If the service would refuse a board with two holes, it says that instead. */
  async function askForHoles(signal) {
    if (spareSquares() === 1) return say("Click a square to remove it.");
    const need = "A tile covers three squares, so this board must lose two.";
    say(`${need} ${awaitedHoles() > 1 ? "Click two squares to remove them." : "Click one more."}`);
    const { refusal } = await verdictOn([{ ...request("tiling.solve"), missing: TWO_HOLES }], signal);
    if (refusal) say(`${need} ${refusal.message}`, "bad");
  }

  function play(found) {
    tiles = found;
    say(`${counted(tiles.length, "tile")} will cover this board.`, "good");
    playback.load(tiles.length);
    playback.playIfAtStart();
  }

  async function count(signal) {
    sayOfCount(state.count && "Counting…");
    if (state.count) {
      const { result } = await scratchJob(request("tiling.count"), { signal, onProgress: sayOfCount });
      return sayOfCount(`This board has ${counted(result.count_text, "tiling")}.`);
    }
    countButton.disabled = true;
    if (awaitedHoles()) return;
    const { refusal } = await verdictOn([request("tiling.count")], signal);
    countButton.disabled = Boolean(refusal);
    sayOfCount(refusal && html("small", {}, refusal.message));
  }

  function layTiles(count) {
    const isNumbered = Math.max(state.rows, state.cols) <= LARGEST_NUMBERED;
    while (laid.childElementCount > count) laid.lastChild.remove();
    laid.append(...tiles.slice(laid.childElementCount, count).map((next) => tileShape(next, isNumbered)));
  }

  const sideSlider = (text, name) =>
    slider(text, { ...SIDES, value: state[name] }, String, (length) => resize({ [name]: length })).element;

  layOut();
  refreshTiling();
  refreshCount();
  return [
    heading("Tile the board", "Remove squares, and watch L-shaped tiles cover the rest. A square is [row, column]."),
    workbench(
      stage,
      card(status, playback.element),
      card(
        html(
          "div",
          {},
          html("div", { class: "pair" }, sideSlider("Rows", "rows"), sideSlider("Columns", "cols")),
          offBoard,
        ),
        checkbox("Remove several squares", {
          checked: state.several,
          onchange: () => keep({ several: !state.several }),
        }),
        row(countButton, keepButton),
        countLine,
      ),
      actionButton("Pan across a 4,096 × 4,096 board", () => openAsJob(HUGE_BOARD, view)),
    ),
  ];
}

/** Gives the result, with the tiles themselves in place of their number. */
async function withTiles({ result, links }, signal) {
  const page = result.tiles ? await get(withQuery(links.tiles, { limit: result.tiles }), signal) : { tiles: [] };
  return { ...result, tiles: page.tiles };
}

function describeSquare(square, { missing }) {
  return `Row ${square[0]}, column ${square[1]}${includes(missing, square) ? ", removed" : ""}`;
}
