from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.core.errors import InvalidRequest
from services.reading.placement import Question
from services.reading.tilings import read_tiling
from services.tiling.checking.check import judge
from tests.tilings import textbook_recursion

GRID = [[2, 0, 3, 3], [2, 2, 1, 3], [4, 1, 1, 5], [4, 4, 5, 5]]


def read_grid(text):
    return read_tiling(text, Question())[0].rows


def written(separator=" ", end="\n", cell="{}", row="{}", grid=GRID):
    return "".join(row.format(separator.join(map(cell.format, numbers))) + end for numbers in grid)


@given(
    st.sampled_from(["\t", " ", "   ", ",", ", ", ";", " ; ", "\t\t", ",\t", "\u00a0", " | "]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    st.sampled_from(["", "\ufeff", "Tiling 4 x 4\n", "sep=;\n", "4\n", "4 x 4\n", "Size: 4, hole at [0, 1]\n\n"]),
    st.sampled_from(["{}", "{:3}", "{:02}", '"{}"', "{:.1f}", "{:.18e}"]),
)
@settings(max_examples=200)
def test_a_grid_reads_the_same_however_it_is_saved(separator, end, title, cell):
    assert read_grid(title + written(separator, end, cell)) == GRID


@pytest.mark.parametrize(
    "text",
    [
        str(GRID),
        f"board = {GRID}",
        written(", ", row="[{}],"),
        written("\t", row="{}\t"),
        written(" ", row="\t{}"),
        written(",", row=",{},,") + ",,,,,,\n",
        written(";", cell="{},00"),
        "Tiling,,,\n,,,\nA,B,C,D\n" + written(",") + "5 tiles in all\n",
        "+---+---+\n" + written(" | ", row="| {} |\n+---+---+"),
        ",0,1,2,3\n" + written(",", grid=[[at, *row] for at, row in enumerate(GRID)]),
        written().rstrip(),
        "Size 4 x 4\n" + written(),
        "01/02/2024\nMissing at row 0, column 1\n" + written() + "Hole: (0, 1)\nBoard size: 4 x 4",
        written("\uff0c\u3000").replace("3", "\uff13"),
    ],
)
def test_grids_as_programs_print_them(text):
    assert read_grid(text) == GRID


def test_numpy_may_wrap_long_rows():
    cells = textbook_recursion(16, (3, 3)).astype(np.uint16) * 100
    assert read_grid(repr(cells)) == read_grid(str(cells)) == cells.tolist()


@pytest.mark.parametrize(("sign", "value"), [("X", -1), (".", -1), ("-", -1), ("−1", -1), ("", None), ("NaN", None)])
def test_a_hole_may_be_crossed_out_or_blank(sign, value):
    assert read_grid(f"{sign},1\n1,1") == [[value, 1], [1, 1]]
    assert read_grid(f"1\t1\n1\t{sign}") == [[1, 1], [1, value]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No line is a row"),
        (";/,", "Line 1"),
        ("Tiling\nto follow", "No line is a row"),
        ("Title\n1 1 2 O\n1 2 2 3", "Line 2: 'O'"),
        ("#REF!,0,3,3\n2,2,1,3", "Line 1: '#REF!'"),
        ("2 0 3 3\nabout 2 2 1 3", "Line 2: 'about'"),
        ("1 1\n1 ²", "Line 2: '²'"),
        ("1 1\nand then\n1 0", "Line 2: 'and then'"),
        ("1;1\n1;1.234", "Line 2: '1.234'"),
        ("1 1\n1 " + "9" * 5000, "Line 2: '9999"),
    ],
)
def test_an_unreadable_grid_names_the_line(text, cause):
    with pytest.raises(InvalidRequest, match=cause):
        read_grid(text)


@settings(max_examples=300)
@given(st.text('0123 -x.,;\t\n\r[]|e٣²A"', max_size=30))
def test_any_text_is_read_or_refused(text):
    with suppress(InvalidRequest):
        assert all(fault.detail for fault in judge(read_grid(text), None).faults)
