"""The commands for stored jobs and batches."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from bezzel.cli import options
from bezzel.cli.checking.commands import Notation
from bezzel.cli.exits import BadInput
from bezzel.cli.help import Sections, examples
from bezzel.cli.options import AsJson, Base, Detach, Timeout, given

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Id = Annotated[str, Argument(metavar="ID", help="Of a job or a batch.")]
ExactLabel = Annotated[str | None, Option(metavar="TEXT", help="Exactly this label.")]
Search = Annotated[str | None, Option(metavar="TEXT", help="Labels that contain this, in any letter case.")]
Ids = Annotated[list[str], Argument(metavar="ID...", help="Of jobs or batches.")]

app = Typer(
    cls=Sections,
    no_args_is_help=True,
    help="List, show, watch, cancel, resume, delete, prune and export jobs.",
    epilog=examples(
        ("jobs list --state running", "what is going on"),
        ("jobs watch ID", "come back to a job or a batch"),
        ("jobs export ID -o all.npy", "save its result"),
    ),
)


def _number(help: str, least: int = 0) -> object:
    return Option(min=least, metavar="NUMBER", help=help)


@app.command("list", epilog=examples(("jobs list --kind queens.count --limit 100", "the last hundred counts")))
def list_jobs(
    state: Annotated[
        State | None, Option(metavar="NAME", help="queued, running, succeeded, failed or cancelled.")
    ] = None,
    kind: Annotated[str | None, Option(metavar="NAME", help="Such as queens.count.")] = None,
    label: ExactLabel = None,
    search: Search = None,
    batch: Annotated[str | None, Option(metavar="ID", help="The jobs of one batch.")] = None,
    limit: Annotated[int, _number("At most so many.", least=1)] = 20,
    as_json: AsJson = False,
) -> None:
    """List your jobs, newest first."""
    from bezzel.cli.jobs import stored

    stored.list_jobs(given(state=state, kind=kind, label=label, q=search, batch_id=batch), limit, as_json)


@app.command(epilog=examples(("jobs show ID --json", "as the API gives it")))
def show(id: Id, as_json: AsJson = False) -> None:
    """Show a job or a batch as it is now."""
    from bezzel.cli.jobs import stored

    stored.show(id, as_json)


@app.command(epilog=examples(("jobs watch ID -o all.csv", "wait, then save the result")))
def watch(
    id: Id, output: Annotated[Path | None, options.output("its extension says")] = None, as_json: AsJson = False
) -> None:
    """Wait for a job or a batch, and print its result."""
    from bezzel.cli.jobs import stored
    from bezzel.cli.submitting.running import Wishes

    stored.watch(id, Wishes(as_json, output=output))


@app.command(epilog=examples(("jobs cancel ID", "finished shards are kept for a resume")))
def cancel(ids: Ids, as_json: AsJson = False) -> None:
    """Stop jobs or batches."""
    from bezzel.cli.jobs import stored

    stored.cancel(ids, as_json)


@app.command(epilog=examples(("jobs resume ID --timeout 3600", "give it more time")))
def resume(
    id: Id,
    timeout: Timeout = None,
    output: Annotated[Path | None, options.output("its extension says")] = None,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Continue what failed or was cancelled, and wait for it."""
    from bezzel.cli.jobs import stored
    from bezzel.cli.submitting.running import Wishes

    stored.resume(id, timeout, Wishes(as_json, detach, output))


@app.command(epilog=examples(("jobs delete ID ID", "and free their results")))
def delete(ids: Ids) -> None:
    """Delete jobs or batches."""
    from bezzel.cli.jobs import stored

    stored.delete(ids)


