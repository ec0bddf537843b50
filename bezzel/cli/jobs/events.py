"""`bezzel events` and `bezzel webhook-secret`, for hearing when work is done."""

import json
from typing import Annotated

from typer import Option, Typer

from bezzel.cli.exits import as_text
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import PANEL
from bezzel.cli.service.connection import connected
from bezzel.cli.views.terminal import say

COLUMNS = ("cursor", "created_at", "type", "job_id", "batch_id", "kind", "label", "headline")

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("events --after now --follow", "as they happen"),
        ("events --type job.failed --type batch.done", "only these"),
        ("events --after CURSOR --json", "go on from where you stopped"),
    ),
)
def events(
    after: Annotated[str | None, Option(metavar="CURSOR", help="Only later ones. `now` skips the past.")] = None,
    types: Annotated[
        list[str] | None, Option("--type", metavar="NAME", help="Such as job.failed or batch.done. Repeatable.")
    ] = None,
    follow: Annotated[bool, Option("--follow", "-f", help="Keep waiting for more.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Print the endings of your jobs and batches, oldest first."""
    with connected(will_solve=follow) as service:
        for position, event in enumerate(service.client.events(after, follow=follow, type=types)):
            if not (position or as_json):
                print(*COLUMNS, sep="\t")
            cells = (as_text(event[name] or "") for name in COLUMNS)
            print(json.dumps(event) if as_json else "\t".join(cells), flush=True)


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(("webhook-secret", "give it to your receiver"), ("webhook-secret --rotate", "replace it")),
)
def webhook_secret(
    rotate: Annotated[bool, Option("--rotate", help="Make a new secret, and print that.")] = False,
) -> None:
    """Print the secret that signs your webhooks."""
    with connected() as service:
        print(service.client.rotate_webhook_secret() if rotate else service.client.webhook_secret())
        if rotate:
            say("For a day, deliveries are signed with the old secret too. Give receivers the new one by then.")
