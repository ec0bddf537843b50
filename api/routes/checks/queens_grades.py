"""Grade many answers at once. What is wrong with an answer is its grade; what is wrong with a question is refused."""

from typing import Any, Literal

from pydantic import BaseModel, Field, FiniteFloat

from api.framework.routing import Later, Routes, one_by_one
from api.framework.state import limits
from api.framework.validation import validated
from api.routes.checks.queens_check import QueensCheckRequest, WrittenBoard
from services.core.errors import InvalidRequest, TooLarge
from services.kinds.kind import Json, Size, Strict
from services.reading.boards import read_puzzle
from services.reading.errors import OffBoard, WrongSize
from services.reading.faults import Code, find_faults
from services.reading.placement import Placement, Question, Rules
from services.reading.replies import read_reply

routes = Routes("Checking")

EXAMPLE = {"items": [{"board": "b4 d3 a2 c1", "n": 4, "fixed": ["b4"]}, {"board": "I give up.", "n": 4}]}

GradeCode = Literal["unreadable", "off_board", "wrong_size", "incomplete", Code]
CODES: dict[type, GradeCode] = {OffBoard: "off_board", WrongSize: "wrong_size"}


class UncheckedItems(Strict):
    """The items are validated one by one, as a board of any form must get a grade."""

    items: list[Any]


class GradeItem(QueensCheckRequest):
    board: WrittenBoard = Field(description="The answer in any notation, or a language model's whole reply.")
    n: Size | None = Field(default=None, description="The side of the board. Needed unless there is a `puzzle`.")
    puzzle: WrittenBoard | None = Field(default=None, description="The question as a drawn board, for `n` and `fixed`.")
    id: str | int | FiniteFloat | None = Field(
        default=None, description="Your own name for it, which its grade repeats."
    )


class GradesRequest(Strict):
    items: list[GradeItem]


class Grade(BaseModel):
    correct: bool = Field(description="The board is a whole solution that obeys `fixed` and `blocked`.")
    code: GradeCode | None = Field(description="The first thing that is wrong. Null if correct.")
    detail: str | None
    solution: list[int] | None = Field(description="The columns that were read, right or wrong, if each row has one.")
    read_as: str | None = Field(description="Where the board was found, and in what form. Null if none was read.")
    id: str | int | float | None = Field(default=None, description="The item's, if it has one.")


class Grades(BaseModel):
    grades: list[Grade] = Field(description="One for each item, in order.")


@routes.post("/v1/queens/grades", reply=Grades, documented_body=GradesRequest, example=EXAMPLE)
def grade_queens(body: UncheckedItems) -> Later:
    """Grade answers to queens puzzles.

    An answer that is unreadable, off the board or incomplete is a wrong answer, and never a refusal of the request.
    """
    limits().enforce("max_grade_items", len(body.items), "The number of items", "/items")
    return one_by_one(body.items, lambda position, item: _grade(item, f"/items/{position}"), "grades")


def _grade(written: Any, pointer: str) -> Json:
    has_board = isinstance(written, dict) and "board" in written
    item = validated(GradeItem, written | {"board": ""} if has_board else written, pointer)
    try:
        question, rules = _question_and_rules(item)
    except InvalidRequest as error:
        raise InvalidRequest(error.detail, pointer + (error.pointer or ""), **error.facts) from None
    try:
        answer = validated(QueensCheckRequest, {"board": written["board"]}).board
        queens, read_as = read_reply(answer, question, limits())
    except (InvalidRequest, TooLarge) as error:
        code, detail = CODES.get(type(error), "unreadable"), error.detail
        grade = {"correct": False, "code": code, "detail": detail, "solution": None, "read_as": None}
    else:
        solution = (queens.solution() + item.base).tolist() if queens.has_one_in_each_row() else None
        grade = _verdict(queens, rules, item.base) | {"solution": solution, "read_as": read_as}
    return grade if item.id is None else grade | {"id": item.id}


def _question_and_rules(item: GradeItem) -> tuple[Question, Rules]:
    """Read what the item asks. Without a size any board would do, so that is refused."""
    puzzle = None if item.puzzle is None else read_puzzle(item.puzzle, item.n, limits())
    if not (n := puzzle.n if puzzle else item.n):
        raise InvalidRequest('A grade needs the size of the board. Send "n", or the question as "puzzle".', "/n")
    limits().enforce("max_solve_n", n, "n", "/n")
    question = item.question()._replace(n=n)
    rules = question.rules(n)
    given = tuple(zip(puzzle.rows.tolist(), puzzle.cols.tolist(), strict=True)) if puzzle else ()
    return question, rules._replace(fixed=rules.fixed + given)


def _verdict(queens: Placement, rules: Rules, base: int) -> Json:
    if fault := next(find_faults(queens, rules), None):
        return {"correct": False, "code": fault.code, "detail": fault.as_json(base)["detail"]}
    if not queens.is_complete:
        detail = f"It has {len(queens.rows):,} of the {queens.n:,} queens."
        return {"correct": False, "code": "incomplete", "detail": detail}
    return {"correct": True, "code": None, "detail": None}
