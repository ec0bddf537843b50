// Work that repeats or is overtaken. An AbortSignal ends each.

import { report } from "./notices.js";

const BUSY_MS = 600;
const IDLE_MS = 4000;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Gives a function that aborts the signal that it last returned, and returns a new one. */
export function latestOnly(signal) {
  let latest;
  signal.addEventListener("abort", () => latest?.abort());
  return () => {
    latest?.abort();
    latest = new AbortController();
    return signal.aborted ? signal : latest.signal;
  };
}

/**
 * Calls `refresh(signal)` again and again: soon if it returns true, and otherwise now and then.
 * An outage is shown until it passes. Gives a function that refreshes at once.
 */
export function keepFresh(signal, refresh) {
  const nextSignal = latestOnly(signal);
  let outage = null;

  async function attempt(current) {
    try {
      const isBusy = await refresh(current);
      outage?.remove();
      outage = null;
      return isBusy ? BUSY_MS : IDLE_MS;
    } catch (error) {
      if (error.code !== "unavailable") throw error;
      outage ??= report(error);
      return BUSY_MS * 2;
    }
  }

  async function repeat(current) {
    while (!current.aborted) {
      await sleep(await attempt(current));
      await new Promise(requestAnimationFrame); // a hidden tab gets no frames, so it stops asking
    }
  }

  const restart = () => void repeat(nextSignal()).catch(report);
  restart();
  return restart;
}
