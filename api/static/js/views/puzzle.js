// A board with some queens given, and exactly one way to complete it.

import { get } from "../api.js";
import { legend, playableChessboard } from "../boards/playable.js";
import { includes, namedSquares, namesOf, namesOffBoard, queensOf, squareName, toggled } from "../boards/squares.js";
import { positionVerdict } from "../boards/verdicts.js";
import { button, card, heading, row, sizeSlider, verdict, workbench } from "../controls.js";
import { html } from "../dom.js";
import { listed } from "../format.js";
import { scratchJob } from "../jobs/scratch.js";
import { loader } from "../loading.js";
import { warn } from "../notices.js";
import { randomBelow } from "../numbers.js";
import { flag, integer, squareNames } from "../parameters.js";

const SIDES = { min: 5, max: 16, usual: 8 };
const SEEDS = 1_000_000;
const FIELDS = { n: integer(SIDES), seed: integer(), queens: squareNames(), answer: flag() };

// The play on each puzzle that was left for another, by its size and seed. It outlives the view.
const setAside = new Map();

export function puzzleView(view) {
  const [state, keep] = view.kept(FIELDS);
  const board = playableChessboard(press);
  const { element: status, say } = verdict();
  const hintButton = button("Hint", hint, { class: "primary play" });
  const reveal = button("Show the answer", () => play(placed(), true));
  const restart = button("Start again", () => play([]));
  const help = html("fieldset", { class: "row" }, hintButton, reveal, restart);
  const refresh = loader(view, load);
  let puzzle = null;

  /** Gives the player's queens. Showing the answer takes away those that were wrong. */
  function placed() {
    const own = namedSquares(state.queens, state.n).filter((square) => !includes(puzzle.given, square));
    return state.answer ? own.filter((square) => includes(puzzle.answer, square)) : own;
  }

  const lacking = () => puzzle.answer.filter((square) => !includes([...puzzle.given, ...placed()], square));

  async function load(signal) {
    const { n, seed } = state;
    puzzle = null;
    help.disabled = true;
    board.set({ n, queens: [], given: [], found: [], last: null });
    say("Making a puzzle…");
    const read = async ({ links }) => (await get(links.puzzles, signal)).puzzles[0];
    const { fixed, solution } = await scratchJob({ kind: "queens.puzzles", n, seed }, { signal, read });
    puzzle = { given: fixed, answer: queensOf(solution) };
    help.disabled = false;
    show();
  }

  function show() {
    const { given } = puzzle;
    const position = { n: state.n, queens: [...given, ...placed()], blocked: [] };
    board.set({ ...position, given, last: placed().at(-1), found: state.answer ? lacking() : [] });
    hintButton.disabled = reveal.disabled = state.answer || (!lacking().length && position.queens.length === state.n);
    restart.disabled = !state.answer && !placed().length;
    if (state.answer) say("This is the only way to complete it.");
    else say(...positionVerdict(position));
  }

  function play(queens, showsAnswer = false) {
    keep({ queens: namesOf(queens, state.n), answer: showsAnswer });
    show();
  }

  function press(square) {
    if (!puzzle) return;
    if (includes(puzzle.given, square)) say(`The queen on ${squareName(square, state.n)} is given, so she stays.`);
    else play(toggled(placed(), square));
  }

  /** Takes back a wrong queen if there is one, and otherwise places a right one. */
  function hint() {
    const wrong = placed().findLast((square) => !includes(puzzle.answer, square));
    const square = wrong ?? lacking()[0];
    if (square) play(toggled(placed(), square));
    if (wrong) say(`The queen on ${squareName(wrong, state.n)} was wrong, so she is taken back.`);
  }

  function switchTo({ n = state.n, seed = state.seed }, options) {
    setAside.set(`${state.n} ${state.seed}`, { queens: state.queens, answer: state.answer });
    keep({ n, seed, queens: [], answer: false, ...setAside.get(`${n} ${seed}`) }, options);
    refresh();
  }

  const strays = namesOffBoard(state.queens, state.n);
  if (strays.length) warn(`The link names ${listed(strays)}, which this board does not have.`);
  refresh();
  return [
    heading("Solve a puzzle", "The given queens stay. There is exactly one way to place the rest."),
    workbench(
      board.element,
      card(status, help),
      card(
        sizeSlider(SIDES, state.n, (n) => switchTo({ n })).element,
        row(button("New puzzle", () => switchTo({ seed: randomBelow(SEEDS) }, { isNewPlace: true }))),
      ),
      legend("given", "attacked", "last", "conflict", "found"),
    ),
  ];
}
