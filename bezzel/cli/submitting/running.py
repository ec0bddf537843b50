"""From a request to its result, printed or saved."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bezzel.cli.exits import BadInput, Failure
from bezzel.cli.following import follow
from bezzel.cli.members import Member, members_of
from bezzel.cli.saving import (
    B_FILE,
    TABLE_FORMATS,
    download,
    require_savable,
    require_writable,
    save_result,
    save_table,
)
from bezzel.cli.service.connection import Service, connected
from bezzel.cli.submitting.boards import Boards
from bezzel.cli.views.results import print_result
from bezzel.cli.views.tables import print_results
from bezzel.cli.views.terminal import is_terminal, print_json, say, say_after_interrupt
from bezzel.cli.views.wording import noun
from bezzel.client.errors import ApiError
from bezzel.client.formats import format_of, formats_of, require_one_of
from bezzel.client.records import Batch, Job, JobFailed, Json

if TYPE_CHECKING:
    from bezzel import Client
    from bezzel.cli.files.fields import Entry

JOB_POINTER = re.compile(r"/jobs/(\d+)/?(.*)")
BATCH_FIELDS = ("label", "metadata", "priority", "keep_seconds", "webhook")
BATCH_FORMATS = (*TABLE_FORMATS, B_FILE, "parquet")
"""Parquet holds a batch's lists, and the others its table of results."""
SUGGESTED_COMMANDS = {"queens.approximate": "bezzel count {n} --approximate", "queens.sample": "bezzel sample {n}"}
"""What to type for each kind of job that a refusal may suggest."""


@dataclass(frozen=True)
class OutputOptions:
    """What to do with a result. Making one refuses a file that could not be saved, before any service is sought."""

    as_json: bool = False
    detach: bool = False
    file: Path | None = None
    formats: Sequence[str] = ()
    """Those that the command can save. It is empty where only the service knows."""
    inputs: Sequence[Path] = ()
    """The files that the command reads."""
    query: Json = field(default_factory=dict)
    """How the result is to be written, as parameters of its route."""
    lists: bool = False
    """Whether a batch's result is its lists, rather than a table."""

    def __post_init__(self) -> None:
        if not self.file:
            return
        if self.detach:
            raise BadInput("--detach does not wait, so it cannot save. Later, use: bezzel jobs watch ID -o FILE")
        require_writable(self.file, self.inputs)
        if self.formats:
            require_one_of(self.formats, format_of(self.file), "This result")

    def require_possible(self, kind: Json | None) -> None:
        """Refuse a format that the kind does not offer, before any work is done. A batch has no kind."""
        if self.file and kind:
            require_savable(self.file, kind)
        elif self.file:
            require_one_of(BATCH_FORMATS, format_of(self.file), "A batch")


def run_boards(boards: Boards, fields: Json, output: OutputOptions) -> None:
    """Run a job for each board. A batch of them takes their webhook, and has their label and other options too."""
    from bezzel.cli.files.fields import Entry

    fields = boards.fields | fields
    if not boards.is_batch:
        run_job(fields | {"n": boards.sizes[0]}, output)
        return
    of_each_job = {name: value for name, value in fields.items() if name != "webhook"}
    of_the_batch = {name: fields[name] for name in BATCH_FIELDS if name in fields}
    run_batch([Entry(f"n={n}", of_each_job | {"n": n}) for n in boards.sizes], of_the_batch, output)


def run_job(fields: Json, output: OutputOptions) -> None:
    with connected(will_solve=True, must_last=output.detach or "webhook" in fields) as service:
        kinds = service.client.kinds()
        request = typed(fields, kinds)
        if kind := kinds.get(request.get("kind", "")):
            output.require_possible(kind)
        try:
            with _submitting():
                job = service.client.submit_request(request)
        except ApiError as refusal:
            refusal.detail = _with_commands(refusal.detail, request)
            raise
        wait_and_print(service, job, output)


def typed(fields: Json, kinds: dict[str, Json]) -> Json:
    """Give the fields that were written as text the types that their kind asks for."""
    from bezzel.cli.files.fields import Entry, typed_request

    return typed_request(Entry("", fields), kinds)


