"""The commands that check or grade a file."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from bezzel.cli.help import examples
from bezzel.cli.options import (
    AsJson,
    Base,
    Blocked,
    Fixed,
    Missing,
    Torus,
    board_fields,
    given,
    read_shape,
    square_fields,
)
from bezzel.cli.submitting.solving import PANEL

Content = Literal["queens", "tiling", "list"]
Notation = Literal["columns", "matrix", "rows", "algebraic", "squares"]

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("check board.txt", "a queens or tiling board, as typed or saved"),
        ("check all.npy", "every solution of a list"),
        ("solve 50 | bezzel check -", "from a pipe"),
    ),
)
def check(
    file: Annotated[Path, Argument(metavar="FILE", help="A board or an exported list; - for stdin.")],
    content: Annotated[
        Content | None, Option("--as", metavar="WHAT", help="queens, tiling or list, if the guess is wrong.")
    ] = None,
    notation: Annotated[
        Notation | None, Option(metavar="NAME", help="Of a queens board: columns, matrix, rows, algebraic or squares.")
    ] = None,
    n: Annotated[int | None, Option("-n", min=1, metavar="N", help="The side of a queens board.")] = None,
    fixed: Fixed = None,
    blocked: Blocked = None,
    torus: Torus = False,
    missing: Missing = None,
    size: Annotated[
        str | None, Option(metavar="BOARD", help="The board that a tiling must cover, such as 8 or 6x9.")
    ] = None,
    base: Base = None,
    as_json: AsJson = False,
) -> None:
    """Check a queens board, a tiling or a list of solutions.

    The exit status is 1 if it has a fault, or if queens are still to be placed.
    """
    from bezzel.cli.checking.checks import check_file

    fields = given(notation=notation, n=n, base=base) | board_fields(fixed, blocked, torus)
    fields |= square_fields(missing=missing) | (read_shape(size) if size else {})
    check_file(file, content, fields, as_json)


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("grade replies.ndjson", "puzzles, each with a `board` added"),
        ("grade puzzles.csv --field answer", "the answers are in another column"),
        ("grade replies.ndjson > grades.tsv", "a pipe gets every grade"),
    ),
)
def grade(
    file: Annotated[Path, Argument(metavar="FILE", help="Check requests, as JSON Lines, JSON or CSV; - for stdin.")],
    field: Annotated[str, Option(metavar="NAME", help="The field that holds each answer.")] = "board",
    n: Annotated[int | None, Option("-n", min=1, metavar="N", help="The side, where a record has none.")] = None,
    base: Base = None,
    as_json: AsJson = False,
) -> None:
    """Grade a file of answers to queens puzzles.

    A wrong answer is a grade like any other, so the exit status is still 0.
    """
    from bezzel.cli.checking.grades import grade_file

    grade_file(file, field, given(n=n, base=base), as_json)
