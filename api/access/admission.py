"""One request's share of the quotas, from its first byte to the last of its reply.

| While it                          | It holds                                                             |
|-----------------------------------|----------------------------------------------------------------------|
| is open                           | one of its key's open requests                                       |
| computes                          | one of its key's compute permits, and the CostlyLock if it is costly |
| waits for a job                   | one of its key's long polls                                          |
| has a large body or a large reply | the memory that they take                                            |

A client can stall for as long as it likes while it sends or reads, so neither is done with a compute permit.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from api.access.cost import Cost
from api.access.quotas import Quotas

FREE_TRANSFER_BYTES = 2**17
LOOK_SECONDS = 1


class Admission:
    def __init__(self, quotas: Quotas, owner: str, check_key: Callable[[], object]) -> None:
        quotas.open_requests.take(owner)
        self.quotas, self.owner, self.check_key = quotas, owner, check_key
        self.locks = quotas.locks_of(owner)
        self._costly_locks: ExitStack | None = None
        self._has_permit = self._is_exempt = False
        self._transfer_bytes = 0

    def acquire_compute_permit(self) -> None:
        """Wait for a permit. Python runs one thread at a time, so one key's busy threads could stall every other's."""
        while not self.locks.compute_permits.acquire(timeout=LOOK_SECONDS):
            self.check_key()  # if those ahead are stuck on the database, this raises Unavailable without the wait
        self._has_permit = True

    def release_compute_permit(self) -> None:
        """Give back the permit, if it is held, and the CostlyLock with it."""
        if self._costly_locks:
            self._costly_locks.close()
            self._costly_locks = None
        if self._has_permit:
            self.locks.compute_permits.release()
            self._has_permit = False

    def charge(self, cost: Cost) -> None:
        """Reserve what some work is about to take. Costly work waits here until no other such work runs."""
        if cost.memory:
            self.hold_for_transfer(cost.memory)
        if cost.is_costly and not self._costly_locks:
            self.quotas.costly_requests.take(self.owner, insist=self._is_exempt)
            self._costly_locks = ExitStack()
            self._costly_locks.callback(self.quotas.costly_requests.give_back, self.owner)
            self._costly_locks.enter_context(self.locks.costly)
            self._costly_locks.enter_context(self.quotas.costly_lock.held())

    def give_way(self) -> None:
        """Let other costly requests run. Call it only after letting go of the memory that made this one costly."""
        if self._costly_locks:
            self.release_compute_permit()
            self.acquire_compute_permit()

    def hold_for_transfer(self, size: int) -> None:
        """Reserve the bytes that stay in memory until the client has done its part, in place of any earlier size."""
        size = size if size > FREE_TRANSFER_BYTES else 0
        if size != self._transfer_bytes:
            self.quotas.transfer_bytes.take(self.owner, size, self._transfer_bytes, insist=self._is_exempt)
            self._transfer_bytes = size

    def exempt_from_429(self) -> None:
        """Refuse nothing from now on. The request has made something, and a 429 would have the client make it twice."""
        self._is_exempt = True

    @contextmanager
    def long_poll(self) -> Iterator[bool]:
        """Give up the permit while waiting. Yield False if the key has too many long polls for this one to wait."""
        if not self.locks.long_polls.acquire(blocking=False):
            yield False
            return
        self.release_compute_permit()
        try:
            yield True
        finally:
            self.locks.long_polls.release()
        self.acquire_compute_permit()

    def close(self) -> None:
        self.release_compute_permit()
        self.hold_for_transfer(0)
        self.quotas.open_requests.give_back(self.owner)
