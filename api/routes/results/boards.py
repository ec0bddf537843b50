"""Read a stored board: a window of it, a file or a picture; and a tiling's tiles in order."""

from flask import Response
from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.files.exports import SizeLimit
from api.framework.routing import LARGEST_INDEX, BaseQuery, Later, Routes, next_page
from api.framework.state import limits
from api.routes.results.opening import Opened, open_result
from services.core.errors import InvalidRequest
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Json
from services.kinds.tiling.solve import KIND
from services.results.exports.board_files import BoardPart, as_json
from services.results.stored_board import StoredBoard
from services.results.tiled_board import TiledBoard
from services.tiling.board import Window

routes = Routes("Boards")

BOARD, TILES = "/v1/jobs/<job_id>/board", "/v1/jobs/<job_id>/tiles"
EXAMPLE = "top=0&left=0&height=4&width=4"
USE_A_WINDOW = "Choose a window with top, left, height and width. Files as txt, csv or npy have no limit."
PAGE_LIMIT = SizeLimit("max_page_numbers", "The number of squares", USE_A_WINDOW)
NUMBERS_IN_A_TILE = 7


class WindowQuery(BaseQuery):
    top: int | None = Field(default=None, ge=0, le=LARGEST_INDEX, description="The window's first row.")
    left: int | None = Field(default=None, ge=0, le=LARGEST_INDEX, description="Its first column.")
    height: int | None = Field(default=None, ge=1, le=LARGEST_INDEX, description="It stops at the board's edge.")
    width: int | None = Field(default=None, ge=1, le=LARGEST_INDEX, description="It stops at the board's edge.")


class TilesQuery(BaseQuery):
    offset: int = Field(default=0, ge=0, le=LARGEST_INDEX, description="Tile 1 is at offset 0.")
    limit: int = Field(default=100, ge=1, le=LARGEST_INDEX)


class BoardWindow(BaseModel):
    top: int
    left: int
    height: int
    width: int
    cells: list[list[int]] = Field(
        description="Row by row: a tiling's tile numbers, where a missing square is 0, or a Latin square's numbers."
    )


class Tile(BaseModel):
    number: int
    squares: list[tuple[int, int]]


class TilePage(BaseModel):
    total: int
    offset: int
    tiles: list[Tile]
    next: str | None


@routes.get(BOARD, reply=BoardWindow, example=EXAMPLE)
def get_board(job_id: str, query: WindowQuery) -> Response:
    """Read the numbers of a board, or of a window of it."""
    part = select_window(job_id, query)
    PAGE_LIMIT.enforce(part.window.squares, limits())
    return Response(as_json(part), mimetype="application/json")


@routes.get(TILES, reply=TilePage, example="offset=0&limit=5")
def list_tiles(job_id: str, query: TilesQuery) -> Later:
    """List the tiles in number order."""
    opened: Opened[TiledBoard] = open_result(job_id, "tiles", query.base)
    total, stop = opened.reader.total_tiles, query.offset + query.limit
    numbers = range(1, total + 1)[query.offset : stop]
    what = f"At {NUMBERS_IN_A_TILE} to a tile, the count of numbers in this page"
    limits().enforce("max_page_numbers", NUMBERS_IN_A_TILE * len(numbers), what, "/limit")

    def page() -> Json:
        found = zip(numbers, (opened.reader.tiles(numbers) + opened.base).tolist(), strict=True)
        tiles = [{"number": number, "squares": squares} for number, squares in found]
        following = next_page(offset=stop) if stop < total else None
        return {"total": total, "offset": query.offset, "tiles": tiles, "next": following}

    return Later(page, Cost(numbers=NUMBERS_IN_A_TILE * len(numbers)))


def select_window(job_id: str, query: WindowQuery) -> BoardPart:
    """Stream a board or a window of it.

    Text has tabs between the numbers. Neither text nor CSV has a header row.
    """
    opened: Opened[StoredBoard] = open_result(job_id, "board", query.base)
    whole = opened.reader.whole
    top = _first_line(query.top, whole.height, opened.base, "rows", "/top")
    left = _first_line(query.left, whole.width, opened.base, "columns", "/left")
    window = Window(top, left, query.height or whole.height, query.width or whole.width).overlap(whole)
    return BoardPart(opened.reader, window, opened.base)


def warm_up() -> None:
    reader = solve_in_memory(KIND, KIND.examples[0]).reader
    as_json(BoardPart(reader, reader.whole))


def _first_line(given: int | None, length: int, base: int, lines: str, pointer: str) -> int:
    if given is not None and not base <= given < length + base:
        raise InvalidRequest(f"{given} is off the board: {lines} run from {base} to {length - 1 + base}.", pointer)
    return 0 if given is None else given - base
