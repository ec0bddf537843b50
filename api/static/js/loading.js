// Keeps a part of a view in step with the view's state, and with the service.

import { Problem } from "./problem.js";
import { latestOnly, sleep } from "./timing.js";

/** How long a `load` may ask to wait before it runs again, in milliseconds. */
export const AGAIN = { soon: 600, later: 4000, seldom: 15_000 };

/**
 * Gives `refresh()`, which calls off any earlier `load(signal)` and starts another. Call it whenever the state changes.
 * The `stale` elements are dimmed until the load ends. If it returns one of AGAIN, it is repeated.
 * A refusal's message goes to `onRefusal`. Without that, it replaces the view, which can no longer be trusted.
 */
export function loader(view, load, { stale = [], onRefusal } = {}) {
  const nextSignal = latestOnly(view.signal);
  const attempt = (signal) => (onRefusal ? load(signal).catch(showingRefusal(onRefusal)) : load(signal));

  async function run(signal) {
    markBusy(stale, true);
    let pause = await attempt(signal);
    signal.throwIfAborted();
    markBusy(stale, false);
    while (pause) {
      await sleep(pause, signal);
      await new Promise(requestAnimationFrame); // a hidden tab gets no frames, so it stops asking
      signal.throwIfAborted();
      pause = await attempt(signal);
    }
  }

  return function refresh() {
    const signal = nextSignal();
    return run(signal).catch((error) => signal.aborted || view.fail(error));
  };
}

/** Makes a handler for `catch` that gives a refusal's message to `show`, for a view that has a place for it. */
export const showingRefusal = (show) => (error) => {
  if (!(error instanceof Problem)) throw error;
  show(error.message);
};

function markBusy(elements, isBusy) {
  for (const element of elements) element.ariaBusy = isBusy ? "true" : null;
}
