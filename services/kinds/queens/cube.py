"""`queens.cube`: as many queens as can be placed on a board of three to six dimensions."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, counted
from services.queens.cubes.cube import Cube
from services.queens.cubes.most_queens import Method, cube_seconds, most_queens
from services.queens.showing.layers import Layers
from services.storage.chunk import Chunks


class CubeRequest(JobRequest):
    """Place as many queens as possible in a cube, so that no two attack."""

    kind: Literal["queens.cube"]
    n: Size = Field(title="Side", description="The side of the cube.")
    dimensions: int = Field(default=3, ge=3, le=6)
    seed: int = Field(default=0, ge=0, lt=2**64, description="The same request and seed give the same placement.")


class CubeResult(BaseModel):
    queens: int
    optimal: bool = Field(description="True only when a complete search or a bound proves that no more fit.")
    upper_bound: int = Field(description="No placement has more queens.")
    method: Method = Field(description="The step that gave the placement, or proved it the best.")
    positions: list[list[int]] = Field(
        description="Each queen's coordinates, in order. The last two are row and column."
    )


@dataclass(frozen=True)
class CubeProblem:
    cube: Cube
    seed: int


def _job_title(problem: CubeProblem) -> str:
    return f"Queens in {' × '.join([str(problem.cube.n)] * problem.cube.dimensions)}"


def _headline(problem: CubeProblem, result: Json) -> str:
    verdict = "the most possible" if result["optimal"] else f"of at most {result['upper_bound']:,}"
    return f"{counted(result['queens'], 'queen')}, {verdict}"


def _open(problem: CubeProblem, summary: Json, chunks: Chunks) -> Layers:
    """Open the placement. The summary holds all of it, so there are no chunks to read."""
    return Layers(problem.cube, summary["positions"])


class QueensCube(Kind[CubeRequest, CubeProblem]):
    name = "queens.cube"
    request_type = CubeRequest
    problem_type = CubeProblem
    result_type = CubeResult
    examples = ({"n": 5}, {"n": 4, "dimensions": 5})
    wording = Wording("Place queens in a cube", _job_title, _headline)
    stored = StoredResult(["layers"], _open)

    def problem(self, request: CubeRequest, limits: Limits) -> CubeProblem:
        cube = Cube(request.n, request.dimensions)
        limits.enforce("max_cube_squares", cube.size, f"The number of squares, n^{cube.dimensions},", "/n")
        return CubeProblem(cube, request.seed)

    def spec(self, problem: CubeProblem, base: int) -> Json:
        return {"n": problem.cube.n, "dimensions": problem.cube.dimensions, "seed": problem.seed}

    def estimate(self, problem: CubeProblem) -> Estimate:
        return Estimate(cube_seconds(problem.cube))

    def run(self, problem: CubeProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        positions, method, upper_bound = most_queens(problem.cube, problem.seed, checkpoint)
        return Output({"positions": positions.tolist(), "method": method, "upper_bound": upper_bound})

    def result(self, problem: CubeProblem, summary: Json, base: int) -> Json:
        queens = len(summary["positions"])
        return {
            "queens": queens,
            "optimal": queens == summary["upper_bound"],
            "upper_bound": summary["upper_bound"],
            "method": summary["method"],
            "positions": [[coordinate + base for coordinate in position] for position in summary["positions"]],
        }


KIND = QueensCube()
