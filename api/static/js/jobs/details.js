// The facts of a job: what came of it, what that cost, and what was asked.

import { card, facts, muted } from "../controls.js";
import { fill, html } from "../dom.js";
import { bytes, duration, inWords, moment, whole } from "../format.js";
import { inPageWords } from "../problem.js";

const SHOWN_ELSEWHERE =
  /^((part_|log10_)?count(_text)?|relative_error|complete|unique|classes|solvable|tiles|method|reason|stored_bytes)$/;

/** Makes the card. `kind` is the job's, as the API lists it. */
export function jobDetails(job, kind) {
  const result = html("div", { class: "stack tight" });
  const request = html("div", { class: "stack tight" }, html("h2", {}, "Request"), requestFacts(job, kind));

  /** Leaves the request alone, so that it can be selected and focused. */
  function update(latest) {
    const { note } = latest.progress;
    const title = html("h2", {}, latest.result ? "Result" : "Work so far");
    fill(result, title, resultFacts(latest), note && muted(inPageWords(note)));
  }

  return { element: card(result, request, metadataFacts(job)), update };
}

function resultFacts(job) {
  const { progress, provenance } = job;
  const result = job.result ?? {};
  return facts({
    Unique: result.unique > 0 && whole(result.unique),
    "Symmetry classes": classesText(result.classes ?? {}),
    Method: provenance?.method && inWords(provenance.method),
    ...otherFacts(result),
    ...(result.optimal === false && { Optimal: "Not proved" }),
    Shards: !job.result && `${whole(progress.shards_done)} of ${whole(progress.shards_total)}`,
    "CPU time": job.reused ? "None, as it was reused" : duration(job.cpu_seconds),
    Stored: result.stored_bytes > 0 && bytes(result.stored_bytes),
    "Time limit": job.timeout_seconds && duration(job.timeout_seconds),
  });
}

/** Gives the result's other single values, and those of its groups of counters. */
function otherFacts(result) {
  const others = Object.entries(result).filter(([name]) => !SHOWN_ELSEWHERE.test(name));
  const isGroup = (value) => value?.constructor === Object;
  const flat = others.flatMap(([name, value]) => (isGroup(value) ? Object.entries(value) : [[name, value]]));
  const single = flat.filter(([, value]) => typeof value !== "object");
  return Object.fromEntries(single.map(([name, value]) => [inWords(name), valueText(value)]));
}

function requestFacts(job, kind) {
  return facts({
    ...specFacts(job.spec, kind.request_schema.properties),
    "First row and column": job.base > 0 && String(job.base),
    Webhook: job.webhook && `${job.webhook.url} (${job.webhook.state})`,
    Submitted: moment(job.created_at),
    Batch: job.batch_id && html("a", { href: `#/batches/${job.batch_id}` }, "See its jobs"),
    Id: html("code", {}, job.id),
  });
}

/** Gives each field of the problem under its title in the form. */
function specFacts(spec, properties) {
  const named = Object.entries({ ...spec, ...unstatedFields(spec, properties) }).map(([name, value]) => {
    const title = name === "cols" ? "Columns" : (properties[name]?.title ?? inWords(name));
    if (Array.isArray(value)) return [`${title} [row, column]`, squaresText(value)];
    if (typeof value === "string") return [title, inWords(value)];
    return [title, name === "seed" ? String(value) : valueText(value)]; // a seed is for copying
  });
  return Object.fromEntries(named);
}

/** Gives the defaults that a spec leaves out, although they shape the result. */
function unstatedFields(spec, properties) {
  const names = ["seed", "count", "relative_error", spec.method === "genetic" && "population"];
  const unstated = names.filter((name) => name in properties && !(name in spec));
  return Object.fromEntries(unstated.map((name) => [name, properties[name].default]));
}

/** Gives null for a job or a batch with no metadata. */
export function metadataFacts({ metadata }) {
  return Object.keys(metadata).length
    ? html("div", { class: "stack tight" }, html("h2", {}, "Metadata"), facts(metadata))
    : null;
}

function valueText(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return value?.toLocaleString("en", { maximumFractionDigits: 10 });
}

function classesText(classes) {
  const present = Object.entries(classes).filter(([, count]) => count);
  return present
    .reverse()
    .map(([size, count]) => `${whole(count)} of size ${size}`)
    .join(", ");
}

function squaresText(squares) {
  const text = squares.map((square) => `[${[square].flat().join(", ")}]`).join(" ");
  return text && html("div", { class: "long" }, text);
}
