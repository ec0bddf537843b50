"""The commands for hearing when work is done."""

import json
from typing import Annotated

from typer import Option, Typer

from bezzel.cli.help import examples

PANEL = "Work with stored jobs"
COLUMNS = ("cursor", "created_at", "type", "job_id", "batch_id")

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(("events --after now --follow", "as they happen"), ("events --after 120 --json", "go on later")),
)
def events(
    after: Annotated[str | None, Option(metavar="CURSOR", help="Only later ones. `now` skips the past.")] = None,
    follow: Annotated[bool, Option("--follow", "-f", help="Keep waiting for more.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Print the endings of your jobs and batches, oldest first."""
    from bezzel.cli.service.connection import connected

    with connected(will_solve=follow) as service:
        for position, event in enumerate(service.client.events(after, follow=follow)):
            if not (position or as_json):
                print(*COLUMNS, sep="\t")
            print(json.dumps(event) if as_json else "\t".join(event[name] or "" for name in COLUMNS), flush=True)


@app.command(rich_help_panel=PANEL, epilog=examples(("webhook-secret", "give it to your receiver")))
def webhook_secret() -> None:
    """Print the secret that signs your webhooks."""
    from bezzel.cli.service.connection import connected

    with connected() as service:
        print(service.client.webhook_secret())
