"""The commands that check or grade a file."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, Base, Blocked, Fixed, Missing, Torus, given, read_shape, square_fields
from bezzel.cli.submitting.solving import PANEL

Content = Literal["queens", "tiling", "list"]
Notation = Literal["columns", "matrix", "rows", "algebraic", "squares"]

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("check board.txt", "a queens or tiling board, as typed or saved"),
        ("check all.npy", "every solution of a list"),
        ("check homework/ --all -n 8", "each file must list all 92 solutions"),
        ("solve 50 | bezzel check -", "from a pipe"),
    ),
)
def check(
    file: Annotated[list[Path], Argument(metavar="FILE...", help="Boards, lists or folders of them; - for stdin.")],
    needs_all: Annotated[bool, Option("--all", help="A list must hold every solution of its board.")] = False,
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
    """Check a queens board, a tiling or a list of solutions. Several files get a line each.

    The exit status is 1 if one has a fault or is not complete, and 2 if one cannot be read.
    """
    from bezzel.cli.checking.verdicts import check_files

    if needs_all and content not in (None, "list"):
        raise BadInput(f"--all is for lists of solutions. Remove it, or remove --as {content}.")
    fields = given(notation=notation, n=n, base=base, torus=torus or None)
    fields |= square_fields(fixed=fixed, blocked=blocked, missing=missing) | (read_shape(size) if size else {})
    check_files(file, content, fields, needs_all, as_json)


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(
        ("grade replies.ndjson", "puzzles, each with a `board` added"),
        ("grade puzzles.csv --field answer", "the answers are in another column"),
        ("grade eval.jsonl --field out.text --puzzle-field task.board --by n", "with a score for each size"),
        ("grade replies.ndjson > grades.tsv", "a pipe gets every grade"),
    ),
)
def grade(
    file: Annotated[Path, Argument(metavar="FILE", help="Answers, as JSON Lines, JSON or CSV; - for stdin.")],
    field: Annotated[str, Option(metavar="PATH", help="The field that holds each answer, such as a.b.")] = "board",
    puzzle_field: Annotated[str | None, Option(metavar="PATH", help="The field that draws each puzzle.")] = None,
    by: Annotated[str | None, Option(metavar="PATH", help="Give a score for each value of this field.")] = None,
    n: Annotated[int | None, Option("-n", min=1, metavar="N", help="The side, where a record has none.")] = None,
    base: Base = None,
    as_json: AsJson = False,
) -> None:
    """Grade a file of answers to queens puzzles.

    A wrong answer is a grade like any other, so the exit status is still 0.
    """
    from bezzel.cli.checking.grades import grade_file
    from bezzel.cli.files.answers import Paths

    grade_file(file, Paths(field, puzzle_field, by), given(n=n, base=base), as_json)
