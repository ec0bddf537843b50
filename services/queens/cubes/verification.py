"""Says whether queens in a cube are safe, by comparing every pair. It shares no code with the searches."""

import numpy as np

from services.core.checkpoint import Checkpoint, carry_on
from services.queens.cubes.cube import Cube, Positions


def is_placement(cube: Cube, positions: Positions, checkpoint: Checkpoint = carry_on) -> bool:
    """Say whether all these queens are inside the cube and no two of them attack.

    Two queens attack when they are the same distance apart on every axis on which they differ.
    """
    if positions.shape[1] != cube.dimensions or positions.min() < 0 or positions.max() >= cube.n:
        return False
    by_axis = np.ascontiguousarray(positions.T, np.int16)
    for queen in range(1, len(positions)):
        checkpoint()
        distances = np.abs(by_axis[:, :queen] - by_axis[:, queen : queen + 1])
        is_in_line = (distances == 0) | (distances == distances.max(axis=0))
        if is_in_line.all(axis=0).any():
            return False
    return True
