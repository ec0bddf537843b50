"""The words for a kind of job, for its problems and for its outcomes."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Problem = TypeVar("Problem")


@dataclass(frozen=True)
class Wording(Generic[Problem]):
    title: str
    """What the kind does, as a menu would say it: "Count tilings"."""
    job_title: Callable[[Problem], str]
    """Says the problem in a few words: "Count tilings of 6 × 9"."""
    headline: Callable[[Problem, dict[str, Any]], str]
    """Says the result in a few words: "4,312 tilings"."""


def count_headline(noun: str) -> Callable[[object, dict[str, Any]], str]:
    """Make the headline of a result that has a `count` of these things."""
    return lambda problem, result: counted(result["count"], noun)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def how_many(**lists: Sized) -> list[str]:
    """Write phrases such as "2 fixed", for the lists that are not empty."""
    return [f"{len(items):,} {name}" for name, items in lists.items() if len(items)]
