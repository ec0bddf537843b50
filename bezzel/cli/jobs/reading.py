"""`bezzel jobs list` and `bezzel jobs show`."""

from typing import Annotated

from typer import Option, Typer

from bezzel.cli import options
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import ExactLabel, Id, Search, State, find
from bezzel.cli.members import members_of
from bezzel.cli.options import AsJson, given, read_time
from bezzel.cli.service.connection import connected
from bezzel.cli.views.tables import batch_details, print_details, print_jobs, print_newest
from bezzel.cli.views.terminal import print_json, say
from bezzel.cli.views.wording import batch_counts
from bezzel.client.records import Job

app = Typer()


@app.command(
    "list",
    epilog=examples(
        ("jobs list --kind queens.count --limit 100", "the last hundred counts"),
        ("jobs list --state failed --state cancelled --created-after 2h", "what went wrong lately"),
    ),
)
def list_jobs(
    state: Annotated[
        list[State] | None, Option(metavar="NAME", help="queued, running, succeeded, failed or cancelled. Repeatable.")
    ] = None,
    kind: Annotated[str | None, Option(metavar="NAME", help="Such as queens.count.")] = None,
    label: ExactLabel = None,
    search: Search = None,
    batch: Annotated[str | None, Option(metavar="ID", help="The jobs of one batch.")] = None,
    created_after: Annotated[
        str | None, Option(metavar="TIME", help="Such as 2026-03-01T14:30, or 2h for two hours ago.")
    ] = None,
    created_before: Annotated[str | None, Option(metavar="TIME", help="Written in the same way.")] = None,
    limit: Annotated[int, options.number("At most so many.", least=1)] = 20,
    as_json: AsJson = False,
) -> None:
    """List your jobs, newest first."""
    filters = given(state=state, kind=kind, label=label, q=search, batch_id=batch)
    filters |= given(created_after=read_time(created_after), created_before=read_time(created_before))
    if_none = "No job matches." if filters else "There are no jobs yet. Try: bezzel count 8"
    with connected() as service:
        print_newest(list(service.client.jobs(**filters, limit=limit + 1)), limit, as_json, print_jobs, if_none)


@app.command(epilog=examples(("jobs show ID --json", "as the API gives it")))
def show(id: Id, as_json: AsJson = False) -> None:
    """Show a job or a batch as it is now."""
    with connected() as service:
        subject = find(service.client, id)
        if as_json:
            print_json(subject.json)
        elif isinstance(subject, Job):
            print_details(subject)
        else:
            print_jobs(members_of(service.client, subject))
            say(f"Batch {subject.id}: {batch_counts(subject)}.")
            for line in batch_details(subject):
                say(f"  {line}")
