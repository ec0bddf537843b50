"""Starts lazy output early, so that it can still fail with a proper error reply."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")


def started(items: Iterator[Item]) -> Iterator[Item]:
    """Return the same items, having computed the first, so that an error in it is raised before anything is sent."""
    return chain(iter(list(islice(items, 1))), items)  # a spent iterator lets go of its list
