"""Draw the queens in a cube, as its layers."""

from flask import Response

from api.access.cost import Cost
from api.framework.routing import BaseQuery, Routes
from api.framework.state import admission
from api.routes.results.opening import open_result
from services.queens.showing.layers import Layers
from services.queens.showing.pictures import PNG_PIXELS

routes = Routes("Cubes")

LAYERS = "/v1/jobs/<job_id>/layers"


@routes.get(f"{LAYERS}.txt", media_types=["text/plain"], example="base=1")
def get_layers_txt(job_id: str, query: BaseQuery) -> Response:
    """Draw a cube's layers as text."""
    opened = open_result(job_id, Layers, query.base)
    return Response(opened.reader.as_text(opened.base), mimetype="text/plain")


@routes.get(f"{LAYERS}.svg", media_types=["image/svg+xml"])
def get_layers_svg(job_id: str, query: BaseQuery) -> Response:
    """Draw a cube's layers as SVG."""
    opened = open_result(job_id, Layers, query.base)
    return Response(opened.reader.as_svg(opened.base), mimetype="image/svg+xml")


@routes.get(f"{LAYERS}.png", media_types=["image/png"])
def get_layers_png(job_id: str, query: BaseQuery) -> Response:
    """Draw a cube's layers as PNG."""
    opened = open_result(job_id, Layers, query.base)
    admission().charge(Cost(numbers=PNG_PIXELS**2))
    return Response(opened.reader.as_png(opened.base), mimetype="image/png")
