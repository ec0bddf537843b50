"""One request's share of the quotas, from its first byte to the last of its reply.

| While it                          | It holds                                               |
|-----------------------------------|--------------------------------------------------------|
| is open                           | one of its key's open requests                         |
| computes                          | one of its key's turns, and the CostlyLock if it asks  |
| waits for a job                   | one of its key's long polls                            |
| has a large body or a large reply | the memory that they take                              |

A client can stall for as long as it likes while it sends or reads, so neither is done in a turn.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from api.access.quotas import Quotas

FREE_TRANSFER_BYTES = 2**17
COSTLY_JSON_BYTES = 2**19  # as Python objects it takes 30 times as much
COSTLY_NUMBERS = 2**18
LOOK_SECONDS = 1


class Admission:
    def __init__(self, quotas: Quotas, owner: str, check_key: Callable[[], object]) -> None:
        quotas.open_requests.take(owner)
        self.quotas, self.owner, self.check_key = quotas, owner, check_key
        self.locks = quotas.locks_of(owner)
        self._turn = ExitStack()
        self._is_costly = self._must_be_answered = False
        self._transfer_bytes = 0

    def take_turn(self) -> None:
        """Python runs one thread at a time, so a key with hundreds of busy threads would stall every other."""
        while not self.locks.turns.acquire(timeout=LOOK_SECONDS):
            self.check_key()  # if those ahead are stuck on the database, this raises Unavailable without the wait
        self._turn.callback(self.locks.turns.release)

    def end_turn(self) -> None:
        self._turn.close()
        self._is_costly = False

    def give_way(self) -> None:
        """Lets other costly requests run. Call it only after letting go of the memory that made this one costly."""
        if self._is_costly:
            self.end_turn()
            self.take_turn()

    def become_costly(self) -> None:
        """Call it before work that takes some 50 MB or half a second. It waits until no other such work runs."""
        if self._is_costly:
            return
        self.quotas.costly_requests.take(self.owner, insist=self._must_be_answered)
        self._turn.callback(self.quotas.costly_requests.give_back, self.owner)
        self._turn.enter_context(self.locks.costly)
        self._turn.enter_context(self.quotas.costly_lock.held())
        self._is_costly = True

    def expect_json(self, size: int) -> None:
        """Call it before parsing so many bytes."""
        if size > COSTLY_JSON_BYTES:
            self.become_costly()

    def expect_numbers(self, count: int) -> None:
        """Call it before making so many numbers one by one, or drawing so many squares."""
        if count > COSTLY_NUMBERS:
            self.become_costly()

    def hold_for_transfer(self, size: int) -> None:
        """So many bytes stay in memory until the client has done its part. It replaces any earlier size."""
        size = size if size > FREE_TRANSFER_BYTES else 0
        self.quotas.transfer_bytes.take(self.owner, size, self._transfer_bytes, insist=self._must_be_answered)
        self._transfer_bytes = size

    def promise_answer(self) -> None:
        """The request has made something, so a 429 would have the client make it twice."""
        self._must_be_answered = True

    @contextmanager
    def long_poll(self) -> Iterator[bool]:
        """Gives up the turn meanwhile. False if the key has too many, so that this one must not wait."""
        if not self.locks.long_polls.acquire(blocking=False):
            yield False
            return
        self.end_turn()
        try:
            yield True
        finally:
            self.locks.long_polls.release()
        self.take_turn()

    def close(self) -> None:
        self.end_turn()
        self.hold_for_transfer(0)
        self.quotas.open_requests.give_back(self.owner)
