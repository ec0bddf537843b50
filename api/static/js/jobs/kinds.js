// The kinds of job, as the API lists them.

import { get } from "../api.js";
import { learnKindTitles } from "../problem.js";

let kinds = null; // they change only with the service's release

export async function allKinds(signal) {
  kinds ??= (await get("v1/kinds", signal)).kinds;
  learnKindTitles(kindTitles(kinds));
  return kinds;
}

export const kindNamed = (kinds, name) => kinds.find((kind) => kind.name === name);

export const kindTitles = (kinds) => Object.fromEntries(kinds.map(({ name, title }) => [name, title]));
