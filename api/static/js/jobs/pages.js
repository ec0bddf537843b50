// Pages through `GET /v1/jobs`, newest first.

import { button, row } from "../controls.js";

/** `findNext(page)` gives the path of the page after this one. */
export function jobPages(firstPath, onTurned, findNext = (page) => page.next) {
  let paths = [firstPath];
  let shown = null;
  const newer = button("Newer", () => turnTo(paths.slice(0, -1)), { hidden: true });
  const older = button("Older", turnToOlder, { hidden: true });

  function turnTo(newPaths) {
    paths = newPaths;
    onTurned();
  }

  async function turnToOlder() {
    turnTo([...paths, await findNext(shown)]);
  }

  function update(page) {
    shown = page;
    newer.hidden = paths.length === 1;
    older.hidden = !page.next;
  }

  return { element: row(newer, older), path: () => paths.at(-1), restartAt: (path) => turnTo([path]), update };
}
