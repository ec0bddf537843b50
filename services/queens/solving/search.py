"""Defines what every search for one solution looks like to its caller."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

from services.queens.solving.partial_board import Columns


class Outcome(NamedTuple):
    columns: Columns | None
    """The column of each row's queen, or None if the search has shown that there is no solution."""
    work: dict[str, int]
    """Named counters, such as `squares_tried`. A seed gives the same counts on every machine."""
    history: Sequence[tuple[int, int]] = ()
    """For the genetic search, this lists some generations, each with the collisions of its best board."""


Search = Generator[None, None, Outcome]
"""A search yields after each *step* of a few milliseconds, so that its caller can stop it or run another."""
