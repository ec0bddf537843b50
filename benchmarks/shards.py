"""One job with very many shards, on PostgreSQL. Run as `python -m benchmarks.shards`.

The first shards are written straight into the table as finished, and real slots run the last `--run` of them.
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil
import psycopg

from benchmarks.harness import check, cpu_seconds, print_table, timed
from services.core.logs import configure_logs
from services.jobs.context import Context
from services.jobs.job import Queue
from services.jobs.scheduling.candidates import Excluded, waiting_candidates
from services.jobs.scheduling.lease import held_priorities, renew
from services.jobs.scheduling.workers import Slot
from services.kinds.kind import LONGEST_SHARD_SECONDS
from services.kinds.registry import KINDS
from services.storage.checksums import shard_checksum
from tests.support.in_process import open_client, work_until_idle
from tests.support.servers import Postgres
from tests.support.sleeping import SLEEPING
from worker.runner import LONGEST_STEP, RENEWALS_PER_LEASE, Runner

HELD_LEASES = 2000
"""Claimed first and finished last, so that the tables look as they would with so many slots."""
RUNNING_SLOTS = 4
SLEEP_SECONDS = 0.001
FILLED_COLUMNS = "result_id, number, start, stop, subtotal, checksum, state, attempts, failures, entries, worker, queue"


def fill_as_finished(url, shards):
    with psycopg.connect(url, autocommit=True) as connection:
        (result_id,) = connection.execute("SELECT result_id FROM jobs").fetchone()
        with connection.cursor().copy(f"COPY shards ({FILLED_COLUMNS}) FROM STDIN") as copy:
            for number in range(shards):
                place, subtotal = (result_id, number, number, number + 1), json.dumps({"count": number})
                copy.write_row((*place, subtotal, shard_checksum(*place, 0, None, subtotal), "done", 1, 0, 0, "", ""))
        connection.execute("UPDATE jobs SET shards_made = %s, shards_done = %s", (shards, shards))
        connection.execute("VACUUM ANALYZE shards")


def run_until_idle(settings):
    work_until_idle(Runner(Context.open(settings), Slot("benchmark", Queue.MAIN)))


def run_in_slots(settings):
    forking = multiprocessing.get_context("fork")
    slots = [forking.Process(target=run_until_idle, args=[settings]) for _ in range(RUNNING_SLOTS)]
    for slot in slots:
        slot.start()
    for slot in slots:
        slot.join()


def look_after(client, held):
    """Do what the slots of long shards ask of the database: a look each, and their share of renewals."""
    context, round_robin = client.context, client.runner.round_robins[Queue.MAIN]
    looks_per_renewal = round(client.settings.lease_seconds / RENEWALS_PER_LEASE / LONGEST_STEP)
    for number, claim in enumerate(held):
        with context.database.reading() as connection:
            held_priorities(connection, [claim.lease])
            waiting_candidates(connection, Queue.MAIN, round_robin, Excluded(job_ids=(claim.job.id,)))
        if number % looks_per_renewal == 0:
            renew(context, [claim.lease])


def with_server_cpu(postgres, action):
    """Its wall seconds, and PostgreSQL's CPU seconds."""
    server = psutil.Process(postgres.process.pid)
    before = cpu_seconds([server, *server.children()])
    seconds, _ = timed(action)
    time.sleep(0.2)  # so that ended sessions are reaped, and counted once
    return seconds, cpu_seconds([server, *server.children()]) - before


def ended_children_cpu():
    times = os.times()
    return times.children_user + times.children_system


def with_memory(action):
    """Its seconds, and the megabytes by which this process's memory rose meanwhile. Linux only."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = psutil.Process().memory_info().rss
    seconds, _ = timed(action)
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return seconds, max(0, peak - before) / 1e6


def median_milliseconds(action):
    return 1000 * median(timed(action)[0] for _ in range(21))


def check_ledger(client, job, shards):
    with client.get(job["links"]["ledger"], buffered=False) as reply:
        lines = sum(piece.count(b"\n") for piece in reply.iter_encoded())
    check(lines == 1 + shards, "the ledger's length")


def measure(postgres, url, client, shards, run):
    request = {"kind": SLEEPING.name, "shards": shards, "seconds": SLEEP_SECONDS}
    submit_seconds, job = timed(lambda: client.submit(request))
    check(job["progress"]["shards_total"] == shards, "the plan")
    yield "Plan and submit, ms", 1000 * submit_seconds

    fill_as_finished(url, shards - run - HELD_LEASES)
    held = [client.claim() for _ in range(HELD_LEASES)]
    _, look_cpu = with_server_cpu(postgres, lambda: look_after(client, held))
    slots_cpu_before = ended_children_cpu()
    seconds, run_cpu = with_server_cpu(postgres, lambda: run_in_slots(client.settings))
    slots_cpu = ended_children_cpu() - slots_cpu_before
    check(client.refresh(job)["progress"]["shards_done"] == shards - HELD_LEASES, "the shards done")
    cores_per_slot = (look_cpu / HELD_LEASES / LONGEST_STEP) + (run_cpu / run / LONGEST_SHARD_SECONDS)
    yield "CPU for a claim and finish, in the slot and PostgreSQL, ms", 1000 * (slots_cpu + run_cpu) / run
    yield "Shards claimed and finished a second", run / seconds
    yield f"Slots that this feeds, at {LONGEST_SHARD_SECONDS} s a shard", LONGEST_SHARD_SECONDS * run / seconds
    yield f"PostgreSQL cores for {HELD_LEASES:,} slots", HELD_LEASES * cores_per_slot

    yield "Read the progress, ms", median_milliseconds(lambda: client.refresh(job))
    last_page = f"{job['links']['shards']}?offset={shards - 100}"
    yield "Read the last page of /shards, ms", median_milliseconds(lambda: client.read(last_page))

    for claim in held[1:]:
        client.run(claim)
    yield from zip(("Merge, s", "Merge, MB"), with_memory(lambda: client.run(held[0])), strict=True)
    check(client.refresh(job)["result"]["count"] == sum(range(shards)), "the total")
    yield from zip(("Ledger, s", "Ledger, MB"), with_memory(lambda: check_ledger(client, job, shards)), strict=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, default=100_000)
    parser.add_argument("--run", type=int, default=5000, help="how many the slots run against the clock")
    options = parser.parse_args()
    if not 0 < options.run <= options.shards - HELD_LEASES:
        parser.error(f"--run must be from 1 to --shards less {HELD_LEASES}")
    configure_logs("warning")
    KINDS[SLEEPING.name] = SLEEPING
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        url = postgres.new_database()
        client = open_client(folder, database_url=url, max_job_cpu_seconds=1e12)
        with closing(client.context.database):
            rows = list(measure(postgres, url, client, options.shards, options.run))
    print_table([f"One job of {options.shards:,} shards", ""], rows)


if __name__ == "__main__":
    main()
