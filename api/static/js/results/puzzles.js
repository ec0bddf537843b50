// A list of puzzles, each of which opens with its answer.

import { get, withQuery } from "../api.js";
import { includes, queensOf } from "../boards/squares.js";
import { card, checkbox, workbench } from "../controls.js";
import { whole } from "../format.js";
import { flag } from "../parameters.js";
import { boardBrowser } from "../viewer/browser.js";
import { wholeResultFiles } from "./files.js";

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