def run_batch(entries: list[Entry], batch_fields: Json, output: OutputOptions) -> None:
    from bezzel.cli.files.fields import typed_request

    with connected(will_solve=True, must_last=output.detach or "webhook" in batch_fields) as service:
        kinds = service.client.kinds()
        requests = [typed_request(entry, kinds) for entry in entries]
        batch = submit_batch(service.client, requests, [entry.place for entry in entries], batch_fields)
        wait_and_print(service, batch, output)


def submit_batch(client: Client, requests: list[Json], places: list[str], batch_fields: Json) -> Batch:
    """Submit a batch. A request that is refused is named by its place, such as a line of a file."""
    try:
        with _submitting():
            return client.submit_batch(requests, **batch_fields)
    except ApiError as refusal:
        faults = [(found, error) for error in refusal.errors if (found := JOB_POINTER.fullmatch(error["pointer"]))]
        if not faults:
            raise
        lines = []
        for found, error in faults:
            position, field_name = int(found[1]), found[2]
            detail = _with_commands(error["detail"], requests[position])
            lines.append(": ".join(filter(None, (places[position], field_name, detail))))
        raise BadInput(*lines, "Nothing was submitted.") from None


def wait_and_print(service: Service, subject: Job | Batch, output: OutputOptions) -> None:
    """Wait for a job or a batch, and print or save its result. Work that did not succeed fails the command."""
    if output.detach:
        print_json(subject.json) if output.as_json else print(subject.id)
        say(f"The {noun(subject)} is submitted. Follow it with: bezzel jobs watch {subject.id}", style="dim")
    elif isinstance(done := follow(service, subject, _early_download(service.client, subject, output)), Job):
        _deliver_job(service.client, done, output)
    else:
        _deliver_batch(service.client, done, output)


def _early_download(client: Client, subject: Job | Batch, output: OutputOptions) -> Callable[..., Job] | None:
    if output.file and isinstance(subject, Job) and formats_of(client.kind_of(subject)):
        return partial(client.prefetch, path=output.file, **output.query)
    return None


def _deliver_job(client: Client, job: Job, output: OutputOptions) -> None:
    if output.as_json:
        print_json(job.json)
    if job.state != "succeeded":
        raise JobFailed(job)
    if not output.as_json:
        print_result(client, job, output.query, in_brief=output.file is not None)
    if output.file:
        save_result(client, job, output.file, **output.query)


def _deliver_batch(client: Client, batch: Batch, output: OutputOptions) -> None:
    wants_lists = output.lists or (output.file is not None and format_of(output.file) == "parquet")
    pipes_lists = wants_lists and not (output.file or output.as_json or is_terminal())
    if output.file and not wants_lists:
        save_table(client, batch, output.file)
    # The jobs are read after the table is saved, so one that had expired by then is sure to fail the command.
    jobs = members_of(client, batch)
    if output.as_json:
        print_json([job.json for job in jobs])
    elif not pipes_lists:
        print_results(client, jobs)
    require_success(batch, jobs)
    if output.file and wants_lists:
        download(client, batch, output.file, output.query)
    elif pipes_lists:
        for job in jobs:
            assert isinstance(job, Job)
            print_result(client, job, output.query, in_brief=False)


def require_success(batch: Batch, jobs: Sequence[Member]) -> None:
    """Fail the command unless every job of the batch has succeeded, and is still there."""
    endings = Counter(job.state for job in jobs if job.state != "succeeded")
    if not endings:
        return
    how = ", ".join(f"{count:,} {state}" for state, count in endings.items())
    lines = [f"{endings.total():,} of {len(jobs):,} jobs have no result: {how}."]
    if any(map(_can_be_resumed, jobs)):
        lines.append(f"To continue them: bezzel jobs resume {batch.id}")
    raise Failure(*lines)


def _can_be_resumed(job: Member) -> bool:
    """Say whether a resume could give a job its result. One whose stored problem is damaged has an empty `spec`."""
    return isinstance(job, Job) and job.state != "succeeded" and bool(job.spec)


@contextmanager
def _submitting() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say_after_interrupt("The request may have been accepted already. To find out: bezzel jobs list")
        raise


def _with_commands(detail: str, request: Json) -> str:
    """Replace a refusal's advice to submit another kind of job with the command that does so."""
    for kind, command in SUGGESTED_COMMANDS.items():
        detail = detail.replace(f"submit {kind}.", f"run: {command.format(n=request.get('n'))}")
    return detail
