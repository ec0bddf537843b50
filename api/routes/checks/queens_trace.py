"""Watch backtracking look for its first solution."""

import json
from itertools import islice

from flask import Response
from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.framework.routing import LARGEST_INDEX, Later, Query, Routes
from api.framework.state import limits
from services.kinds.kind import Base
from services.queens.showing.trace import Action, backtracking_steps, is_solving

routes = Routes("Queens")

NUMBERS_IN_A_STEP = 3


class TraceQuery(Query):
    n: int = Field(ge=1, le=LARGEST_INDEX, description="The side of the board.")
    limit: int = Field(default=10_000, ge=1, le=LARGEST_INDEX, description="The most steps.")
    base: Base = 0


class TraceStep(BaseModel):
    action: Action
    square: tuple[int, int]


class Trace(BaseModel):
    n: int
    complete: bool = Field(description="False when `limit` left some steps out.")
    solved: bool = Field(description="Whether the last step completes a solution.")
    steps: list[TraceStep]


@routes.get("/v1/queens/trace", reply=Trace, example="n=6")
def trace_backtracking(query: TraceQuery) -> Later:
    """List backtracking's steps up to the first solution.

    It fills rows from the top and tries columns from the left. A board with no solution ends empty.
    """
    limits().enforce("max_search_n", query.n, "n", "/n")
    what = f"At {NUMBERS_IN_A_STEP} to a step, the count of numbers asked for"
    limits().enforce("max_page_numbers", NUMBERS_IN_A_STEP * query.limit, what, "/limit")
    return Later(lambda: _trace(query), Cost(numbers=NUMBERS_IN_A_STEP * query.limit))


def _trace(query: TraceQuery) -> Response:
    search = backtracking_steps(query.n)
    steps = list(islice(search, query.limit))
    # A long trace repeats a few steps, so it shares their entries.
    entries = {step: {"action": step.action, "square": [at + query.base for at in step.square]} for step in set(steps)}
    trace = {"n": query.n, "complete": next(search, None) is None, "solved": is_solving(steps[-1], query.n)}
    body = json.dumps(trace | {"steps": [entries[step] for step in steps]}, separators=(",", ":"))
    return Response(f"{body}\n", mimetype="application/json")
