"""The `bezzel` command.

Each command is declared in the module that implements it. So that `--help` stays instant, no module that is loaded here
imports httpx, Rich or `services` at its top: the few functions that need them import them when they run.
"""

import sys

import typer

from bezzel.cli.checking import commands as checking
from bezzel.cli.checking import referee
from bezzel.cli.exits import ending_tidily
from bezzel.cli.help import Sections, examples
from bezzel.cli.jobs import control, events, exporting, finding, overview, reading
from bezzel.cli.service import commands as service
from bezzel.cli.submitting import any_kind, comparing, counting, listing, solving

HELP = """Solve N-queens and L-tromino tiling.

Commands use the service at BEZZEL_URL, with BEZZEL_API_KEY. If there is no BEZZEL_URL and no
`bezzel serve`, they run a service of their own for as long as they need it.
"""

app = typer.Typer(
    help=HELP,
    cls=Sections,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # loading Rich would double the time that `--help` takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=examples(
        ("count 4..18", "totals, unique counts and times"),
        ("enumerate 12 -o all.csv", "save every solution"),
        ("solve 8 --fixed b4", "complete a board"),
        ("tile 8 --missing 0,1", "draw a tiling"),
        ("check all.csv", "check a board or a list"),
        ("--version", "which release this is"),
    ),
)
jobs = typer.Typer(
    cls=Sections,
    no_args_is_help=True,
    help="List, watch, change, export and delete jobs.",
    epilog=examples(
        ("jobs list --state running", "what is going on"),
        ("jobs watch ID", "come back to a job or a batch"),
        ("jobs export ID -o all.npy", "save its result"),
    ),
)
for commands in reading.app, control.app, exporting.app:
    jobs.add_typer(commands)

for commands in counting.app, listing.app, solving.app, comparing.app, any_kind.app, checking.app:
    app.add_typer(commands)
app.add_typer(jobs, name="jobs", rich_help_panel=finding.PANEL)
for commands in overview.app, events.app, referee.app, service.app:
    app.add_typer(commands)


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # as an option of Typer's, it would load pydantic before any command's `--help`
        from importlib.metadata import version

        print(f"bezzel {version('bezzel')}")
        sys.exit()
    with ending_tidily():
        app(prog_name="bezzel")
