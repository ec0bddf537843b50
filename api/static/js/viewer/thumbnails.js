// Small chessboards, each of which opens large.

import { keptInMemory } from "../address.js";
import { chessboard } from "../boards/chessboard.js";
import { button, dialog } from "../controls.js";
import { html } from "../dom.js";
import { queensBoard } from "./boards.js";
import { boardViewer } from "./viewer.js";

/** Makes a button that shows the chessboard with this state, above its caption. */
export function thumbnail(state, caption, open) {
  const picture = chessboard({ ...state, isThumbnail: true }).element;
  picture.ariaHidden = "true";
  return button([picture, caption], open, { class: "thumbnail", "aria-label": state.label });
}

/** Shows the chessboard with this state in the viewer, over the page. */
export function openInViewer(state, base, view) {
  const viewer = boardViewer(queensBoard(state, base), { ...view, kept: keptInMemory });
  const close = button("Close", () => box.close(), { class: "small close", autofocus: true });
  const parts = html("div", { class: "beside" }, viewer.element, viewer.tools);
  const box = dialog({ class: "enlarged stack tight", "aria-label": state.label }, close, parts);
}
