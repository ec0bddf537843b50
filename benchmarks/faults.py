"""The faults that the chaos run injects. Each one ends with everything running again."""

import shutil
import signal
import time

import psutil

from benchmarks.harness import check
from benchmarks.stages import LEASE_SECONDS, PRIORITIES, RECOVERY_SECONDS, check_result
from services.jobs.broker.celery_app import RUN_SHARDS, celery_app
from services.kernels.cache import cache_folder
from tests.support.greedy import Greedy
from tests.support.hogs import ENDLESS, LONG_COUNT
from tests.support.outages import flushed, frozen, killed, read_only
from tests.support.processes import signal_all
from tests.support.rigged import COUNT, LIST
from tests.support.tampering import damage_subtotals, damage_summary, step_clock_back
from tests.support.waiting import until

SMALL_KERNELS = "delimited-*/*"


def kill_pool_process(stage):
    worker = stage.any_worker()
    signal_all([stage.rng.choice(until(lambda: worker.named("main")))], signal.SIGKILL)


def kill_heartbeat(stage):
    signal_all(stage.any_worker().named("beat"), signal.SIGKILL)


def kill_whole_worker(stage):
    """In embedded mode, this is the whole service."""
    worker = stage.any_worker()
    worker.kill()
    worker.start()


def stop_worker_gracefully(stage):
    worker = stage.any_worker()
    worker.stop()
    worker.start()


def freeze_pool_past_its_lease(stage):
    pool = stage.any_worker().named("main")
    signal_all(pool, signal.SIGSTOP)
    time.sleep(LEASE_SECONDS + 1.5)
    signal_all(pool, signal.SIGCONT)


def repeat_messages(stage):
    with celery_app(stage.settings) as app:
        for queue in ["main", "quick"] * 20:
            app.send_task(RUN_SHARDS, args=[queue], queue=queue)


def cancel_and_resume(stage):
    path = stage.rng.choice(stage.paths)
    if stage.api.http.post(f"{path}/cancel").is_success:
        stage.api.http.post(f"{path}/resume").raise_for_status()


def delete_a_job(stage):
    stage.api.http.delete(stage.paths.pop(stage.rng.randrange(len(stage.paths)))).raise_for_status()


def damage_a_jobs_subtotals(stage):
    """While it is cancelled. Had it succeeded meanwhile, its list would rightly be reported as damaged."""
    path = stage.rng.choice(stage.paths)
    if stage.api.http.post(f"{path}/cancel").is_success:
        damage_subtotals(stage.settings, path.rpartition("/")[2])
        stage.api.http.post(f"{path}/resume").raise_for_status()


def damage_a_summary(stage):
    """Of a board that no other job asks for, since every job that shares the result fails."""
    request = {"kind": "queens.count", "n": 7}
    job = stage.api.solve(request | {"reuse": False})
    damage_summary(stage.settings, job["id"])
    path = job["links"]["self"]
    check((stage.api.get(path)["error"] or {}).get("code") == "damaged_result", f"{path} hid its damage")
    stage.api.http.post(f"{path}/resume").raise_for_status()
    stage.paths.append(path)


def hog_every_slot(stage):
    """With four jobs that would run for many minutes. A job that comes after them must still get done."""
    hogs = stage.api.http.post("/v1/batches", json={"jobs": [LONG_COUNT, ENDLESS] * 2}).json()
    stage.paths.append(stage.api.solve({"kind": "queens.count", "n": 17, "reuse": False})["links"]["self"])
    stage.api.http.delete(hogs["links"]["self"]).raise_for_status()


def change_priorities(stage):
    for path in stage.paths:
        stage.api.http.patch(path, json={"priority": stage.rng.choice(PRIORITIES)}).raise_for_status()


def harm_a_batch_with_paused_shards(stage):
    """Harm a worker whose slots have paused endless jobs for the rest of their batch.

    The batch's other jobs must outlive their retention for as long as it is unfinished, and expire once it is done.
    """
    api, requests = stage.api, [ENDLESS, ENDLESS | {"seed": 1}, COUNT, LIST]
    body = {"jobs": requests, "priority": PRIORITIES[0] - 1, "keep_seconds": 1}
    batch = api.http.post("/v1/batches", json=body).raise_for_status().json()
    endless, _, *others = (f"/v1/jobs/{job_id}" for job_id in batch["job_ids"])
    until(lambda: api.get(endless)["state"] == "running", RECOVERY_SECONDS)
    for path in others:
        api.http.patch(path, json={"priority": PRIORITIES[-1]}).raise_for_status()
    stage.rng.choice([kill_pool_process, kill_whole_worker, stop_worker_gracefully, freeze_pool_past_its_lease])(stage)
    for path in others:
        stage.await_end(path)
    time.sleep(body["keep_seconds"] + 1)
    for path in others:
        check_result(api, api.get(path))
    api.http.post(f"{batch['links']['self']}/cancel").raise_for_status()
    until(lambda: api.http.get(endless).status_code == 404, RECOVERY_SECONDS, "the batch's expiry")


