"""N-queens solvers, symmetry, notations, checking and pictures."""
