"""`bezzel compare`: solves one board by every method, and sets their times and work side by side."""

from typing import Annotated, NamedTuple

from typer import Argument, Option, Typer

from bezzel.cli.exits import BadInput
from bezzel.cli.following import follow
from bezzel.cli.help import examples
from bezzel.cli.options import AsJson, given, read_size
from bezzel.cli.service.connection import Service, connected
from bezzel.cli.submitting.solving import PANEL, Seed
from bezzel.cli.views.tables import print_columns, seconds_cell
from bezzel.cli.views.terminal import is_terminal, print_json, say
from bezzel.cli.views.wording import work_in_words
from bezzel.client.errors import ApiError
from bezzel.client.records import Job, Json

KIND = "queens.solve"
UNFIT = ("invalid_request", "over_budget")
"""The refusals that are about one method. Any other ends the command."""

app = Typer()


class Trial(NamedTuple):
    method: str
    ending: Job | ApiError


@app.command(
    rich_help_panel=PANEL,
    epilog=examples(("compare 20", "every method"), ("compare 1000000 --seed 7", "those that can serve a large board")),
)
def compare(
    n: Annotated[str, Argument(metavar="N", help="The side of the board.")],
    seed: Seed = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most running time for each method.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Find one solution by each method, and show their times and work."""
    if (side := read_size(n)) is None:
        raise BadInput(f"{n!r} is not a size. Write one such as 20.")
    fields = given(n=side, seed=seed, timeout_seconds=timeout)
    with connected(will_solve=True) as service:
        service.client.estimate(KIND, **fields)  # a request that is wrong for every method is refused just once
        methods = service.client.kinds()[KIND]["request_schema"]["properties"]["method"]["enum"]
        # One at a time, so that they do not slow each other.
        trials = [_try(service, method, fields) for method in methods if method != "auto"]
    if as_json:
        print_json([_as_json(trial) for trial in trials])
    else:
        _print(trials)


def _try(service: Service, method: str, fields: Json) -> Trial:
    try:
        job = service.client.submit(KIND, method=method, reuse=False, **fields)
    except ApiError as refusal:
        if refusal.code not in UNFIT:
            raise
        return Trial(method, refusal)
    return Trial(method, follow(service, job))


def _as_json(trial: Trial) -> Json:
    if isinstance(trial.ending, Job):
        return {"method": trial.method, "job": trial.ending.json, "refusal": None}
    return {"method": trial.method, "job": None, "refusal": trial.ending.problem}


def _print(trials: list[Trial]) -> None:
    """Print the table. A terminal gets the reasons under it, as they are too long for a column."""
    rows = [_row(trial) for trial in trials]
    names = ["method", "result", "cpu", "work"] if is_terminal() else list(rows[0])
    print_columns({name: [row[name] for row in rows] for name in names})
    if is_terminal():
        for row in rows:
            if row["reason"]:
                say(f"{row['method']}: {row['reason']}", style="dim")


def _row(trial: Trial) -> dict[str, str]:
    row = {"method": trial.method, "result": "", "cpu": "", "work": "", "reason": ""}
    job = trial.ending
    if isinstance(job, ApiError):
        reason = job.errors[0]["detail"] if job.errors else job.detail
        return row | {"result": "cannot serve", "reason": reason}
    if job.error and job.error["code"] == "timeout":
        reason = f"It did not end in {job.json['timeout_seconds']:g} s. Raise --timeout to give it longer."
        return row | {"result": "out of time", "reason": reason}
    if job.state != "succeeded":
        return row | {"result": job.state, "reason": job.error["detail"] if job.error else ""}
    result = "solved" if job.result["solvable"] else "no solution"
    return row | {"result": result, "cpu": seconds_cell(job.cpu_seconds), "work": _work(job.result.get("work", {}))}


def _work(counters: dict[str, int]) -> str:
    if is_terminal():
        return work_in_words(counters)
    return " ".join(f"{name}={count}" for name, count in counters.items())
