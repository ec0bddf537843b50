"""Every file and picture that the API offers. A new format is one row of EXPORTS, and its writer.

The table makes the routes, their part of the OpenAPI document, and the links of jobs, batches and kinds.
"""

from functools import wraps
from typing import Any

from flask import Response

from api.access.cost import FREE, Cost
from api.files.downloads import send
from api.files.exports import BATCH, CSV, JOB, NDJSON, NPY, PARQUET, PNG, SVG, TXT, Export, Resource, SizeLimit
from api.files.links import Links
from api.files.preconditions import enforce_preconditions
from api.framework.routing import Later, Route
from api.framework.state import limits
from api.routes.jobs import shards
from api.routes.results import batch_lists, batch_results, boards, pictures, puzzles, solutions
from api.routes.results.pictures import png, png_cost, svg, svg_cost, text
from services.queens.occupancy.heat_map import Occupancy
from services.results.exports import board_files, many_lists, puzzle_files, solution_files
from services.results.exports.file import File
from services.results.exports.parquet import ROW_GROUP_NUMBERS

STYLE = "size=400&coordinates=true"

SOLUTIONS = Resource("solutions", solutions.SOLUTIONS, "Solutions", solutions.select_solutions, "offset=0&limit=1000")
SHEET = Resource("sheet", solutions.SOLUTIONS, "Solutions", pictures.select_sheet, "limit=12", shows_entries=True)
SOLUTION = Resource("solution", solutions.SOLUTION, "Solutions", pictures.select_solution, STYLE, shows_entries=True)
SOLUTION_TEXT = Resource("solution", solutions.SOLUTION, "Solutions", pictures.select_solution_text, shows_entries=True)
PUZZLES = Resource("puzzles", puzzles.PUZZLES, "Puzzles", puzzles.select_puzzles, "offset=0&limit=1000")
OCCUPANCY = Resource("occupancy", f"{JOB}/occupancy", "Occupancy", pictures.select_occupancy)
HEAT_MAP = Resource("occupancy", f"{JOB}/occupancy", "Occupancy", pictures.select_heat_map)
LAYERS = Resource("layers", f"{JOB}/layers", "Cubes", pictures.select_layers)
LAYERS_TEXT = Resource("layers", f"{JOB}/layers", "Cubes", pictures.select_layers_text, "base=1")
BOARD = Resource("board", boards.BOARD, "Boards", boards.select_window, boards.EXAMPLE)
BOARD_PICTURE = Resource("board", boards.BOARD, "Boards", pictures.select_board, boards.EXAMPLE)
LEDGER = Resource(None, f"{JOB}/ledger", "Jobs", shards.select_ledger, is_tagged=False)
JOB_RESULT = Resource(None, f"{JOB}/results", "Jobs", batch_results.select_job, is_tagged=False)
BATCH_RESULTS = Resource(None, f"{BATCH}/results", "Batches", batch_results.select_jobs, is_tagged=False)
BATCH_LISTS = Resource(None, f"{BATCH}/solutions", "Batches", batch_lists.select_lists, "base=1")

SIDE = "The picture's longer side, in squares,"
SVG_SIDE, PNG_SIDE = SizeLimit("max_svg_side", SIDE), SizeLimit("max_png_side", SIDE)
SVG_WINDOW, PNG_WINDOW = SVG_SIDE._replace(cure=boards.USE_A_WINDOW), PNG_SIDE._replace(cure=boards.USE_A_WINDOW)
SHEET_SIDE = SizeLimit("max_svg_side", "On a sheet, a board's side")
TEXT_SQUARES = SizeLimit("max_page_numbers", "The picture's number of squares", power=2)


def free(_: object) -> Cost:
    return FREE


def streamed(subject: Any) -> Cost:
    return Cost(memory=subject.memory())


def row_groups(subject: Any) -> Cost:
    return Cost(memory=subject.memory(ROW_GROUP_NUMBERS))


