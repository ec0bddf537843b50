"""`queens.solve`: one solution, or the proof that there is none."""

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, Json, Kind, Output, Plan
from services.kinds.queens.request import board_spec, board_title, evident_reason, is_settled
from services.kinds.queens.solve_estimates import CLASSIC, solve_seconds
from services.kinds.queens.solve_request import SolveProblem, SolveRequest, solve_problem
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording
from services.queens.board import Clash
from services.queens.solving.genetic import DEFAULT_POPULATION
from services.queens.solving.one_solution import Answer, Method, find_one
from services.results.codecs import plain_solutions
from services.results.solution_list import SolutionList
from services.storage.chunk import Chunks

LONGEST_SHOWN = 1000


class BestBoard(BaseModel):
    generation: int = Field(description="The random first generation is 0.")
    collisions: int = Field(description="The fitness of its best board: k - 1 for each line with k queens.")


class SolveResult(BaseModel):
    solvable: bool
    method: Method = Field(description="The method that gave the answer.")
    reason: str | None = Field(description="Why there is no solution.")
    solution: list[int] | None = Field(default=None, description=f"Given when n is at most {LONGEST_SHOWN}.")
    work: dict[str, int] | None = Field(default=None, description="The method's counters, such as `squares_tried`.")
    history: list[BestBoard] | None = Field(default=None, description="For `genetic`: some of its improvements.")


def _job_title(problem: SolveProblem) -> str:
    remarks = [] if problem.method == "auto" else [f"by {problem.method.replace('_', ' ')}"]
    return board_title("Solve", problem.board, *remarks)


def _headline(problem: SolveProblem, result: Json) -> str:
    return "Solved" if result["solvable"] else "No solution"


def _open(problem: SolveProblem, summary: Json, chunks: Chunks) -> SolutionList:
    return SolutionList.of_board(problem.board, int(summary["solvable"]), chunks)


class QueensSolve(Kind[SolveRequest, SolveProblem]):
    name = "queens.solve"
    request_type = SolveRequest
    problem_type = SolveProblem
    result_type = SolveResult
    examples = (
        {"n": 8, "fixed": ["b4", "d5"]},
        *({"n": 20, "method": method} for method in ("local_search", "backtracking", *CLASSIC)),
    )
    wording = Wording("Find one queens solution", _job_title, _headline)
    stored = StoredResult(["solutions", "solution"], _open)

    def problem(self, request: SolveRequest, limits: Limits) -> SolveProblem:
        return solve_problem(request, limits)

    def spec(self, problem: SolveProblem, base: int) -> Json:
        spec = board_spec(problem.board, base) | {"method": problem.method, "seed": problem.seed}
        if problem.population != DEFAULT_POPULATION:
            spec["population"] = problem.population
        return spec

    def estimate(self, problem: SolveProblem) -> Estimate:
        n = problem.board.n
        if is_settled(problem.board):
            return Estimate(0, solutions=0)
        return Estimate(solve_seconds(problem), stored_bytes=n * plain_solutions.column_type(n - 1).itemsize)

    def default_timeout(self, problem: SolveProblem, limits: Limits) -> float | None:
        return None if problem.takes_linear_time else limits.completion_timeout_seconds

    def run(self, problem: SolveProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        if is_settled(problem.board):
            return Output({"solvable": False, "method": problem.methods[-1]})
        if clash := problem.board.clash():
            return Output({"solvable": False, "method": problem.methods[-1], "clash": clash._asdict()})
        answer = find_one(problem.board, problem.method, problem.seed, checkpoint, problem.population)
        if answer.columns is None:
            return Output(_summary(answer))
        return Output(_summary(answer), [plain_solutions.encode(answer.columns.reshape(1, -1), problem.board.n)])

    def result(self, problem: SolveProblem, summary: Json, base: int) -> Json:
        result = {
            "solvable": summary["solvable"],
            "method": summary["method"],
            "reason": _reason(problem, summary, base),
        }
        if problem.board.n <= LONGEST_SHOWN:
            result["solution"] = [col + base for col in summary["solution"]] if summary["solvable"] else None
        return result | {name: summary[name] for name in ("work", "history") if name in summary}


def _summary(answer: Answer) -> Json:
    summary: Json = {"solvable": answer.columns is not None, "method": answer.method}
    if answer.columns is not None and len(answer.columns) <= LONGEST_SHOWN:
        summary["solution"] = answer.columns.tolist()
    if answer.work:
        summary["work"] = answer.work
    if answer.history:
        summary["history"] = [{"generation": generation, "collisions": fewest} for generation, fewest in answer.history]
    return summary


def _reason(problem: SolveProblem, summary: Json, base: int) -> str | None:
    board = problem.board
    if summary["solvable"]:
        return None
    if is_settled(board):
        return evident_reason(board, base)
    if "clash" in summary:
        return Clash(**summary["clash"]).reason(base)
    demands = ["keeps the fixed queens"] * bool(board.fixed) + ["avoids the blocked squares"] * bool(board.blocked)
    which = f" that {' and '.join(demands)}" if demands else ""
    surface = "torus" if board.torus else "board"
    return f"A complete search shows that the {board.n} × {board.n} {surface} has no solution{which}."


KIND = QueensSolve()
