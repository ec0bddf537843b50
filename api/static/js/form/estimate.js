// What some job requests would cost, and whether the service would take them.

import { post } from "../api.js";
import { facts } from "../controls.js";
import { bytes, duration, roughly } from "../format.js";
import { sum } from "../numbers.js";
import { Problem } from "../problem.js";

const BUDGETS = [
  { cost: "cpu_seconds", limit: "max_job_cpu_seconds", noun: "CPU time", inUnits: duration },
  { cost: "stored_bytes", limit: "max_job_bytes", noun: "storage", inUnits: bytes },
];

/** Gives the estimate of each request. It throws a Problem for the first that the service would refuse. */
export async function estimatesOf(requests, signal) {
  const estimates = [];
  for (const request of requests) {
    const estimate = await post("v1/estimates", request, signal);
    if (!estimate.within_budget) throw overBudget(estimate, request, requests.length > 1);
    estimates.push(estimate);
  }
  return estimates;
}

/** Gives the `estimates` of the requests, or else the Problem that is their `refusal`. */
export async function verdictOn(requests, signal) {
  try {
    return { estimates: await estimatesOf(requests, signal) };
  } catch (error) {
    if (error instanceof Problem) return { refusal: error };
    throw error;
  }
}

export function costFacts(estimates) {
  const total = (name) => sum(estimates.map((one) => one[name]));
  const isCounted = estimates.every((one) => one.solutions !== null) && total("solutions") > estimates.length;
  return facts({
    "CPU time": duration(total("cpu_seconds")),
    Solutions: isCounted && roughly(total("solutions")),
    Storage: total("stored_bytes") > 0 && bytes(total("stored_bytes")),
  });
}

/** Makes the Problem, which blames the board's size. */
function overBudget(estimate, { n, size }, isOneOfSeveral) {
  const passed = BUDGETS.filter(({ cost, limit }) => estimate[cost] >= estimate[limit]);
  const excesses = passed.map(({ cost, limit, noun, inUnits }) => {
    const times = estimate[cost] / estimate[limit];
    const excess = times < 1.05 ? "just over" : `${roughly(times)} times`;
    return `about ${inUnits(estimate[cost])} of ${noun}, ${excess} the limit of ${inUnits(estimate[limit])}`;
  });
  const subject = isOneOfSeveral ? `Size ${n ?? size}` : "This";
  const detail = `${subject} is over the budget for one job. It needs ${excesses.join(", and ")}.`;
  return new Problem({ code: "over_budget", detail, errors: [{ pointer: n ? "/n" : "/size" }] });
}