@app.command(
    epilog=examples(
        ("jobs prune --older-than 30d --dry-run", "see what would go"),
        ("jobs prune --state failed --search trial", "failed jobs with that in their label"),
    )
)
def prune(
    older_than: Annotated[str | None, Option(metavar="TIME", help="Done for so long, such as 12h or 30d.")] = None,
    state: Annotated[
        Literal["succeeded", "failed", "cancelled"] | None,
        Option(metavar="NAME", help="succeeded, failed or cancelled."),
    ] = None,
    label: ExactLabel = None,
    search: Search = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be deleted.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete jobs that are done, by age, state or label."""
    from bezzel.cli.jobs import pruning

    age = options.read_seconds(older_than)
    pruning.prune(given(older_than_seconds=age, state=state, label=label, q=search), dry_run, as_json)


@app.command(
    epilog=examples(
        ("jobs export ID -o all.parquet --symmetry", "each with its class"),
        ("jobs export ID -o some.csv --sample 1000", "a uniform sample"),
        ("jobs export ID -o board.png --index 41", "one solution"),
        ("jobs export ID -o run.csv --prefix 1,3", "those that begin so"),
        ("jobs export ID --to sqlite:///q.db --table queens", "into your own database"),
        ("jobs export ID --format csv | gzip", "to stdout"),
    )
)
def export(
    id: Annotated[str, Argument(metavar="ID", help="Of a batch, or of a job that has succeeded unless --partial.")],
    output: Annotated[Path | None, options.output(".csv, .ndjson, .npy, .parquet, .txt, .svg or .png")] = None,
    format: Annotated[str | None, Option(metavar="NAME", help="Write to stdout instead, in such a format.")] = None,
    to: Annotated[str | None, Option(metavar="URL", help="Load a list into SQLite or PostgreSQL instead,")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="as a new table,")] = None,
    replace: Annotated[bool, Option("--replace", help="or in place of the table of that name.")] = False,
    prefix: Annotated[str | None, Option(metavar="COLUMNS", help="Only solutions that begin so, as in 1,3.")] = None,
    partial: Annotated[bool, Option("--partial", help="Take what an unfinished list has stored so far.")] = False,
    offset: Annotated[int | None, _number("Skip so many solutions.")] = None,
    limit: Annotated[int | None, _number("At most so many.", least=1)] = None,
    sample: Annotated[int | None, _number("So many, chosen at random.", least=1)] = None,
    seed: Annotated[int | None, _number("Of the sample.")] = None,
    index: Annotated[int | None, _number("The solution to draw as a picture.")] = None,
    notation: Annotated[
        Notation | None, Option(metavar="NAME", help="columns, matrix, rows, algebraic or squares.")
    ] = None,
    symmetry: options.Symmetry = False,
    pixels: options.Pixels = None,
    coordinates: options.Coordinates = False,
    top: Annotated[int | None, _number("A window of a tiled board: its first row,")] = None,
    left: Annotated[int | None, _number("its first column,")] = None,
    height: Annotated[int | None, _number("its rows", least=1)] = None,
    width: Annotated[int | None, _number("and its columns.", least=1)] = None,
    base: Base = None,
) -> None:
    """Save a job's solutions or board, or a batch's results. Run again, it resumes."""
    from bezzel.cli.jobs import stored

    query = given(offset=offset, limit=limit, sample=sample, seed=seed, index=index, prefix=prefix)
    query |= given(top=top, left=left, height=height, width=width)
    query |= given(notation=notation, base=base, size=pixels)
    query |= given(partial=partial or None, symmetry=symmetry or None, coordinates=coordinates or None)
    if sum(map(bool, (output, format, to))) != 1:
        raise BadInput("Give one of -o FILE, whose extension is the format, --format NAME for stdout, or --to URL.")
    if to:
        stored.load(id, to, table or "", replace, query)
    elif table or replace:
        raise BadInput("--table and --replace go with --to URL.")
    else:
        stored.export(id, output, format, query)


@app.command(epilog=examples(("jobs ledger ID -o ledger.ndjson", "for `bezzel referee` to check")))
def ledger(
    id: Annotated[str, Argument(metavar="ID", help="Of a job.")],
    output: Annotated[Path | None, options.output("JSON Lines")] = None,
) -> None:
    """Print each shard's range, subtotal, worker and version."""
    from bezzel.cli.jobs import stored

    stored.ledger(id, output)