def step_the_clock_back(stage):
    step_clock_back(stage.settings, seconds=3600)


def damage_kernel_cache(stage):
    """In a copy of the cache, which a worker then loads from a cold start."""
    cache = stage.scratch / "cache"
    if not cache.exists():
        shutil.copytree(cache_folder(), cache)
    for entry in cache.glob(SMALL_KERNELS):
        sound = entry.read_bytes()
        entry.write_bytes(stage.rng.choice([b"", sound[: len(sound) // 2], bytes(len(sound))]))
    worker = stage.any_worker()
    worker.kill()
    usual, warnings = worker.environment, worker.log.count("damaged kernels")
    worker.popen, worker.environment = psutil.Popen, usual | {"BEZZEL_CACHE_DIR": str(cache), "BEZZEL_WARM_UP": "1"}
    worker.start()
    del worker.popen
    worker.environment = usual
    check(worker.log.count("damaged kernels") > warnings, "the damaged kernels went unnoticed")


def crowd_the_api(stage):
    """With more connections than it takes, and more stalled uploads than one key may have."""
    upload = b"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16000000\r\n\r\n"
    with Greedy(stage.api, key=None) as greedy:
        for sent in [b""] * 1050 + [upload] * 20:
            greedy.connect(sent)
        stage.api.reconnect()
        stage.submit()


def fill_the_disk(stage):
    """Deleting must still work. A job that found no room is resumed once there is some."""
    api = stage.api
    stage.disk.fill(api.processes())
    reply = stage.try_to_submit()
    check(reply.status_code in (202, 503), reply.text)
    time.sleep(stage.rng.uniform(0, LEASE_SECONDS))
    delete_a_job(stage)
    stage.disk.empty(api.processes())
    for path in stage.paths:
        job = stage.await_end(path)
        if job["error"] and job["error"]["code"] == "storage_full":
            api.http.post(f"{path}/resume").raise_for_status()


def kill_api(stage):
    stage.api.kill()
    stage.api.start()


def kill_redis(stage):
    with killed(stage.cluster.redis):
        stage.submit()


def flush_redis(stage):
    with flushed(stage.cluster.redis):
        stage.submit()


def freeze_redis(stage):
    with frozen(stage.cluster.redis):
        stage.submit()


def crash_postgres(stage):
    with killed(stage.cluster.postgres):
        time.sleep(stage.rng.uniform(0, 2 * LEASE_SECONDS))


def freeze_postgres(stage):
    with frozen(stage.cluster.postgres, seconds=0):
        reply = stage.api.http.get("/readyz", timeout=10)
        check(reply.status_code == 503, reply.text)


def make_postgres_read_only(stage):
    with read_only(stage.cluster.postgres, stage.cluster.database_url):
        time.sleep(stage.rng.uniform(0, 2 * LEASE_SECONDS))
        reply = stage.try_to_submit()
        check(reply.status_code == 503, reply.text)


ANYWHERE = [
    kill_pool_process,
    kill_heartbeat,
    kill_whole_worker,
    stop_worker_gracefully,
    freeze_pool_past_its_lease,
    repeat_messages,
    cancel_and_resume,
    change_priorities,
    delete_a_job,
    damage_a_jobs_subtotals,
    damage_a_summary,
    step_the_clock_back,
    crowd_the_api,
]
WITH_SERVERS = [
    kill_api,
    kill_redis,
    flush_redis,
    freeze_redis,
    crash_postgres,
    freeze_postgres,
    make_postgres_read_only,
]
# These take several times the CPU of the others.
RARE = [hog_every_slot, harm_a_batch_with_paused_shards, damage_kernel_cache]

IN_A_CLUSTER = 4 * [*ANYWHERE, *WITH_SERVERS] + RARE
EMBEDDED = 4 * [*ANYWHERE, fill_the_disk] + RARE
