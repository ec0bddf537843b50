"""Defines the commands that run the service and manage its keys. They import the server only when they run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bezzel.cli.views.wording import counted

if TYPE_CHECKING:
    from services.core.settings import Settings
    from services.jobs.context import Context

PANEL = "Run the service"

app = typer.Typer()
keys = typer.Typer(no_args_is_help=True, help="Create, list and revoke API keys.")
app.add_typer(keys, name="keys", rich_help_panel=PANEL)

Host = Annotated[str, typer.Option(help="The address to listen on. On any but loopback, clients need keys.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
DataDir = Annotated[Path | None, typer.Option(help="Where jobs are kept.", show_default="your user data folder")]
Concurrency = Annotated[int | None, typer.Option(min=1, help="Shards to run at once.", show_default="one a core")]


@contextmanager
def _settings(**flags: Any) -> Iterator["Settings"]:
    from bezzel.server.preflight import CannotStart, read_settings

    try:
        yield read_settings(**flags)
    except CannotStart as fault:
        print(fault, file=sys.stderr)
        raise typer.Exit(1) from None


@contextmanager
def _migrated_context(data_dir: Path | None) -> Iterator["Context"]:
    """Open the database. The one in the data folder is migrated first, but a cluster's only on request."""
    from bezzel.server.preflight import opened_database
    from services.jobs.broker.publisher import Publisher
    from services.jobs.context import Context
    from services.storage import schema

    with _settings(data_dir=data_dir) as settings, opened_database(settings) as database:
        (schema.require_current_schema if settings.database_url else schema.migrate)(database)
        yield Context(settings, database, Publisher(settings))


@app.command(rich_help_panel=PANEL)
def serve(
    host: Host = "127.0.0.1", port: Port = 8000, data_dir: DataDir = None, concurrency: Concurrency = None
) -> None:
    """Run the API and workers together. It needs no other server."""
    with _settings(data_dir=data_dir, concurrency=concurrency) as settings:
        from bezzel.server.roles import run_api

        run_api(settings, host, port, with_worker=True)


@app.command(rich_help_panel=PANEL)
def api(host: Host = "127.0.0.1", port: Port = 8000, data_dir: DataDir = None) -> None:
    """Run the API of a cluster."""
    with _settings(data_dir=data_dir) as settings:
        from bezzel.server.roles import run_api

        run_api(settings, host, port)


@app.command(rich_help_panel=PANEL)
def worker(concurrency: Concurrency = None, data_dir: DataDir = None) -> None:
    """Run a worker of a cluster."""
    with _settings(data_dir=data_dir, concurrency=concurrency) as settings:
        from bezzel.server.roles import run_worker

        run_worker(settings)


@app.command(rich_help_panel=PANEL)
def migrate(data_dir: DataDir = None) -> None:
    """Bring the database to this release's schema."""
    from bezzel.server.preflight import opened_database
    from services.storage import schema

    with _settings(data_dir=data_dir) as settings, opened_database(settings) as database:
        schema.migrate(database)
    print("The database is up to date.")


@keys.command("create")
def create_key(
    name: str,
    adopt: Annotated[bool, typer.Option("--adopt", help="Give it the jobs that were submitted with no key.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Print a new key. It cannot be shown again, and from now on every request needs a key."""
    from services.jobs import keys

    with _migrated_context(data_dir) as context:
        print(keys.create_key(context.database, name, adopt))


@keys.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """List the keys' names."""
    from services.jobs import keys

    with _migrated_context(data_dir) as context:
        for key in keys.list_keys(context.database):
            created = datetime.fromtimestamp(key.created_at, UTC)
            print(f"{key.name}\tcreated {created:%Y-%m-%d}\t{'revoked' if key.revoked_at else 'active'}")


@keys.command("revoke")
def revoke_key(
    name: str,
    cancel: Annotated[bool, typer.Option("--cancel", help="Also cancel its unfinished jobs.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Stop a key from working. Its jobs stay, for a new key of the same name."""
    from services.jobs import keys

    with _migrated_context(data_dir) as context:
        keys.revoke_key(context.database, name)
        print(f"Revoked {name}.", file=sys.stderr)
        unfinished = keys.count_unfinished_jobs(context.database, name)
        if not unfinished:
            return
        jobs = counted(unfinished, "unfinished job")
        if cancel:
            keys.cancel_unfinished_jobs(context, name)
            print(f"Cancelled its {jobs}.", file=sys.stderr)
        else:
            cure = f"To cancel its jobs, run `bezzel keys revoke {name} --cancel`."
            print(f"It has {jobs}, which will keep running. {cure}", file=sys.stderr)
