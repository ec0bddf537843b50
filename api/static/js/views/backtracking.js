// Watch backtracking look for the first solution.

import { get } from "../api.js";
import { annotatedChessboard, withCoordinates } from "../boards/chessboard.js";
import { squareName } from "../boards/squares.js";
import { card, facts, slider, verdict, workbench } from "../controls.js";
import { fill, html } from "../dom.js";
import { whole } from "../format.js";
import { report } from "../notices.js";
import { player } from "../player.js";
import { latestOnly } from "../timing.js";

const SIDES = { min: 2, max: 16, value: 8 };
const MOST_STEPS = 25_000; // enough to finish on each of those boards

export function backtrackingView({ signal }) {
  const nextSignal = latestOnly(signal);
  const stage = html("div");
  const { element: status, say } = verdict();
  const tally = html("div");
  const playback = player({ noun: "step", speed: 4, show, signal });
  let trace = { n: SIDES.value, steps: [] };

  async function load(n) {
    const { steps } = await get(`/v1/queens/trace?n=${n}&limit=${MOST_STEPS}`, nextSignal());
    trace = { n, steps };
    playback.load(steps.length);
  }

  function show(position) {
    const { n, steps } = trace;
    const queens = queensAfter(steps, position);
    const step = steps[position - 1];
    const mark = step && { [step.action === "place" ? "last" : "removed"]: step.square };
    const isOver = position > 0 && position === steps.length;
    const takenBack = (position - queens.length) / 2;
    fill(
      stage,
      withCoordinates(n, annotatedChessboard(n, { label: `${queens.length} of ${n} queens`, queens, ...mark })),
    );
    fill(
      tally,
      facts({
        Placed: whole(position - takenBack),
        "Taken back": whole(takenBack),
        "On the board": whole(queens.length),
      }),
    );
    if (!isOver) say(stepText(step, n));
    else if (queens.length === n) say(`Solved! All ${n} queens are safe.`, "good");
    else say(`Every way fails: ${n} × ${n} has no solution.`, "bad");
  }

  playback.load(0);
  load(SIDES.value).catch(report);
  return workbench(
    "Watch backtracking",
    "Row by row, take the first safe square. When a row has none left, go back and move the queen above.",
    stage,
    card(status, playback.element),
    card(
      slider(
        "Board size",
        SIDES,
        (n) => `${n} × ${n}`,
        (n) => load(n).catch(report),
      ),
      tally,
    ),
  );
}

function queensAfter(steps, count) {
  const queens = [];
  for (const { action, square } of steps.slice(0, count)) {
    if (action === "place") queens.push(square);
    else queens.pop();
  }
  return queens;
}

function stepText(step, n) {
  if (!step) return "Press Play to start the search.";
  const name = squareName(step.square, n);
  return step.action === "place" ? `Place a queen on ${name}.` : `Dead end. Take back ${name}.`;
}
