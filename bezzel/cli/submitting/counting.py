"""`bezzel count`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, Detach, JobOptions, given
from bezzel.cli.saving import B_FILE, B_FILE_RULE, TABLE_FORMATS, has_gaps
from bezzel.cli.submitting.boards import BoardOptions, SizesOrFile
from bezzel.cli.submitting.projection import project_count
from bezzel.cli.submitting.running import OutputOptions, run_boards
from bezzel.cli.submitting.solving import PANEL
from bezzel.client.formats import format_of

FORMATS = (*TABLE_FORMATS, B_FILE)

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
        ("count 50 --approximate", "an estimate, with its error"),
        ("count 28 --sample 20", "project the cost of an exact count"),
    ),
)
@options.with_option_groups
def count(
    sizes: SizesOrFile,
    *,
    board: BoardOptions,
    method: Annotated[
        str | None, Option(metavar="NAME", help="auto, join, backtracking or dynamic; or on a torus, symmetry.")
    ] = None,
    approximate: Annotated[bool, Option("--approximate", help="Estimate the count of an open board instead.")] = False,
    relative_error: Annotated[
        float | None, Option(metavar="SHARE", help="The standard error for --approximate to reach, such as 0.01.")
    ] = None,
    part: Annotated[int | None, Option(metavar="NUMBER", help="Count only this part, from 0.")] = None,
    parts: Annotated[int | None, Option(metavar="COUNT", help="How many parts the count is cut into.")] = None,
    sample: Annotated[int | None, Option(min=2, metavar="COUNT", help="Project from so many random parts.")] = None,
    seed: Annotated[int | None, Option(metavar="NUMBER", help="Of the draws of --sample or --approximate.")] = None,
    audit: Annotated[float | None, Option(metavar="SHARE", help="Run this share of the shards twice, 0 to 1.")] = None,
    output: Annotated[Path | None, options.output(FORMATS, "A .txt file is an OEIS b-file.")] = None,
    job: JobOptions,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Count the solutions of N-queens."""
    boards = board.read(sizes, job.base)
    exact_fields = given(method=method, part=part, parts=parts, audit=audit)
    if output and format_of(output) == B_FILE and (approximate or part is not None or has_gaps(boards.sizes)):
        raise BadInput(B_FILE_RULE)

    if approximate:
        if unfit := [*boards.fields, *exact_fields, *given(sample=sample)]:
            raise BadInput(f"--approximate estimates a whole open board, so it cannot take `{unfit[0]}`.")
        fields = given(kind="queens.approximate", relative_error=relative_error, seed=seed)
    elif relative_error is not None:
        raise BadInput("--relative-error goes with --approximate. Add that, or remove it for an exact count.")
    elif seed is not None and not sample:
        raise BadInput("An exact count draws nothing at random. Add --sample or --approximate, or remove --seed.")
    else:
        fields = {"kind": "queens.count"} | exact_fields

    if not sample:
        run_boards(boards, fields | job.fields(), OutputOptions(as_json, detach, output, FORMATS, boards.inputs))
    elif len(boards.sizes) > 1 or part is not None or output or detach or job.webhook:
        raise BadInput("--sample takes one size, draws its own parts and prints its result. Add --json for a file.")
    else:
        project_count(boards.fields | fields | job.fields() | {"n": boards.sizes[0]}, sample, seed, as_json)
