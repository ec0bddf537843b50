"""From a request to its result, printed or saved."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bezzel.cli.exits import BadInput, Failure
from bezzel.cli.files.fields import Entry, typed_request
from bezzel.cli.following import follow, noun
from bezzel.cli.saving import require_savable, require_writable, save_result, save_table
from bezzel.cli.service.connection import Service, connected
from bezzel.cli.views.results import print_result
from bezzel.cli.views.tables import print_results
from bezzel.cli.views.terminal import print_json, say, say_after_interrupt
from bezzel.client.client import Client
from bezzel.client.errors import ApiError
from bezzel.client.exports import formats_of
from bezzel.client.records import Batch, Job, JobFailed, Json

JOB_POINTER = re.compile(r"/jobs/(\d+)/?(.*)")


@dataclass(frozen=True)
class Wishes:
    as_json: bool = False
    detach: bool = False
    output: Path | None = None
    options: Json = field(default_factory=dict)
    """How the result is to be written, as parameters of its routes."""

    def __post_init__(self) -> None:
        if self.output and self.detach:
            raise BadInput("--detach does not wait, so it cannot save. Later, use: bezzel jobs watch ID -o FILE")
        if self.output:
            require_writable(self.output)

    def require_possible(self, kind: Json | None) -> None:
        """Before any work is done. A batch has no kind."""
        if self.output:
            require_savable(self.output, kind)


def run_job(fields: Json, wishes: Wishes) -> None:
    with connected(will_solve=True, must_last=wishes.detach or "webhook" in fields) as service:
        kinds = service.client.kinds()
        request = typed_request(Entry("", fields), kinds)
        if kind := kinds.get(request.get("kind", "")):
            wishes.require_possible(kind)
        with _submitting():
            job = service.client.submit_request(request)
        see_through(service, job, wishes)


def run_batch(entries: list[Entry], wishes: Wishes, webhook: str | None = None, defaults: Json | None = None) -> None:
    """`defaults` are fields for the entries that leave them out."""
    wishes.require_possible(None)
    with connected(will_solve=True, must_last=wishes.detach or bool(webhook)) as service:
        kinds = service.client.kinds()
        requests = [(defaults or {}) | typed_request(entry, kinds) for entry in entries]
        with _submitting(), _naming([entry.place for entry in entries]):
            batch = service.client.submit_batch(requests, webhook=webhook)
        see_through(service, batch, wishes)


def see_through(service: Service, subject: Job | Batch, wishes: Wishes) -> None:
    if wishes.detach:
        print_json(subject.json) if wishes.as_json else print(subject.id)
        say(f"The {noun(subject)} is submitted. Follow it with: bezzel jobs watch {subject.id}", style="dim")
    elif isinstance(done := follow(service, subject, _early_download(service.client, subject, wishes)), Job):
        _deliver_job(service.client, done, wishes)
    else:
        _deliver_batch(service.client, done, wishes)


def _early_download(client: Client, subject: Job | Batch, wishes: Wishes) -> Callable[..., Job] | None:
    if wishes.output and isinstance(subject, Job) and formats_of(client.kind_of(subject)):
        return partial(client.prefetch, path=wishes.output, **wishes.options)
    return None


def _deliver_job(client: Client, job: Job, wishes: Wishes) -> None:
    if wishes.as_json:
        print_json(job.json)
    if job.state != "succeeded":
        raise JobFailed(job)
    if not wishes.as_json:
        print_result(client, job, wishes.options, in_brief=wishes.output is not None)
    if wishes.output:
        save_result(client, job, wishes.output, **wishes.options)


def _deliver_batch(client: Client, batch: Batch, wishes: Wishes) -> None:
    jobs = client.batch_jobs(batch)
    if wishes.as_json:
        print_json([job.json for job in jobs])
    else:
        print_results(client, jobs)
    if wishes.output:
        save_table(jobs, wishes.output)
    if unfinished := sum(job.state != "succeeded" for job in jobs):
        cure = f"To continue them: bezzel jobs resume {batch.id}"
        raise Failure(f"{unfinished:,} of {len(jobs):,} jobs did not succeed.", cure)


@contextmanager
def _submitting() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say_after_interrupt("The request may have been accepted already. To find out: bezzel jobs list")
        raise


@contextmanager
def _naming(places: list[str]) -> Iterator[None]:
    try:
        yield
    except ApiError as refusal:
        faults = [(found, error) for error in refusal.errors if (found := JOB_POINTER.fullmatch(error["pointer"]))]
        if not faults:
            raise
        lines = [": ".join(filter(None, (places[int(at[1])], at[2], error["detail"]))) for at, error in faults]
        raise BadInput(*lines, "Nothing was submitted.") from None
