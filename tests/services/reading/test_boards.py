import json
from contextlib import suppress
from pprint import pformat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.core.algebraic import square_name
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.queens.showing.notations import NOTATIONS
from services.reading.boards import read_board
from services.reading.placement import Question

FOUR = {(0, 1), (1, 3), (2, 0), (3, 2)}
MATRIX = [[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]


def read(board, notation=None, n=None, base=0):
    queens, _ = read_board(board, Question(notation, n, base), Limits())
    return queens.n, set(map(queens.square, range(len(queens.rows))))


COLUMNS = [
    [1, 3, 0, 2],
    [[1, 3, 0, 2]],
    ["1", "3", "0", "2"],
    "1 3 0 2",
    " [1, 3, 0, 2]\n",
    "(1,3,0,2)",
    "1;3;0;2;",
    "1 | 3 | 0 | 2",
    "1302",
    "１，３，０，２",
    "1\r\n3\r\n0\r\n2\r\n",
    "1\r3\r0\r2",
    "column\n1,\n3,\n0,\n2\n\nChecked by me",
    '"1","3","0","2"',
    "1.0 3.0 0.0 2.0",
    "1.000e+00\n3.000e+00\n0.000e+00\n2.000e+00",
    "4\n1 3 0 2",
    "n = 4\n1\n3\n0\n2",
    "n = 4\nboard = [1, 3, 0, 2]",
    "Solution 1: 1 3 0 2",
    "Solution (n=4): 1 3 0 2",
    "array([1, 3,\n       0, 2], dtype=uint8)",
    "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
    "```json\n[\n  1,\n  3,\n  0,\n  2\n]\n```",
    "q1,q2,q3,q4\n1,3,0,2",
    "row_3,row_1,row_2,row_0\n2,3,0,1",
    "Size,4\nDate,01/02/2024\n1,3,0,2\n2 solutions in all",
    "0,1,2,3\n1,3,0,2",
    "sep=;\nrow_0;row_1;row_2;row_3\n1;3;0;2\n;;;\n",
    "Row 0: 1\nRow 1: 3\nRow 2: 0\nRow 3: 2",
    '{"solvable": true, "method": "backtracking", "solution": [1, 3, 0, 2], "reason": null}',
]
SQUARES = [
    [[2, 0], [0, 1], [3, 2], [1, 3]],
    "(2, 0), (0, 1), (3, 2), (1, 3)",
    "Queens at (2,0) (0,1) (3,2) (1,3) as I see it",
    "2,0 0,1 3,2 1,3",
    "2 0; 0 1; 3 2; 1 3",
    "row,col\n0,1\n1,3\n2,0\n3,2",
    "col,row\n1,0\n3,1\n0,2\n2,3",
    "x y\n1 0\n3 1\n0 2\n2 3",
    ",row,col\n0,0,1\n1,1,3\n2,2,0\n3,3,2",
    "4\n0 1\n1 3\n2 0\n3 2",
    "{0: 1, 1: 3, 2: 0, 3: 2}",
    ["b4", "d3", "a2", "c1"],
    "B4, d3, Qa2, ♕c1",
    "QB4 QD3 qa2 qc1",
    "square\nb4\nd3\na2\nc1",
    "1. Qb4\n2. Qd3\n3. Qa2\n4. Qc1",
]
DRAWINGS = [
    MATRIX,
    [[bool(cell) for cell in row] for row in MATRIX],
    [["", "Q", "", ""], ["", "", "", "Q"], ["Q", None, None, None], [" ", " ", "Q", " "]],
    [".Q..", "...Q", "Q...", "..Q."],
    [" Q  ", "   Q", "Q   ", "  Q "],
    ["0100", "0001", "1000", "0010"],
    "\n.q..\n...q\n\nq...\n..q.\n\n",
    "4 x 4\n.Q..\n...Q\nQ...\n..Q.",
    "4\n.Q..\n...Q\nQ...\n..Q.",
    ".Q../...Q/Q.../..Q.",
    ".Q.....QQ.....Q.",
    "1Q2/3Q/Q3/2Q1 w - - 0 1",
    "_ Q _ _ \n_ _ _ Q \nQ _ _ _ \n_ _ Q _ ",
    "Board\n-----\n-Q--\n---Q\nQ---\n--Q-\n-----",
    ".Q..\n…Q\nQ…\n..Q.",
    "· ♛ · ·\n· · · ♛\n♛ · · ·\n· · ♛ ·",
    "⬜♛\ufe0f⬜⬛\n⬛⬜⬛♛\n♛⬛⬜⬛\n⬛⬜♛⬜",
    ". \x1b[1;31mQ\x1b[0m . .\n. . . Q\nQ . . .\n. . Q .",
    ".X..\n...X\nX...\n..X.",
    "xQxx\nxxxQ\nQxxx\nxxQx",
    ".Q.#\n#.#Q\nQ#.#\n#.Q.",
    ".1..\n...1\n1...\n..1.",
    "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
    "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d",
    "  0 1 2 3\n0 .Q.. 0\n1 ...Q 1\n2 Q... 2\n3 ..Q. 3",
    "+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n| Q |   |   |   |\n|   |   | Q |   |",
    "┌─────────┐\n│ . Q . . │\n│ . . . Q │\n│ Q . . . │\n│ . . Q . │\n└─────────┘",
    "| | a | b | c | d |\n|---|---|---|---|---|\n| 4 | | Q | | |\n| 3 | | | | Q |\n| 2 | Q | | | |\n| 1 | | | Q | |",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,\n",
    ",1,,\n,,,1\n1,,,\n,,1,\n,,,\n,,,",
    "\tx\n\t\t\tx\nx\n\t\tx",
    "Sheet1;;;;\n;;Q;;\n;;;;Q\n;Q;;;\n;;;Q;",
    "0\t1\t0\t0\t\n0\t0\t0\t1\t\n1\t0\t0\t0\t\n0\t0\t1\t0\t\n",
    "\ufeffMy answer;;;\r\n0;1;0;0\r\n0;0;0;1\r\n1;0;0;0\r\n0;0;1;0\r\n",
    "0100000110000010",
    "0100\n0001\n1000\n0010",
    "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
    f"board = {MATRIX}",
    repr(np.array(MATRIX, float)),
    str(np.array(MATRIX, bool)),
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
]


@pytest.mark.parametrize("board", [*COLUMNS, *SQUARES, *DRAWINGS], ids=ascii)
def test_a_board_is_read_however_it_is_written(board):
    assert read(board) == (4, FOUR)


@pytest.mark.parametrize("board", [[2, 4, 1, 3], "2413", "(1,2) (2,4) (3,1) (4,3)", "b4 d3 a2 c1", MATRIX])
def test_the_base_moves_only_numbers_of_rows_and_columns(board):
    assert read(board, base=1) == (4, FOUR)


@pytest.mark.parametrize(
    ("board", "n"),
    [
        ([1, None, 0], 4),
        ([1, -1, 0, -1], None),
        ("1 . 0 .", None),
        ([[0, 1], [2, 0]], 4),
        ("b4 a2", 4),
        (". Q . .\n. . . .\nQ . . .\n. . . .", None),
        ("-Q--\n----\nQ---\n----", None),
        ("_ Q _ _\n_ _ _ _\nQ _ _ _\n_ _ _ _", None),
        (",Q,,\n,,,\nQ,,,\n,,,", None),
        (",1,,\n,,,\n1,,,\n,,,", None),
        ("| |Q| | |\n| | | | |\n|Q| | | |\n| | | | |", None),
    ],
)
def test_rows_may_lack_their_queen(board, n):
    assert read(board, n=n) == (4, {(0, 1), (2, 0)})


@pytest.mark.parametrize(
    ("board", "fields", "expected"),
    [
        ([[0, 1], [1, 0]], {"notation": "matrix"}, (2, {(0, 1), (1, 0)})),
        ([[0, 1], [1, 1]], {"notation": "matrix"}, (2, {(0, 1), (1, 0), (1, 1)})),
        ([[0, 1], [1, 1]], {"notation": "squares"}, (2, {(0, 1), (1, 1)})),
        ([[0, 1], [1, 1]], {"n": 8}, (8, {(0, 1), (1, 1)})),
        ([[1, 3]], {"n": 8}, (8, {(1, 3)})),
        ([1, 3], {"n": 8}, (8, {(0, 1), (1, 3)})),
        ([], {"n": 8}, (8, set())),
        ("..\n..", {}, (2, set())),
        ("11", {"n": 12}, (12, {(0, 11)})),
        ("1 3\n0 2", {"notation": "columns"}, (4, FOUR)),
        ("4\n1\n3\n0\n2", {"n": 4}, (4, FOUR)),
        ("4\n1\n3\n0\n2", {}, (5, set(enumerate([4, 1, 3, 0, 2])))),
        ("4\n0100\n0001\n1000\n0010", {}, (4, FOUR)),
        ("(col,\trow)\n(1,\t0)\n(3,\t1)\n(0,\t2)\n(2,\t3)", {}, (4, FOUR)),
        ("0,1,1,3,2,0,3,2", {"n": 8}, (8, set(enumerate([0, 1, 1, 3, 2, 0, 3, 2])))),
        ("x10 q1", {"n": 24}, (24, {(14, 23), (23, 16)})),
        ("qa2 Qa2", {"n": 500}, (500, {(498, 442), (498, 0)})),
        ("QQ.\n...\n..Q", {}, (3, {(0, 0), (0, 1), (2, 2)})),
    ],
)
def test_the_other_fields_settle_a_reading(board, fields, expected):
    assert read(board, **fields) == expected


@pytest.mark.parametrize(
    ("board", "fields", "cause"),
    [
        ([2, 4, 1, 3], {}, '"base": 1'),
        ([1, 3, 0, 2], {"base": 1}, '"base": 0'),
        ([[1, 2], [2, 4], [3, 1], [4, 3]], {}, '"base": 1'),
        ([[0, 1], [5, 7]], {}, 'send "n"'),
        ("a1 h7", {}, 'h7 is off the board.* send "n"'),
        ([1, 3, 0, 2], {"n": 3}, "4 rows, but n is 3"),
        (MATRIX, {"n": 5}, "4 × 4, but n is 5"),
        ([[0, 1], [1, 0]], {}, "a matrix of 0 and 1, or a row and a column.*notation"),
        ("4\n2\n4\n1\n3", {"base": 1}, 'a size and then the columns. Send "n": 5 or 4'),
        ("1 3", {"n": 8}, "each row's queen, or a row and a column.*notation"),
        (".*..\n...*\n*...\n..*.", {}, r"'\*' is a queen to some"),
        (".Q..\n...*\n....\n....", {}, r"'\*' is a queen to some"),
        ("OXOO\nOOOX\nXOOO\nOOXO", {}, "'O' is a queen to some"),
        (".Q..\n...Q\nQ..\n..Q.", {}, "Row 2 is 3 wide"),
        (".Q..\n...Q\nQ..\n..Q.", {"base": 1}, "Row 3 is 3 wide"),
        (".Q..\n...Q\nQ...", {}, "3 high and 4 wide"),
        (".Q..\n...Q\nQ...\n..K.", {}, "Row 3 has 'K'"),
        ("0 1 0 0\n0 0 0 2\n1 0 0 0\n0 0 1 0", {}, "only 0 and 1"),
        ("1 3 0 2\n2 0 3 1", {}, "one board at a time"),
        ("1 3 zero 2", {}, "Entry 3 is 'zero'"),
        ("l\n3\n0\n2", {}, "Entry 1 is 'l'"),
        ("row_0,row_1,row_2,row_3\n1,inf,0,2", {}, "Entry 2 is 'inf'"),
        ("row,col\n0,1\n1,3\n2,0\n3,#REF!", {"n": 4}, "'#REF!'"),
        ("0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 one 0", {}, "'one'"),
        (",Q,,\n,,,Q,fine\nQ,,,,fine\n,,Q,,fine", {}, "Row 1 has 'f'"),
        (",Q,,", {}, "1 high and 4 wide"),
        ("1 3.5 0 2", {}, "'3.5'"),
        ("1,,0,2", {}, "blank between"),
        ("0 1\n1 3\n2\n3 2", {}, "Line 4"),
        ("01" * 8, {}, "run together"),
        ("13579110246810", {}, "run together"),
        ("1 " + "9" * 5000, {}, "not a whole number"),
        ("1 3 0 2", {"notation": "algebraic"}, "'1' is not a square"),
        ("0 1 1", {"notation": "squares"}, "is not a square"),
        (" \n", {}, "empty"),
        ("01004\n0010", {}, "Line"),
        ("Q1/Q" + "9" * 30, {}, "Line 1"),
        ("Fixed queens:\n(0,2)\n(1,0)\n(2,3)\n(3,1)", {}, "holds no queens"),
        ("blocked_row,blocked_col\n0,2\n1,0\n2,3\n3,1", {}, "holds no queens"),
        ("block(0,2) block(1,0) block(2,3) block(3,1)", {}, "holds no queens"),
        ("1|3;2;|", {}, "Line 1"),
        ('{"solution": [1], "fixed": [","]}', {}, "Line 1"),
    ],
)
def test_a_refusal_names_the_cause(board, fields, cause):
    with pytest.raises(InvalidRequest, match=cause) as refusal:
        read(board, **fields)
    assert refusal.value.pointer == "/board"


@pytest.mark.parametrize("board", ["1\n3\n0\n2\n", sorted(map(list, FOUR))])
def test_lines_are_limited(board):
    assert read_board(board, Question(), Limits(max_page_numbers=4))[0].n == 4
    with pytest.raises(InvalidRequest, match="BEZZEL_MAX_PAGE_NUMBERS"):
        read_board(board, Question(), Limits(max_page_numbers=3))


def written(columns, notation, base):
    n = len(columns)
    return {
        "columns": [col + base for col in columns],
        "squares": [[row + base, col + base] for row, col in enumerate(columns)],
        "algebraic": [square_name(square, n) for square in enumerate(columns)],
        "matrix": [[int(at == col) for at in range(n)] for col in columns],
        "rows": ["." * col + "Q" + "." * (n - 1 - col) for col in columns],
    }[notation]


@st.composite
def typed(draw, value):
    if draw(st.booleans()):
        return draw(st.sampled_from([value, json.dumps(value), json.dumps(value, indent=2), pformat(value, width=30)]))
    separator = draw(st.sampled_from([" ", "  ", ",", ", ", ";", "\t"]))
    rows = value if isinstance(value[0], list) else draw(st.sampled_from([[value], [[cell] for cell in value]]))
    ending = draw(st.sampled_from(["", separator])) + draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"]))
    title = draw(st.sampled_from(["", "\ufeff", "My 8 queens" + ending, "# board 2" + ending]))
    return title + ending.join(separator.join(map(str, row)) for row in rows) + draw(st.sampled_from(["", ending]))


@settings(max_examples=300)
@given(st.data(), st.integers(3, 30), st.sampled_from(NOTATIONS), st.integers(0, 1), st.booleans())
def test_whatever_is_written_is_read_back(data, n, notation, base, says_notation):
    columns = data.draw(st.permutations(range(n)))
    board = data.draw(typed(written(columns, notation, base)))
    assert read(board, notation if says_notation else None, base=base) == (n, set(enumerate(columns)))


PIECES = [*"0123 ,;|/:\t\n[](Qq.-_*x#a", "10", "b2", "----", "row", "1e+30", "\ud800", "²", "٣", "identity"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from([None, *NOTATIONS]), st.sampled_from([None, 1, 2, 4, 12]))
def test_any_text_is_refused_or_read_onto_its_board(pieces, notation, n):
    with suppress(InvalidRequest):
        side, queens = read("".join(pieces), notation, n)
        assert side == (n or side) > 0
        assert all(0 <= number < side for square in queens for number in square)


@pytest.mark.parametrize("form", ["{1}\n", "{1} ", "{},{}\r\n", "({}, {}), "])
def test_a_long_board_reads_the_same_with_a_title_and_without(form):
    queens = [(row, (7 * row) % 20_011) for row in range(20_011)]
    text = "".join(form.format(*queen) for queen in queens)
    assert read(text) == read(f"Mine\n{text}") == (len(queens), set(queens))
