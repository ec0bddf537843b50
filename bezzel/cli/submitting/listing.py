"""`bezzel enumerate` and `bezzel sample`, which make lists of solutions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, Detach, JobOptions, given
from bezzel.cli.submitting.boards import BoardOptions, Boards, SizesOrFile
from bezzel.cli.submitting.running import OutputOptions, run_boards
from bezzel.cli.submitting.solving import PANEL
from bezzel.client.formats import BATCH_LIST_FORMATS

FORMATS = ("csv", "ndjson", "npy", "parquet", "svg", "png")

app = Typer()


@dataclass(frozen=True)
class ListOutput:
    output: Annotated[Path | None, options.output(FORMATS, "Several sizes take .csv, .ndjson or .parquet.")] = None
    symmetry: options.Symmetry = False
    pixels: options.Pixels = None
    coordinates: options.Coordinates = False
    as_json: AsJson = False
    detach: Detach = False

    def for_boards(self, boards: Boards) -> OutputOptions:
        query = options.writing_options(self.output, self.pixels, self.coordinates, self.symmetry)
        if self.symmetry and self.output and boards.is_batch:
            raise BadInput("A file of several sizes has no symmetry columns. Remove --symmetry, or give one size.")
        formats = BATCH_LIST_FORMATS if boards.is_batch else FORMATS
        return OutputOptions(self.as_json, self.detach, self.output, formats, boards.inputs, query, lists=True)


@app.command(
    "enumerate",
    rich_help_panel=PANEL,
    epilog=examples(
        ("enumerate 8 --unique", "draw the first few"),
        ("enumerate 8 --unique -o slide.svg", "a sheet of boards"),
        ("enumerate 12 -o all.csv", "save them all"),
        ("enumerate 4..15 -o all.parquet", "many lists in one file"),
        ("enumerate 12 --unchanged-by quarter_turn", "only the symmetric ones"),
        ("enumerate 30 --limit 10 | cat", "a pipe gets one a line"),
    ),
)
@options.with_option_groups
def enumerate_solutions(
    sizes: SizesOrFile,
    *,
    unique: Annotated[bool, Option("--unique", help="Keep one solution of each symmetry class.")] = False,
    unchanged_by: Annotated[
        Literal["half_turn", "quarter_turn"] | None,
        Option(metavar="TURN", help="Only the solutions that a half_turn or quarter_turn leaves as they are."),
    ] = None,
    limit: Annotated[int | None, Option(metavar="COUNT", help="Stop after the first so many.")] = None,
    board: BoardOptions,
    shown: ListOutput,
    job: JobOptions,
) -> None:
    """List the solutions of N-queens."""
    fields = given(kind="queens.enumerate", unique=unique or None, unchanged_by=unchanged_by, limit=limit)
    boards = board.read(sizes, job.base)
    run_boards(boards, fields | job.fields(), shown.for_boards(boards))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("sample 30 --count 1000", "show the first few of them"),
        ("sample 30 --count 1000 --seed 7 -o some.csv", "save them"),
    ),
)
@options.with_option_groups
def sample(
    sizes: Annotated[list[str], Argument(metavar="SIZES...", help="Board sizes, such as 30 or 20..25.")],
    *,
    count: Annotated[int | None, Option(metavar="NUMBER", help="How many solutions to draw.")] = None,
    seed: Annotated[int | None, Option(metavar="NUMBER", help="The same seed draws the same solutions.")] = None,
    shown: ListOutput,
    job: JobOptions,
) -> None:
    """Choose solutions of N-queens uniformly at random."""
    boards = Boards.of_sizes(sizes)
    run_boards(boards, given(kind="queens.sample", count=count, seed=seed) | job.fields(), shown.for_boards(boards))
