"""`Client`, whose methods block. Each runs the coroutine of the same name that `AsyncClient` awaits."""

from collections.abc import Callable
from typing import Any, Self, overload

from bezzel.client.blocking import BlockingTransport, blocking, blocking_iterator, complete
from bezzel.client.managing import Managing
from bezzel.client.records import Batch, Job
from bezzel.client.results import Results
from bezzel.client.submitting import Submitting
from bezzel.client.transport import Endpoint
from bezzel.client.waiting import Poller


class Operations(Submitting, Managing, Results):
    """Everything that the API does, as coroutines."""


class Client:
    """Talks to the service at `url`, or else at `BEZZEL_URL`, or else at the default address.

    A request that fails in passing is tried again for `retry_seconds`. Wherever a job is taken, its id will do.
    """

    def __init__(self, url: str | None = None, api_key: str | None = None, *, retry_seconds: float = 60) -> None:
        self._operations = Operations(Poller(BlockingTransport(Endpoint.of(url, api_key), retry_seconds)))
        self.url = self._operations.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    close = blocking(Operations.close)
    kinds = blocking(Operations.kinds)
    kind_of = blocking(Operations.kind_of)
    job = blocking(Operations.job)
    batch = blocking(Operations.batch)

    run = blocking(Operations.run)
    approximate = blocking(Operations.approximate)
    sample = blocking(Operations.sample)
    submit = blocking(Operations.submit)
    submit_request = blocking(Operations.submit_request)
    submit_batch = blocking(Operations.submit_batch)
    estimate = blocking(Operations.estimate)
    check_queens = blocking(Operations.check_queens)
    grade_queens = blocking(Operations.grade_queens)
    check_tiling = blocking(Operations.check_tiling)

    status = blocking(Operations.status)
    workers = blocking(Operations.workers)
    jobs = blocking_iterator(Operations.jobs)
    batches = blocking_iterator(Operations.batches)
    batch_jobs = blocking(Operations.batch_jobs)
    cancel = blocking(Operations.cancel)
    resume = blocking(Operations.resume)
    delete = blocking(Operations.delete)
    prune = blocking(Operations.prune)
    events = blocking_iterator(Operations.events)
    redeliver = blocking(Operations.redeliver)
    webhook_secret = blocking(Operations.webhook_secret)
    rotate_webhook_secret = blocking(Operations.rotate_webhook_secret)

    solutions = blocking_iterator(Operations.solutions)
    find = blocking(Operations.find)
    solution = blocking(Operations.solution)
    solutions_array = blocking(Operations.solutions_array)
    puzzles = blocking_iterator(Operations.puzzles)
    board_array = blocking(Operations.board_array)
    batch_results = blocking_iterator(Operations.batch_results)
    batch_rows = blocking(Operations.batch_rows)
    ledger = blocking_iterator(Operations.ledger)
    export = blocking_iterator(Operations.export)
    download = blocking(Operations.download)
    prefetch = blocking(Operations.prefetch)

    # A wrapper would lose these methods' overloads, which tell a type checker whether it gets a job or a batch.

    @overload
    def wait(
        self, subject: Job | str, *, timeout: float | None = None, on_progress: Callable[[Job], object] | None = None
    ) -> Job: ...

    @overload
    def wait(
        self, subject: Batch, *, timeout: float | None = None, on_progress: Callable[[Batch], object] | None = None
    ) -> Batch: ...

    def wait(self, subject: Any, *, timeout: float | None = None, on_progress: Any = None) -> Any:
        return complete(self._operations.wait(subject, timeout=timeout, on_progress=on_progress))

    @overload
    def update(self, subject: Job | str, **fields: Any) -> Job: ...

    @overload
    def update(self, subject: Batch, **fields: Any) -> Batch: ...

    def update(self, subject: Any, **fields: Any) -> Any:
        return complete(self._operations.update(subject, **fields))

    wait.__doc__ = Operations.wait.__doc__
    update.__doc__ = Operations.update.__doc__
