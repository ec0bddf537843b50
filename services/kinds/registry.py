"""Every kind of job, by name."""

from typing import Any

from services.kinds.kind import Kind
from services.kinds.latin import count as latin_count
from services.kinds.latin import solve as latin_solve
from services.kinds.queens import approximate as queens_approximate
from services.kinds.queens import count as queens_count
from services.kinds.queens import cube as queens_cube
from services.kinds.queens import enumerate as queens_enumerate
from services.kinds.queens import occupancy as queens_occupancy
from services.kinds.queens import puzzles as queens_puzzles
from services.kinds.queens import sample as queens_sample
from services.kinds.queens import solve as queens_solve
from services.kinds.tiling import count as tiling_count
from services.kinds.tiling import solve as tiling_solve

ALL: list[Kind[Any, Any]] = [
    queens_enumerate.KIND,
    queens_count.KIND,
    queens_solve.KIND,
    queens_occupancy.KIND,
    queens_puzzles.KIND,
    queens_approximate.KIND,
    queens_sample.KIND,
    queens_cube.KIND,
    tiling_solve.KIND,
    tiling_count.KIND,
    latin_solve.KIND,
    latin_count.KIND,
]

KINDS = {kind.name: kind for kind in ALL}
