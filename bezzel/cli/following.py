"""Waits for a job or a batch, with progress bars, and says what becomes of it if the wait is cut short."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, overload

from bezzel.cli.exits import Failure
from bezzel.cli.service.connection import Service
from bezzel.cli.views.progress import Bar, Bars, bars
from bezzel.cli.views.terminal import say, say_after_interrupt
from bezzel.cli.views.wording import describe, noun, why_waiting
from bezzel.client.errors import ApiError, Unreachable
from bezzel.client.records import Batch, Job, JobFailed

if TYPE_CHECKING:
    from bezzel import Client

MOST_BARS = 6
STEADY_JOBS = 100  # in a short batch, such as 4..21, the last job can outlast all the others
PATIENCE_SECONDS = 3


@overload
def follow(service: Service, subject: Job, wait: Callable[..., Job] | None = None) -> Job: ...


@overload
def follow(service: Service, subject: Batch, wait: Callable[..., Job] | None = None) -> Batch: ...


def follow(service: Service, subject: Job | Batch, wait: Callable[..., Job] | None = None) -> Job | Batch:
    """Return the job or batch once it is done, however it ended. `wait` takes the place of the client's own."""
    try:
        with bars() as shown:
            update = Watcher(service, shown).update
            return wait(subject, on_progress=update) if wait else service.client.wait(subject, on_progress=update)
    except JobFailed as failed:
        return failed.job
    except KeyboardInterrupt:
        say_after_interrupt(*(_stopped if service.is_embedded else _left_running)(service.client, subject))
        raise
    except ApiError as error:
        if error.code == "not_found":
            raise Failure(f"The {noun(subject)} {subject.id} was deleted before its result was read.") from None
        raise
    except Unreachable:
        say(f"The {noun(subject)} is stored. When the service is back: bezzel jobs watch {subject.id}")
        raise


class Watcher:
    """Shows progress, and says once if the work is waiting for a worker that does not exist."""

    def __init__(self, service: Service, shown: Bars) -> None:
        self.client, self.shown = service.client, shown
        self.next_check = math.inf if service.is_embedded else time.monotonic() + PATIENCE_SECONDS

    def update(self, latest: Job | Batch) -> None:
        is_check_due = time.monotonic() > self.next_check
        if latest.done or not (self.shown.is_visible or is_check_due):
            return
        jobs = [latest] if isinstance(latest, Job) else self._telling_jobs(latest)
        overall = [_batch_bar(latest)] if isinstance(latest, Batch) else []
        self.shown.show([*overall, *map(_job_bar, jobs)])
        if is_check_due:
            self.next_check = time.monotonic() + PATIENCE_SECONDS
            if jobs and (waiting := jobs[0].waiting) and waiting["reason"] == "no_workers":
                say(waiting["detail"], style="yellow")
                self.next_check = math.inf

    def _telling_jobs(self, batch: Batch) -> list[Job]:
        """Read a few of a batch's running jobs, or else one that can say why none is running."""
        if batch.counts["running"]:
            return list(self.client.jobs(batch_id=batch.id, state="running", limit=MOST_BARS))[::-1]
        return list(self.client.jobs(batch_id=batch.id, state="queued", limit=1))


def _job_bar(job: Job) -> Bar:
    has_measure = job.state == "running" and job.progress.shards_total > 1
    note = why_waiting(job) or job.progress.note or ("" if job.state == "running" else job.state)
    eta_seconds = None if job.waiting else job.progress.eta_seconds
    return Bar(describe(job), job.progress.fraction if has_measure else None, note, eta_seconds)


def _batch_bar(batch: Batch) -> Bar:
    total, failed = sum(batch.counts.values()), batch.counts["failed"]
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
    """Cancel an embedded service's work, which would otherwise take cores from every later command."""
    try:
        client.cancel(subject)
    except ApiError:
        return [f"The {noun(subject)} is stored.", f"  Come back to it:  bezzel jobs watch {subject.id}"]
    return [
        f"The {noun(subject)} is no longer running, as its service ends with this command.",
        f"  Continue from where it stopped:  bezzel jobs resume {subject.id}",
    ]
