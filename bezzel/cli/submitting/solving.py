"""The commands that submit jobs."""

from pathlib import Path
from typing import Annotated, Literal, get_args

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
    Missing,
    Priority,
    Timeout,
    Torus,
    Webhook,
    board_fields,
    given,
    job_fields,
    queue_fields,
    square_fields,
)

PANEL = "Solve"

Method = Literal[
    "auto", "backtracking", "construction", "local_search", "textbook", "qs1", "qs2", "qs3", "qs4", "genetic"
]
Seed = Annotated[int | None, Option(metavar="NUMBER", help="The same seed gives the same board.")]

app = Typer()


@app.command(
    "enumerate",
    rich_help_panel=PANEL,
    epilog=examples(
        ("enumerate 8 --unique", "draw the first few"),
        ("enumerate 8 --unique -o slide.svg", "a sheet of boards"),
        ("enumerate 12 -o all.csv", "save them all"),
        ("enumerate 12 --unchanged-by quarter_turn", "only the symmetric ones"),
        ("enumerate 30 --limit 10 | cat", "a pipe gets one a line"),
    ),
)
def enumerate_solutions(
    n: Annotated[int, Argument(metavar="N", help="The side of the board.")],
    unique: Annotated[bool, Option("--unique", help="Keep one solution of each symmetry class.")] = False,
    unchanged_by: Annotated[
        Literal["half_turn", "quarter_turn"] | None,
        Option(metavar="TURN", help="Only the solutions that a half_turn or quarter_turn leaves as they are."),
    ] = None,
    limit: Annotated[int | None, Option(metavar="COUNT", help="Stop after the first so many.")] = None,
    fixed: Fixed = None,
    blocked: Blocked = None,
    torus: Torus = False,
    output: Annotated[Path | None, options.output(".csv, .ndjson, .npy, .parquet, or a sheet in .svg or .png")] = None,
    symmetry: options.Symmetry = False,
    pixels: options.Pixels = None,
    coordinates: options.Coordinates = False,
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
    """List the solutions of N-queens."""
    from bezzel.cli.submitting.running import Wishes, run_job

    request = given(kind="queens.enumerate", n=n, unique=unique or None, unchanged_by=unchanged_by, limit=limit)
    request |= board_fields(fixed, blocked, torus)
    request |= job_fields(base, label, timeout, fresh) | queue_fields(priority, keep, webhook)
    run_job(request, Wishes(as_json, detach, output, options.writing_options(output, pixels, coordinates, symmetry)))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("solve 8 --fixed b4 --fixed d5", "complete a board"),
        ("solve 1000000 -o queens.npy", "a million queens"),
        ("solve instance.param", "CSPLib problem 79 or 80"),
    ),
)
def solve(
    board: Annotated[str, Argument(metavar="N|FILE", help="The side of the board, or a CSPLib .param file.")],
    fixed: Fixed = None,
    blocked: Blocked = None,
    torus: Torus = False,
    method: Annotated[
        Method | None, Option("--method", metavar="NAME", help=f"One of {', '.join(get_args(Method))}.")
    ] = None,
    seed: Seed = None,
    population: Annotated[int | None, Option(metavar="COUNT", help="For genetic: the boards in a generation.")] = None,
    diagonals: Annotated[
        int | None, Option(min=0, metavar="COUNT", help="Take only the first so many of a file's excluded diagonals.")
    ] = None,
    output: Annotated[Path | None, options.output(".txt, .svg, .png, .csv, .ndjson, .npy or .parquet")] = None,
    pixels: options.Pixels = None,
    coordinates: options.Coordinates = False,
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
    """Find one solution of N-queens, or show that there is none."""
    from bezzel.cli.files.params import read_instance
    from bezzel.cli.submitting.running import Wishes, run_job

    n = options.read_size(board)
    if n is not None and diagonals is not None:
        raise BadInput("--diagonals is for a .param file that lists excluded diagonals.")
    request = read_instance(Path(board), base or 0, diagonals) if n is None else {"n": n}
    for name, squares in square_fields(fixed=fixed, blocked=blocked).items():
        request[name] = request.get(name, []) + squares
    request |= given(kind="queens.solve", torus=torus or None, method=method, seed=seed, population=population)
    request |= job_fields(base, label, timeout, fresh) | queue_fields(priority, keep, webhook)
    run_job(request, Wishes(as_json, detach, output, options.writing_options(output, pixels, coordinates)))


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(("compare 20", "every method"), ("compare 1000000 --seed 7", "those that can serve a large board")),
)
def compare(
    n: Annotated[str, Argument(metavar="N", help="The side of the board.")],
    seed: Seed = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most running time for each method.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Find one solution by each method, and show their times and work."""
    from bezzel.cli.submitting.comparing import compare_methods

    if (side := options.read_size(n)) is None:
        raise BadInput(f"{n!r} is not a size. Write one such as 20.")
    compare_methods(given(n=side, seed=seed, timeout_seconds=timeout), as_json)


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("tile 8 --missing 0,1", "draw it"),
        ("tile 100x250 --missing 3,4 -o floor.png", "save a picture"),
        ("tile 6x9 --count", "how many tilings there are"),
    ),
)
def tile(
    board: Annotated[str, Argument(metavar="BOARD", help="A side, such as 8, or rows and columns, such as 6x9.")],
    missing: Missing = None,
    counting: Annotated[bool, Option("--count", help="Count the tilings instead.")] = False,
    output: Annotated[Path | None, options.output(".txt, .csv, .npy, .svg or .png")] = None,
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
    """Tile a board with L-trominoes, or say why it cannot be done."""
    from bezzel.cli.submitting.running import Wishes, run_job

    holes = square_fields(missing=missing)
    if any(isinstance(square, str) for square in holes.get("missing", ())):
        raise BadInput("--missing: write a square as row,col, such as 0,1.")
    request = {"kind": "tiling.count" if counting else "tiling.solve", **options.read_shape(board)}
    request |= holes | job_fields(base, label, timeout, fresh) | queue_fields(priority, keep, webhook)
    run_job(request, Wishes(as_json, detach, output))
