// Remove a square, and watch the rest being tiled.

import { get } from "../api.js";
import { pressableBoard } from "../boards/pressable.js";
import { allSquares, includes, toggled } from "../boards/squares.js";
import { bareSquare, missingSquare, tileShape } from "../boards/tiles.js";
import { button, card, checkbox, row, slider, verdict, workbench } from "../controls.js";
import { fill, html, svg } from "../dom.js";
import { counted } from "../format.js";
import { openAsJob, scratchJob } from "../jobs/scratch.js";
import { progressText } from "../jobs/wording.js";
import { clearProblems, report } from "../notices.js";
import { player } from "../player.js";
import { latestOnly } from "../timing.js";

const SIDES = { min: 2, max: 32 };
const LARGEST_NUMBERED = 16;
const HUGE_BOARD = { kind: "tiling.solve", size: 4096, missing: [1365, 2730] };
const INVITATION = "Click a square to remove it.";

export function tilingView({ signal }) {
  const [nextTiling, nextCount] = [latestOnly(signal), latestOnly(signal)];
  const problem = { rows: 8, cols: 8, missing: [] };
  const stage = html("div");
  const { element: status, say } = verdict();
  const several = checkbox("Remove several squares");
  const laid = svg("g");
  const playback = player({ noun: "tile", speed: 8, show: layTiles, signal });
  let board;
  let tiles = [];

  function resize(changes) {
    Object.assign(problem, changes, { missing: [] });
    board = pressableBoard(problem.rows, problem.cols, "Board to tile", press);
    fill(stage, board.element);
    showBare();
    if ((problem.rows * problem.cols) % 3) say(INVITATION);
    else tile().catch(report);
  }

  function press(square) {
    const keepsOthers = several.control.checked || includes(problem.missing, square);
    problem.missing = keepsOthers ? toggled(problem.missing, square) : [square];
    showBare();
    tile().catch(report);
  }

  function showBare() {
    nextTiling(); // answers on their way are about another board
    nextCount();
    clearProblems();
    playback.load(0);
    board.show(bareBoard(problem, laid), (square) => describeSquare(square, problem));
  }

  async function tile() {
    const current = nextTiling();
    const read = async ({ result, links }) => ({
      ...result,
      tiles: result.tiles ? (await get(`${links.self}/tiles?limit=${result.tiles}`, current)).tiles : [],
    });
    say("Tiling…");
    const answer = await ask("tiling.solve", current, read);
    if (!answer.solvable) return say(answer.reason, "bad");
    tiles = answer.tiles;
    say(`${counted(tiles.length, "tile")} will cover this board.`, "good");
    playback.load(tiles.length);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) playback.finish();
    else playback.play();
  }

  async function count() {
    const { result } = await ask("tiling.count", nextCount());
    say(`This board has ${counted(result.count_text, "tiling")}.`, result.count ? "good" : "bad");
  }

  async function ask(kind, current, read) {
    try {
      return await scratchJob(
        { kind, ...problem },
        { signal: current, onProgress: (job) => say(progressText(job)), read },
      );
    } catch (error) {
      if (!current.aborted) say(INVITATION);
      throw error;
    }
  }

  function layTiles(count) {
    const isNumbered = Math.max(problem.rows, problem.cols) <= LARGEST_NUMBERED;
    while (laid.childElementCount > count) laid.lastChild.remove();
    laid.append(...tiles.slice(laid.childElementCount, count).map((next) => tileShape(next, isNumbered)));
  }

  resize({});
  return workbench(
    "Tile the board",
    "Remove any square, and watch L-shaped tiles cover the rest. If they cannot, the page says why.",
    stage,
    card(status, playback.element),
    card(
      html(
        "div",
        { class: "pair" },
        slider("Rows", { ...SIDES, value: problem.rows }, String, (rows) => resize({ rows })),
        slider("Columns", { ...SIDES, value: problem.cols }, String, (cols) => resize({ cols })),
      ),
      several,
      row(
        button("Count the tilings", count),
        button("Keep as a job", () => openAsJob({ kind: "tiling.solve", ...problem })),
      ),
    ),
    button("Pan across a 4,096 × 4,096 board", () => openAsJob(HUGE_BOARD)),
  );
}

function bareBoard({ rows, cols, missing }, laid) {
  const squares = allSquares(rows, cols).map((square) =>
    includes(missing, square) ? missingSquare(square) : bareSquare(square),
  );
  return svg("svg", { class: "board tiling", viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": "true" }, squares, laid);
}

function describeSquare(square, { missing }) {
  return `Row ${square[0]}, column ${square[1]}${includes(missing, square) ? ", removed" : ""}`;
}
