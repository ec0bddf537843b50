// Charts of results: the genetic algorithm's progress, and how a batch's counts and times grow with the board.

import { chart } from "../chart.js";
import { card, muted } from "../controls.js";
import { html } from "../dom.js";
import { counted, duration, inWords, powerOfTen, whole } from "../format.js";
import { kindNamed } from "../jobs/kinds.js";
import { hasCountOfZero, outcomeText } from "../jobs/summaries.js";
import { likelyLogarithms } from "./approximate.js";

const HISTORY_AXES = { across: { title: "Generation", name: whole, from: 0 }, up: { name: whole, from: 0 } };

const MOST_SERIES = 4; // each has a colour, and more could not be told apart
const SIZE_FIELDS = ["n", "rows", "cols"];
const ACROSS = { title: "Board size", name: whole };

/** Plots the genetic progress. `history` has a `generation` and its `collisions` for some improvements. */
export function historyCard(history) {
  const start = counted(history[0].collisions, "collision");
  const length = counted(history.at(-1).generation, "generation");
  const summary = `The best board went from ${start} to none in ${length}.`;
  const points = history.map(({ generation, collisions }) => ({
    x: generation,
    y: collisions,
    title: `Generation ${whole(generation)}: ${counted(collisions, "collision")}`,
  }));
  const title = html("div", {}, html("h2", {}, "Genetic progress"), muted(summary));
  return card(title, chart(summary, HISTORY_AXES, [{ points, joined: "steps" }]));
}

const sizeOf = ({ spec }) => spec.n ?? Math.max(spec.rows, spec.cols);

/** Plots the jobs, which have succeeded, on log scales. It gives null if they are all of one size. */
export function growthCard(jobs, kinds, remark) {
  if (new Set(jobs.map(sizeOf)).size < 2) return null;
  const groups = groupsOf(
    jobs.toSorted((one, other) => sizeOf(one) - sizeOf(other)),
    kinds,
  );
  const plots = [
    plot("Count", groups, countPoint, (power) => powerOfTen(power, 1)),
    plot("CPU time", groups, timePoint, (power) => duration(10 ** power)),
  ];
  if (!plots.some(Boolean)) return null;
  const names = groups.map(({ name }, at) => html("li", { "data-series": at }, name));
  const notes = [
    "Counts and times are on log scales.",
    jobs.some(hasCountOfZero) && "A count of 0 has no point.",
    jobs.some((job) => job.reused) && "A reused result has no time.",
    jobs.some((job) => job.result.relative_error) && "A hollow point is an estimate, and its bar the likely range.",
    remark,
  ];
  return card(
    html("div", { class: "plots" }, plots),
    groups.length > 1 && html("ul", { class: "legend" }, names),
    html("small", {}, notes.filter(Boolean).join(" ")),
  );
}

/** Groups the jobs that differ only in size, and names each group by what sets it apart. */
function groupsOf(jobs, kinds) {
  const traitsOf = ({ kind, spec }) => [
    kindNamed(kinds, kind)?.title ?? kind,
    ...Object.entries(spec)
      .filter(([name, value]) => !SIZE_FIELDS.includes(name) && value && !Array.isArray(value))
      .map(([name, value]) => (value === true ? inWords(name) : `${inWords(name)} ${value}`)),
  ];
  const groups = [...Map.groupBy(jobs, (job) => traitsOf(job).join(", "))];
  if (groups.length > MOST_SERIES) return [{ jobs }];
  return groups.map(([name, own]) => ({ name, jobs: own, isCurve: new Set(own.map(sizeOf)).size === own.length }));
}

function plot(title, groups, pointOf, nameOfPower) {
  const series = groups.map(({ jobs, isCurve }) => ({
    points: jobs.map(pointOf).filter(Boolean),
    joined: isCurve && "lines",
  }));
  if (!series.some(({ points }) => points.length)) return null;
  const axes = { across: ACROSS, up: { name: nameOfPower } };
  return html("div", {}, html("h2", {}, title), chart(`${title} by board size`, axes, series));
}

/** Gives nothing for a job whose count was asked for, or cut short, as that says nothing of its board. */
function countPoint(job) {
  const { spec, result } = job;
  const point = { x: sizeOf(job), title: `${job.title}: ${outcomeText(job)}` };
  if (result.relative_error) return { ...point, y: result.log10_count, error: likelyLogarithms(result) };
  if (!result.count || spec.count || result.complete === false) return null;
  return { ...point, y: logarithmOf(result.count_text ?? String(result.count)) };
}

/** Gives the logarithm of a number that may have too many digits for a float. */
const logarithmOf = (digits) => digits.length + Math.log10(Number(`0.${digits}`));

/** Plots anything under a millisecond as one, as such times are mostly noise. */
function timePoint(job) {
  const seconds = job.cpu_seconds;
  return (
    !job.reused && {
      x: sizeOf(job),
      y: Math.log10(Math.max(seconds, 0.001)),
      title: `${job.title}: ${duration(seconds)}`,
    }
  );
}
