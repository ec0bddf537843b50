"""`bezzel status` and `bezzel batches`."""

from typing import Annotated

from typer import Option, Typer

from bezzel.cli import options
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import PANEL, Search
from bezzel.cli.options import AsJson
from bezzel.cli.service.connection import connected
from bezzel.cli.views.tables import print_batches, print_columns, print_fields, print_newest, seconds_cell
from bezzel.cli.views.terminal import print_json, tell
from bezzel.client.records import Json

app = Typer()


@app.command(rich_help_panel=PANEL, epilog=examples(("status", "is anything running?")))
def status(as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Show the workers, what they are running, and your jobs by state."""
    with connected() as service:
        totals = service.client.status()
        running = [{"worker": each["name"]} | shard for each in service.client.workers() for shard in each["running"]]
        if as_json:
            print_json(totals | {"running": running})
            return
        print_fields([*((name, totals[name]) for name in ("workers", "slots", "busy_slots")), *totals["jobs"].items()])
        if running:
            tell("")
            _print_running(running)


def _print_running(shards: list[Json]) -> None:
    print_columns(
        {
            "worker": [shard["worker"] for shard in shards],
            "job": [shard["job_id"] or "(another key's)" for shard in shards],
            "shard": ["" if shard["shard"] is None else str(shard["shard"]) for shard in shards],
            "time": [seconds_cell(shard["seconds"]) for shard in shards],
        }
    )


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(("batches --not-done", "those that are still going"), ("batches --search lesson", "by label")),
)
def batches(
    search: Search = None,
    done: Annotated[bool | None, Option("--done/--not-done", help="Only those that are done, or are not.")] = None,
    limit: Annotated[int, options.number("At most so many.", least=1)] = 20,
    as_json: AsJson = False,
) -> None:
    """List your batches, newest first."""
    with connected() as service:
        found = list(service.client.batches(q=search, done=done, limit=limit + 1))
        print_newest(found, limit, as_json, print_batches, if_none="No batch matches.")
