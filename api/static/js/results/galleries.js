// Results that are browsed as many boards, other than lists of solutions: puzzles, and the layers of a cube.

import { get, withQuery } from "../api.js";
import { includes, queensOf } from "../boards/squares.js";
import { card, checkbox, workbench } from "../controls.js";
import { whole } from "../format.js";
import { range } from "../numbers.js";
import { flag } from "../parameters.js";
import { boardBrowser } from "../viewer/browser.js";
import { wholeResultFiles } from "./files.js";

/** Shows a list of puzzles, each of which opens with its answer. */
export function puzzlesResult(job, view) {
  const [state, keep] = view.kept({ answer: flag(true) });

  async function page(offset, limit, signal) {
    const { puzzles } = await get(withQuery(job.links.puzzles, { base: 0, offset, limit }), signal);
    return puzzles.map(({ id, fixed, solution, effort }, at) => {
      const caption = whole(offset + at);
      const label = `Puzzle ${caption}, effort ${whole(effort)}, id ${id}`;
      const answer = queensOf(solution).filter((square) => !includes(fixed, square));
      return { board: { n: job.spec.n, label, queens: fixed, given: fixed }, caption, answer };
    });
  }

  function onchange() {
    keep({ answer: !state.answer });
    browser.refresh();
  }

  const enlarged = ({ board, answer }) => ({ ...board, found: state.answer ? answer : [] });
  const browser = boardBrowser(job, view, { noun: "Puzzle", total: job.result.count, page, enlarged });
  browser.stage.append(checkbox("Show the answer, in green", { checked: state.answer, onchange }));
  return workbench(browser.stage, browser.tools, browser.gallery, card(wholeResultFiles(job)));
}

/** Shows the queens in a cube, as a flat board for each layer. */
export function cubeResult(job, view) {
  const { spec, base, result } = job;
  const { n } = spec;
  const axes = spec.dimensions - 2; // a position's last two coordinates are its row and column
  const byLayer = Map.groupBy(result.positions, (position) => position.slice(0, axes).join(", "));

  function layer(index) {
    const name = range(axes)
      .map((axis) => (Math.floor(index / n ** (axes - 1 - axis)) % n) + base)
      .join(", ");
    const queens = (byLayer.get(name) ?? []).map((position) => position.slice(axes).map((line) => line - base));
    return { board: { n, label: `Layer ${name}`, queens }, caption: name };
  }

  const page = (offset, limit) => range(limit).map((at) => layer(offset + at));
  const noun = axes === 1 && base === 0 ? "Layer" : "Board"; // only then is a layer named by its index
  const browser = boardBrowser(job, view, { noun, total: n ** axes, page });
  return workbench(browser.stage, browser.tools, browser.gallery, card(wholeResultFiles(job)));
}
