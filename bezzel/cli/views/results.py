"""A succeeded job's result. A terminal gets words and boards; a pipe gets the bare data, and the words go to stderr."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from bezzel.cli.exits import as_text
from bezzel.cli.views.tables import print_columns, print_results
from bezzel.cli.views.terminal import console, is_terminal, print_file, say, tell
from bezzel.cli.views.wording import took, work_in_words
from bezzel.client.formats import formats_of
from bezzel.client.records import Job, Json

if TYPE_CHECKING:
    from bezzel import Client

MOST_DRAWN = 12
MOST_PRINTED_QUEENS = 1000
MOST_TILE_ROWS = 32
MOST_LINES = 100
GAP = 3
COMMAS_TO_SPACES = bytes.maketrans(b",", b" ")


def print_result(client: Client, job: Job, options: Json, in_brief: bool) -> None:
    """Print a job's result. What is shown follows from the job's links, so this serves any kind."""
    if not formats_of(client.kind_of(job)):
        print_results(client, [job])
        if remark := job.result.get("reason") or _partition(job):
            say(remark)
        return
    has_data = not in_brief and ("solutions" in job.links or "txt" in job.links)
    if not is_terminal():
        say(_summary(job))
        if has_data:
            _pipe(client, job, options)
        return
    console().print(as_text(_summary(job)), style="bold")
    if has_data and not _draw(client, job, options):
        say(f"To save all of it: bezzel jobs export {job.id} -o FILE.{formats_of(client.kind_of(job))[0]}", style="dim")


def _partition(job: Job) -> str | None:
    partition = job.result.get("partition")
    return partition and f"It adds up only with the other parts of the partition {partition}."


def _summary(job: Job) -> str:
    if reason := job.result.get("reason"):
        return f"{job.headline}. {reason}"
    method = f", by {job.result['method'].replace('_', ' ')}" if "method" in job.result else ""
    work = f", with {work_in_words(job.result['work'])}" if "work" in job.result else ""
    return f"{job.headline}{method}{work} ({took(job)})"


def _pipe(client: Client, job: Job, options: Json) -> None:
    if options.get("symmetry"):
        print_file(client.export(job, "ndjson", symmetry=True))
    elif "solutions" in job.links:
        pieces = (piece.translate(COMMAS_TO_SPACES, b"[]") for piece in client.export(job, "ndjson"))
        print_file(pieces)
    else:
        print_file(client.export(job, "txt"))


def _draw(client: Client, job: Job, options: Json) -> bool:
    """Draw about a screen of the result, and return whether that was all of it."""
    if "solution" in job.links:
        return _draw_queens(client, job, options.get("symmetry", False))
    if "tiles" in job.links:
        return _draw_tiling(client, job)
    if "solutions" in job.links:
        return _print_first(" ".join(map(str, entry)) for entry in client.solutions(job, limit=MOST_LINES + 1))
    pieces = client.export(job, "txt")
    return _print_first(line for piece in pieces for line in piece.decode().splitlines())


def _print_first(lines: Iterable[str]) -> bool:
    """Print the first lines, cut at the screen's edge, and return whether all were shown whole."""
    first = [line.expandtabs() for line in islice(lines, MOST_LINES + 1)]
    for line in first[:MOST_LINES]:
        console().print(as_text(line), no_wrap=True, overflow="ellipsis")
    return len(first) <= MOST_LINES and all(len(line) <= console().width for line in first)


def _draw_queens(client: Client, job: Job, with_classes: bool) -> bool:
    """Draw as many boards as fit a screen, or else their columns, and return whether that was all of them."""
    from bezzel.cli.views import boards

    n, screen = job.spec["n"], console()
    if n > MOST_PRINTED_QUEENS:
        return False
    across = (screen.width + GAP) // (boards.queens_width(n, job.base) + GAP)
    down = max(1, (screen.height - 4) // (n + 3))
    most = min(across * down or MOST_DRAWN, MOST_DRAWN)
    found = list(client.solutions(job, limit=most + 1))
    solutions = found[:most]
    in_colour = screen.color_system is not None and not screen.no_color
    if across:
        drawings = [boards.draw_queens(columns, job.base, job.spec, in_colour) for columns in solutions]
        screen.print(boards.side_by_side(drawings, GAP), "")
    if not across or len(found) == 1:
        for columns in solutions:
            tell(" ".join(map(str, columns)))
    if with_classes:
        _print_classes([client.solution(job, index) for index in range(len(solutions))])
    return len(found) <= most


def _print_classes(records: list[Json]) -> None:
    print_columns(
        {
            "solution": [str(record["index"]) for record in records],
            "symmetry": [record["symmetry"] for record in records],
            "of": [" ".join(map(str, record["representative"])) for record in records],
            "class size": [str(record["class_size"]) for record in records],
        }
    )


def _draw_tiling(client: Client, job: Job) -> bool:
    """Draw the board, or as much of its top left corner as fits, and return whether that was all of it."""
    from bezzel.cli.views import boards

    across = max(1, (console().width - 1) // boards.tile_square_width(job.result["tiles"]))
    rows, cols = min(job.spec["rows"], MOST_TILE_ROWS), min(job.spec["cols"], across)
    if not (is_whole := (rows, cols) == (job.spec["rows"], job.spec["cols"])):
        rows = min(rows, max(2, (console().height - 6) // 2))
    console().print(boards.draw_tiling(client.board_array(job, height=rows + 1, width=cols + 1), rows, cols))
    if not is_whole:
        say(f"This is the top left {rows} × {cols} of the board.", style="dim")
    return is_whole
