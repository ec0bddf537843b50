"""The links to a result's pages, files and pictures, each as its name and its path under the job."""

from math import isqrt
from typing import Any

from api.framework.state import context, limits
from services.kinds.kind import Kind
from services.results.solution_list import SolutionList
from services.results.stored_board import StoredBoard
from services.storage.chunk_table import StoredChunks
from services.storage.database import AnyRow

PICTURES = ("txt", "svg", "png")
RESOURCES = {
    "solutions": ("solutions", True, ("csv", "ndjson", "npy", "parquet")),
    "sheet": ("solutions", False, ("svg", "png")),
    "solution": ("solutions/0", True, PICTURES),
    "puzzles": ("puzzles", True, ("ndjson", "csv", "parquet", "txt")),
    "occupancy": ("occupancy", False, ("csv", *PICTURES)),
    "layers": ("layers", False, PICTURES),
    "board": ("board", True, ("csv", "npy", *PICTURES)),
    "tiles": ("tiles", True, ()),
}
"""Each resource's path, whether it has a page of JSON, and its other formats."""


def possible_links(kind: Kind[Any, Any]) -> dict[str, str]:
    """Return every link that a result of this kind may have."""
    links: dict[str, str] = {}
    for name in kind.stored.resources if kind.stored else ():
        path, has_page, formats = RESOURCES[name]
        prefix = f"{name}_" if links.keys() & formats else ""
        links |= {name: path} if has_page else {}
        links |= {prefix + extension: f"{path}.{extension}" for extension in formats}
    return links


def result_links(kind: Kind[Any, Any], problem: Any, job: AnyRow) -> dict[str, str]:
    """Return the links of a job that has succeeded. Following one is never refused."""
    chunks = StoredChunks(context().database, job.result_id)
    reader = kind.stored and kind.stored.open(problem, job.summary, chunks)
    if reader is None:
        return {}
    links, side, page_side = possible_links(kind), 0, isqrt(limits().max_page_numbers)
    if isinstance(reader, StoredBoard):
        side = max(reader.whole.height, reader.whole.width)
        if reader.whole.squares > limits().max_page_numbers:
            links["board"] += f"?height={page_side}&width={page_side}"
    elif isinstance(reader, SolutionList):
        side = reader.shape.length
        if not reader.total:
            links = {name: path for name, path in links.items() if "/" not in path and name not in PICTURES}
    longest_sides = {
        "solutions/0.txt": page_side,
        ".svg": limits().max_svg_side,
        "solutions.png": limits().max_svg_side,
        ".png": limits().max_png_side,
    }
    refused = tuple(ending for ending, longest in longest_sides.items() if side > longest)
    return {name: path for name, path in links.items() if not path.endswith(refused)}
