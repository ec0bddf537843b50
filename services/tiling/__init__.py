"""L-tromino solvers, checking and pictures."""
