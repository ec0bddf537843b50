"""How jobs and results look in a terminal and in a pipe."""
