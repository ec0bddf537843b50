"""How long work lets itself be paused or stopped."""

from typing import Protocol


class Checkpoint(Protocol):
    """Work calls this between kernels, at least every quarter second, on its own thread. It is cheap.

    It may run other jobs on that thread before it returns, so hold no lock or per-thread buffer across it. It raises to
    stop the work. A search whose tables grow as it goes gives `table_bytes`, the size that they are about to reach.
    """

    def __call__(self, table_bytes: int = 0) -> None: ...


def carry_on(table_bytes: int = 0) -> None:
    """Do nothing. This is the checkpoint of work that is never paused or stopped."""
