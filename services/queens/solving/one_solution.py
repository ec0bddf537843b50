"""Finds one solution of a board by a method that is asked for or chosen, and verifies it."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Literal, NamedTuple

from services.core.checkpoint import Checkpoint, carry_on
from services.queens.board import Board
from services.queens.solving.complete_search import backtracking
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION, construct
from services.queens.solving.genetic import DEFAULT_POPULATION, genetic
from services.queens.solving.local_search import local_search
from services.queens.solving.partial_board import Columns, PartialBoard, partial_board_of
from services.queens.solving.search import Outcome, Search
from services.queens.solving.sosic_gu.qs1 import qs1
from services.queens.solving.sosic_gu.qs2_qs3 import qs2, qs3
from services.queens.solving.sosic_gu.qs4 import qs4
from services.queens.solving.textbook import textbook
from services.queens.solving.verification import is_solution
from services.queens.torus.solving import solve_torus

Method = Literal["backtracking", "construction", "local_search", "textbook", "qs1", "qs2", "qs3", "qs4", "genetic"]
Choice = Literal["auto", Method]

MIXED_METHODS: tuple[Method, ...] = ("local_search", *("backtracking",) * 5)
"""Local search finishes a loose board in its first step, and only backtracking can finish an impossible one."""


class Answer(NamedTuple):
    """The `Outcome` of the search that ended first, with the name of its method."""

    method: Method
    columns: Columns | None
    work: dict[str, int]
    history: Sequence[tuple[int, int]] = ()


def methods_for(board: Board, choice: Choice, seed: int) -> tuple[Method, ...]:
    """Return the methods to use on this board. If there are several, each runs one step, round and round."""
    if choice != "auto":
        return (choice,)
    if board.torus:
        return ("construction",) if board.is_open else ("backtracking",)
    if not board.is_open:
        return MIXED_METHODS
    if board.n in SIDES_WITHOUT_SOLUTION:
        return ("backtracking",)
    if seed:  # someone who gives a seed wants a board that depends on it
        return ("local_search",)
    return ("construction",)


def find_one(
    board: Board,
    choice: Choice = "auto",
    seed: int = 0,
    checkpoint: Checkpoint = carry_on,
    population: int = DEFAULT_POPULATION,
) -> Answer:
    """Find one verified solution of a board, or show that it has none.

    The method must suit the board, and the fixed queens must not attack each other. Only `backtracking` and
    `textbook` end on a board with no solution. The others run until `checkpoint` raises.
    """
    methods = methods_for(board, choice, seed)
    if board.torus:
        (method,) = methods
        answer = Answer(method, *solve_torus(board, method, seed, checkpoint))
    elif methods == ("construction",):
        answer = Answer("construction", construct(board.n), {"queens_placed": board.n})
    else:
        partial_board = partial_board_of(board, checkpoint)
        searches = {method: _search(method, partial_board, seed, population) for method in set(methods)}
        answer = _run_until_one_ends(searches, methods, checkpoint)
    if answer.columns is not None and not is_solution(board, answer.columns, checkpoint):
        raise RuntimeError(f"{answer.method} gave a board that is not a solution")
    return answer


def _search(method: Method, partial_board: PartialBoard, seed: int, population: int) -> Search:
    n = len(partial_board.columns)
    searches: dict[Method, Callable[[], Search]] = {
        "backtracking": lambda: backtracking(partial_board, seed),
        "local_search": lambda: local_search(partial_board, seed),
        "textbook": lambda: textbook(partial_board),
        "qs1": lambda: qs1(n, seed),
        "qs2": lambda: qs2(n, seed),
        "qs3": lambda: qs3(n, seed),
        "qs4": lambda: qs4(n, seed),
        "genetic": lambda: genetic(n, seed, population),
    }
    return searches[method]()


def _run_until_one_ends(searches: dict[Method, Search], methods: tuple[Method, ...], checkpoint: Checkpoint) -> Answer:
    """Run one step of each method in order, again and again, and return the answer of the first to end."""
    order = cycle(methods)
    while True:
        checkpoint()
        method = next(order)
        try:
            next(searches[method])
        except StopIteration as end:
            outcome: Outcome = end.value
            return Answer(method, *outcome)
