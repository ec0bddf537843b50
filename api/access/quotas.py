"""What the requests that are open in one process may take of it, for each key and in all."""

import fcntl
import gc
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from services.core.errors import TooManyRequests
from services.core.limits import Limits

COMPUTE_PERMITS_PER_KEY = 6
LONG_POLLS_PER_KEY = 200  # fewer than its open requests, so that its other requests always find room
NEXT_BYTE, RUNNING_BYTE = 0, 1  # of the CostlyLock's file


class Quota:
    """An amount that two settings limit: `setting` in all, and `setting`_per_key."""

    def __init__(self, limits: Limits, setting: str, what: str) -> None:
        self.limits, self.setting, self.what = limits, setting, what
        self._taken: Counter[str] = Counter()
        self._lock = threading.Lock()

    def take(self, owner: str, amount: int = 1, held: int = 0, insist: bool = False) -> None:
        """Reserve an amount in place of what the request already `held`. One request alone is never refused."""
        with self._lock:
            if amount > held and not insist:
                self._enforce(f"{self.setting}_per_key", self._taken[owner] - held, amount, "Your")
                self._enforce(self.setting, self._taken.total() - held, amount, "The service's")
            self._taken[owner] += amount - held

    def give_back(self, owner: str, amount: int = 1) -> None:
        self.take(owner, 0, held=amount)

    def _enforce(self, setting: str, taken: int, amount: int, whose: str) -> None:
        most = getattr(self.limits, setting)
        if taken and taken + amount > most:
            variable = f"BEZZEL_{setting.upper()}"
            cure = f"Try again when some have ended, or raise {variable}."
            raise TooManyRequests(f"{whose} {self.what} would pass {most:,}. {cure}", setting=variable)


class CostlyLock:
    """Lets one costly request run at a time, among the processes that are forked after it is made."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._in_process = threading.Lock()
        self._next_in_process = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Whoever waits holds the next place, so that a request that gives way cannot take the lock straight back."""
        with self._next_in_process:
            self._in_process.acquire()
        try:
            self._lock_file()
            gc.disable()  # it would walk millions of new lists again and again, and no other thread runs meanwhile
            yield
        finally:
            gc.enable()
            fcntl.lockf(self._file, fcntl.LOCK_UN)
            self._in_process.release()

    def _lock_file(self) -> None:
        """Wait in turn for the lock on the file, which ends with its process, however that dies."""
        fcntl.lockf(self._file, fcntl.LOCK_EX, 1, NEXT_BYTE)
        fcntl.lockf(self._file, fcntl.LOCK_EX, 1, RUNNING_BYTE)
        fcntl.lockf(self._file, fcntl.LOCK_UN, 1, NEXT_BYTE)


class KeyLocks:
    def __init__(self) -> None:
        self.compute_permits = threading.Semaphore(COMPUTE_PERMITS_PER_KEY)
        self.long_polls = threading.Semaphore(LONG_POLLS_PER_KEY)
        self.costly = threading.Lock()  # only one of a key's requests queues for the CostlyLock, so keys alternate


class Quotas:
    def __init__(self, limits: Limits, costly_lock: CostlyLock) -> None:
        self.open_requests = Quota(limits, "max_open_requests", "open requests")
        self.costly_requests = Quota(limits, "max_costly_requests", "costly requests")
        self.transfer_bytes = Quota(limits, "max_transfer_bytes", "bytes of memory for uploads and downloads")
        self.costly_lock = costly_lock
        self._locks: dict[str, KeyLocks] = {}

    def locks_of(self, owner: str) -> KeyLocks:
        return self._locks.get(owner) or self._locks.setdefault(owner, KeyLocks())