# fmt: off
EXPORTS = [
    #      Operation id                  Resource       Format   Writer                     Cost        Limit
    Export("export_solutions_csv",       SOLUTIONS,     CSV,     solution_files.as_csv,     streamed),
    Export("export_solutions_ndjson",    SOLUTIONS,     NDJSON,  solution_files.as_ndjson,  streamed),
    Export("export_solutions_npy",       SOLUTIONS,     NPY,     solution_files.as_npy,     streamed),
    Export("export_solutions_parquet",   SOLUTIONS,     PARQUET, solution_files.as_parquet, row_groups),
    Export("draw_sheet_svg",             SHEET,         SVG,     svg,                       svg_cost,   SHEET_SIDE),
    Export("draw_sheet_png",             SHEET,         PNG,     png,                       png_cost,   SHEET_SIDE),
    Export("draw_solution_txt",          SOLUTION_TEXT, TXT,     text,                      free,       TEXT_SQUARES),
    Export("draw_solution_svg",          SOLUTION,      SVG,     svg,                       svg_cost,   SVG_SIDE),
    Export("draw_solution_png",          SOLUTION,      PNG,     png,                       png_cost,   PNG_SIDE),
    Export("export_puzzles_ndjson",      PUZZLES,       NDJSON,  puzzle_files.as_ndjson,    streamed),
    Export("export_puzzles_csv",         PUZZLES,       CSV,     puzzle_files.as_csv,       streamed),
    Export("export_puzzles_parquet",     PUZZLES,       PARQUET, puzzle_files.as_parquet,   row_groups),
    Export("export_puzzles_txt",         PUZZLES,       TXT,     puzzle_files.as_text,      streamed),
    Export("export_occupancy_csv",       OCCUPANCY,     CSV,     Occupancy.as_csv,          free),
    Export("export_occupancy_txt",       OCCUPANCY,     TXT,     Occupancy.as_text,         free),
    Export("draw_occupancy_svg",         HEAT_MAP,      SVG,     svg,                       svg_cost,   SVG_SIDE),
    Export("draw_occupancy_png",         HEAT_MAP,      PNG,     png,                       png_cost,   PNG_SIDE),
    Export("get_layers_txt",             LAYERS_TEXT,   TXT,     text,                      free),
    Export("get_layers_svg",             LAYERS,        SVG,     svg,                       svg_cost),
    Export("get_layers_png",             LAYERS,        PNG,     png,                       png_cost),
    Export("get_board_csv",              BOARD,         CSV,     board_files.as_csv,        streamed),
    Export("get_board_npy",              BOARD,         NPY,     board_files.as_npy,        streamed),
    Export("get_board_txt",              BOARD,         TXT,     board_files.as_text,       streamed),
    Export("get_board_svg",              BOARD_PICTURE, SVG,     svg,                       svg_cost,   SVG_WINDOW),
    Export("get_board_png",              BOARD_PICTURE, PNG,     png,                       png_cost,   PNG_WINDOW),
    Export("export_ledger",              LEDGER,        NDJSON,  shards.Ledger.as_ndjson,   streamed),
    Export("export_job_as_csv",          JOB_RESULT,    CSV,     batch_results.as_csv,      streamed),
    Export("export_results_as_csv",      BATCH_RESULTS, CSV,     batch_results.as_csv,      streamed),
    Export("export_results_as_ndjson",   BATCH_RESULTS, NDJSON,  batch_results.as_ndjson,   streamed),
    Export("export_batch_lists_csv",     BATCH_LISTS,   CSV,     many_lists.as_csv,         streamed),
    Export("export_batch_lists_ndjson",  BATCH_LISTS,   NDJSON,  many_lists.as_ndjson,      streamed),
    Export("export_batch_lists_parquet", BATCH_LISTS,   PARQUET, many_lists.as_parquet,     row_groups),
]
# fmt: on

LINKS = Links(
    EXPORTS,
    pages={
        "solutions": solutions.SOLUTIONS,
        "solution": solutions.SOLUTION,
        "puzzles": puzzles.PUZZLES,
        "board": boards.BOARD,
        "tiles": boards.TILES,
    },
)

RANGE_HEADERS = {
    "Range": "One range of bytes, to resume a download.",
    "If-Range": "The ETag of the part that you have.",
}
RANGE_STATUS = {206: "The range that was asked for."}


def route_of(export: Export) -> Route:
    resource, media_type = export.resource, export.format.media_type

    def reply(subject: Any) -> Response:
        written = export.write(subject)
        return send(written if isinstance(written, File) else File(written), media_type)

    @wraps(resource.select)  # for its query's type
    def view(**arguments: Any) -> Later:
        subject = resource.select(**arguments)
        if not resource.is_tagged:
            enforce_preconditions()
        if export.limit:
            export.limit.enforce(subject.side, limits())
        return Later(lambda: reply(subject), export.cost(subject))

    view.__name__ = export.operation_id
    view.__doc__ = str(resource.select.__doc__).replace(".", f", as {export.format.title}.", 1)
    return Route(
        "GET",
        export.path,
        view,
        resource.tag,
        media_types=[media_type],
        headers=RANGE_HEADERS if resource.is_tagged else {},
        other_statuses=RANGE_STATUS if resource.is_tagged else {},
        example=resource.example,
    )


ROUTES = [route_of(export) for export in EXPORTS]
