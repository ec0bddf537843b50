"""Guesses whether a file holds a queens board, a tiling or a list of solutions."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal

from bezzel.cli.files.text import SAMPLE_BYTES, Source

Content = Literal["queens", "tiling", "list"]

NPY, PARQUET = b"\x93NUMPY", b"PAR1"
EXPORT_HEADING = re.compile(r"\b(?:row_([0-9]+)(_col_[0-9]+)?|queen_([0-9]+)_(?:row|col))\b", re.IGNORECASE)
RECORD = re.compile(r'\s*\{\s*"index"\s*:\s*[0-9]+\s*,\s*"solution"')
PAGE = re.compile(r'\s*\{\s*"total"\s*:')
NESTED_LISTS = re.compile(r"\[\s*\[")
WORDS = re.compile(r"[^\W\d_]{2}")
NUMBER = re.compile(r"(-?[0-9]{1,18})(?:\.0*)?")
MOST_TYPED_QUEENS = 1000
SAMPLE_ROWS = 256


def guess_content(source: Source) -> Content:
    if source.head().startswith(PARQUET):
        return "list"
    if source.head().startswith(NPY):
        return _of_array(load_array(source))
    with source.open_text() as file:
        sample = file.read(SAMPLE_BYTES)
    if EXPORT_HEADING.search(sample) or RECORD.match(sample) or source.path.suffix.lower() in (".ndjson", ".jsonl"):
        return "list"
    if PAGE.match(sample) or _is_json_lines(sample):
        return "list"
    return _of_grid(_rows_of_numbers(sample))


def load_array(source: Source) -> Any:
    import numpy as np

    try:
        return np.load(source.path, mmap_mode="r")
    except (ValueError, EOFError, SyntaxError) as error:
        raise source.fault(None, f"this .npy file is damaged or cut short ({error}). Save it again.") from None


def _of_array(array: Any) -> Content:
    if array.dtype.names or array.ndim > 2 or not array.size:
        return "list"
    if array.ndim < 2:
        return "queens" if array.size <= MOST_TYPED_QUEENS else "list"
    return "list" if len(array) == 1 else _of_grid(array[:SAMPLE_ROWS, : 2 * MOST_TYPED_QUEENS].tolist())


def _is_json_lines(sample: str) -> bool:
    """Lines that each hold a list of lists or of names. Lists of plain numbers are told apart as a grid."""
    lines = [line for line in sample.splitlines() if line.strip()]
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        first = json.loads(lines[0])
        is_drawn_row = all(isinstance(cell, str) and len(cell) <= 1 for cell in first)
        return len(lines) > 1 and isinstance(first[0], list | str) and not is_drawn_row
    return False


def _rows_of_numbers(sample: str) -> list[list[int]]:
    nested = NESTED_LISTS.search(sample)
    lines = sample[nested.start() :].split("]") if nested else sample.splitlines()
    rows = ([int(digits) for digits in NUMBER.findall(line)] for line in lines if not WORDS.search(line))
    return [row for row in rows if row]


def _of_grid(rows: Sequence[Sequence[int]]) -> Content:
    """Each tile has one pair of equal squares side by side, and a solution has none."""
    numbers = Counter(number for row in rows for number in row)
    if 2 * numbers[0] >= numbers.total():  # a matrix, or no numbers at all
        return "queens"
    pairs = sum(left == right for row in rows for left, right in pairwise(row))
    has_pairs = 6 * pairs >= numbers.total()  # half as many as a tiling has
    if len(rows[0]) > MOST_TYPED_QUEENS:
        return "tiling" if has_pairs else "list"
    is_wide = sum(len(row) > 2 for row in rows) > 1  # unlike one solution, or its squares
    come_in_threes = 2 * list(numbers.values()).count(3) >= len(numbers)
    if has_pairs and len(rows) > 1 and (is_wide or come_in_threes):
        return "tiling"
    return "list" if is_wide else "queens"
