"""What the `jobs` commands do."""

import sys
from collections.abc import Iterable
from pathlib import Path

from bezzel.cli.exits import BadInput
from bezzel.cli.following import noun
from bezzel.cli.saving import PARTIAL_WARNING, require_savable, require_writable, save_pieces, save_result
from bezzel.cli.service.connection import connected
from bezzel.cli.submitting.running import Wishes, see_through
from bezzel.cli.views.progress import spinner
from bezzel.cli.views.tables import print_details, print_jobs
from bezzel.cli.views.terminal import is_terminal, print_json, say
from bezzel.cli.views.wording import batch_counts, counted
from bezzel.client.client import Client
from bezzel.client.errors import ApiError
from bezzel.client.exports import format_of
from bezzel.client.records import Batch, Job, Json

BINARY_FORMATS = ("npy", "parquet", "png")


def list_jobs(filters: Json, limit: int, as_json: bool) -> None:
    with connected() as service:
        jobs = list(service.client.jobs(**filters, limit=limit + 1))
        if as_json:
            print_json([job.json for job in jobs[:limit]])
        elif jobs:
            print_jobs(jobs[:limit])
        else:
            say("No job matches." if filters else "There are no jobs yet. Try: bezzel count 8")
        if len(jobs) > limit:
            say(f"These are the newest {limit:,}. --limit shows more.", style="dim")


def show(subject_id: str, as_json: bool) -> None:
    with connected() as service:
        subject = _find(service.client, subject_id)
        if as_json:
            print_json(subject.json)
        elif isinstance(subject, Job):
            print_details(subject)
        else:
            print_jobs(service.client.batch_jobs(subject))
            say(f"Batch {subject.id}: {batch_counts(subject)}.")


def watch(subject_id: str, wishes: Wishes) -> None:
    with connected(will_solve=True) as service:
        subject = _find(service.client, subject_id)
        wishes.require_possible(service.client.kind_of(subject) if isinstance(subject, Job) else None)
        see_through(service, subject, wishes)


def resume(subject_id: str, timeout: float | None, wishes: Wishes) -> None:
    with connected(will_solve=True, must_last=wishes.detach) as service:
        subject = _find(service.client, subject_id)
        wishes.require_possible(service.client.kind_of(subject) if isinstance(subject, Job) else None)
        service.client.resume(subject, timeout_seconds=timeout)
        see_through(service, _find(service.client, subject_id), wishes)


def cancel(ids: list[str], as_json: bool) -> None:
    with connected() as service:
        for subject in _find_all(service.client, ids):
            service.client.cancel(subject)
            say(f"Cancelled {noun(subject)} {subject.id}. To continue it: bezzel jobs resume {subject.id}")
            if as_json:
                print_json(_find(service.client, subject.id).json)


def delete(ids: list[str]) -> None:
    with connected() as service:
        subjects = _find_all(service.client, ids)
        for subject in sorted(subjects, key=lambda subject: isinstance(subject, Batch)):  # a batch takes its jobs along
            service.client.delete(subject)
            say(f"Deleted {noun(subject)} {subject.id}.")


def export(job_id: str, output: Path | None, format: str | None, options: Json) -> None:
    if format in BINARY_FORMATS and is_terminal():
        raise BadInput(f"{format} is not text, so it would garble the terminal. Use -o FILE, or a pipe.")
    with connected() as service:
        if isinstance(subject := _find(service.client, job_id), Batch):
            _export_batch(service.client, subject, output, format, options)
            return
        job = _readable(subject, options)
        if output:
            require_writable(output)
            require_savable(output, service.client.kind_of(job), options.get("index"))
            save_result(service.client, job, output, **options)
        else:
            sys.stdout.buffer.writelines(service.client.export(job, str(format), **options))
            _warn_if_partial(job)


def load(job_id: str, url: str, table: str, replace: bool, options: Json) -> None:
    from bezzel.cli.jobs.loading import Target, load_table  # psycopg is slow to import

    target = Target(url, table, replace)
    target.require_valid()
    with connected() as service:
        job = _readable(service.client.job(job_id), options)
        if "solutions" not in service.client.kind_of(job)["links"]:
            raise BadInput(f"--to loads a list of solutions, and a {job.kind} job has none.")
        with spinner(f"Loading {table}"):
            rows = load_table(target, service.client.export(job, "csv", indexed=True, **options))
    say(f"Loaded {counted(rows, 'row')} into {target.name}.")
    _warn_if_partial(job)


def _readable(job: Job, options: Json) -> Job:
    if not job.done and not options.get("partial"):
        cures = f"Wait for it with `bezzel jobs watch {job.id}`, or take a list's beginning with --partial."
        raise BadInput(f"The job is still {job.state}. {cures}")
    return job


def _warn_if_partial(job: Job) -> None:
    if job.state != "succeeded":
        say(PARTIAL_WARNING, style="yellow")


def _export_batch(client: Client, batch: Batch, output: Path | None, format: str | None, options: Json) -> None:
    if options:
        raise BadInput(f"--{next(iter(options))} is for one job's result. A batch takes only -o or --format.")
    _write(client.batch_results(batch, format_of(output) if output else str(format)), output)
    if not batch.done:
        say(f"The batch is not done yet: {batch_counts(batch)}.")


def ledger(job_id: str, output: Path | None) -> None:
    with connected() as service:
        _write(service.client.ledger(job_id), output)


def _write(pieces: Iterable[bytes], output: Path | None) -> None:
    if output:
        save_pieces(pieces, output)
    else:
        sys.stdout.buffer.writelines(pieces)


def _find(client: Client, subject_id: str) -> Job | Batch:
    for read in client.job, client.batch:
        try:
            return read(subject_id)
        except ApiError as error:
            if error.code != "not_found":
                raise
    raise BadInput(f"No job or batch has the id {subject_id!r}. `bezzel jobs list` shows the ids.")


def _find_all(client: Client, ids: list[str]) -> list[Job | Batch]:
    """First, so that a mistyped id changes nothing."""
    return [_find(client, subject_id) for subject_id in dict.fromkeys(ids)]
