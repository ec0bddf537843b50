"""Checks the file that `-o` names, and saves a result in it."""

from __future__ import annotations

import json
import os
import shlex
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bezzel.cli.exits import BadInput, Failure
from bezzel.cli.members import Member, members_of
from bezzel.cli.views.progress import Bar, bars
from bezzel.cli.views.terminal import say, say_after_interrupt
from bezzel.cli.views.wording import file_size
from bezzel.client.drafts import replacing
from bezzel.client.errors import Unreachable
from bezzel.client.formats import format_of, formats_of, require_format, require_one_of
from bezzel.client.records import Batch, Job, Json

if TYPE_CHECKING:
    from bezzel import Client

TABLE_FORMATS = ("csv", "json", "ndjson")
B_FILE = "txt"
B_FILE_RULE = "A .txt file is an OEIS b-file, which holds exact counts that differ only in n, with no gaps. Use .csv."
PARTIAL_WARNING = "The job has not succeeded, so this is only the beginning of its list."


def require_savable(path: Path, kind: Json, index: int | None = None) -> None:
    """Refuse a format that the kind does not offer. A kind that offers no file is saved as a table."""
    if formats_of(kind):
        require_format(kind, format_of(path), index)
    else:
        require_one_of([*TABLE_FORMATS, B_FILE], format_of(path), "A table of results")


def require_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that cannot be written, or that the command reads under any name. An input of - is stdin."""
    if path.exists() and not path.is_file():
        raise BadInput(f"Cannot save to {path}: it is not a plain file. Choose another name.")
    if any(_is_same_file(path, source) for source in inputs):
        raise BadInput(f"Cannot save to {path}: it is this command's input, which would be lost. Choose another name.")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise BadInput(f"Cannot save to {path}: {error.strerror}. Choose a folder that you can write to.") from None


def _is_same_file(path: Path, source: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.stat())
    return False


def save_result(client: Client, job: Job, path: Path, **options: Any) -> None:
    if options.get("partial"):
        download(client, job, path, options)
    elif not formats_of(client.kind_of(job)):
        save_table(client, job, path)
    elif job.result.get("solvable") is False:
        raise Failure(f"There is no solution to save, so {path} was not written.")
    else:
        download(client, job, path, options)


def download(client: Client, subject: Job | Batch, path: Path, options: Json) -> None:
    """Save a job's result or a batch's lists, with a progress bar."""

    def show(size: int, fraction: float | None) -> None:
        shown.show([Bar(path.name, fraction, file_size(size), is_steady=True)])

    try:
        with bars() as shown:
            saved = client.download(subject, path, on_progress=show, **options)
    except (KeyboardInterrupt, Unreachable):
        export = f"bezzel jobs export {subject.id}{' --solutions' * isinstance(subject, Batch)}"
        again = "run this command again" if options else f"{export} -o {shlex.quote(str(path))}"
        say_after_interrupt(f"{path} was not saved.", f"  Resume the download:  {again}")
        raise
    _say_saved(saved)
    if saved.name != path.name:
        say(PARTIAL_WARNING, style="yellow")


def save_pieces(pieces: Iterable[bytes], path: Path) -> None:
    with replacing(path) as file:
        file.writelines(pieces)
    _say_saved(path)


def save_table(client: Client, subject: Job | Batch, path: Path) -> None:
    """Save a line for each job. The CSV is the service's own."""
    if (format := format_of(path)) == "csv":
        save_pieces(client.batch_results(subject, "csv"), path)
        return
    jobs = [subject] if isinstance(subject, Job) else members_of(client, subject)
    if format == "json":
        save_pieces([f"{json.dumps([job.json for job in jobs], indent=2)}\n".encode()], path)
    elif format == "ndjson":
        save_pieces((f"{json.dumps(job.json)}\n".encode() for job in jobs), path)
    else:
        save_pieces([_as_b_file(jobs).encode()], path)


def _as_b_file(members: Sequence[Member]) -> str:
    """Write the OEIS's format: a line "n count" for each of a run of sizes."""
    jobs = [job for job in members if isinstance(job, Job) and job.state == "succeeded"]
    if len(jobs) < len(members):
        raise Failure("Not every job succeeded, so no b-file was written. `bezzel jobs list` shows which did not.")
    is_one_sequence = len({(job.kind, str(job.spec | {"n": None})) for job in jobs}) == 1
    if not (is_one_sequence and all(map(_counts_every_solution, jobs))):
        raise BadInput(B_FILE_RULE)
    counts = {job.spec["n"]: job.result["count"] for job in jobs}
    if has_gaps(counts):
        raise BadInput(B_FILE_RULE)
    return "".join(f"{n} {counts[n]}\n" for n in sorted(counts))


def _counts_every_solution(job: Job) -> bool:
    """Tell an exact count or a complete list from an estimate, a part, a sample or a list with a limit."""
    result = job.result
    return "n" in job.spec and "count" in result and ("count_text" in result or result.get("complete", False))


def has_gaps(sizes: Iterable[int]) -> bool:
    distinct = set(sizes)
    return max(distinct) - min(distinct) >= len(distinct)


def _say_saved(path: Path) -> None:
    say(f"Saved {path} ({file_size(path.stat().st_size)}).")
