"""`bezzel solve` and `bezzel tile`, which each solve one board."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, Option, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, Detach, JobOptions, Missing, given, square_fields
from bezzel.cli.saving import TABLE_FORMATS
from bezzel.cli.submitting.boards import BoardOptions
from bezzel.cli.submitting.running import OutputOptions, run_boards, run_job

PANEL = "Solve"
SOLVE_FORMATS = ("txt", "svg", "png", "csv", "ndjson", "npy", "parquet")
TILE_FORMATS = ("txt", "csv", "npy", "svg", "png")

Method = Literal[
    "auto", "backtracking", "construction", "local_search", "textbook", "qs1", "qs2", "qs3", "qs4", "genetic"
]
Seed = Annotated[int | None, Option(metavar="NUMBER", help="The same seed gives the same board.")]

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("solve 8 --fixed b4 --fixed d5", "complete a board"),
        ("solve 1000000 -o queens.npy", "a million queens"),
        ("solve instance.param", "CSPLib problem 79 or 80"),
    ),
)
@options.with_option_groups
def solve(
    size: Annotated[str, Argument(metavar="N|FILE", help="The side of the board, or a CSPLib .param file.")],
    *,
    board: BoardOptions,
    method: Annotated[
        Method | None, Option("--method", metavar="NAME", help=f"One of {', '.join(get_args(Method))}.")
    ] = None,
    seed: Seed = None,
    population: Annotated[int | None, Option(metavar="COUNT", help="For genetic: the boards in a generation.")] = None,
    output: Annotated[Path | None, options.output(SOLVE_FORMATS)] = None,
    pixels: options.Pixels = None,
    coordinates: options.Coordinates = False,
    job: JobOptions,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Find one solution of N-queens, or show that there is none."""
    is_file = options.read_size(size) is None
    boards = board.read_file(Path(size), job.base) if is_file else board.read([size], job.base)
    query = options.writing_options(output, pixels, coordinates)
    fields = given(kind="queens.solve", method=method, seed=seed, population=population) | job.fields()
    run_boards(boards, fields, OutputOptions(as_json, detach, output, SOLVE_FORMATS, boards.inputs, query))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("tile 8 --missing 0,1", "draw it"),
        ("tile 100x250 --missing 3,4 -o floor.png", "save a picture"),
        ("tile 6x9 --count", "how many tilings there are"),
    ),
)
@options.with_option_groups
def tile(
    board: Annotated[str, Argument(metavar="BOARD", help="A side, such as 8, or rows and columns, such as 6x9.")],
    *,
    missing: Missing = None,
    counting: Annotated[bool, Option("--count", help="Count the tilings instead.")] = False,
    output: Annotated[Path | None, options.output(TILE_FORMATS, "A count takes .csv, .json or .ndjson.")] = None,
    job: JobOptions,
    as_json: AsJson = False,
    detach: Detach = False,
) -> None:
    """Tile a board with L-trominoes, or say why it cannot be done."""
    holes = square_fields(missing=missing)
    if any(isinstance(square, str) for square in holes.get("missing", ())):
        raise BadInput("--missing: write a square as row,col, such as 0,1.")
    kind, formats = ("tiling.count", TABLE_FORMATS) if counting else ("tiling.solve", TILE_FORMATS)
    request = {"kind": kind, **options.read_shape(board)} | holes | job.fields()
    run_job(request, OutputOptions(as_json, detach, output, formats))
