// An approximate count, which is never shown without its error.

import { card, facts, muted } from "../controls.js";
import { html } from "../dom.js";
import { percent, powerOfTen } from "../format.js";

const ERRORS_FOR_95_PERCENT = 1.96;

export function approximateResult({ result }) {
  const { log10_count: logarithm, relative_error: error } = result;
  const [low, high] = likelyLogarithms(result);
  const digits = Math.min(6, Math.max(3, 1 - Math.floor(Math.log10(error || 1))));
  return card(
    html("h2", {}, "An estimate, not an exact count"),
    facts({
      "Estimated solutions": powerOfTen(logarithm, digits),
      "Standard error": `± ${percent(error)}`,
      "Likely range": `${powerOfTen(low, digits)} to ${powerOfTen(high, digits)}`,
    }),
    muted("It comes from random runs. About 19 times in 20, the true count lies in the likely range."),
  );
}

/** Gives the logarithms of the ends of an estimate's 95% interval. */
export function likelyLogarithms({ log10_count: logarithm, relative_error: error }) {
  const reach = ERRORS_FOR_95_PERCENT * error * Math.LOG10E;
  return [logarithm - reach, logarithm + reach];
}
