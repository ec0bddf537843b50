"""Read a stored board: a window of it, a file or a picture; and a tiling's tiles in order."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from flask import Response
from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.files.downloads import RANGE_OPTIONS, ranged_download, spooled_download
from api.framework.routing import LARGEST_INDEX, BaseQuery, Routes, next_page
from api.framework.state import admission, limits
from api.routes.results.opening import Opened, open_result
from services.core.errors import InvalidRequest, NotFound
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Json
from services.kinds.tiling.solve import KIND
from services.results.exports.board_files import NpyFile, json_window, text_file
from services.results.stored_board import PIECE_SQUARES, StoredBoard
from services.results.tiled_board import TiledBoard
from services.tiling.board import Window

routes = Routes("Boards")

Reader = TypeVar("Reader", bound=StoredBoard)

BOARD = "/v1/jobs/<job_id>/board"
EXAMPLE = "top=0&left=0&height=4&width=4"
NUMBERS_IN_A_TILE = 7
BYTES_PER_STREAMED_SQUARE = 32  # with its text, and the blocks that are fetched ahead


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
    opened, window = _open_window(job_id, query)
    _enforce("max_page_numbers", window.squares, "The number of squares")
    return Response(json_window(opened.reader.read(window), window, opened.base), mimetype="application/json")


@routes.get(f"{BOARD}.txt", media_types=["text/plain"], example=EXAMPLE, **RANGE_OPTIONS)
def get_board_txt(job_id: str, query: WindowQuery) -> Response:
    """Stream a board or a window as tab-separated text."""
    return _text_download(job_id, query, b"\t", "text/plain")


@routes.get(f"{BOARD}.csv", media_types=["text/csv"], example=EXAMPLE, **RANGE_OPTIONS)
def get_board_csv(job_id: str, query: WindowQuery) -> Response:
    """Stream a board or a window as CSV, with no header row."""
    return _text_download(job_id, query, b",", "text/csv")


@routes.get(f"{BOARD}.npy", media_types=["application/octet-stream"], example=EXAMPLE, **RANGE_OPTIONS)
def get_board_npy(job_id: str, query: WindowQuery) -> Response:
    """Stream a board or a window as a NumPy array."""
    opened, window = _open_window(job_id, query)
    file = NpyFile(opened.reader.stream, window, opened.reader.largest_number)
    return ranged_download(file, memory=_memory(window))


@routes.get(f"{BOARD}.svg", media_types=["image/svg+xml"], example=EXAMPLE)
def get_board_svg(job_id: str, query: WindowQuery) -> Response:
    """Draw a board or a window as SVG."""
    opened, window = _open_window(job_id, query)
    return Response(_picture(window, "max_svg_side", opened.reader.svg), mimetype="image/svg+xml")


@routes.get(f"{BOARD}.png", media_types=["image/png"], example=EXAMPLE)
def get_board_png(job_id: str, query: WindowQuery) -> Response:
    """Draw a board or a window as PNG."""
    opened, window = _open_window(job_id, query)
    return Response(_picture(window, "max_png_side", opened.reader.png), mimetype="image/png")


@routes.get("/v1/jobs/<job_id>/tiles", reply=TilePage, example="offset=0&limit=5")
def list_tiles(job_id: str, query: TilesQuery) -> Json:
    """List the tiles in number order."""
    opened = _open_board(job_id, query, TiledBoard)
    total, stop = opened.reader.total_tiles, query.offset + query.limit
    numbers = range(1, total + 1)[query.offset : stop]
    what = f"At {NUMBERS_IN_A_TILE} to a tile, the count of numbers in this page"
    limits().enforce("max_page_numbers", NUMBERS_IN_A_TILE * len(numbers), what, "/limit")
    admission().charge(Cost(numbers=NUMBERS_IN_A_TILE * len(numbers)))
    found = zip(numbers, (opened.reader.tiles(numbers) + opened.base).tolist(), strict=True)
    tiles = [{"number": number, "squares": squares} for number, squares in found]
    return {
        "total": total,
        "offset": query.offset,
        "tiles": tiles,
        "next": next_page(offset=stop) if stop < total else None,
    }


def warm_up() -> None:
    reader = solve_in_memory(KIND, KIND.examples[0]).reader
    json_window(reader.read(reader.whole), reader.whole, base=0)
    reader.scene(reader.whole)


def _text_download(job_id: str, query: WindowQuery, separator: bytes, media_type: str) -> Response:
    opened, window = _open_window(job_id, query)
    write = partial(text_file, opened.reader.stream, window, separator)
    return spooled_download(write, media_type, window.squares, window.height, _memory(window))


def _open_board(job_id: str, query: BaseQuery, reader_type: type[Reader]) -> Opened[Reader]:
    opened = open_result(job_id, reader_type, query.base)
    if not opened.result["solvable"]:
        raise NotFound(f"This job has no solution, so there is no board to show. {opened.result['reason']}")
    return opened


def _open_window(job_id: str, query: WindowQuery) -> tuple[Opened[StoredBoard], Window]:
    opened = _open_board(job_id, query, StoredBoard)  # type: ignore[type-abstract]
    whole = opened.reader.whole
    top = _first_line(query.top, whole.height, opened.base, "rows", "/top")
    left = _first_line(query.left, whole.width, opened.base, "columns", "/left")
    return opened, Window(top, left, query.height or whole.height, query.width or whole.width).overlap(whole)


def _first_line(given: int | None, length: int, base: int, lines: str, pointer: str) -> int:
    if given is not None and not base <= given < length + base:
        raise InvalidRequest(f"{given} is off the board: {lines} run from {base} to {length - 1 + base}.", pointer)
    return 0 if given is None else given - base


def _enforce(limit: str, value: int, what: str) -> None:
    try:
        limits().enforce(limit, value, what)
    except InvalidRequest as refusal:
        cure = "Choose a window with top, left, height and width. Files as txt, csv or npy have no limit."
        raise InvalidRequest(f"{refusal.detail} {cure}", **refusal.facts) from None


def _picture(window: Window, limit: str, draw: Callable[[Window], bytes]) -> bytes:
    _enforce(limit, max(window.height, window.width), "The picture's longer side, in squares,")
    admission().charge(Cost(numbers=window.squares))
    return draw(window)


def _memory(window: Window) -> int:
    return BYTES_PER_STREAMED_SQUARE * min(window.squares, PIECE_SQUARES)
