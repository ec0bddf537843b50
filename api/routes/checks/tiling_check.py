"""Check a tiling."""

from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Discriminator, Field, Tag

from api.files.downloads import BROKEN_OFF
from api.framework.routing import Routes
from api.framework.state import limits
from services.core.errors import InvalidRequest
from services.core.squares import in_base
from services.kinds.kind import Base, Json, Size, Strict
from services.kinds.tiling.request import Missing, read_missing, read_shape
from services.kinds.wording import counted
from services.reading.cells import MOST_DIGITS
from services.reading.placement import Question
from services.reading.reading import Reading
from services.reading.sizes import limit_size
from services.reading.tilings import NUMBERS, Grid, read_tiling
from services.tiling.checking.check import judge, usual_width

routes = Routes("Checking")

MOST_FAULTS = MOST_HOLES = 100

Number = Annotated[int, Field(ge=-(10**MOST_DIGITS), le=10**MOST_DIGITS)]
Rows = Annotated[list[Annotated[list[Number | None], Field(fail_fast=True)]], Field(fail_fast=True)]
Lines = Annotated[list[str], Field(fail_fast=True)]


def _form(board: Any) -> str:
    if isinstance(board, str):
        return "text"
    return "lines" if isinstance(board, list) and board and isinstance(board[0], str) else "rows"


def _not_too_large(board: Any) -> Any:
    """Measure a board before validation copies it, as a row costs far more memory than its bytes in the body."""
    if isinstance(board, str | list):
        limit_size(board, limits())
    return board


class TilingCheckRequest(Strict):
    board: Annotated[
        Annotated[Rows, Tag("rows")] | Annotated[str, Tag("text")] | Annotated[Lines, Tag("lines")],
        Discriminator(_form),
        BeforeValidator(_not_too_large),
        Field(description="Rows of tile numbers, in any numbering: as lists, or as a pasted grid."),
    ]
    missing: Missing | None = Field(default=None, description="By default the squares marked -1, else those marked 0.")
    base: Base = 0
    size: Size | None = Field(default=None, description="The side of the square board that was to be tiled.")
    rows: Size | None = Field(default=None, description="With `cols`, in place of `size`.")
    cols: Size | None = None


class TilingFault(BaseModel):
    code: str = Field(
        description="not_an_l, too_many_squares, too_few_squares, uncovered_square, covered_hole, ragged_row, "
        "wrong_size, no_tile or overlap."
    )
    squares: list[tuple[int, int]]
    detail: str


class TilingVerdict(BaseModel):
    valid: bool
    faults: list[TilingFault] = Field(description=f"The first {MOST_FAULTS}.")
    holes: list[tuple[int, int]] = Field(description=f"The first {MOST_HOLES} squares that were taken as missing.")
    read_as: str = Field(description="How the grid was understood, and what was passed over.")


@routes.post("/v1/tiling/check", reply=TilingVerdict, example={"board": "2 0 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5"})
def check_tiling(body: TilingCheckRequest) -> Json:
    """Check a tiling, and name its faults."""
    base = body.base
    asked = read_shape(body.size, body.rows, body.cols) if body.size or body.rows or body.cols else None
    grid, reading = _read(body.board, Question(base=base, blocked=_pairs(body.missing), shape=asked))
    height, width = len(grid.rows), usual_width(grid.rows)
    missing = None if body.missing is None else read_missing(body.missing, *(asked or (height, width)), base)
    holes, found = judge(grid.rows, missing, base, asked, grid.names, grid.overlaps)
    faults = [fault._asdict() for fault in islice(found, MOST_FAULTS)]
    named = [in_base(hole, base) for hole in holes[:MOST_HOLES]]
    if missing is None and named:
        first = ", ".join(map(str, named[:4])) + ", ..." * (len(named) > 4)
        reading.remark(f"took {counted(len(holes), 'square')} with no tile as missing: {first}")
    read_as = reading.sentence(f"{reading.form.name}, {height:,} high and {width:,} wide")
    return {"valid": not faults, "faults": faults, "holes": named, "read_as": read_as}


def _pairs(missing: Any) -> list[Any]:
    """List the missing squares, which may be written as one pair."""
    return [missing] if missing and isinstance(missing[0], int) else missing or []


def _read(board: Any, question: Question) -> tuple[Grid, Reading]:
    if _form(board) == "rows":
        grid, reading = Grid(board), Reading(NUMBERS, question)
    else:
        text = board if isinstance(board, str) else _not_too_large("\n".join(board))
        if BROKEN_OFF.decode().strip() in text:  # it would pass for a footer, below a part that may be valid
            raise InvalidRequest("It is a download that broke off. Download it again.", "/board")
        grid, reading = read_tiling(text, question, limits())
    if not any(grid.rows):
        raise InvalidRequest("It has no squares. Give a list of rows, each a list of tile numbers.", "/board")
    return grid, reading
