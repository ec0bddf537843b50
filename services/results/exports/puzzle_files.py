"""A run of puzzles as records, and as NDJSON, CSV and Parquet files of those records; or its questions alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from services.core.streams import started
from services.queens.puzzles import wording
from services.queens.puzzles.making import Puzzle
from services.results.exports.excerpt import BYTES_PER_NUMBER
from services.results.exports.file import File
from services.results.exports.parquet import ROW_GROUP_NUMBERS, parquet_of_tables
from services.results.exports.text import csv_rows
from services.results.puzzle_list import PuzzleList

Record = dict[str, Any]

FIELDS = ("effort", "fixed", "solution", "question", "answer", "id", "n")
"""A number comes first, as a line of CSV that starts with a quote is the mark of a broken download."""

CHUNK_MEMORY = 16 * 2**20  # a chunk of the largest puzzles, as records and as text

compact_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True)
class PuzzleExcerpt:
    puzzles: PuzzleList
    indexes: range
    base: int = 0
    description: str = "{}"
    """The list's job, problem and version, as a JSON object for a file's metadata."""

    def __len__(self) -> int:
        return len(self.indexes)

    @property
    def numbers(self) -> int:
        return len(self) * self.entry_numbers

    @property
    def entry_numbers(self) -> int:
        """Give the size of one record, where a square of a drawn board counts as a number."""
        return 2 * self.puzzles.n**2

    @property
    def csv_lines(self) -> int:
        """Count the file's lines. After the header, each answer starts on the last line of its question."""
        n = self.puzzles.n
        return 1 + (len(self) * (wording.question_lines(n) + n - 1))

    @property
    def text_lines(self) -> int:
        return len(self) * (wording.question_lines(self.puzzles.n) + 1)

    def memory(self, group_numbers: int = 0) -> int:
        """Return about how many bytes a file of it holds while it waits for its reader."""
        return CHUNK_MEMORY + (BYTES_PER_NUMBER * group_numbers)

    def groups(self) -> Iterator[list[Record]]:
        """Yield the records, some hundreds at a time."""
        return (list(map(self._record, puzzles)) for puzzles in self.puzzles.stream(self.indexes))

    def records(self) -> Iterator[Record]:
        return chain.from_iterable(self.groups())

    def _record(self, puzzle: Puzzle) -> Record:
        solution = [col + self.base for col in puzzle.solution]
        return {
            "effort": puzzle.effort,
            "fixed": [[row + self.base, col] for row, col in enumerate(solution) if puzzle.is_given[row]],
            "solution": solution,
            "question": wording.question(puzzle),
            "answer": wording.answer(puzzle),
            "id": puzzle.id,
            "n": self.puzzles.n,
        }


def as_text(excerpt: PuzzleExcerpt) -> File:
    """Write the puzzles' questions, with a blank line after each."""

    def write() -> Iterator[bytes]:
        for puzzles in excerpt.puzzles.stream(excerpt.indexes):
            yield "".join(wording.question(puzzle) + "\n\n" for puzzle in puzzles).encode()

    return File(write, excerpt.text_lines, excerpt.numbers)


def as_ndjson(excerpt: PuzzleExcerpt) -> File:
    def write() -> Iterator[bytes]:
        for records in excerpt.groups():
            yield "".join(compact_json(record) + "\n" for record in records).encode()

    return File(write, len(excerpt), excerpt.numbers)


def as_csv(excerpt: PuzzleExcerpt) -> File:
    """Write the puzzles as CSV.

    Lists are JSON, whose bracket keeps a spreadsheet from reading them as a number, a date or a formula.
    """

    def write() -> Iterator[bytes]:
        groups = started(excerpt.groups())
        yield csv_rows([FIELDS])
        for records in groups:
            yield csv_rows([_csv_cell(record[field]) for field in FIELDS] for record in records)

    return File(write, excerpt.csv_lines, excerpt.numbers)


def as_parquet(excerpt: PuzzleExcerpt) -> File:
    return File(lambda: _parquet(excerpt), numbers=excerpt.numbers)


def _parquet(excerpt: PuzzleExcerpt) -> Iterator[bytes]:
    import pyarrow as arrow

    square = arrow.list_(arrow.uint8(), 2)
    solution = arrow.list_(arrow.uint8(), excerpt.puzzles.n)
    types = arrow.int64(), arrow.list_(square), solution, arrow.string(), arrow.string(), arrow.string(), arrow.int64()
    schema = arrow.schema(zip(FIELDS, types, strict=True))
    records = excerpt.records()
    size = ROW_GROUP_NUMBERS // max(excerpt.entry_numbers, 256)
    row_groups = iter(lambda: list(islice(records, size)), [])
    return parquet_of_tables(
        schema, (arrow.Table.from_pylist(rows, schema) for rows in row_groups), [excerpt.description]
    )


def _csv_cell(value: object) -> object:
    return compact_json(value) if isinstance(value, list) else value
