"""Every kind of job, by name."""

from typing import Any

from services.kinds import queens_count, queens_enumerate, queens_solve, tiling_count, tiling_solve
from services.kinds.kind import Kind

ALL: list[Kind[Any, Any]] = [
    queens_enumerate.KIND,
    queens_count.KIND,
    queens_solve.KIND,
    tiling_solve.KIND,
    tiling_count.KIND,
]

KINDS = {kind.name: kind for kind in ALL}
