// Place queens by hand, then let the service complete the board or count the ways.

import { annotatedChessboard, withCoordinates } from "../boards/chessboard.js";
import { pressableBoard } from "../boards/pressable.js";
import {
  allSquares,
  conflicts,
  includes,
  isAttacked,
  queensOf,
  squareName,
  toggled,
  without,
} from "../boards/squares.js";
import { button, card, checkbox, row, slider, verdict, workbench } from "../controls.js";
import { fill, html } from "../dom.js";
import { counted } from "../format.js";
import { openAsJob, scratchJob } from "../jobs/scratch.js";
import { progressText } from "../jobs/wording.js";
import { latestOnly } from "../timing.js";

const SIDES = { min: 4, max: 16 };
const LEGEND = { attacked: "Attacked", last: "Last placed", conflict: "In conflict", found: "Found for you" };

// Every position so far, for Undo. It outlives the view, so that a visit to another one loses nothing.
const positions = [{ n: 8, queens: [], blocked: [] }];

export function queensView({ signal }) {
  const nextSignal = latestOnly(signal);
  const stage = html("div");
  const { element: status, say } = verdict();
  const blocking = checkbox("Block squares instead of placing queens");
  const position = () => positions.at(-1);
  let board;

  function layOut() {
    const { n } = position();
    board = pressableBoard(n, n, "Chessboard", press);
    fill(stage, withCoordinates(n, board.element));
    showPosition();
  }

  function resize(n) {
    positions.splice(0, positions.length, { n, queens: [], blocked: [] });
    layOut();
  }

  function press(square) {
    const { queens, blocked } = position();
    if (blocking.control.checked) move({ queens: without(queens, square), blocked: toggled(blocked, square) });
    else move({ queens: toggled(queens, square), blocked: without(blocked, square) });
  }

  function move(changes) {
    positions.push({ ...position(), ...changes });
    showPosition();
  }

  function undo() {
    if (positions.length > 1) positions.pop();
    showPosition();
  }

  function showPosition() {
    nextSignal(); // an answer on its way is about another position
    draw([]);
    say(...positionVerdict(position()));
  }

  function draw(found) {
    const { n, queens, blocked } = position();
    const picture = annotatedChessboard(n, { label: `${n} × ${n} board`, queens, blocked, found, last: queens.at(-1) });
    board.show(picture, (square) => describeSquare(square, position(), found));
  }

  function request(kind) {
    const { n, queens, blocked } = position();
    return { kind, n, fixed: queens, blocked };
  }

  async function ask(kind) {
    const current = nextSignal();
    try {
      return (await scratchJob(request(kind), { signal: current, onProgress: (job) => say(progressText(job)) })).result;
    } catch (error) {
      if (!current.aborted) showPosition();
      throw error;
    }
  }

  async function complete() {
    const { solvable, solution } = await ask("queens.solve");
    if (!solvable) return say(whyNot(position()), "bad");
    draw(queensOf(solution).filter((square) => !includes(position().queens, square)));
    say("Here is one way to complete it.", "good");
  }

  async function count() {
    const { count_text: ways } = await ask("queens.count");
    if (ways === "0") say(whyNot(position()), "bad");
    else say(`This board has ${counted(ways, "completion")}.`, "good");
  }

  layOut();
  return workbench(
    "Place the queens",
    "Click to place a queen in every row, with no two on the same column or diagonal.",
    stage,
    card(
      status,
      html(
        "div",
        { class: "stack tight" },
        button("Complete this board", complete, { class: "primary" }),
        button("Count the completions", count),
        button("Browse the completions", () => openAsJob(request("queens.enumerate"))),
      ),
    ),
    card(
      slider("Board size", { ...SIDES, value: position().n }, (n) => `${n} × ${n}`, resize),
      blocking,
      row(
        button("Undo", undo),
        button("Clear", () => move({ queens: [], blocked: [] })),
      ),
    ),
    html(
      "ul",
      { class: "legend" },
      Object.entries(LEGEND).map(([name, text]) => html("li", { "data-mark": name }, text)),
    ),
  );
}

function positionVerdict({ n, queens, blocked }) {
  const pairs = conflicts(queens);
  if (pairs.length) return [conflictText(pairs, n), "bad"];
  if (queens.length === n) return [`Solved! All ${n} queens are safe.`, "good"];
  const taken = [...queens, ...blocked];
  const safe = allSquares(n, n).filter((square) => !includes(taken, square) && !isAttacked(square, queens));
  return [
    `${queens.length} of ${n} queens placed, ${counted(safe.length, "safe square")} left.`,
    safe.length ? "" : "bad",
  ];
}

function conflictText(pairs, n) {
  const [one, other] = pairs.at(-1).map((square) => squareName(square, n));
  const more = pairs.length > 1 ? ` There are ${pairs.length} conflicts in all.` : "";
  return `${one} and ${other} attack each other.${more}`;
}

function whyNot({ n, queens }) {
  const pairs = conflicts(queens);
  return `This board cannot be completed. ${pairs.length ? conflictText(pairs, n) : "Take something back and try again."}`;
}

function describeSquare(square, { n, queens, blocked }, found) {
  const marks = {
    queen: includes(queens, square) || includes(found, square),
    blocked: includes(blocked, square),
    attacked: isAttacked(square, queens),
  };
  return [squareName(square, n), ...Object.keys(marks).filter((mark) => marks[mark])].join(", ");
}
