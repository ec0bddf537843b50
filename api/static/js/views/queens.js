// Place queens by hand, then let the service complete the board, count the ways or map them.

import { legend, playableChessboard } from "../boards/playable.js";
import { includes, namedSquares, namesOf, namesOffBoard, queensOf, squareName } from "../boards/squares.js";
import { evidentObstacle, offBoardText, positionVerdict, whyNoCompletion } from "../boards/verdicts.js";
import { actionButton, button, card, checkbox, heading, row, sizeSlider, verdict, workbench } from "../controls.js";
import { html } from "../dom.js";
import { counted } from "../format.js";
import { openAsJob, scratchJob } from "../jobs/scratch.js";
import { loader } from "../loading.js";
import { randomBelow, range } from "../numbers.js";
import { choice, flag, integer, squareNames } from "../parameters.js";

const SIDES = { min: 4, max: 16, usual: 8 };

// Squares are kept by name, even while the board is too small for them, so that a change of size loses none.
const FIELDS = {
  n: integer(SIDES),
  queens: squareNames(),
  blocked: squareNames(),
  torus: flag(),
  heat: flag(),
  ask: choice(["complete", "count"]),
};

// For Undo: the states that led to the `latest`. It outlives the view, so that a visit to another one loses nothing.
const trail = { earlier: [], latest: null };

export function queensView(view) {
  const [state, keep] = view.kept(FIELDS);
  const [mode, keepMode] = view.kept({ blocking: flag() }); // apart, as it is no move to undo
  const board = playableChessboard(press);
  const { element: status, say } = verdict();
  const size = sizeSlider(SIDES, state.n, (n) => move({ n }));
  const blocking = checkbox("Block squares instead of placing queens", {
    checked: mode.blocking,
    onchange: () => keepMode({ blocking: !mode.blocking }),
  });
  const torus = checkbox("On a torus: diagonals wrap round", { onchange: () => move({ torus: !state.torus }) });
  const heat = checkbox("Heat map of the completions", { onchange: () => move({ heat: !state.heat }) });
  const browse = actionButton("Browse the completions", () => openAsJob(request("queens.enumerate"), view));
  const undo = button("Undo", () => change(trail.earlier.pop()));
  const clear = button("Clear", () => move({ queens: [], blocked: [] }));
  const offBoard = html("small", { "aria-live": "polite" });
  const refresh = loader(view, show, { onRefusal: (message) => say(message, "bad") });

  function position() {
    const { n, queens, blocked, torus } = state;
    return { n, queens: namedSquares(queens, n), blocked: namedSquares(blocked, n), torus };
  }

  function request(kind) {
    const { queens, ...rest } = position();
    return { kind, fixed: queens, ...rest };
  }

  function change(changes) {
    keep(changes);
    trail.latest = JSON.stringify(state);
    refresh();
  }

  function move(changes) {
    const next = { ...state, ask: "", ...changes };
    if (JSON.stringify(next) !== trail.latest) trail.earlier.push({ ...state });
    change(next);
  }

  /** Puts a piece on the square or takes it off. A piece of the other sort gives way. */
  function press(square) {
    const name = squareName(square, state.n);
    const [own, other] = mode.blocking ? ["blocked", "queens"] : ["queens", "blocked"];
    const without = (names) => names.filter((one) => one !== name);
    const toggled = state[own].includes(name) ? without(state[own]) : [...state[own], name];
    move({ [own]: toggled, [other]: without(state[other]) });
  }

  function showControls(isHopeless) {
    size.show(state.n);
    torus.control.checked = state.torus;
    heat.control.checked = state.heat;
    browse.disabled = isHopeless;
    undo.disabled = !trail.earlier.length;
    clear.disabled = !state.queens.length && !state.blocked.length;
    offBoard.textContent = offBoardText(namesOffBoard([...state.queens, ...state.blocked], state.n));
  }

  async function show(signal) {
    const shown = position();
    const isHopeless = Boolean(evidentObstacle(shown));
    const ask = async (kind) => (await scratchJob(request(kind), { signal, onProgress: say })).result;
    const sayNone = () => say(whyNoCompletion(shown), "bad");
    const sayCount = (ways) => (ways > 0 ? say(`This board has ${counted(ways, "completion")}.`, "good") : sayNone());

    showControls(isHopeless);
    board.set({ ...shown, last: shown.queens.at(-1), found: [], heat: null });
    say(...positionVerdict(shown));
    if (isHopeless) return state.ask ? sayNone() : undefined;

    if (state.heat) {
      const { cells, count } = await ask("queens.occupancy");
      if (count > 0) board.set({ heat: cells });
      sayCount(count);
    } else if (state.ask === "count") {
      sayCount((await ask("queens.count")).count_text);
    }
    if (state.ask === "complete") {
      const { solvable, solution } = await ask("queens.solve");
      if (!solvable) return sayNone();
      board.set({ found: queensOf(solution).filter((square) => !includes(shown.queens, square)) });
      say("Here is one way to complete it.", "good");
    }
  }

  if (JSON.stringify(state) !== trail.latest) trail.earlier = []; // a link has brought another board
  change({});
  const questions = html(
    "div",
    { class: "stack tight" },
    button("Complete this board", () => move({ ask: "complete" }), { class: "primary" }),
    button("Count the completions", () => move({ ask: "count" })),
    browse,
  );
  const scatter = () => move({ queens: namesOf(oneInEachRow(position()), state.n) });
  const edits = row(undo, clear, button("Random start", scatter));
  return [
    heading("Place the queens", "Click to place a queen in every row, with no two on the same column or diagonal."),
    workbench(
      board.element,
      card(status, questions),
      card(
        html("div", {}, size.element, offBoard),
        html("div", { class: "stack tight" }, blocking, torus, heat),
        edits,
      ),
      legend("attacked", "last", "conflict", "found"),
    ),
  ];
}

/** Chooses an open square of each row at random. A row that is all blocked gets none. */
function oneInEachRow({ n, blocked }) {
  return range(n).flatMap((row) => {
    const squares = range(n).map((col) => [row, col]);
    const open = squares.filter((square) => !includes(blocked, square));
    return open.length ? [open[randomBelow(open.length)]] : [];
  });
}
