"""Reads a list with one solution a line: CSV, JSON Lines or bare numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from bezzel.cli.files.cells import read_number
from bezzel.cli.files.contents import EXPORT_HEADING
from bezzel.cli.files.text import END_OF_FILE, Source

BLOCK_CHARACTERS = 2**20
SPACING = "[]()\"';|\t\0\ufeff" + END_OF_FILE
SOLUTION_MEMBER = re.compile(r'"solution"\s*:\s*([^:}]*\])')
NAME_CELL = re.compile(r"[.Q]+|[a-z]+[0-9]+", re.IGNORECASE)
ENTRY_CELL = re.compile(rf"-?\d[\d.,e+]*|{NAME_CELL.pattern}", re.IGNORECASE)
SAMPLE_CELLS = 100


@dataclass(frozen=True)
class Layout:
    """How each line is cut into cells, which of them are the solution, and how they nest."""

    spaces: dict[int, int]
    width: int
    wanted: slice
    shape: tuple[int, ...]
    is_numeric: bool
    base: int | None


def text_entries(source: Source) -> Iterator[tuple[Sequence[int], NDArray[Any], int | None]]:
    """Blocks of entries with their line numbers, and the base if a header gives it."""
    with source.open_text() as file:
        if not (opening := _first_entry(source, file)):
            return
        number, header, first = opening
        layout, lines = _layout(header, first), [first, *file.readlines(BLOCK_CHARACTERS)]
        while lines:
            numbers, entries = _read_quickly(layout, lines, number) or _read_with_care(source, layout, lines, number)
            if len(entries):
                yield numbers, entries.reshape(-1, *layout.shape), layout.base
            number, lines = number + len(lines), file.readlines(BLOCK_CHARACTERS)


def _first_entry(source: Source, file: IO[str]) -> tuple[int, str, str] | None:
    """Its number, the header if there is one, and the line itself. Titles are passed over."""
    header, has_text = "", False
    for number, line in enumerate(iter(file.readline, ""), 1):
        cells = _cells(line, _spaces(line))
        if cells and (header or _is_entry(line, cells)):
            return number, header, line
        header, has_text = line if EXPORT_HEADING.search(line) else header, has_text or bool(cells)
    if has_text and not header:
        raise source.fault(None, "no line of it is a solution. If it is a single board, say so with --as.")
    return None


def _is_entry(line: str, cells: list[str]) -> bool:
    """A damaged first entry must not be passed over as a title."""
    return not EXPORT_HEADING.search(line) and _mostly(ENTRY_CELL, cells)


def _mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    sample = cells[:SAMPLE_CELLS]
    return 2 * sum(pattern.fullmatch(cell) is not None for cell in sample) > len(sample)


def _spaces(line: str) -> dict[int, int]:
    """Beside semicolons or tabs, a comma is a decimal mark."""
    separators = SPACING + "," * (";" not in line and "\t" not in line.strip())
    return str.maketrans(separators, " " * len(separators))


def _cells(line: str, spaces: dict[int, int]) -> list[str]:
    record = SOLUTION_MEMBER.search(line)
    return [] if line.startswith("```") else (record[1] if record else line).translate(spaces).split()


def _layout(header: str, first: str) -> Layout:
    spaces = _spaces(header or first)
    cells, names = _cells(first, spaces), _cells(header, spaces)
    if not header:
        record = SOLUTION_MEMBER.search(first)
        inner_lists = (record[1] if record else first).count("[") - 1
        is_nested = inner_lists > 0 and len(cells) % inner_lists == 0
        shape = (inner_lists, len(cells) // inner_lists) if is_nested else (len(cells),)
        return Layout(spaces, len(cells), slice(None), shape, not _mostly(NAME_CELL, cells), None)
    has_row_numbers = header.lstrip('"')[0] in ",;\t" and len(cells) == len(names) + 1
    names = ["index"] * has_row_numbers + names
    places = [place for place, name in enumerate(names) if EXPORT_HEADING.fullmatch(name)] or range(len(names))
    heading, count = names[places[0]].lower(), places[-1] + 1 - places[0]
    across = 2 if heading.startswith("queen_") else math.isqrt(count) if "_col_" in heading else 0
    shape = (count // across, across) if across and count % across == 0 else (count,)
    wanted = slice(places[0], places[-1] + 1)
    base = int(heading.split("_")[1:2] == ["1"])
    return Layout(spaces, len(names), wanted, shape, not _mostly(NAME_CELL, cells[wanted]), base)


def _read_quickly(layout: Layout, lines: list[str], start: int) -> tuple[Sequence[int], NDArray[Any]] | None:
    """NumPy's parser, for a block of nothing but whole numbers."""
    if not (layout.is_numeric and lines[0].translate(layout.spaces).strip()):
        return None
    with suppress(ValueError):
        rows = "".join(lines).translate(layout.spaces).split("\n")
        numbers = np.loadtxt(rows, np.int32, comments=None, ndmin=2)
        if numbers.shape == (len(lines), layout.width):
            return range(start, start + len(lines)), numbers[:, layout.wanted]
    return None


def _read_with_care(source: Source, layout: Layout, lines: list[str], start: int) -> tuple[list[int], NDArray[Any]]:
    numbers, entries = [], []
    for number, line in enumerate(lines, start):
        if not (cells := _cells(line, layout.spaces)) or EXPORT_HEADING.search(line):
            continue
        if len(cells) != layout.width:
            cause = f"{line.strip()[:60]!r} should have {layout.width:,} values, and has {len(cells):,}."
            raise source.fault(number, f"{cause} The file was edited or cut short.")
        numbers.append(number)
        cells = cells[layout.wanted]
        entries.append([_whole(source, number, cell) for cell in cells] if layout.is_numeric else cells)
    return numbers, np.array(entries)


def _whole(source: Source, line: int, cell: str) -> int:
    if len(cell) < 10 and cell.isdecimal():
        return int(cell)
    with suppress(ValueError):
        if isinstance(number := read_number(cell.lower(), None), int) and abs(number) < 2**31:
            return number
    raise source.fault(line, f"{cell[:20]!r} stands where a column belongs. Write a whole number.")
