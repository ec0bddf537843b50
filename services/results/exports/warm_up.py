"""Loads the kernels that reading a list needs, so that no request waits for the compiler."""

import numpy as np

from services.formats.decimal import decimal
from services.formats.delimited import delimited
from services.queens.showing.notations import notate
from services.queens.symmetry import classify
from services.results.codecs import ranked_solutions


def warm_up() -> None:
    ranked_solutions.decode(ranked_solutions.encode(np.array([[1], [3], [0], [2]], np.uint8)), 4)
    solutions = np.zeros((1, 1), np.uint8)
    classify(solutions)
    decimal(solutions)
    delimited(solutions)
    notate(solutions, "algebraic", base=0)
