// Watch backtracking look for the first solution.

import { get, withQuery } from "../api.js";
import { chessboard } from "../boards/chessboard.js";
import { withChessCoordinates } from "../boards/coordinates.js";
import { squareName } from "../boards/squares.js";
import { card, facts, heading, sizeSlider, verdict, workbench } from "../controls.js";
import { fill, html } from "../dom.js";
import { whole } from "../format.js";
import { loader } from "../loading.js";
import { integer } from "../parameters.js";
import { player } from "../player.js";

const SIDES = { min: 2, max: 16, usual: 8 };
const MOST_STEPS = 25_000; // enough to finish on each of those boards

export function backtrackingView(view) {
  const [state, keep] = view.kept({ n: integer(SIDES) });
  const board = chessboard({ showsThreats: true });
  const [stage, tally] = [html("div"), html("div")];
  const { element: status, say } = verdict();
  const playback = player(view, { noun: "step", speed: 4, show });
  const refresh = loader(view, load);
  let steps = [];

  async function load(signal) {
    fill(stage, withChessCoordinates(state.n, board.element));
    playback.unload();
    say("Loading the search…");
    ({ steps } = await get(withQuery("v1/queens/trace", { n: state.n, limit: MOST_STEPS }), signal));
    playback.load(steps.length);
  }

  function resize(n) {
    keep({ n });
    playback.rewind();
    refresh();
  }

  function show(position) {
    const { n } = state;
    const queens = queensAfter(steps, position);
    const step = steps[position - 1];
    const squareIf = (action) => (step?.action === action ? step.square : null);
    const isOver = position > 0 && position === steps.length;
    const takenBack = (position - queens.length) / 2;
    board.set({
      n,
      queens,
      label: `${queens.length} of ${n} queens`,
      last: squareIf("place"),
      removed: squareIf("remove"),
    });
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

  refresh();
  return [
    heading(
      "Watch backtracking",
      "Row by row, take the first safe square. When a row has none left, go back and move the queen above.",
    ),
    workbench(stage, card(status, playback.element), card(sizeSlider(SIDES, state.n, resize).element, tally)),
  ];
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
