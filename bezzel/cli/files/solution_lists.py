"""Reads a list of solutions a block at a time. What is plainly written goes by NumPy, and all else by the reader."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bezzel.cli.files.plain_lines import PlainLines, plain_columns
from bezzel.cli.files.text import Source
from services.reading.boards import read_boards, read_value
from services.reading.cells import SMALLEST_SOLVABLE
from services.reading.choosing import Attempt, lines_of
from services.reading.errors import other_size
from services.reading.placement import Numbers, Placement, Question
from services.reading.reading import Reading

NPY, PARQUET = b"\x93NUMPY", b"PAR1"
BLOCK_CHARACTERS = BLOCK_NUMBERS = 2**18


class Block(NamedTuple):
    """Boards of one size. A row of `columns` is 0-based, and all -1 for a board with other than a queen a row."""

    columns: Numbers
    lines: Sequence[int]
    """0 where the file is not text."""
    boards: Sequence[Placement] = ()
    """As they were read, if by the reader."""


class SolutionList(NamedTuple):
    """A list whose `blocks` are read as they are asked for. `first` is its first board, if it has any."""

    first: Placement | None
    reading: Reading
    blocks: Iterator[Block]


def read_list(source: Source, question: Question) -> SolutionList:
    """Open a list. Its first board fixes the form, the size and, if none is given, the base."""
    is_array = source.head().startswith((NPY, PARQUET))
    attempt = _first_entry(source, question) if is_array else read_boards(source.lines, question, is_list=True)
    if not attempt.first:
        return SolutionList(None, attempt.reading, iter(()))
    first, reading = attempt.first[0], attempt.reading
    if is_array:
        return SolutionList(first, reading, _array_blocks(source, first, reading.question))
    if attempt.is_whole or first.n < SMALLEST_SOLVABLE or not (plain := _plain_lines(source, first, reading.base)):
        return SolutionList(first, reading, _in_blocks(attempt.boards(), first.n))
    reading = Reading(reading.form, reading.question)
    return SolutionList(first, reading, _long_text_blocks(source, plain, reading))


def _plain_lines(source: Source, first: Placement, base: int) -> PlainLines | None:
    """Return a quick reader of lines like the first board's, if it reads that line as the board's form did."""
    *_, heading, line = "", *(text for _, text in islice(source.lines(), first.line))
    plain = PlainLines(heading, line, first, base)
    columns = plain.columns([line])
    return plain if columns is not None and np.array_equal(columns[0], first.cols) else None


def _long_text_blocks(source: Source, plain: PlainLines, reading: Reading) -> Iterator[Block]:
    """Read plain lines with NumPy. The form reads the rest, after the top of the file, which may hold its heading."""
    first = plain.first
    with source.open_text() as file:
        top = list(islice(enumerate(file, 1), first.line))
        yield from _in_blocks([first], first.n)
        line, step = first.line + 1, 1 + BLOCK_CHARACTERS // len(top[-1][1])
        while (lines := list(islice(file, step))) and (columns := plain.columns(lines)) is not None:
            yield Block(columns, range(line, line + len(lines)))
            line += len(lines)
        boards = reading.read(lines_of(chain(top, enumerate(chain(lines, file), line))))
        next(boards)
        reading.boards += line - first.line - 1
        yield from _in_blocks(boards, first.n)


def _first_entry(source: Source, question: Question) -> Attempt:
    entries = next(_arrays(source), np.zeros(0))[:1]
    texts = [(0, json.dumps(entry.tolist())) for entry in entries]
    notation = "columns" if entries.ndim == 2 and entries.dtype.kind in "iuf" else None
    return read_boards(lambda: texts, question._replace(notation=notation), is_list=True)


def _array_blocks(source: Source, first: Placement, question: Question) -> Iterator[Block]:
    for entries in _arrays(source):
        if (columns := plain_columns(entries, question.base or 0)) is not None:
            yield Block(columns, [0] * len(columns))
        else:
            boards = (board for entry in entries for board in read_value(entry.tolist(), question))
            yield from _in_blocks(boards, first.n)


def _in_blocks(boards: Iterable[Placement], n: int) -> Iterator[Block]:
    boards = iter(boards)
    while some := list(islice(boards, 1 + BLOCK_NUMBERS // (16 * n))):
        columns = np.full((len(some), n), -1)
        for at, board in enumerate(some):
            if board.n != n:
                raise other_size(board.line, board.n, n)
            if board.is_complete and board.rows.view(np.uint64).max() < n:
                columns[at, board.rows] = board.cols
        yield Block(columns, [board.line for board in some], some)


def load_array(source: Source) -> Any:
    try:
        return np.load(source.path, mmap_mode="r")
    except (ValueError, EOFError, SyntaxError) as error:
        raise source.fault(None, f"this .npy file is damaged or cut short ({error}). Save it again.") from None


def _arrays(source: Source) -> Iterator[NDArray[Any]]:
    if source.head().startswith(PARQUET):
        yield from _parquet_arrays(source)
        return
    array = load_array(source)
    array = np.atleast_2d(array["solution"] if "solution" in (array.dtype.names or ()) else array)
    if array.dtype.kind not in "iubfU" or 0 in array.shape[1:]:
        raise source.fault(None, f"it holds {array.dtype} entries of shape {array.shape[1:]}, which are not solutions.")
    step = 1 + BLOCK_NUMBERS // math.prod(array.shape[1:])
    yield from (array[start : start + step] for start in range(0, len(array), step))


def _parquet_arrays(source: Source) -> Iterator[NDArray[Any]]:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(source.path) as file:
            if "solution" not in file.schema_arrow.names:
                raise source.fault(None, "it has no column named `solution`, so it is not a list of solutions.")
            if "n" in file.schema_arrow.names and _has_several_sizes(file):
                raise source.fault(
                    None, "it holds lists for several sizes of board. Save and check one list at a time."
                )
            yield from (_nested(batch.column(0)) for batch in file.iter_batches(2**14, columns=["solution"]))
    except (ValueError, OSError) as error:
        raise source.fault(None, f"this Parquet file is damaged or cut short ({error}). Save it again.") from None


def _has_several_sizes(file: Any) -> bool:
    return len({n for batch in file.iter_batches(columns=["n"]) for n in batch.column(0).unique().to_pylist()}) > 1


def _nested(column: Any) -> NDArray[Any]:
    shape = [len(column)]
    while hasattr(column.type, "value_type"):
        inner = column.flatten()
        column, shape = inner, [*shape, len(inner) // max(1, len(column))]
    values: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return values.reshape(shape)
