"""The commands that serve every kind of job, by what the service says of it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import (
    AsJson,
    Base,
    Detach,
    Fresh,
    Keep,
    Label,
    Priority,
    TableFile,
    Timeout,
    Webhook,
    job_fields,
    queue_fields,
)
from bezzel.cli.submitting.solving import PANEL

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("run queens.count n=12 fixed=b4", "fields as the API names them"),
        ("run tiling.solve size=8 missing=0,1 -o floor.svg", "save the result"),
    ),
)
def run(
    kind: Annotated[str, Argument(metavar="KIND", help="`bezzel kinds` lists them, with their fields.")],
    fields: Annotated[list[str] | None, Argument(metavar="[FIELD=VALUE]...", help="The request's fields.")] = None,
    output: Annotated[Path | None, options.output("any format that the kind offers")] = None,
    base: Base = None,
    label: Label = None,
    timeout: Timeout = None,
    fresh: Fresh = False,
    priority: Priority = None,
    keep: Keep = None,
    webhook: Webhook = None,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Run a job of any kind."""
    from bezzel.cli.files.cells import Cell
    from bezzel.cli.submitting.running import Wishes, run_job

    request = {"kind": Cell(kind)} | job_fields(base, label, timeout, fresh) | queue_fields(priority, keep, webhook)
    for field in fields or ():
        name, equals, text = field.partition("=")
        if not (name and equals):
            raise BadInput(f"{field!r} is not a field with its value. Write one such as n=8.")
        if name in request:
            raise BadInput(f"{name} is given twice. Keep one.")
        request[name] = Cell(text, decimal_mark=".")
    run_job(request, Wishes(as_json, detach, output))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("batch jobs.csv", "a header row such as kind,n,label, then one job a row"),
        ("batch jobs.jsonl -o results.csv", "save the table of results"),
    ),
)
def batch(
    file: Annotated[Path, Argument(metavar="FILE", help="Job requests as JSON, JSON Lines or CSV; - for stdin.")],
    output: TableFile = None,
    priority: Priority = None,
    keep: Keep = None,
    webhook: Webhook = None,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Run all the jobs in a file."""
    from bezzel.cli.files.job_lists import read_jobs
    from bezzel.cli.submitting.running import Wishes, run_batch

    run_batch(read_jobs(file), Wishes(as_json, detach, output), webhook, defaults=queue_fields(priority, keep))


@app.command(rich_help_panel=PANEL, epilog=examples(("kinds", "a table"), ("kinds --json", "with their schemas")))
def kinds(as_json: AsJson = False) -> None:
    """List the kinds of job, and their fields."""
    from bezzel.cli.service.connection import connected
    from bezzel.cli.views.tables import print_kinds
    from bezzel.cli.views.terminal import print_json

    with connected() as service:
        described = list(service.client.kinds().values())
        print_json(described) if as_json else print_kinds(described)
