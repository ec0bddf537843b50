"""What solvers, libraries and online judges print. Each text holds the two solutions of n=4, or the first of them."""

import pytest

from services.reading.boards import read_board, read_boards
from services.reading.errors import Unreadable
from services.reading.placement import Question

FIRST, SECOND = [1, 3, 0, 2], [2, 0, 3, 1]
DRAWN = "_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _\n", "_ _ Q _\nQ _ _ _\n_ _ _ Q\n_ Q _ _\n"
STATISTICS = "\nStatistics\n  conflicts      : 1302\n  wall time      : 0.0104 s\n  solutions found: 2\n"
CLINGO = """clingo version 5.7.1
Reading from queens.lp
Solving...
Answer: 1 (Time: 0.002s)
queen(3,1) queen(1,2) queen(4,3) queen(2,4)
Answer: 2 (Time: 0.002s)
queen(2,1) queen(4,2) queen(1,3) queen(3,4)
SATISFIABLE

Models       : 2
Calls        : 1
Time         : 0.003s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)
CPU Time     : 0.000s
"""
DEFINITIONS = [f"  (define-fun Q_{row} () Int\n    {col})" for row, col in ("31", "12", "43", "24")]
SMT_LIB = "\n".join(["sat", "(", *DEFINITIONS, ")"])
BOOLEANS = ",\n ".join(f"x_{row}_{col} = {FIRST[row] == col}" for col in range(4) for row in range(4))

