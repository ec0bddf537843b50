"""Checks a list of solutions here, as it may be far too long to send."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from bezzel.cli.files.solution_lists import Block, read_list
from bezzel.cli.files.text import Source
from bezzel.cli.views.wording import counted
from bezzel.client.records import Json
from services.reading.boards import described
from services.reading.errors import Unreadable
from services.reading.faults import are_solutions, find_faults
from services.reading.placement import Numbers, Placement, Question, Rules

MOST_FAULTS = 20


def check_list(source: Source, fields: Json, on_progress: Callable[[int], object], is_one_question: bool) -> Json:
    """Judge each board of a list, and find repeats. `fields` are `n`, `base`, `fixed`, `blocked` and `torus`."""
    question = Question(**fields)._replace(n=None)
    first, reading, blocks = read_list(source, question)
    if first is None:
        if reading.titles and reading.heading_base is None:
            raise Unreadable(None, "No line of it is a solution.")
        return _verdict(None, 0, 0, [], "Read as an empty list.")
    if fields.get("n", first.n) != first.n:
        raise Unreadable(None, f"The list's solutions have {first.n:,} queens, and -n says {fields['n']:,}.")
    question = question._replace(base=fields.get("base", reading.base))
    rules, base = question.rules(first.n), question.base or 0
    faults: list[Json] = []
    total = faulty = 0
    last, is_ascending = np.zeros((0, first.n), np.int64), True
    for block in blocks:
        wrong = np.flatnonzero(~_are_right(block, rules)).tolist()
        for at in wrong[: MOST_FAULTS - len(faults)]:
            faults.append(_place(block.lines[at], total + at) | _fault(_board(block, at), rules, base))
        is_ascending = is_ascending and _ascend(np.concatenate([last, block.columns]))
        total, faulty, last = total + len(block.columns), faulty + len(wrong), block.columns[-1:]
        on_progress(total)
    if not is_ascending:  # an export ascends, so it has no repeat and need never be held whole
        repeats, count = _repeats(read_list(source, question).blocks, rules, is_one_question)
        faults, faulty = (faults + repeats)[:MOST_FAULTS], faulty + count
    read_as = reading.sentence(f"a list of {counted(total, 'board')}, the first as {described(first, reading)}")
    return _verdict(first.n, total, faulty, faults, read_as) | {"base": base}


def _verdict(n: int | None, total: int, faulty: int, faults: list[Json], read_as: str) -> Json:
    return {"valid": not faulty, "n": n, "solutions": total, "faulty": faulty, "faults": faults, "read_as": read_as}


def _are_right(block: Block, rules: Rules) -> NDArray[np.bool_]:
    is_right = are_solutions(block.columns, rules)
    for at, board in enumerate(block.boards):
        if is_right[at] and any(board.own_rules):
            is_right[at] = not any(find_faults(board, rules))
    return is_right


def _board(block: Block, at: int) -> Placement:
    n = block.columns.shape[1]
    return block.boards[at] if block.boards else Placement(n, np.arange(n), block.columns[at])


def _fault(board: Placement, rules: Rules, base: int) -> Json:
    for stray in board.strays():
        square = [number + base for number in board.square(stray)]
        return {"code": "off_board", "squares": [square], "detail": f"The queen on {square} is off the board."}
    for row in np.flatnonzero(np.bincount(board.rows, minlength=board.n) != 1):
        return {"code": "not_one_queen", "squares": [], "detail": f"Row {row + base} does not have exactly one queen."}
    return next(find_faults(board, rules)).as_json(base)


def _place(line: int, index: int) -> Json:
    return ({"line": int(line)} if line else {}) | {"index": int(index)}


def _ascend(columns: Numbers) -> bool:
    first_difference = (columns[1:] != columns[:-1]).argmax(axis=1)
    earlier = np.arange(len(first_difference))
    return bool((columns[earlier + 1, first_difference] > columns[earlier, first_difference]).all())


def _repeats(blocks: Iterable[Block], rules: Rules, is_one_question: bool) -> tuple[list[Json], int]:
    """Return the first few solutions that stand in the list again, and how many do.

    A record with constraints of its own answers a question of its own, so it is no repeat unless `is_one_question`.
    """
    solutions, lines, are_counted = [], [], []
    for block in blocks:
        is_counted = are_solutions(block.columns, rules)
        if not is_one_question:
            with_own_rules = [at for at, board in enumerate(block.boards) if any(board.own_rules)]
            is_counted[with_own_rules] = False
        solutions.append(block.columns[is_counted].astype(np.min_scalar_type(block.columns.shape[1])))
        lines.append(np.asarray(block.lines))
        are_counted.append(is_counted)
    whole, line, index = np.concatenate(solutions), np.concatenate(lines), np.flatnonzero(np.concatenate(are_counted))
    as_bytes = whole.view(f"V{whole.itemsize * whole.shape[1]}").ravel()
    _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    earliest = index[first[which]]
    again = np.flatnonzero(earliest != index)
    faults = []
    for later, earlier in zip(index[again[:MOST_FAULTS]], earliest[again[:MOST_FAULTS]], strict=True):
        place = f"line {line[earlier]}" if line[earlier] != line[later] else f"index {earlier}"
        fault = {"code": "repeated_solution", "squares": [], "detail": f"It repeats the solution at {place}."}
        faults.append(_place(line[later], later) | fault)
    return faults, len(again)
