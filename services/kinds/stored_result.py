"""How a kind's result is read, beyond the fields in the job's reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from services.storage.chunk import Chunks

Problem = TypeVar("Problem")

ResourceName = Literal["solutions", "sheet", "solution", "puzzles", "occupancy", "layers", "board", "tiles"]
"""A resource is a view of a result, such as its list or a sheet of pictures, that the API offers in some formats."""


@dataclass(frozen=True)
class StoredResult(Generic[Problem]):
    """A reader is the object that the resources read, such as a SolutionList."""

    resources: Sequence[ResourceName]
    """They decide a job's links. The first is the main one, whose links are named `csv`, `png` and so on."""
    open: Callable[[Problem, dict[str, Any], Chunks], Any]
    """Makes the reader from the summary, or returns None if there is nothing to read. It must fetch no chunk."""
    open_so_far: Callable[[Problem, int, Chunks], Any] | None = None
    """Makes a reader of the first so many entries, before the job has succeeded."""
