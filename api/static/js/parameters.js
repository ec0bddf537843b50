// The types of the fields that a view keeps in its address.
//
// A field has a `usual` value, which is left out of the address. `read` makes the best of any text, and `write` undoes
// it. `fits` tells whether a text is read with nothing lost, and `expects` describes such a text.

import { listed, whole } from "./format.js";
import { clamp } from "./numbers.js";

const YES = /^(1|true|yes|on|)$/i;
const NO = /^(0|false|no|off)$/i;
const DIGITS = /^\s*\d+\s*$/;

export const text = (usual = "") => ({ usual, read: String, write: String, fits: () => true });

export function choice(choices, usual = "") {
  const find = (written) => choices.find((one) => String(one) === written.trim().toLowerCase());
  return {
    usual,
    read: (written) => find(written) ?? usual,
    write: String,
    fits: (written) => !written || find(written) !== undefined,
    expects: `one of ${listed(choices.map(String))}`,
  };
}

export function flag(usual = false) {
  const fits = (written) => YES.test(written) || NO.test(written);
  return {
    usual,
    read: (written) => (fits(written) ? YES.test(written) : usual),
    write: Number,
    fits,
    expects: "0 or 1",
  };
}

export function integer({ min = 0, max = Number.MAX_SAFE_INTEGER, usual = min } = {}) {
  const range = max < Number.MAX_SAFE_INTEGER ? ` from ${whole(min)} to ${whole(max)}` : "";
  return {
    usual,
    read: (written) => (DIGITS.test(written) ? clamp(Number(written), min, max) : usual),
    write: String,
    fits: (written) => DIGITS.test(written) && Number(written) >= min && Number(written) <= max,
    expects: `a whole number${range}`,
  };
}

/** Makes a field of words in small letters, with no repeats. Those that do not fit the pattern are dropped. */
export function words(pattern, expects) {
  const split = (written) => [...new Set(written.toLowerCase().match(/[^\s,;]+/g))];
  return {
    usual: [],
    read: (written) => split(written).filter((word) => pattern.test(word)),
    write: String,
    fits: (written) => split(written).every((word) => pattern.test(word)),
    expects,
  };
}

export const squareNames = () => words(/^[a-z][1-9]\d?$/, "squares like d8,b7");
