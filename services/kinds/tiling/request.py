"""The request fields that the tiling kinds share."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.core.squares import Square, in_base, square_on_board
from services.kinds.kind import JobRequest, Json, Pair, Size
from services.kinds.wording import how_many
from services.tiling.board import Board


def _how_many(missing: Any) -> str:
    is_list = isinstance(missing, list) and (not missing or isinstance(missing[0], list))
    return "several" if is_list else "one"


Missing = Annotated[
    Annotated[Pair, Tag("one")] | Annotated[list[Pair], Field(fail_fast=True), Tag("several")], Discriminator(_how_many)
]


class TilingRequest(JobRequest):
    size: Size | None = Field(default=None, title="Board size", description="The side of a square board.")
    rows: Size | None = Field(default=None, description="With `cols`, in place of `size`.")
    cols: Size | None = None
    missing: Missing | None = Field(
        default=None,
        title="Missing squares",
        description="One square, as [row, col], or a list of them.",
        examples=[[[0, 1], [4, 4]]],
    )

    def board(self) -> Board:
        rows, cols = read_shape(self.size, self.rows, self.cols)
        return Board(rows, cols, read_missing(self.missing or [], rows, cols, self.base))

    @property
    def size_pointer(self) -> str:
        return "/size" if self.size else "/rows"


def read_shape(size: int | None, rows: int | None, cols: int | None) -> tuple[int, int]:
    if rows and cols and not size:
        return rows, cols
    if size and not (rows or cols):
        return size, size
    absent_side = "/cols" if rows else "/rows"
    pointer = absent_side if (rows or cols) and not size else "/size"
    raise InvalidRequest('Give either "size", for a square board, or both "rows" and "cols".', pointer)


def read_missing(missing: list[Any], rows: int, cols: int, base: int) -> tuple[Square, ...]:
    if _how_many(missing) == "one":
        return (square_on_board(missing, rows, cols, base, "/missing"),)
    return tuple(sorted({square_on_board(pair, rows, cols, base, f"/missing/{at}") for at, pair in enumerate(missing)}))


def enforce_sweep_limits(board: Board, limits: Limits, purpose: str, pointer: str) -> None:
    limits.enforce("max_profile_side", min(board.rows, board.cols), f"{purpose}, the board's shorter side", pointer)
    limits.enforce("max_profile_squares", board.rows * board.cols, f"{purpose}, the number of squares", pointer)


def board_title(verb: str, board: Board) -> str:
    """Write a title such as "Tile 8 × 8, 1 missing"."""
    return ", ".join([f"{verb} {board.rows:,} × {board.cols:,}", *how_many(missing=board.missing)])


def board_spec(board: Board, base: int) -> Json:
    return {"rows": board.rows, "cols": board.cols, "missing": [in_base(square, base) for square in board.missing]}
