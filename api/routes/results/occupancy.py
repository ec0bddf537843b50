"""Read an occupancy as a table or a heat map."""

from flask import Response

from api.framework.routing import Routes
from api.framework.state import limits
from api.routes.results.opening import open_result
from services.queens.occupancy.heat_map import Occupancy, as_png, as_svg
from services.queens.occupancy.tally import Cells

routes = Routes("Occupancy")

OCCUPANCY = "/v1/jobs/<job_id>/occupancy"


@routes.get(f"{OCCUPANCY}.svg", media_types=["image/svg+xml"])
def draw_occupancy_svg(job_id: str) -> Response:
    """Draw the solutions through each square as a heat map, in SVG."""
    return Response(as_svg(_drawable_cells(job_id, "max_svg_side")), mimetype="image/svg+xml")


@routes.get(f"{OCCUPANCY}.png", media_types=["image/png"])
def draw_occupancy_png(job_id: str) -> Response:
    """Draw the solutions through each square as a heat map, in PNG."""
    return Response(as_png(_drawable_cells(job_id, "max_png_side")), mimetype="image/png")


@routes.get(f"{OCCUPANCY}.csv", media_types=["text/csv"])
def export_occupancy_csv(job_id: str) -> Response:
    """Read the solutions through each square as CSV: a line for each row, with no header."""
    return Response(_table(_cells(job_id), ","), mimetype="text/csv")


@routes.get(f"{OCCUPANCY}.txt", media_types=["text/plain"])
def export_occupancy_txt(job_id: str) -> Response:
    """Read the solutions through each square as text, in aligned columns."""
    cells = _cells(job_id)
    return Response(_table(cells, " ", width=len(str(cells.max()))), mimetype="text/plain")


def _cells(job_id: str) -> Cells:
    return open_result(job_id, Occupancy).reader.cells


def _drawable_cells(job_id: str, limit: str) -> Cells:
    cells = _cells(job_id)
    limits().enforce(limit, len(cells), "The picture's side, in squares,")
    return cells


def _table(cells: Cells, separator: str, width: int = 1) -> str:
    return "".join(separator.join(f"{count:{width}}" for count in row) + "\n" for row in cells.tolist())
