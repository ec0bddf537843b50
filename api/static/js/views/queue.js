// The workers and what each is running, above the user's unfinished jobs and batches.

import { get, unlessDeleted } from "../api.js";
import { card, facts, heading, muted } from "../controls.js";
import { fill, html, keyedChildren, setText } from "../dom.js";
import { counted, duration, whole } from "../format.js";
import { listing } from "../jobs/listing.js";
import { AGAIN, loader } from "../loading.js";

const UNFINISHED_JOBS = {
  of: "jobs",
  order: "oldest",
  path: () => "v1/jobs?state=queued&state=running&in_batch=false&order=oldest&limit=50",
  emptyText: () => "You have no single job that is waiting or running.",
};
const UNFINISHED_BATCHES = {
  of: "batches",
  parameter: "batch_page",
  path: () => "v1/batches?done=false&limit=20",
  emptyText: () => "You have no batch that is waiting or running.",
};

export function queueView(view) {
  const [figures, workerList] = [html("div"), html("ul", { class: "workers" })];
  const showWorkers = keyedChildren(workerList, workerRow);
  const noWorkers = html("p", { class: "problem", hidden: true }, "No worker is alive, so no job can run.");

  async function load(signal) {
    const [status, { workers }] = await Promise.all([get("v1/status", signal), get("v1/workers", signal)]);
    const ids = new Set(workers.flatMap(({ running }) => running.flatMap((shard) => shard.job_id ?? [])));
    const jobOf = async (id) => [id, await get(`v1/jobs/${id}`, signal).catch(unlessDeleted)];
    const runningJobs = new Map(await Promise.all([...ids].map(jobOf)));
    fill(figures, statusFacts(status));
    showWorkers(workers.map((worker) => ({ ...worker, id: worker.name, tasks: tasksOf(worker, runningJobs) })));
    noWorkers.hidden = workers.length > 0;
    return AGAIN.soon;
  }

  loader(view, load)();
  return [
    heading("Queue", "A job is cut into shards, and a worker runs one shard in each of its slots."),
    card(figures, noWorkers, workerList),
    card(html("h2", {}, "Your unfinished jobs"), listing(view, UNFINISHED_JOBS).elements),
    card(html("h2", {}, "Your unfinished batches"), listing(view, UNFINISHED_BATCHES).elements),
  ];
}

function statusFacts({ workers, slots, busy_slots: busy, jobs }) {
  return facts({
    Workers: whole(workers),
    "Busy slots": `${whole(busy)} of ${whole(slots)}`,
    "Your running jobs": whole(jobs.running),
    "Your queued jobs": whole(jobs.queued),
  });
}

/** Groups a worker's running shards by job. Those of other keys, which have no `job`, make one group. */
function tasksOf({ running }, jobs) {
  const groups = [...Map.groupBy(running, (shard) => shard.job_id)];
  return groups.map(([id, shards]) => ({ id, job: jobs.get(id), shards }));
}

function workerRow({ name, slots, quick_slots: quickSlots }) {
  const [tasks, idle] = [html("ul"), muted("Idle")];
  const showTasks = keyedChildren(tasks, taskRow);
  const room = html("small", {}, `${counted(slots, "slot")}, and ${whole(quickSlots)} for tiny jobs`);

  function update(worker) {
    showTasks(worker.tasks);
    idle.hidden = worker.tasks.length > 0;
  }

  return { element: html("li", {}, html("div", { class: "row" }, html("h3", {}, name), room), tasks, idle), update };
}

function taskRow({ id, job }) {
  const name = id ? html("a", { href: `#/jobs/${id}` }, job?.title ?? "A deleted job") : "Another key's work";
  const [label, detail] = [html("bdi", { class: "label" }), html("small")];

  function update({ job: latest, shards }) {
    setText(label, latest?.label ?? "");
    const describe = ({ shard, seconds }) => `${id ? `shard ${whole(shard)}` : "a shard"} for ${duration(seconds)}`;
    setText(detail, shards.map(describe).join(", "));
  }

  return { element: html("li", { class: "row name" }, name, label, detail), update };
}
