"""What making a reply takes of the process."""

from typing import NamedTuple

COSTLY_JSON_BYTES = 2**19  # as Python objects it takes 30 times as much
COSTLY_NUMBERS = 2**18
COSTLY_MEMORY = 64 * 2**20  # making the first piece takes up to twice as much again


class Cost(NamedTuple):
    json_bytes: int = 0
    """The bytes of JSON to parse."""
    numbers: int = 0
    """The numbers to make one by one, or the squares or pixels to draw."""
    memory: int = 0
    """The bytes that stay in memory until the client has read the reply."""

    @property
    def is_costly(self) -> bool:
        """Say whether the work takes some 50 MB or half a second, and so must run alone."""
        return self.json_bytes > COSTLY_JSON_BYTES or self.numbers > COSTLY_NUMBERS or self.memory > COSTLY_MEMORY


FREE = Cost()
