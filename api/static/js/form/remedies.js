// Changes to the form that would make the service take a request that is too large. Each is tried before it is offered.

import { percent, whole } from "../format.js";
import { verdictOn } from "./estimate.js";

const FEW = [1000, 100, 10];
const PARTS = [100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
const LOOSER_ERRORS = [0.02, 0.05, 0.1, 0.2];
const WIDEST_GAP = 4; // a torus or a Latin square has an answer for at least one in every so many sizes

/**
 * Gives the remedies, each with the `text` of its button and its `changes` to what is typed.
 * `requestsWith(changes)` gives the form's requests after such changes, and `fields` are those of its kind.
 */
export async function remediesFor(requestsWith, fields, signal) {
  const requests = requestsWith({});
  const fits = async ({ changes }) => !(await verdictOn(requestsWith(changes).toReversed(), signal)).refusal;
  const found = [await smallerBoard(requests, signal)];
  for (const candidates of otherWays(requests[0], fields)) found.push(await firstThat(fits, candidates));
  return found.filter(Boolean);
}

async function firstThat(fits, candidates) {
  for (const candidate of candidates) if (await fits(candidate)) return candidate;
  return null;
}

/** Lists the ways to ask less of the same board. Each way has its candidates, with the most useful first. */
function otherWays(request, fields) {
  const takes = (name) => fields.some((field) => field.name === name);
  const isOpen = !["fixed", "blocked", "torus", "unique", "unchanged_by"].some((name) => request[name]);
  const ways = [
    takes("limit") && FEW.map((limit) => ({ text: `List only the first ${whole(limit)}`, changes: { limit } })),
    takes("count") && FEW.map((count) => ({ text: `Make only ${whole(count)}`, changes: { count } })),
    takes("parts") &&
      PARTS.map((parts) => ({ text: `Count one part of ${whole(parts)}`, changes: { part: 0, parts } })),
    takes("relative_error") &&
      LOOSER_ERRORS.map((error) => ({
        text: `Allow an error of ${percent(error)}`,
        changes: { relative_error: error },
      })),
    isOpen &&
      request.kind === "queens.count" &&
      [0.01, ...LOOSER_ERRORS].map((error) => ({
        text: `Count approximately, to ${percent(error)}`,
        changes: { kind: "queens.approximate", relative_error: error },
      })),
    isOpen &&
      request.kind === "queens.enumerate" &&
      FEW.map((count) => ({
        text: `Draw a random sample of ${whole(count)}`,
        changes: { kind: "queens.sample", count },
      })),
  ];
  return ways.filter(Boolean);
}

/** Finds the largest size that fits, by bisection. For a range, that is where the range should end. */
async function smallerBoard(requests, signal) {
  const name = ["n", "size"].find((field) => field in requests[0]);
  if (!name) return null;
  const [first, last] = [requests[0][name], requests.at(-1)[name]];

  /** Judges the size, or the nearest below it that has any answer, as a board with none costs nothing. */
  async function judge(size) {
    for (let tried = size; tried > Math.max(0, size - WIDEST_GAP); tried--) {
      const { estimates, refusal } = await verdictOn([{ ...requests[0], [name]: tried }], signal);
      if (refusal) return { isTooLarge: refusal.code === "over_budget" || refusal.field === name };
      if (estimates[0].solutions !== 0) return { fitting: tried };
    }
    return {};
  }

  if ((await judge(2 * last + WIDEST_GAP)).fitting) return null; // the size was refused for being too small
  let [low, high, largest] = [0, last, null];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    const { isTooLarge, fitting } = await judge(middle);
    [low, high, largest] = isTooLarge ? [low, middle, largest] : [middle, high, fitting ?? largest];
  }
  if (!largest) return null;
  if (first < largest)
    return { text: `Stop at ${whole(largest)}, the largest that fits`, changes: { [name]: `${first}..${largest}` } };
  return { text: `Use ${whole(largest)}, the largest that fits`, changes: { [name]: largest } };
}
