// The search box and the menus that narrow a list.

import { select } from "../controls.js";
import { html } from "../dom.js";
import { choice, text } from "../parameters.js";
import { kindTitles } from "./kinds.js";
import { STATES } from "./summaries.js";

/**
 * Makes a search by label, and a menu for each of `menus`, which is named for its parameter in the API. A menu has a
 * `label`, its `choices`, and a text for `all` of them. `query()` gives the parameters that are set.
 */
export function filters(view, menus, onChanged) {
  const menuFields = Object.entries(menus).map(([name, { choices }]) => [name, choice(Object.keys(choices))]);
  const [state, keep] = view.kept({ q: text(), ...Object.fromEntries(menuFields) });
  const named = (name, label) => ({ name, value: state[name], "aria-label": label });

  function oninput({ target }) {
    keep({ [target.name]: target.value });
    onChanged();
  }

  const element = html(
    "search",
    { class: "filters", oninput },
    html("input", { type: "search", placeholder: "Search labels", maxlength: 200, ...named("q", "Search labels") }),
    Object.entries(menus).map(([name, { label, all, choices }]) => select({ "": all, ...choices }, named(name, label))),
  );
  const query = () => ({ ...state, q: state.q.trim() });
  return { element, query, isSet: () => Object.values(query()).some(Boolean) };
}

export const jobMenus = (kinds) => ({
  kind: { label: "Show jobs that", all: "All kinds", choices: kindTitles(kinds) },
  state: { label: "Show jobs in the state", all: "All states", choices: STATES },
});
