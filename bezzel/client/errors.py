"""What the client raises."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bezzel.client.records import Batch, Job


class BezzelError(Exception):
    """`code` is stable, and is the service's own where the service gave one."""

    code = "client_error"


class ApiError(BezzelError):
    """The service refused. `problem` is its whole reply, and `errors` are the fields at fault."""

    def __init__(self, problem: dict[str, Any], retry_after: float | None = None) -> None:
        super().__init__(problem)
        self.problem, self.retry_after = problem, retry_after
        self.code = problem["code"]
        self.status: int = problem["status"]
        self.detail: str = problem["detail"]
        self.errors: list[dict[str, str]] = problem.get("errors", [])

    def __str__(self) -> str:
        return self.detail


class Unreachable(BezzelError, ConnectionError):
    """No whole reply came, even after retries."""

    code = "unreachable"


class JobFailed(BezzelError):
    """The job failed or was cancelled. `code` is that of its error, or `cancelled`."""

    def __init__(self, job: "Job") -> None:
        super().__init__(job)
        self.job, self.code = job, job.error["code"] if job.error else job.state

    def __str__(self) -> str:
        outcome = f"failed: {self.job.error['detail']}" if self.job.error else "was cancelled."
        return f"Job {self.job.id} {outcome}"


class WaitExpired(BezzelError, TimeoutError):
    """The wait is over, and the work goes on. `latest` is the job or batch as it was last seen."""

    code = "wait_expired"

    def __init__(self, latest: "Job | Batch") -> None:
        super().__init__(latest)
        self.latest = latest

    def __str__(self) -> str:
        return f"{type(self.latest).__name__} {self.latest.id} is not done yet, and goes on. Wait again, or cancel it."