ONE_FROM_ONE = [
    "sat\n[Q_3 = 1,\n Q_1 = 2,\n Q_4 = 3,\n Q_2 = 4]",
    "[q__2 = 1, q__0 = 2, q__3 = 3, q__1 = 4]",
    SMT_LIB,
    "sat\n((q_3 1)\n (q_1 2)\n (q_4 3)\n (q_2 4))",
    "Q_3 -> 1\nQ_1 -> 2\nQ_4 -> 3\nQ_2 -> 4",
    "q = array1d(1..4, [2, 4, 1, 3]);\n----------",
    "n = 4;\nq = [1: 2, 2: 4, 3: 1, 4: 3];\n----------\n% time elapsed: 0.05 s",
    '{\n  "q" : [2, 4, 1, 3]\n}\n----------',
    "q = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];\n----------",
    "b = array2d(1..4, 1..4, [false, true, false, false, false, false, false, true, true, false, false, false, "
    "false, false, true, false]);",
    "?- n_queens(4, Qs), label(Qs).\nQs = [2, 4, 1, 3] .",
    "S = [3/1, 1/2, 4/3, 2/4].",
    "S = [3-1, 1-2, 4-3, 2-4] ;\nfalse.",
    "Q3 = 1,\nQ1 = 2,\nQ4 = 3,\nQ2 = 4.",
    "queen(1,2).\nqueen(2,4).\nqueen(3,1).\nqueen(4,3).",
    "Queen 1 is in column 2\nQueen 2 is in column 4\nQueen 3 is in column 1\nQueen 4 is in column 3",
    "Queen 1: row 3, col 1\nQueen 2: row 1, col 2\nQueen 3: row 4, col 3\nQueen 4: row 2, col 4",
    "Column 1: row 3\nColumn 2: row 1\nColumn 3: row 4\nColumn 4: row 2",
    "2) 4\n1) 2\n3) 1\n4) 3",
    "[1] 2 4 1 3",
    "Case #1: 2 4 1 3",
    "Answer: 2413",
    "YES\n2 4 1 3",
    "1\n4\n2 4 1 3",
    "4\n2413",
]
ONE_FROM_ZERO = [
    f"[{BOOLEANS}]",
    "x[2][0] = 1.0\nx[0][1] = 1.0\nx[3][2] = 1.0\nx[1][3] = 1.0\nx[3][3] = 0.0",
    "q[2] = 0\nq[0] = 1\nq[3] = 2\nq[1] = 3",
    "x0=1 x1=3 x2=0 x3=2",
    "{'Q2': 0, 'Q0': 1, 'Q1': 3, 'Q3': 2}",
    '{"2":0,"0":1,"1":3,"3":2}',
    "{2=0, 0=1, 1=3, 3=2}",
    '[{"row": 2, "col": 0}, {"row": 0, "col": 1}, {"row": 1, "col": 3}, {"row": 3, "col": 2}]',
    '[{"col": 0, "row": 2}, {"col": 1, "row": 0}, {"col": 3, "row": 1}, {"col": 2, "row": 3}]',
    "{'n': 4, 'solution': (1, 3, 0, 2), 'seconds': 0.25}",
    "(0, 1) (1, 3)\n(2, 0) (3, 2)",
    "(col, row)\n(1, 0)\n(3, 1)\n(0, 2)\n(2, 3)",
    "b4 d3\na2 c1",
    '{"solution": [1.0, 3.0, 0.0, 2.0], "fixed": [[0.0, 1.0]]}',
    "3 2\n2 0\n1 3\n0 1",
    "4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1",
    "0    1\n1    3\n2    0\n3    2\ndtype: int64",
    "   row  col\n0    0    1\n1    1    3\n2    2    0\n3    3    2",
    ",0,1\n0,0,1\n1,1,3\n2,2,0\n3,3,2",
    "   0  1  2  3\n0  0  1  0  0\n1  0  0  0  1\n2  1  0  0  0\n3  0  0  1  0\n\n[4 rows x 4 columns]",
    "Row 1: . Q . .\nRow 2: . . . Q\nRow 3: Q . . .\nRow 4: . . Q .",
    "4 0 1 0 0\n3 0 0 0 1\n2 1 0 0 0\n1 0 0 1 0\n  a b c d",
    "First queen at (0, 1)\n" + DRAWN[0],
    "Solution 1 of 2 (4 x 4)\n" + DRAWN[0],
    "Solution: 1 3 0 2 (valid)",
    "Exported 2024-01-02 10:30:00\n1 3 0 2",
    "Time: 10:30\n1 3 0 2",
]
BOTH_FROM_ONE = [
    CLINGO,
    "queen(1,2) queen(2,4) queen(3,1) queen(4,3)\nqueen(1,3) queen(2,1) queen(3,4) queen(4,2)",
    '{"Solver": "clingo 5.7.1", "Call": [{"Witnesses": [\n{"Value": ["q(1,2)", "q(2,4)", "q(3,1)", "q(4,3)"]},\n'
    '{"Value": ["q(1,3)", "q(2,1)", "q(3,4)", "q(4,2)"]}]}],\n"Result": "SATISFIABLE", "Models": {"Number": 2}}',
    "q = [2, 4, 1, 3];\n----------\nq = [3, 1, 4, 2];\n----------\n==========\n%%%mzn-stat: nSolutions=2",
    "Qs = [2, 4, 1, 3] ;\nQs = [3, 1, 4, 2] ;\nfalse.",
    "L = [[2, 4, 1, 3], [3, 1, 4, 2]].",
    "[Q_3 = 1, Q_1 = 2, Q_4 = 3, Q_2 = 4]\n[Q_3 = 4, Q_1 = 3, Q_4 = 2, Q_2 = 1]",
    "Q1 = 2\nQ2 = 4\nQ3 = 1\nQ4 = 3\n\nQ1 = 3\nQ2 = 1\nQ3 = 4\nQ4 = 2",
    "SOLN       COLUMN\n #      1 2 3 4\n\n 1      2 4 1 3\n 2      3 1 4 2",
    "2\n2 4 1 3\n3 1 4 2",
    "1\n2 4 1 3\n\n2\n3 1 4 2",
    "2413\n3142\n2",
    "Solution 1: 2413\nSolution 2: 3142",
    "1. 2 4 1 3\n2. 3 1 4 2\nTotal: 2",
    "#1 2 4 1 3\n#2 3 1 4 2",
    "2\n4\n1\n3\n\n3\n1\n4\n2",
]
BOTH_FROM_ZERO = [
    f"Solution 0, time = 0.0032 s\n{DRAWN[0]}\nSolution 1, time = 0.0041 s\n{DRAWN[1]}{STATISTICS}",
    *(between.join(DRAWN) for between in ("", "\n", "-------\n", "\n=== Solution #2 ===\n", "No. 2\n", "\n2\n")),
    "\n".join(DRAWN) + "\n2",
    "\n".join(DRAWN).replace("_", "0").replace("Q", "1"),
    "\n".join(DRAWN).replace("_", "0").replace("Q", "1").replace(" ", ""),
    ",,,\n".join(DRAWN).replace("_", "").replace(" ", ","),
    "[{0: 1, 2: 0, 1: 3, 3: 2}, {1: 0, 0: 2, 2: 3, 3: 1}]",
    "{0: 1, 2: 0, 1: 3, 3: 2}\n{1: 0, 0: 2, 2: 3, 3: 1}",
    "x0=1 x1=3 x2=0 x3=2\nx0=2 x1=0 x2=3 x3=1",
    "[[(0, 1), (1, 3), (2, 0), (3, 2)], [(0, 2), (1, 0), (2, 3), (3, 1)]]",
    "0,1 1,3 2,0 3,2\n1,0 0,2 2,3 3,1",
    "[['.Q..', '...Q', 'Q...', '..Q.'],\n ['..Q.', 'Q...', '...Q', '.Q..']]",
    'Output: [[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]',
    "[[[0 1 0 0]\n  [0 0 0 1]\n  [1 0 0 0]\n  [0 0 1 0]]\n\n [[0 0 1 0]\n  [1 0 0 0]\n  [0 0 0 1]\n  [0 1 0 0]]]",
    "b4 d3 a2 c1\nc4 a3 d2 b1",
    "   0  1  2  3\n0  1  3  0  2\n1  2  0  3  1",
    ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1",
    ",A,B,C,D\n0,1,3,0,2\n1,2,0,3,1",
    "id,q2,q1,q3,q4,seconds\n17,3,1,0,2,0.25\n18,0,2,3,1,0.5",
    ',solution,seconds\n0,"[1, 3, 0, 2]",0.25\n1,"[2, 0, 3, 1]",0.5',
    "| | 0 | 1 | 2 | 3 |\n|--:|--:|--:|--:|--:|\n| 0 | 1 | 3 | 0 | 2 |\n| 1 | 2 | 0 | 3 | 1 |",
    "1.000000000000000000e+00 3.0 0.0 2.0\n2.0 0.0 3.0 1.0",
    "(0, (1, 3, 0, 2))\n(1, (2, 0, 3, 1))",
    "1\n3\n0\n2\n\n2\n0\n3\n1\n\n92",
    "1) 1302\n2) 2031",
    "1) {0: 1, 1: 3, 2: 0, 3: 2}\n2) {0: 2, 1: 0, 2: 3, 3: 1}",
    "#1 q(0,1) q(1,3) q(2,0) q(3,2)\n#2 q(0,2) q(1,0) q(2,3) q(3,1)",
    "x_0_1 = 1\nx_1_3 = 1\nx_2_0 = 1\nx_3_2 = 1\n\nx_0_2 = 1\nx_1_0 = 1\nx_2_3 = 1\nx_3_1 = 1",
]


