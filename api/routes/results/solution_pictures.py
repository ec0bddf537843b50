"""Draw one solution, or a sheet of them."""

from collections.abc import Callable

from flask import Response
from pydantic import Field

from api.access.cost import Cost
from api.framework.routing import BaseQuery, Query, Routes
from api.framework.state import admission, limits
from api.routes.results.excerpts import SelectionQuery, open_boards, open_solution
from api.routes.results.solution_files import SOLUTIONS
from services.core.errors import NotFound
from services.queens.showing.pictures import PNG_PIXELS, SVG_PIXELS, as_png, as_svg, as_text
from services.queens.showing.sheets import Sheet, sheet_png, sheet_svg
from services.results.exports.excerpt import Excerpt

routes = Routes("Solutions")

SOLUTION = f"{SOLUTIONS}/<int:index>"
SVG, PNG = "image/svg+xml", "image/png"
MOST_BOARDS = 100


class StyleQuery(Query):
    size: int | None = Field(default=None, ge=64, le=4096, description="The picture's width in pixels.")
    coordinates: bool = Field(default=False, description="Label rows and columns, as in the name b4.")


class PictureQuery(StyleQuery, BaseQuery):
    pass


class SheetQuery(StyleQuery, SelectionQuery):
    limit: int = Field(default=MOST_BOARDS, ge=1, le=MOST_BOARDS, description="The most boards on the sheet.")
    sample: int | None = Field(default=None, ge=1, le=MOST_BOARDS, description="So many boards, drawn at random.")


@routes.get(f"{SOLUTION}.txt", media_types=["text/plain"])
def draw_solution_txt(job_id: str, index: int, query: BaseQuery) -> Response:
    """Draw one solution as text."""
    solutions = open_solution(job_id, index, query).reader
    limits().enforce("max_page_numbers", solutions.shape.length**2, "The picture's number of squares")
    return Response(as_text(solutions.read(index, index + 1)[0].tolist()), mimetype="text/plain")


@routes.get(f"{SOLUTION}.svg", media_types=[SVG], example="size=400&coordinates=true")
def draw_solution_svg(job_id: str, index: int, query: PictureQuery) -> Response:
    """Draw one solution as SVG."""
    solution = _lone_solution(job_id, index, query, "max_svg_side")
    sheet = Sheet.of_solutions([solution], coordinates=query.coordinates)
    is_styled = query.size or query.coordinates
    picture = sheet_svg(sheet, query.size or SVG_PIXELS) if is_styled else as_svg(solution)
    return Response(picture, mimetype=SVG)


@routes.get(f"{SOLUTION}.png", media_types=[PNG], example="size=400&coordinates=true")
def draw_solution_png(job_id: str, index: int, query: PictureQuery) -> Response:
    """Draw one solution as PNG."""
    solution = _lone_solution(job_id, index, query, "max_png_side")
    sheet = Sheet.of_solutions([solution], coordinates=query.coordinates)
    _expect_pixels(query.size or sheet.n)
    is_styled = query.size or query.coordinates
    picture = sheet_png(sheet, query.size or PNG_PIXELS) if is_styled else as_png(solution)
    return Response(picture, mimetype=PNG)


@routes.get(f"{SOLUTIONS}.svg", media_types=[SVG], example="limit=12")
def draw_sheet_svg(job_id: str, query: SheetQuery) -> Response:
    """Draw a sheet of up to 100 solutions as SVG."""
    return _sheet_reply(job_id, query, sheet_svg, SVG)


@routes.get(f"{SOLUTIONS}.png", media_types=[PNG], example="limit=12")
def draw_sheet_png(job_id: str, query: SheetQuery) -> Response:
    """Draw a sheet of up to 100 solutions as PNG."""
    _expect_pixels(query.size or PNG_PIXELS)
    return _sheet_reply(job_id, query, sheet_png, PNG)


def _expect_pixels(side: int) -> None:
    admission().charge(Cost(numbers=side**2))


def _lone_solution(job_id: str, index: int, query: PictureQuery, limit: str) -> list[int]:
    solutions = open_solution(job_id, index, query).reader
    limits().enforce(limit, solutions.shape.length, "The picture's side, in squares,")
    return list(solutions.read(index, index + 1)[0].tolist())


def _sheet_reply(job_id: str, query: SheetQuery, draw: Callable[[Sheet, int], bytes], media_type: str) -> Response:
    opened = open_boards(job_id, query.base, query.partial)
    limits().enforce("max_svg_side", opened.reader.shape.length, "On a sheet, a board's side")
    excerpt = Excerpt(opened.reader, query.indexes(query.run(opened)))
    if not excerpt:
        raise NotFound("There is no solution there to draw. Check `offset` and `prefix`.")
    solutions = [solution for piece in excerpt.groups() for solution in piece["solution"].tolist()]
    footer = ""
    if not opened.is_whole or len(excerpt) < opened.reader.total:
        footer = f"{len(excerpt):,} of {opened.reader.total:,}{'' if opened.is_whole else ' so far'}"
    captions = [f"{index:,}" for index in excerpt.indexes]
    sheet = Sheet.of_solutions(solutions, captions=captions, footer=footer, coordinates=query.coordinates)
    return Response(draw(sheet, query.size or PNG_PIXELS), mimetype=media_type)
