"""`bezzel jobs export` and `bezzel jobs ledger`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from bezzel.cli import options
from bezzel.cli.checking.commands import Notation
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import find
from bezzel.cli.options import Base, given, number
from bezzel.cli.saving import PARTIAL_WARNING, download, require_savable, require_writable, save_pieces, save_result
from bezzel.cli.service.connection import connected
from bezzel.cli.views.progress import spinner
from bezzel.cli.views.terminal import is_terminal, print_file, say
from bezzel.cli.views.wording import batch_counts, counted
from bezzel.client.formats import format_of
from bezzel.client.records import Batch, Job, Json

if TYPE_CHECKING:
    from bezzel import Client

BINARY_FORMATS = ("npy", "parquet", "png")

app = Typer()


@app.command(
    epilog=examples(
        ("jobs export ID -o all.parquet --symmetry", "each with its class"),
        ("jobs export ID -o some.csv --sample 1000", "a uniform sample"),
        ("jobs export ID -o board.png --index 41", "one solution"),
        ("jobs export ID -o run.csv --prefix 1,3", "those that begin so"),
        ("jobs export ID --to sqlite:///q.db --table queens", "into your own database"),
        ("jobs export ID --format csv | gzip", "to stdout"),
        ("jobs export BATCH -o all.csv --solutions", "every list of a batch"),
    )
)
def export(
    id: Annotated[str, Argument(metavar="ID", help="Of a batch, or of a job that has succeeded unless --partial.")],
    output: Annotated[Path | None, options.output()] = None,
    format: Annotated[str | None, Option(metavar="NAME", help="Write to stdout instead, in such a format.")] = None,
    to: Annotated[str | None, Option(metavar="URL", help="Load a list into SQLite or PostgreSQL instead,")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="as a new table,")] = None,
    replace: Annotated[bool, Option("--replace", help="or in place of the table of that name.")] = False,
    solutions: Annotated[bool, Option("--solutions", help="Of a batch: its lists, not its table of results.")] = False,
    prefix: Annotated[str | None, Option(metavar="COLUMNS", help="Only solutions that begin so, as in 1,3.")] = None,
    partial: Annotated[bool, Option("--partial", help="Take what an unfinished list has stored so far.")] = False,
    offset: Annotated[int | None, number("Skip so many solutions.")] = None,
    limit: Annotated[int | None, number("At most so many.", least=1)] = None,
    sample: Annotated[int | None, number("So many, chosen at random.", least=1)] = None,
    seed: Annotated[int | None, number("Of the sample.")] = None,
    index: Annotated[int | None, number("The solution to draw as a picture.")] = None,
    notation: Annotated[
        Notation | None, Option(metavar="NAME", help="columns, matrix, rows, algebraic or squares.")
    ] = None,
    symmetry: options.Symmetry = False,
    pixels: options.Pixels = None,
    coordinates: options.Coordinates = False,
    top: Annotated[int | None, number("A window of a tiled board: its first row,")] = None,
    left: Annotated[int | None, number("its first column,")] = None,
    height: Annotated[int | None, number("its rows", least=1)] = None,
    width: Annotated[int | None, number("and its columns.", least=1)] = None,
    base: Base = None,
) -> None:
    """Save a job's solutions or board, or a batch's results or lists. Run again, it resumes."""
    query = given(offset=offset, limit=limit, sample=sample, seed=seed, index=index, prefix=prefix)
    query |= given(top=top, left=left, height=height, width=width)
    query |= given(notation=notation, base=base, size=pixels)
    query |= given(partial=partial or None, symmetry=symmetry or None, coordinates=coordinates or None)
    if sum(map(bool, (output, format, to))) != 1:
        raise BadInput("Give one of -o FILE, whose extension is the format, --format NAME for stdout, or --to URL.")
    if to:
        _load(id, to, table or "", replace, query)
        return
    if table or replace:
        raise BadInput("--table and --replace go with --to URL.")
    if output:
        require_writable(output)
    elif format in BINARY_FORMATS and is_terminal():
        raise BadInput(f"{format} is not text, so it would garble the terminal. Use -o FILE, or a pipe.")
    format = format_of(output) if output else str(format)
    with connected() as service:
        subject = find(service.client, id)
        if isinstance(subject, Job):
            _export_job(service.client, _readable(subject, query), output, format, query)
        elif solutions or format == "parquet":
            _export_lists(service.client, subject, output, format, query)
        else:
            _export_results(service.client, subject, output, format, query)


def _export_job(client: "Client", job: Job, output: Path | None, format: str, query: Json) -> None:
    if output:
        require_savable(output, client.kind_of(job), query.get("index"))
        save_result(client, job, output, **query)
    else:
        print_file(client.export(job, format, **query))
        _warn_if_partial(job)


def _export_lists(client: "Client", batch: Batch, output: Path | None, format: str, query: Json) -> None:
    _refuse_options_of_a_job(query.keys() - {"base"})
    if output:
        download(client, batch, output, query)
    else:
        print_file(client.export(batch, format, **query))


def _export_results(client: "Client", batch: Batch, output: Path | None, format: str, query: Json) -> None:
    _refuse_options_of_a_job(query)
    _write(client.batch_results(batch, format), output)
    if not batch.done:
        say(f"The batch is not done yet: {batch_counts(batch)}.")
    elif deleted := batch.counts["deleted"]:
        say(f"The results of {counted(deleted, 'job')} are missing: their state is `deleted`.", style="yellow")


def _refuse_options_of_a_job(names: Iterable[str]) -> None:
    if name := min(names, default=None):
        raise BadInput(f"--{name} is for one job's result, and this is a batch. Remove it, or give a job's id.")


def _load(job_id: str, url: str, table: str, replace: bool, query: Json) -> None:
    from bezzel.cli.jobs.loading import Target, load_table  # psycopg is slow to import

    target = Target(url, table, replace)
    target.require_valid()
    with connected() as service:
        if isinstance(subject := find(service.client, job_id), Batch):
            raise BadInput("--to loads one job's list, and this is a batch. `bezzel jobs show` lists its jobs.")
        job = _readable(subject, query)
        if "solutions" not in service.client.kind_of(job)["links"]:
            raise BadInput(f"--to loads a list of solutions, and a {job.kind} job has none.")
        with spinner(f"Loading {table}"):
            rows = load_table(target, service.client.export(job, "csv", indexed=True, **query))
    say(f"Loaded {counted(rows, 'row')} into {target.name}.")
    _warn_if_partial(job)


def _readable(job: Job, query: Json) -> Job:
    if not job.done and not query.get("partial"):
        cures = f"Wait for it with `bezzel jobs watch {job.id}`, or take a list's beginning with --partial."
        raise BadInput(f"The job is still {job.state}. {cures}")
    return job


def _warn_if_partial(job: Job) -> None:
    if job.state != "succeeded":
        say(PARTIAL_WARNING, style="yellow")


@app.command(epilog=examples(("jobs ledger ID -o ledger.ndjson", "for `bezzel referee` to check")))
def ledger(
    id: Annotated[str, Argument(metavar="ID", help="Of a job.")],
    output: Annotated[Path | None, options.output(["ndjson"])] = None,
) -> None:
    """Print each shard's range, subtotal, worker and version."""
    if output:
        require_writable(output)
    with connected() as service:
        _write(service.client.ledger(id), output)


def _write(pieces: Iterable[bytes], output: Path | None) -> None:
    if output:
        save_pieces(pieces, output)
    else:
        print_file(pieces)
