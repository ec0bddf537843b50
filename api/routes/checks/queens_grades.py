"""Grade many answers at once. What is wrong with an answer is its grade; what is wrong with a question is refused."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from api.framework.routing import Later, Routes, one_by_one
from api.framework.state import limits
from api.framework.validation import validated
from api.routes.checks.limited_reading import LimitedReading
from api.routes.checks.queens_check import QueensCheckRequest, read_and_judge
from services.core.algebraic import read_squares
from services.core.errors import InvalidRequest, TooLarge
from services.kinds.kind import Json, Strict
from services.reading.faults import Code
from services.reading.reading import OffBoard, WrongSize

routes = Routes("Checking")

EXAMPLE = {"items": [{"board": "b4 d3 a2 c1", "n": 4, "fixed": ["b4"]}, {"board": "I give up.", "n": 4}]}

GradeCode = Literal["unreadable", "off_board", "wrong_size", "incomplete", Code]


class UncheckedItems(Strict):
    """The items are validated one by one, as a board of any form must get a grade."""

    items: list[Any]


class GradesRequest(Strict):
    items: Annotated[list[QueensCheckRequest], Field(description="Give each its `n`, or a board of any size may pass.")]


class Grade(BaseModel):
    correct: bool = Field(description="The board is a whole solution that obeys `fixed` and `blocked`.")
    code: GradeCode | None = Field(description="The first thing that is wrong. Null if correct.")
    detail: str | None


class Grades(BaseModel):
    grades: list[Grade] = Field(description="One for each item, in order.")


@routes.post("/v1/queens/grades", reply=Grades, documented_body=GradesRequest, example=EXAMPLE)
def grade_queens(body: UncheckedItems) -> Later:
    """Grade answers to queens puzzles.

    An answer that is unreadable, off the board or incomplete is a wrong answer, and never a refusal of the request.
    """
    limits().enforce("max_grade_items", len(body.items), "The number of items", "/items")
    return one_by_one(body.items, lambda position, item: _grade(item, f"/items/{position}"), "grades")


def _grade(item: Any, pointer: str) -> Json:
    try:
        request = validated(QueensCheckRequest, item)
        queens, faults = read_and_judge(request, LimitedReading(limits()))
    except (InvalidRequest, TooLarge) as error:
        _refuse_unfit_question(item, pointer)
        return _wrong(_code_of(error), error.detail)
    if fault := next(faults, None):
        return _wrong(fault.code, fault.as_json(request.base)["detail"])
    if not queens.is_complete:
        return _wrong("incomplete", f"It has {len(queens.rows):,} of the {queens.n:,} queens.")
    return {"correct": True, "code": None, "detail": None}


def _refuse_unfit_question(item: Any, pointer: str) -> None:
    """Raises InvalidRequest if something other than the value of `board` is at fault."""
    has_board = isinstance(item, dict) and "board" in item
    question = validated(QueensCheckRequest, item | {"board": ""} if has_board else item, pointer)
    limits().enforce("max_solve_n", question.n or 0, "n", f"{pointer}/n")
    side = question.n or limits().max_solve_n
    read_squares(question.fixed, side, question.base, f"{pointer}/fixed")
    read_squares(question.blocked, side, question.base, f"{pointer}/blocked")


def _code_of(error: InvalidRequest | TooLarge) -> GradeCode:
    """The question is sound, so a fault that is laid on it comes of a board that does not fit it."""
    if isinstance(error, WrongSize) or (error.pointer or "").startswith(("/fixed", "/blocked")):
        return "wrong_size"
    return "off_board" if isinstance(error, OffBoard) else "unreadable"


def _wrong(code: GradeCode, detail: str) -> Json:
    return {"correct": False, "code": code, "detail": detail}
