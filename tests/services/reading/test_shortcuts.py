from hypothesis import given, settings
from hypothesis import strategies as st

from services.reading.boards import read_boards
from services.reading.placement import Question
from services.reading.shortcuts import read_at_once


@st.composite
def drawings(draw):
    n = draw(st.integers(4, 9))
    queens = draw(st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1)), min_size=1))
    return "\n".join(" ".join("Q" if (row, col) in queens else "_" for col in range(n)) for row in range(n))


def contents(board):
    return board._replace(rows=board.rows.tolist(), cols=board.cols.tolist())


@settings(max_examples=200)
@given(drawings(), st.sampled_from(["", "\n"]))
def test_the_shortcut_reads_what_the_full_reader_does(drawing, ending):
    (board,) = read_boards(lambda: enumerate(drawing.splitlines(), 1), Question()).boards()
    assert contents(read_at_once(drawing + ending, Question())) == contents(board)


@given(drawings(), st.integers(0), st.sampled_from("x1é\t"))
def test_anything_else_is_left_to_the_full_reader(drawing, place, stranger):
    place %= len(drawing)
    assert read_at_once(drawing[:place] + stranger + drawing[place + 1 :], Question()) is None
    assert read_at_once(drawing, Question(n=10)) is None
    assert read_at_once(drawing, Question("columns")) is None
