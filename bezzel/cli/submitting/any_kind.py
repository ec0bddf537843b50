"""`bezzel run`, `batch`, `estimate` and `kinds`, which serve every kind of job by what the service says of it."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, Base, BatchOptions, Detach, JobOptions, given
from bezzel.cli.service.connection import connected
from bezzel.cli.submitting.running import BATCH_FORMATS, OutputOptions, run_batch, run_job, typed
from bezzel.cli.submitting.solving import PANEL
from bezzel.cli.views.tables import print_fields, print_kinds
from bezzel.cli.views.terminal import is_terminal, print_json, say
from bezzel.cli.views.wording import file_size, long_duration
from bezzel.client.records import Json

Kind = Annotated[str, Argument(metavar="KIND", help="`bezzel kinds` lists them, with their fields.")]
Fields = Annotated[list[str] | None, Argument(metavar="[FIELD=VALUE]...", help="The request's fields.")]

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("run queens.count n=12 fixed=b4", "fields as the API names them"),
        ("run tiling.solve size=8 missing=0,1 -o floor.svg", "save the result"),
    ),
)
@options.with_option_groups
def run(
    kind: Kind,
    fields: Fields = None,
    *,
    output: Annotated[Path | None, options.output()] = None,
    job: JobOptions,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Run a job of any kind."""
    run_job(_request(kind, fields, job.fields()), OutputOptions(as_json, detach, output))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("batch jobs.csv", "a header row such as kind,n,label, then one job a row"),
        ("batch jobs.jsonl -o results.csv", "save the table of results"),
    ),
)
@options.with_option_groups
def batch(
    file: Annotated[Path, Argument(metavar="FILE", help="Job requests as JSON, JSON Lines or CSV; - for stdin.")],
    *,
    output: Annotated[Path | None, options.output(BATCH_FORMATS, "A .parquet file holds every list.")] = None,
    own: BatchOptions,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Run all the jobs in a file.

    The label and metadata are the batch's own. The priority and time to keep are for the jobs that give none.
    """
    from bezzel.cli.files.requests import read_jobs

    shown = OutputOptions(as_json, detach, output, BATCH_FORMATS, inputs=[file])
    run_batch(read_jobs(file), own.fields(), shown)


@app.command(rich_help_panel=PANEL, epilog=examples(("estimate queens.enumerate n=18", "its time and size")))
def estimate(kind: Kind, fields: Fields = None, base: Base = None, as_json: AsJson = False) -> None:
    """Estimate what a job would cost, without running it."""
    request = _request(kind, fields, given(base=base))
    with connected() as service:
        cost = service.client.estimate(**typed(request, service.client.kinds()))
        if as_json:
            print_json(cost)
            return
        print_fields(list((_in_words(cost) if is_terminal() else cost).items()))
        say("These figures are estimates. Nothing was run.", style="dim")


def _in_words(cost: Json) -> Json:
    limits = f"{long_duration(cost['max_job_cpu_seconds'])} and {file_size(cost['max_job_bytes'])}"
    return {
        "solutions": None if cost["solutions"] is None else f"about {Decimal(cost['solutions']):.3g}",
        "cpu time": f"about {long_duration(cost['cpu_seconds'])}",
        "storage": f"about {file_size(cost['stored_bytes'])}" if cost["stored_bytes"] else None,
        "budget": f"{'within' if cost['within_budget'] else 'over'} this service's limits of {limits}",
    }


@app.command(rich_help_panel=PANEL, epilog=examples(("kinds", "a table"), ("kinds --json", "with their schemas")))
def kinds(as_json: AsJson = False) -> None:
    """List the kinds of job, and their fields."""
    with connected() as service:
        described = list(service.client.kinds().values())
        print_json(described) if as_json else print_kinds(described)


def _request(kind: str, fields: list[str] | None, from_options: Json) -> Json:
    """Join FIELD=VALUE arguments, whose types only the service knows, with the fields that options gave."""
    from bezzel.cli.files.cells import Cell

    request = {"kind": Cell(kind)} | from_options
    for name, text in options.read_pairs(fields or (), example="n=8").items():
        if name in request:
            raise BadInput(f"{name} is given twice. Keep one.")
        request[name] = Cell(text, decimal_mark=".")
    return request