def read(text, base=0):
    attempt = read_boards(lambda: enumerate(text.splitlines(), 1), Question(base=base))
    boards = list(attempt.boards())
    assert all(sorted(board.rows) == list(range(board.n)) for board in boards)
    return [board.solution().tolist() for board in boards], attempt.reading.sentence("it")


@pytest.mark.parametrize(
    ("text", "base", "boards"),
    [
        *((text, 1, [FIRST]) for text in ONE_FROM_ONE),
        *((text, 0, [FIRST]) for text in ONE_FROM_ZERO),
        *((text, 1, [FIRST, SECOND]) for text in BOTH_FROM_ONE),
        *((text, 0, [FIRST, SECOND]) for text in BOTH_FROM_ZERO),
    ],
    ids=lambda value: ascii(value)[:50] if isinstance(value, str) else "",
)
def test_what_programs_print_is_read(text, base, boards):
    assert read(text, base)[0] == boards


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1 3 0 2\n7", 2),
        ("8\n1 3 0 2", 1),
        ("1 3 0 2\n2 0 3 1\n1", 3),
        ("3\n1 3 0 2\n2 0 3 1", 1),
        ("Mine\n[1, 3, 0, 2] 4", 2),
        ("1 3 (0) 2", 1),
        ("[1, 3, 0, 2]\n[2, 0, 3, 1", 2),
        ("1 3 0 2\n2 0 3 1 seconds: 5", 2),
        ("Qs = [2, 4, 1, 3|...].", 1),
        ("Row 2: . Q . .\nRow 1: . . . Q\nRow 3: Q . . .\nRow 4: . . Q .", 1),
        ("q1,q2,q3,q4,q5\n1,3,0,2", 2),
        ('{"solution": [1, 3, 0, 2]}\n{"solution": [2, 0, 3, 1], "fixed": 5}', 2),
        ('{"solution": [1, 3, 0, 2], "blocked": ["h8"]}', 1),
        ('{"solution": [1, 3, 0, 2], "torus": true,}', 1),
        ('{"solution": [1, 3, 0, 2],, "representative": [1, 3, 0, 2]}', 1),
        ("row,col\n#DIV/0!,1\n1,3\n2,0\n3,2", 2),
        ("row,col\n,1\n1,3\n2,0\n3,2", 2),
        ("1 3 0 2\nand after that it also came up with 0 1 2 3", 2),
        ("id,solution\n1,1,3,0,2", 2),
    ],
)
def test_a_number_that_nothing_accounts_for_is_refused_with_its_line(text, line):
    with pytest.raises(Unreadable) as refusal:
        read(text)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Mine\n1 3 0 2\nDone in 5 s", "passed over lines 1, 3"),
        ("0,1,2,3\n1,3,0,2", "passed over line 1"),
        ("4\n1 3 0 2", "its size"),
        ("4\n1\n3\n0\n2", "as a column, and not as the size"),
        ("1 3 0 2\n2 0 3 1\n92", "line 3 as a total of 92, of which 2 are listed"),
        ("{0: 1, 2: 0, 1: 3, 3: 2}", "from its name"),
        ('{"solution": [1, 3, 0, 2], "fixed": [[0, 1]]}', "own fixed"),
    ],
)
def test_the_reading_says_what_it_did(text, remark):
    assert remark in read(text)[1]


