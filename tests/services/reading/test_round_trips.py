"""Every form is read back as it was written, and no board with a fault passes for a solution."""

import json
import random
from contextlib import suppress
from functools import cache
from itertools import combinations
from operator import length_hint

import pytest

from services.core.algebraic import square_name
from services.queens.board import Board
from services.reading.boards import read_boards
from services.reading.errors import Unreadable
from services.reading.faults import find_faults
from services.reading.placement import Question, Rules
from tests.naive_queens import naive_solutions


@cache
def solutions(n):
    return list(naive_solutions(Board(n)))


def drawn(board, queen, empty, between=""):
    return [between.join(queen if at == col else empty for at in range(len(board))) for col in board]


def fen(board):
    return "/".join(f"{col or ''}Q{len(board) - 1 - col or ''}" for col in board) + " w - - 0 1"


def shuffled(board):
    return random.Random(str(board)).sample(list(enumerate(board)), len(board))


FORMS = {
    "line": lambda board: " ".join(map(str, board)),
    "digits": lambda board: "".join(map(str, board)),
    "list": str,
    "one a line": lambda board: "\n".join(map(str, board)),
    "pairs": lambda board: str(shuffled(board)),
    "pair a line": lambda board: "\n".join(f"{row} {col}" for row, col in shuffled(board)),
    "atoms": lambda board: " ".join(f"queen({row},{col})" for row, col in shuffled(board)),
    "dict": lambda board: str(dict(shuffled(board))),
    "variables": lambda board: "\n".join(f"Q_{row + 1} = {col}" for row, col in shuffled(board)),
    "names": lambda board: " ".join(square_name(square, len(board)) for square in shuffled(board)),
    "rows": lambda board: "\n".join(drawn(board, "Q", ".")),
    "spaced rows": lambda board: "\n".join(drawn(board, "Q", "_", " ")),
    "numbered rows": lambda board: "\n".join(f"{at} {row}" for at, row in enumerate(drawn(board, "♛", "·", " "))),
    "barred rows": lambda board: "\n".join(f"| {row} |" for row in drawn(board, "Q", " ", " | ")),
    "listed rows": lambda board: json.dumps(drawn(board, "Q", ".")),
    "matrix": lambda board: "\n".join(drawn(board, "1", "0", ",")),
    "nested matrix": lambda board: "[[" + "],\n [".join(drawn(board, "1", "0", ", ")) + "]]",
    "fen": fen,
    "record": lambda board: json.dumps({"n": len(board), "solution": board}),
}
LAYOUTS = {
    "spaced": lambda texts: "\n\n".join(texts),
    "titled": lambda texts: "".join(f"Solution {at}:\n{text}\n" for at, text in enumerate(texts, 1)),
    "ruled": lambda texts: "".join(f"{text}\n------------\n" for text in texts) + f"{len(texts)} solutions",
}


def read(text):
    return list(read_boards(lambda: enumerate(text.splitlines(), 1), Question()).boards())


def passes(board):
    return board.is_complete and not len(board.strays()) and not any(find_faults(board, Rules()))


def is_solution(board):
    return all(abs(a - b) not in (0, lower - upper) for (upper, a), (lower, b) in combinations(enumerate(board), 2))


def some_solutions(chance):
    return [list(board) for board in chance.sample(solutions(chance.randint(5, 8)), chance.randint(1, 4))]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_is_written_is_read_back(form, layout):
    for seed in range(10):
        boards = some_solutions(random.Random(seed))
        text = LAYOUTS[layout](list(map(FORMS[form], boards)))
        assert [board.solution().tolist() for board in read(text)] == boards, text


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_board_never_passes(form, layout):
    for seed in range(30):
        boards = some_solutions(chance := random.Random(seed))
        damaged = chance.choice(boards)
        while is_solution(damaged):
            damaged[chance.randrange(len(damaged))] = chance.randrange(len(damaged))
        text = LAYOUTS[layout](list(map(FORMS[form], boards)))
        with suppress(Unreadable):
            assert not all(map(passes, read(text))), text


@pytest.mark.parametrize("form", ["line", "rows", "spaced rows", "matrix", "names", "listed rows", "fen", "atoms"])
def test_a_long_list_is_read_a_part_at_a_time(form, monkeypatch):
    monkeypatch.setattr("services.reading.choosing.HEAD_CHARACTERS", 100)
    boards = list(map(list, solutions(8)))
    lines = iter("\n".join(map(FORMS[form], boards)).splitlines())
    found = read_boards(lambda: enumerate(lines, 1), Question(base=0)).boards()
    first = next(found)
    assert length_hint(lines) > 60
    assert [board.solution().tolist() for board in (first, *found)] == boards
