"""Leaves finished and unfinished work with an earlier release, and checks what becomes of it after the upgrade."""

import json
from collections import Counter
from typing import Any

from benchmarks.harness import check
from benchmarks.upgrade.contents import VERDICTS, changes, compare, download_all
from benchmarks.upgrade.installation import Installation, post
from tests.published import SOLUTIONS
from tests.support.processes import Api
from tests.support.receiver import Receiver
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 6, "reuse": False}
TINY_JOBS = 250
LONG_COUNT = {"kind": "queens.count", "n": 19, "reuse": False}
LONG_LIST = {"kind": "queens.enumerate", "n": 16, "reuse": False}
PAGE = {"limit": 1000}
WAIT_SECONDS = 900
ABOUT_THE_RUN = ("", "/shards", "/ledger.ndjson", "stored_bytes", "audited")
"""These routes and fields may differ between two runs of one request."""


def check_unchanged(before: Any, after: Any, what: str) -> None:
    found = list(changes(before, after))
    check(not found, f"{what}: {found}")


class Work:
    """Holds what the earlier release said of one key's work. `before` methods call it, and `check` methods ours."""

    def __init__(self, old: Installation, receiver: Receiver) -> None:
        self.old, self.receiver = old, receiver
        fixture = max((old.checkout / "tests/stored").glob("format-*.json"))
        stored = [job for job in json.loads(fixture.read_text()).values() if job["state"] == "succeeded"]
        self.requests = [{"kind": job["kind"], "base": job["base"], "reuse": False, **job["spec"]} for job in stored]
        self.webhook_paths: list[str] = []

    def finish_some(self, service: Api) -> None:
        """Finish a job of every kind, and download all their files."""
        kept = {"keep_seconds": 86_400, "priority": 2} if self.old.has_events else {}
        labelled = [{**request, **kept, "label": "=café ♛"} for request in self.requests]
        self.finished = self._finish_batch(service, labelled)
        thinned = self._finish_batch(service, [TINY] * 3)
        service.http.delete(f"/v1/jobs/{thinned['job_ids'][1]}").raise_for_status()
        self._finish_batch(service, [TINY | {"label": "tiny"}] * TINY_JOBS)
        self.once = service.finish(self._submit_once(service))
        owners = [self.finished, thinned, self.once, *self._jobs_of(service, self.finished)]
        paths = [owner["links"]["self"] for owner in owners]
        self.files = {path: download_all(service, self.old.routes, path) for path in paths}

    def interrupt_some(self, service: Api) -> None:
        """Leave long jobs cancelled, failed and running, and webhooks that have failed. The service must stop next."""
        self.long_list = service.solve(LONG_LIST, WAIT_SECONDS)
        cancelled = self._start(service, LONG_LIST)
        post(service, cancelled["links"]["self"] + "/cancel")
        failed = service.finish(service.submit(LONG_COUNT | {"timeout_seconds": 1}))
        self.stopped = [cancelled, failed]
        if self.old.has_events:
            self.receiver.status = 503
            service.finish(service.submit(TINY | self._webhook("refused")))
            deleted = service.submit(LONG_COUNT | self._webhook("refused-and-deleted"))
            service.http.delete(deleted["links"]["self"]).raise_for_status()
            until(lambda: {request.path for request in self.receiver.received} == set(self.webhook_paths))
        audit = {"audit": 0.2} if self.old.has_events else {}
        self.running = [
            self._start(service, LONG_COUNT | audit | self._webhook("running")),
            self._start(service, LONG_LIST),
        ]

    def queue_some(self, service: Api) -> None:
        """Queue a batch of every kind with a service that has no worker, and note the feed of events."""
        states = [service.get(job["links"]["self"])["state"] for job in self.stopped + self.running]
        check(states == ["cancelled", "failed", "running", "running"], f"the long jobs ended too soon: {states}")
        self.queued = post(service, "/v1/batches", {"jobs": self.requests} | self._webhook("queued"))
        if self.old.has_events:
            self.feed = service.get("/v1/events", **PAGE)
            self.secret = service.get("/v1/webhooks/secret")["secret"]
            self.refused = self.receiver.received
            self.receiver.received, self.receiver.status = [], 200

    def check_files(self, service: Api) -> Counter[str]:
        """Download every file again, and count them by how they differ."""
        verdicts = self._compare(service, self.files)
        check(self._submit_once(service)["id"] == self.once["id"], "an idempotency key made a second job")
        tiny = service.get("/v1/jobs", label="tiny", **PAGE)["jobs"]
        check({job["result"]["count"] for job in tiny} == {SOLUTIONS[TINY["n"]]}, "the tiny jobs")
        return verdicts

    def check_interrupted(self, service: Api) -> None:
        """Each long job must end with the published count, and a list with the earlier release's solutions."""
        for job in self.stopped:
            post(service, job["links"]["self"] + "/resume", {"timeout_seconds": WAIT_SECONDS})
        whole_list = service.http.get(self.long_list["links"]["self"] + "/solutions.npy").raise_for_status().content
        for job in self.stopped + self.running:
            job = service.finish(job | {"done": False}, WAIT_SECONDS)
            check(job["state"] == "succeeded" and job["result"]["count"] == SOLUTIONS[job["spec"]["n"]], job)
            if job["kind"] == LONG_LIST["kind"]:
                check(service.http.get(job["links"]["self"] + "/solutions.npy").content == whole_list, job)

    def check_queued(self, service: Api) -> None:
        """Each queued job must end with the result and the files of its twin, which the earlier release ran."""
        queued = self._jobs_of(service, service.finish(self.queued, WAIT_SECONDS))
        expected = {}
        for job, twin_id in zip(queued, self.finished["job_ids"], strict=True):
            files = self.files[f"/v1/jobs/{twin_id}"]
            result = json.loads(files[""])["result"]
            answer = {name: value for name, value in result.items() if name not in ABOUT_THE_RUN}
            check_unchanged(answer, job["result"], job["title"])
            expected[job["links"]["self"]] = {
                name: content.replace(twin_id.encode(), job["id"].encode())
                for name, content in files.items()
                if name not in ABOUT_THE_RUN
            }
        self._compare(service, expected)

    def check_events(self, service: Api) -> None:
        """The feed must go on from the old cursor, and every webhook must arrive, signed with the old secret."""
        earlier = self.feed["events"]
        check_unchanged(earlier, service.get("/v1/events", limit=len(earlier))["events"], "the earlier events")
        later = service.get("/v1/events", after=self.feed["cursor"], **PAGE)["events"]
        ended = [job["id"] for job in self.stopped + self.running] + self.queued["job_ids"] + [self.queued["id"]]
        check(sorted(event["job_id"] or event["batch_id"] for event in later) == sorted(ended), later)
        check(later[0]["id"] == earlier[-1]["id"] + 1, "the feed has a gap")

        until(lambda: {request.path for request in self.receiver.received} == set(self.webhook_paths), WAIT_SECONDS)
        delivered = {request.headers["webhook-id"]: request.verified(self.secret) for request in self.receiver.received}
        for request in self.refused:
            check_unchanged(json.loads(request.body), delivered.get(request.headers["webhook-id"]), request.path)

    def _compare(self, service: Api, expected: dict[str, dict[str, bytes]]) -> Counter[str]:
        verdicts = {}
        for path, files in expected.items():
            served = download_all(service, self.old.routes, path)
            verdicts |= {path + name: compare(name, content, served.get(name)) for name, content in files.items()}
        changed = [f"{path}: {verdict}" for path, verdict in verdicts.items() if verdict not in VERDICTS]
        check(not changed, "\n".join(changed))
        return Counter(verdicts.values())

    def _webhook(self, name: str) -> dict[str, str]:
        if not self.old.has_events:
            return {}
        self.webhook_paths.append(f"/{name}")
        return {"webhook": f"{self.receiver.url}/{name}"}

    @staticmethod
    def _finish_batch(service: Api, requests: list[dict[str, Any]]) -> Any:
        return service.finish(post(service, "/v1/batches", {"jobs": requests}), WAIT_SECONDS)

    @staticmethod
    def _jobs_of(service: Api, batch: dict[str, Any]) -> list[Any]:
        return [service.get(f"/v1/jobs/{job_id}") for job_id in batch["job_ids"]]

    @staticmethod
    def _submit_once(service: Api) -> Any:
        return post(service, "/v1/jobs", TINY, headers={"Idempotency-Key": "once"})

    @staticmethod
    def _start(service: Api, request: dict[str, Any]) -> Any:
        """Submit a job, and return it once it has finished a shard."""
        job = service.submit(request)
        until(lambda: service.get(job["links"]["self"])["progress"]["shards_done"], WAIT_SECONDS)
        return job
