"""The files of one list of solutions. Each is seekable if all of its entries take the same number of bytes."""

from functools import partial

from services.results.exports.excerpt import Excerpt
from services.results.exports.file import File
from services.results.exports.fixed_width import FixedWidthFile
from services.results.exports.npy import npy_file
from services.results.exports.parquet import parquet_file
from services.results.exports.text import csv_file, csv_header, csv_lines, json_entries


def as_csv(excerpt: Excerpt) -> File:
    if excerpt.has_equal_lines:
        return File(FixedWidthFile(excerpt, partial(csv_header, excerpt), csv_lines), 1 + len(excerpt))
    return File(partial(csv_file, excerpt), 1 + len(excerpt), excerpt.numbers)


def as_ndjson(excerpt: Excerpt) -> File:
    if excerpt.has_equal_lines:
        return File(FixedWidthFile(excerpt, tuple, json_entries), len(excerpt))
    return File(partial(json_entries, excerpt), len(excerpt), excerpt.numbers)


def as_npy(excerpt: Excerpt) -> File:
    return File(npy_file(excerpt))


def as_parquet(excerpt: Excerpt) -> File:
    return File(partial(parquet_file, excerpt), numbers=excerpt.numbers)