@pytest.mark.parametrize(
    "text",
    [
        "1\n3\n0\n2\n\n1",
        "1\n3\n0\n2\nTotal\n1",
        "4\n1.0e+00\n3.0e+00\n0.0e+00\n2.0e+00\n1",
        "4\nMine\n1.0\n3.0\n0.0\n2.0",
        "4\nMine\n;1;;\n;;;1\n1;;;\n;;1;",
        "*Q**\n***Q\nQ***\n**Q*",
        "| row | col |\n|---|---|\n| 0 | 1 |\n| 1 | 3 |\n| 2 | 0 |\n| 3 | 2 |",
        "   r  c\n0  0  1\n1  1  3\n2  2  0\n3  3  2",
    ],
)
def test_what_stands_around_a_board_is_not_taken_for_a_row(text):
    assert read(text)[0] == [FIRST]


@pytest.mark.parametrize(
    "text",
    [
        "rows = [0, 1, 2, 3]\ncols = [1, 3, 0, 2]",
        "cols = [1, 3, 0, 2]\nrows = [0, 1, 2, 3]",
        "queen_rows = [2, 0, 3, 1]\nqueen_cols = [0, 1, 2, 3]",
        "Columns: 0 1 3 2\nRows: 2 0 1 3",
    ],
)
def test_named_lists_of_rows_and_columns_are_one_board_in_either_order(text):
    with pytest.raises(Unreadable, match='Send "notation": "columns" or "squares"'):
        read(text)
    board, _ = read_board(text, Question("squares"))
    assert board.solution().tolist() == FIRST


@pytest.mark.parametrize("name", ["rows", "cols"])
def test_lists_of_one_name_are_each_a_board(name):
    assert read(f"{name} = {FIRST}")[0] == [FIRST]
    assert read(f"{name} = {FIRST}\n{name} = {SECOND}")[0] == [FIRST, SECOND]


def test_a_row_below_a_heading_is_not_taken_for_another_heading():
    assert read("q1,q2,q3,q4\n0,1,2,3\n1,3,0,2")[0] == [[0, 1, 2, 3], FIRST]
    assert read("   row  col\n0  1  2\n1  2  4\n2  3  1\n3  4  3", base=1)[0] == [FIRST]


def test_a_first_number_is_no_size_if_the_rest_does_not_fit_it():
    assert read("4\n2\n5\n3\n1", base=1)[0] == [[3, 1, 4, 2, 0]]
    assert read("4\n2\n5\n3\n3", base=1)[0] == [[3, 1, 4, 2, 2]]


def test_a_list_of_several_sizes_is_told_apart_from_a_damaged_one():
    with pytest.raises(Unreadable, match="check one list at a time"):
        read("job_id,n,index,solution\na,4,0,1 3 0 2\nb,5,0,0 2 4 1 3")


def test_pairs_whose_rows_count_down_are_not_numbered_lines():
    columns = [(7 * row) % 1001 for row in range(1001)]
    assert read("\n".join(f"{row} {columns[row]}" for row in reversed(range(1001))))[0] == [columns]
