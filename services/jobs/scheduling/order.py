"""The order in which a slot takes its work. It is the same for the shards that it has paused and for unclaimed ones.

1. Keys share the slot in rounds, in which each may use one turn. Of those with time left, the one with the newest work
   goes first, so a newcomer waits for no more than the current turn.
2. Of one key's work, the highest priority goes first.
3. At one priority, fairness groups take turns. A group is a batch, or all of a key's lone jobs, or one lone job that
   the slot has begun.
4. Within a group, a shard that the slot has begun goes before an unclaimed one.

`worker/runner.py` asks for this order whenever a turn ends or more urgent work arrives. `worker/paused.py` says which
paused shards leave the slot instead of waiting for their turn.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from services.jobs.job import Queue

TURN_SECONDS = {Queue.MAIN: 1.0, Queue.QUICK: 0.025}


class Candidate(NamedTuple):
    """Work that could go next: a shard that the slot holds, or else the unclaimed jobs of one fairness group."""

    owner: str
    priority: int
    group: str
    since: float
    """When it was submitted or last claimed, by the database's clock."""
    token: str | None = None
    """Of the lease, if the slot holds it."""


def is_more_urgent(one: Any, other: Any) -> Any:
    """Say whether `one` goes before `other` at once, whoever's turn it is. A priority counts only within its key.

    They are two candidates, or the columns of two tables of jobs, which gives the same rule in SQL.
    """
    return (one.owner == other.owner) & (one.priority > other.priority)


@dataclass
class Turn:
    group: str = ""
    seconds_left: float = 0


class RoundRobin:
    """One slot's record of whose turn it is. Each slot keeps its own, so no row is shared by all claims."""

    def __init__(self, queue: Queue) -> None:
        self.turn_seconds = TURN_SECONDS[queue]
        self._turns_used: dict[str, float] = defaultdict(float)
        self._latest_turns: dict[tuple[str, int], Turn] = defaultdict(Turn)
        self._owner, self._turn = "", Turn()

    def first(self, candidates: Sequence[Candidate]) -> Candidate:
        """Choose the candidate that goes next."""
        key_first = min(candidates, key=lambda each: (int(self._turns_used[each.owner]), -each.since))
        of_key = [each for each in candidates if each.owner == key_first.owner]
        urgent = [each for each in of_key if not any(is_more_urgent(other, each) for other in of_key)]
        # Groups go from the newest to the oldest, so a round ends however fast new ones arrive.
        return max(urgent, key=lambda each: (self.is_left_in_round(each), each.group, each.token is not None))

    def is_left_in_round(self, candidate: Candidate) -> bool:
        """Say whether the candidate's group has a turn to come, or the rest of one, before the round starts again."""
        turn = self.latest_turn(candidate)
        return candidate.group < turn.group or (candidate.group == turn.group and turn.seconds_left > 0)

    def latest_turn(self, candidate: Candidate) -> Turn:
        """Return the latest turn among the groups of the candidate's key and priority."""
        return self._latest_turns[candidate.owner, candidate.priority]

    def serve(self, candidate: Candidate) -> None:
        """Give the candidate the slot. If its key has no time left, then no key has, and a new round starts."""
        if rounds := int(self._turns_used[candidate.owner]):
            for owner, used in self._turns_used.items():
                self._turns_used[owner] = max(0, used - rounds)
        self._owner, self._turn = candidate.owner, self.latest_turn(candidate)
        if self._turn.group != candidate.group or self._turn.seconds_left <= 0:
            self._turn.group, self._turn.seconds_left = candidate.group, self.turn_seconds

    def charge(self, seconds: float) -> None:
        """Count time against the key and the group that were last served."""
        self._turns_used[self._owner] += seconds / self.turn_seconds
        self._turn.seconds_left -= seconds
