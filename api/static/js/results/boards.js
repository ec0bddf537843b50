// Results that are one board: a tiling, a Latin square, a heat map, or the problem that has no solution.

import { withQuery } from "../api.js";
import { givenSquares, squaresIn } from "../boards/squares.js";
import { card, workbench } from "../controls.js";
import { html } from "../dom.js";
import { inPageWords } from "../problem.js";
import { queensBoard, symbolsBoard, tiledBoard, untiledBoard } from "../viewer/boards.js";
import { boardViewer } from "../viewer/viewer.js";
import { fileButtons, fileName, wholeResultFiles } from "./files.js";

const LARGEST_UNSOLVED = 32;

export const tilingResult = (job, view) => storedResult(job, tiledBoard(job), view);

export const latinResult = (job, view) => storedResult(job, symbolsBoard(job), view);

function storedResult(job, board, view) {
  const viewer = boardViewer(board, view);

  function describeWindow(format) {
    const shown = viewer.shownArea();
    return {
      path: withQuery(`${job.links.self}/board.${format}`, { ...shown, base: 0 }),
      name: fileName(job, "at", shown.top + job.base, shown.left + job.base, `${shown.height}x${shown.width}`),
    };
  }

  const describeBoard = (format) => ({
    path: job.links[format],
    name: fileName(job),
    numbers: board.rows * board.cols,
  });
  const wholeFormats = ["txt", "csv", "npy", "svg", "png"].filter((format) => job.links[format]);
  const files = card(
    viewer.tools && fileButtons("Download this window", ["svg", "png", "csv"], describeWindow),
    fileButtons("Download the whole board", wholeFormats, describeBoard),
  );
  return besideViewer(viewer, files);
}

export function heatResult(job, view) {
  const { fixed, blocked } = givenSquares(job);
  const state = { n: job.spec.n, label: "Heat map", queens: fixed, blocked, heat: job.result.cells };
  return besideViewer(boardViewer(queensBoard(state, job.base), view), card(wholeResultFiles(job)));
}

/** Gives the reason, beside its board with the squares that the reason names. */
export function noSolution(job, view) {
  const { reason } = job.result;
  const board = problemBoard(job, squaresIn(reason ?? "", job.base));
  const explanation = reason && card(html("p", { class: "reason" }, inPageWords(reason)));
  return board ? besideViewer(boardViewer(board, view), explanation) : explanation;
}

/** Gives null for a board that is too large, or has nothing on it to see. */
function problemBoard(job, marked) {
  const { n, rows = n, cols = n } = job.spec;
  const { fixed, blocked, missing } = givenSquares(job);
  if (Math.max(rows, cols) > LARGEST_UNSOLVED || ![...fixed, ...blocked, ...missing].length) return null;
  if (missing.length) return untiledBoard({ rows, cols, missing, marked }, job.base);
  return queensBoard({ n, label: "The board as it was given", queens: fixed, blocked, marked }, job.base);
}

const besideViewer = (viewer, panel) => workbench(viewer.element, viewer.tools && card(viewer.tools), panel);
