"""Some solutions of a list, and what to say about each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.core.errors import InvalidRequest
from services.queens.showing.notations import Notation, notate, numbers_in
from services.queens.symmetry import SYMMETRIES, Solutions, classify
from services.results.exports.sampling import Indexes
from services.results.solution_list import SolutionList

Group = dict[str, NDArray[Any]]
"""Consecutive entries, field by field. A field holds numbers or byte strings, with the entry as its first axis."""

GROUP_NUMBERS = 2**18  # a group and its copies stay in the cache
BYTES_PER_NUMBER = 8  # of a group that is being sent, with its copies and its text
FETCHED_BYTES = 4 * 2**20  # the chunks that are read ahead, and the one that is decoded
SYMMETRY_NAMES = np.array(SYMMETRIES, np.bytes_)


@dataclass(frozen=True)
class Excerpt:
    """An entry is a bare solution, or a record: of its index with `indexed`, and of its class too with `symmetry`."""

    solutions: SolutionList
    indexes: range | Indexes
    notation: Notation = "columns"
    base: int = 0
    symmetry: bool = False
    indexed: bool = False
    description: str = "{}"
    """The list's job, problem and version, as a JSON object for a file's metadata."""

    def __post_init__(self) -> None:
        shape = self.solutions.shape
        if self.notation not in shape.notations:
            raise InvalidRequest(f"This list is written only as {' or '.join(shape.notations)}.", "/notation")
        if self.symmetry and not shape.is_board:
            raise InvalidRequest("This list's entries are not boards, so they have no symmetry classes.", "/symmetry")

    def __len__(self) -> int:
        return len(self.indexes)

    @property
    def entry_numbers(self) -> int:
        return numbers_in(self.notation, self.solutions.shape.length) * (2 if self.symmetry else 1)

    @property
    def numbers(self) -> int:
        return len(self) * self.entry_numbers

    @property
    def has_records(self) -> bool:
        return self.symmetry or self.indexed

    @property
    def has_equal_lines(self) -> bool:
        """Say whether all entries have one length as text. Boards do, as each has every column once."""
        return self.solutions.shape.is_board and not self.has_records

    def memory(self, group_numbers: int = GROUP_NUMBERS) -> int:
        """Return about how many bytes a file of it holds while it waits for its reader, as measured."""
        numbers = self.numbers
        in_group = max(self.entry_numbers, min(group_numbers, numbers))
        in_indexes = 0 if isinstance(self.indexes, range) else self.indexes.nbytes
        return in_indexes + (BYTES_PER_NUMBER * in_group) + min(FETCHED_BYTES, numbers)

    def between(self, start: int, stop: int) -> "Excerpt":
        return replace(self, indexes=self.indexes[start:stop])

    def empty_group(self) -> Group:
        """Return a group of no entries, which shows the name, type and shape of every field."""
        return self._group(range(0), self.solutions.read(0, 0))

    def groups(self, numbers: int = GROUP_NUMBERS) -> Iterator[Group]:
        """Yield groups that each hold as many entries as fit in so many numbers, and at least one."""
        size = max(1, numbers // self.entry_numbers)
        for start, solutions in zip(range(0, len(self), size), self._solutions(size), strict=True):
            yield self._group(self.indexes[start : start + size], solutions)

    def _solutions(self, size: int) -> Iterator[Solutions]:
        if not isinstance(self.indexes, range):
            return (self.solutions.pick(self.indexes[start : start + size]) for start in range(0, len(self), size))
        return _regrouped(self.solutions.stream(self.indexes.start, self.indexes.stop) if self else (), size)

    def _group(self, indexes: range | Indexes, solutions: Solutions) -> Group:
        bound = self.solutions.shape.bound
        written = notate(solutions, self.notation, self.base, bound)
        if not self.has_records:
            return {"solution": written}
        places = np.arange(indexes.start, indexes.stop) if isinstance(indexes, range) else indexes
        record = {"index": places, "solution": written}
        if not self.symmetry:
            return record
        classes = classify(solutions)
        return record | {
            "representative": notate(classes.representatives, self.notation, self.base, bound),
            "symmetry": SYMMETRY_NAMES[classes.symmetries],
            "class_size": classes.sizes,
        }


def _regrouped(arrays: Iterable[Solutions], size: int) -> Iterator[Solutions]:
    """Yield the same solutions in groups of `size`, and then any that are left."""
    held: list[Solutions] = []
    room = size
    for array in arrays:
        while len(array) >= room:
            yield np.concatenate([*held, array[:room]]) if held else array[:room]
            array = array[room:]
            held, room = [], size
        if len(array):
            held.append(array)
            room -= len(array)
    if held:
        yield np.concatenate(held)
