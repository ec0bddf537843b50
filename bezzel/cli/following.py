"""Waits for a job or a batch, with progress bars, and says what becomes of it if the wait is cut short."""

import time
from collections.abc import Callable
from typing import overload

from bezzel.cli.service.connection import Service, live_workers
from bezzel.cli.views.progress import Bar, Bars, bars
from bezzel.cli.views.terminal import say, say_after_interrupt
from bezzel.cli.views.wording import describe
from bezzel.client.client import Client
from bezzel.client.errors import ApiError, Unreachable
from bezzel.client.records import Batch, Job, JobFailed

MOST_BARS = 6
STEADY_JOBS = 100  # in a short batch, such as 4..21, the last job can outlast all the others
PATIENCE_SECONDS = 3


@overload
def follow(service: Service, subject: Job, wait: Callable[..., Job] | None = None) -> Job: ...


@overload
def follow(service: Service, subject: Batch, wait: Callable[..., Job] | None = None) -> Batch: ...


def follow(service: Service, subject: Job | Batch, wait: Callable[..., Job] | None = None) -> Job | Batch:
    """The job or batch once it is done, however it ended. `wait` takes the place of the client's own."""
    try:
        with bars() as shown:
            update = Watcher(service, shown).update
            return wait(subject, on_progress=update) if wait else service.client.wait(subject, on_progress=update)
    except JobFailed as failed:
        return failed.job
    except KeyboardInterrupt:
        say_after_interrupt(*(_stopped if service.is_embedded else _left_running)(service.client, subject))
        raise
    except Unreachable:
        say(f"The {noun(subject)} is stored. When the service is back: bezzel jobs watch {subject.id}")
        raise


def noun(subject: Job | Batch) -> str:
    return type(subject).__name__.lower()


class Watcher:
    def __init__(self, service: Service, shown: Bars) -> None:
        self.service, self.shown = service, shown
        self.suspicious_at: float | None = time.monotonic() + PATIENCE_SECONDS

    def update(self, latest: Job | Batch) -> None:
        if latest.done:
            return
        if isinstance(latest, Job):
            self.shown.show([_job_bar(latest)])
        elif self.shown.is_visible:
            running = self.service.client.jobs(batch_id=latest.id, state="running", limit=MOST_BARS)
            self.shown.show([_batch_bar(latest), *map(_job_bar, reversed(list(running)))])
        self._warn_of_no_worker()

    def _warn_of_no_worker(self) -> None:
        if self.suspicious_at and time.monotonic() > self.suspicious_at:
            self.suspicious_at = None
            if not self.service.is_embedded and live_workers(self.service.client.url) == 0:
                say("The service has no live worker, so this waits until `bezzel worker` is started.", style="yellow")


def _job_bar(job: Job) -> Bar:
    has_measure = job.state == "running" and job.progress.shards_total > 1
    note = "" if job.state == "running" else job.state
    return Bar(describe(job), job.progress.fraction if has_measure else None, note, job.progress.eta_seconds)


def _batch_bar(batch: Batch) -> Bar:
    total, failed = len(batch.job_ids), batch.counts["failed"]
    done = total - batch.counts["queued"] - batch.counts["running"]
    note = f"{done:,} of {total:,} done" + f", {failed:,} failed" * bool(failed)
    return Bar("batch", done / total, note, is_steady=total >= STEADY_JOBS)


def _left_running(client: Client, subject: Job | Batch) -> list[str]:
    return [
        f"The {noun(subject)} is still running on {client.url}.",
        f"  Come back to it:  bezzel jobs watch {subject.id}",
        f"  Or stop it:       bezzel jobs cancel {subject.id}",
    ]


def _stopped(client: Client, subject: Job | Batch) -> list[str]:
    """Unless it is cancelled, an embedded service's job takes cores from every later command."""
    try:
        client.cancel(subject)
    except ApiError:
        return [f"The {noun(subject)} is stored.", f"  Come back to it:  bezzel jobs watch {subject.id}"]
    return [
        f"The {noun(subject)} is no longer running, as its service ends with this command.",
        f"  Continue from where it stopped:  bezzel jobs resume {subject.id}",
    ]
