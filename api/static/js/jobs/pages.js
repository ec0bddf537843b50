// Pages through a list of jobs or batches. The address keeps the cursor of each page that led to this one.

import { get, withQuery } from "../api.js";
import { button, row } from "../controls.js";
import { words } from "../parameters.js";

const BUTTON_TEXTS = { newest: ["Newer", "Older"], oldest: ["Earlier", "Later"] };

/**
 * Makes the buttons for the list that a reply holds under the name `of`. `order` is "newest" or "oldest" first.
 * `onChanged()` must load the page, which is shown in the same card as the buttons.
 */
export function pages(view, { of, order = "newest", parameter = "page" }, onChanged) {
  const [state, keep] = view.kept({ [parameter]: words(/^\d{1,15}$/, "the numbers that the page itself writes") });
  const [backText, onwardText] = BUTTON_TEXTS[order];
  const back = button(backText, () => showPage(state[parameter].slice(0, -1)), { hidden: true });
  const onward = button(onwardText, () => nextCursor && showPage([...state[parameter], nextCursor]), { hidden: true });
  const element = row(back, onward);
  let nextCursor = null;

  function showPage(cursors) {
    keep({ [parameter]: cursors }, { isNewPlace: true });
    nextCursor = null;
    element.closest(".card").scrollIntoView();
    onChanged();
  }

  function restart() {
    keep({ [parameter]: [] });
    nextCursor = null;
    onChanged();
  }

  /** Gives the current page of the list that starts at `path`. For an emptied page, it takes the one before. */
  async function load(path, signal) {
    const cursors = state[parameter];
    const { [of]: items, next } = await get(withQuery(path, { cursor: cursors.at(-1) }), signal);
    if (!items.length && cursors.length) {
      keep({ [parameter]: cursors.slice(0, -1) });
      return load(path, signal);
    }
    nextCursor = next && new URL(next, location).searchParams.get("cursor");
    back.hidden = !cursors.length;
    onward.hidden = !next;
    return items;
  }

  return { element, load, restart };
}
