"""Chooses what a picture shows, and draws it."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import Field

from api.access.cost import Cost
from api.framework.routing import BaseQuery, Query
from api.routes.results.boards import WindowQuery, select_window
from api.routes.results.excerpts import SelectionQuery, open_boards, open_solution
from api.routes.results.opening import Opened, open_result
from services.core.errors import NotFound
from services.formats.pictures.png import as_png
from services.formats.pictures.scene import PNG_PIXELS, Scene
from services.formats.pictures.svg import as_svg
from services.queens.board import Board
from services.queens.occupancy.heat_map import Occupancy
from services.queens.showing.layers import Layers
from services.queens.showing.pictures import as_text
from services.queens.showing.sheets import Sheet
from services.results.exports.excerpt import Excerpt
from services.results.solution_list import SolutionList

MOST_BOARDS = 100


class StyleQuery(Query):
    size: int | None = Field(default=None, ge=64, le=4096, description="The picture's width in pixels.")
    coordinates: bool = Field(default=False, description="Label rows and columns, as in the name b4.")


class PictureQuery(StyleQuery, BaseQuery):
    pass


class SheetQuery(StyleQuery, SelectionQuery):
    limit: int = Field(default=MOST_BOARDS, ge=1, le=MOST_BOARDS, description="The most boards on the sheet.")
    sample: int | None = Field(default=None, ge=1, le=MOST_BOARDS, description="So many boards, drawn at random.")


class Picture(NamedTuple):
    """A picture that is not yet drawn. Its sizes decide whether it is allowed, and what it costs."""

    scene: Callable[[], Scene]
    side: int
    """The squares along a board's longer side."""
    squares: int
    pixels: int = 0
    """Its width, if it may be far more than its squares need."""


class TextPicture(NamedTuple):
    text: Callable[[], bytes]
    side: int


def svg(picture: Picture) -> bytes:
    return as_svg(picture.scene())


def png(picture: Picture) -> bytes:
    return as_png(picture.scene())


def text(picture: TextPicture) -> bytes:
    return picture.text()


def svg_cost(picture: Picture) -> Cost:
    return Cost(numbers=picture.squares)


def png_cost(picture: Picture) -> Cost:
    return Cost(numbers=max(picture.squares, picture.pixels**2))


def select_solution(job_id: str, index: int, query: PictureQuery) -> Picture:
    """Draw one solution."""
    solutions = open_solution(job_id, index, query).reader

    def scene() -> Scene:
        solution = solutions.read(index, index + 1).tolist()
        return Sheet.of_solutions(_board(solutions), solution, coordinates=query.coordinates).scene(query.size)

    return Picture(scene, solutions.side, solutions.side**2, query.size or 0)


def select_solution_text(job_id: str, index: int, query: BaseQuery) -> TextPicture:
    """Draw one solution."""
    solutions = open_solution(job_id, index, query).reader
    return TextPicture(lambda: as_text(solutions.read(index, index + 1)[0].tolist()), solutions.side)


def select_sheet(job_id: str, query: SheetQuery) -> Picture:
    """Draw a sheet of up to 100 solutions."""
    opened = open_boards(job_id, query.base, query.partial)
    total, side = opened.reader.total, opened.reader.side
    excerpt = Excerpt(opened.reader, query.indexes(query.run(opened)))
    if not excerpt:
        raise NotFound("There is no solution there to draw. Check `offset` and `prefix`.")
    footer = f"{len(excerpt):,} of {total:,}{'' if opened.is_whole else ' so far'}"

    def scene() -> Scene:
        sheet = Sheet.of_solutions(
            _board(opened.reader),
            [solution for group in excerpt.groups() for solution in group["solution"].tolist()],
            captions=[f"{index:,}" for index in excerpt.indexes],
            footer="" if opened.is_whole and len(excerpt) == total else footer,
            coordinates=query.coordinates,
        )
        return sheet.scene(query.size or PNG_PIXELS)

    return Picture(scene, side, len(excerpt) * side**2, query.size or PNG_PIXELS)


def select_heat_map(job_id: str) -> Picture:
    """Draw the solutions through each square, in a heat map."""
    occupancy = select_occupancy(job_id)
    return Picture(occupancy.scene, occupancy.side, occupancy.side**2)


def select_occupancy(job_id: str) -> Occupancy:
    """Read the solutions through each square.

    There is a line for each row, and no header.
    """
    opened: Opened[Occupancy] = open_result(job_id, "occupancy")
    return opened.reader


def select_layers(job_id: str, query: BaseQuery) -> Picture:
    """Draw a cube's layers."""
    opened: Opened[Layers] = open_result(job_id, "layers", query.base)
    return Picture(lambda: opened.reader.scene(opened.base), opened.reader.side, opened.reader.cube.size, PNG_PIXELS)


def select_layers_text(job_id: str, query: BaseQuery) -> TextPicture:
    """Draw a cube's layers."""
    opened: Opened[Layers] = open_result(job_id, "layers", query.base)
    return TextPicture(lambda: opened.reader.as_text(opened.base), opened.reader.side)


def select_board(job_id: str, query: WindowQuery) -> Picture:
    """Draw a board or a window of it."""
    board, window, _ = select_window(job_id, query)
    return Picture(lambda: board.scene(window), max(window.height, window.width), window.squares)


def _board(solutions: SolutionList) -> Board:
    return solutions.board or Board(solutions.side)
