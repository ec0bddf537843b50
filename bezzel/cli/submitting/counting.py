"""The command that counts the solutions of N-queens."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import (
    AsJson,
    Base,
    Blocked,
    Detach,
    Fixed,
    Fresh,
    Keep,
    Label,
    Priority,
    Timeout,
    Torus,
    Webhook,
    board_fields,
    given,
    job_fields,
    queue_fields,
)
from bezzel.cli.submitting.solving import PANEL

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("count 4..18", "a table"),
        ("count 14 --fixed b4 --blocked 0,0", "completions of a board"),
        ("count 14 --method backtracking", "confirm it by another method"),
        ("count 1..18 -o b000170.txt", "an OEIS b-file"),
        ("count 23 --torus", "with diagonals that wrap"),
        ("count 21 --detach", "come back to it later"),
        ("count 28 --sample 20", "project the count and its cost"),
    ),
)
def count(
    sizes: Annotated[list[str], Argument(metavar="SIZES...", help="Board sizes, such as 8 or 4..18.")],
    fixed: Fixed = None,
    blocked: Blocked = None,
    torus: Torus = False,
    method: Annotated[
        str | None, Option(metavar="NAME", help="auto, join, backtracking or dynamic; or on a torus, symmetry.")
    ] = None,
    part: Annotated[int | None, Option(metavar="NUMBER", help="Count only this part, from 0.")] = None,
    parts: Annotated[int | None, Option(metavar="COUNT", help="How many parts the count is cut into.")] = None,
    sample: Annotated[int | None, Option(min=2, metavar="COUNT", help="Project from so many random parts.")] = None,
    seed: Annotated[int | None, Option(metavar="NUMBER", help="The same seed draws the same parts.")] = None,
    audit: Annotated[float | None, Option(metavar="SHARE", help="Run this share of the shards twice, 0 to 1.")] = None,
    output: Annotated[Path | None, options.output(".csv, .json, .ndjson, or .txt for an OEIS b-file")] = None,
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
    """Count the solutions of N-queens."""
    from bezzel.cli.files.fields import Entry
    from bezzel.cli.submitting.projection import sample_count
    from bezzel.cli.submitting.running import Wishes, run_batch, run_job

    fields = board_fields(fixed, blocked, torus) | job_fields(base, label, timeout, fresh)
    fields |= given(method=method, part=part, parts=parts, audit=audit) | queue_fields(priority, keep)
    requests = [{"kind": "queens.count", "n": n} | fields for n in options.read_sizes(sizes)]
    if sample:
        if len(requests) > 1 or part is not None or output or detach or webhook:
            raise BadInput("--sample takes one size, draws its own parts and prints its result. Add --json for a file.")
        sample_count(requests[0], sample, seed, as_json)
    elif seed is not None:
        raise BadInput("--seed only draws the parts of a sample. Add --sample, or remove it.")
    elif len(sizes) == 1 and sizes[0].isdecimal():
        run_job(requests[0] | given(webhook=webhook), Wishes(as_json, detach, output))
    else:
        entries = [Entry(f"n={request['n']}", request) for request in requests]
        run_batch(entries, Wishes(as_json, detach, output), webhook)
