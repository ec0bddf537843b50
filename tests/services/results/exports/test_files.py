import csv
import json
import tracemalloc
from io import BytesIO

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.core.errors import DamagedResult
from services.queens.showing.notations import NOTATIONS
from services.queens.symmetry import classify
from services.results.entries import EntryShape
from services.results.exports import parquet
from services.results.exports.excerpt import GROUP_NUMBERS, Excerpt
from services.results.exports.parquet import parquet_file
from services.results.exports.solution_files import as_npy
from services.results.exports.text import csv_file, json_entries, json_page
from services.results.solution_list import SolutionList
from tests.solution_lists import all_solutions, as_array, record, shuffled, stored, written


def npy_file(excerpt):
    file = as_npy(excerpt).content
    return file.between(0, file.size)


def read_npy(excerpt):
    array = np.load(BytesIO(b"".join(npy_file(excerpt))))
    if names := array.dtype.names:
        return [{name: entry[name].tolist() for name in names} for entry in array]
    return array.tolist()


def read_parquet(excerpt):
    entries = pq.read_table(BytesIO(b"".join(parquet_file(excerpt)))).to_pylist()
    return entries if excerpt.symmetry else [entry["solution"] for entry in entries]


def read_ndjson(excerpt):
    return [json.loads(line) for line in b"".join(json_entries(excerpt)).splitlines()]


def read_page(excerpt):
    return json.loads(b"".join(json_page(excerpt, {"next": None})))["solutions"]


def read_csv(excerpt):
    return list(csv.reader(b"".join(csv_file(excerpt)).decode().splitlines()))


def flattened(entry):
    if isinstance(entry, dict | list):
        return [cell for part in (entry.values() if isinstance(entry, dict) else entry) for cell in flattened(part)]
    return [str(entry)]


def whole(solutions, **options):
    return Excerpt(stored(solutions, 5000), range(len(solutions)), **options)


@pytest.mark.parametrize("symmetry", [False, True])
@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize(
    ("n", "indexes", "base"),
    [(1, range(1), 0), (3, range(0), 0), (8, range(5, 90), 1), (8, range(92, 92), 0), (8, np.array([3, 4, 91]), 0)],
)
def test_every_format_holds_the_same_entries(n, indexes, base, notation, symmetry):
    solutions = all_solutions(n)
    excerpt = Excerpt(stored(as_array(solutions, n)), indexes, notation, base, symmetry)
    records = [record(int(index), solutions[index], notation, base) for index in indexes]
    expected = records if symmetry else [entry["solution"] for entry in records]

    assert read_page(excerpt) == read_ndjson(excerpt) == read_parquet(excerpt) == expected
    if notation not in ("rows", "algebraic"):
        assert read_npy(excerpt) == expected
    header, *lines = read_csv(excerpt)
    assert lines == [flattened(entry) for entry in expected]
    assert all(len(line) == len(set(header)) for line in lines)


@pytest.mark.parametrize(
    ("options", "header"),
    [
        ({}, "row_0,row_1"),
        ({"base": 1, "notation": "algebraic"}, "row_1,row_2"),
        ({"notation": "squares"}, "queen_0_row,queen_0_col,queen_1_row,queen_1_col"),
        ({"notation": "matrix"}, "row_0_col_0,row_0_col_1,row_1_col_0,row_1_col_1"),
        ({"symmetry": True}, "index,row_0,row_1,representative_row_0,representative_row_1,symmetry,class_size"),
    ],
)
def test_an_empty_list_is_a_csv_header(options, header):
    assert read_csv(whole(as_array([], 2), **options)) == [header.split(",")]


@pytest.mark.parametrize("n", [256, 65_536])
def test_base_one_does_not_wrap_the_last_column(n):
    boards = shuffled(n)
    excerpt, expected = whole(boards, base=1), [written(boards[0].tolist(), base=1)]
    assert read_npy(excerpt) == read_parquet(excerpt) == read_page(excerpt) == expected
    assert read_csv(excerpt)[1] == flattened(expected)


def test_a_solution_longer_than_a_group_goes_out_in_pieces():
    n = GROUP_NUMBERS + 1
    board = shuffled(n)
    solution, representative = board[0].tolist(), classify(board).representatives[0].tolist()
    assert read_csv(whole(board)) == [[f"row_{row}" for row in range(n)], flattened(solution)]
    assert read_npy(whole(board)) == [solution]
    [entry] = read_page(whole(board, symmetry=True))
    assert (entry["solution"], entry["representative"]) == (solution, representative)


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 92))
def test_groups_are_full_whatever_the_chunks(chunk_size, group_size, start):
    excerpt = Excerpt(stored(as_array(all_solutions(8), 8), chunk_size), range(start, 92), symmetry=True)
    groups = list(excerpt.groups(group_size * excerpt.entry_numbers))
    assert [group["index"][0] for group in groups] == list(range(start, 92, group_size))
    assert [solution for group in groups for solution in group["solution"].tolist()] == all_solutions(8)[start:]


def test_files_of_many_groups(monkeypatch):
    monkeypatch.setattr(parquet, "ROW_GROUP_NUMBERS", GROUP_NUMBERS)
    boards = np.tile(shuffled(16, 1001), (17, 1))
    excerpt = whole(boards)
    assert read_page(excerpt) == read_parquet(excerpt) == boards.tolist()


@given(st.data(), st.booleans())
def test_any_range_of_an_npy_file_is_those_bytes_of_the_whole(data, symmetry):
    file = as_npy(Excerpt(stored(as_array(all_solutions(8), 8)), range(3, 50), symmetry=symmetry)).content
    content = b"".join(file.between(0, file.size))
    start = data.draw(st.integers(0, file.size - 1))
    stop = data.draw(st.integers(start + 1, file.size))
    assert len(content) == file.size
    assert b"".join(file.between(start, stop)) == content[start:stop]


def test_a_range_may_span_groups():
    boards = np.tile(shuffled(16, 1001), (150, 1))
    file = as_npy(whole(boards)).content
    assert b"".join(file.between(file.header_bytes + 21, file.size - 5)) == boards.tobytes()[21:-5]


@pytest.mark.parametrize("write", [csv_file, json_entries, npy_file])
def test_memory_does_not_grow_with_the_list(write):
    def peak(repeats):
        excerpt = whole(np.tile(shuffled(16, 1000), (repeats, 1)))
        tracemalloc.start()
        sum(map(len, write(excerpt)))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(200) * 1.2 > peak(1000)


class DamagedAtTheEnd(SolutionList):
    def stream(self, start, stop):
        yield from super().stream(start, stop - 1) if stop else ()
        if stop:
            raise DamagedResult("The last chunk is damaged.")


@pytest.mark.parametrize("write", [csv_file, json_entries, npy_file, parquet_file])
def test_a_fault_in_the_first_group_comes_before_any_bytes(write):
    with pytest.raises(DamagedResult):
        next(write(Excerpt(DamagedAtTheEnd(EntryShape.of_queens(4), 2, stored(shuffled(4, 2)).chunks), range(2))))
