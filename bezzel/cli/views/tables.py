"""Jobs as tables: ruled in a terminal, and tab-separated with plain numbers in a pipe."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from bezzel.cli.exits import as_text
from bezzel.cli.members import Deleted, Member
from bezzel.cli.views.terminal import console, is_terminal, print_json, say
from bezzel.cli.views.wording import (
    batch_counts,
    describe,
    duration,
    local_time,
    outcome,
    problem,
    running_seconds,
    took,
)
from bezzel.client.records import Batch, Job, Json

if TYPE_CHECKING:
    from rich.text import Text

    from bezzel import Client

Listed = TypeVar("Listed", Job, Batch)

STATE_STYLES = {"succeeded": "green", "failed": "red", "cancelled": "yellow", "running": "cyan", "queued": "dim"}
NUMBERS = ("n", "solutions", "unique", "result", "time", "cpu")
WHOLE = ("id", "state")
MOST_RULED_ROWS = 2000  # Rich takes about a millisecond a row
LONGEST_VALUE = 300


def _separator() -> str:
    return "," * is_terminal()


def seconds_cell(seconds: float | None) -> str:
    return "" if seconds is None else duration(seconds) if is_terminal() else f"{seconds:.3f}"


def _count(job: Job, name: str) -> str:
    count = (job.json["result"] or {}).get(name)
    return "" if count is None else format(count, _separator())


COLUMNS: dict[str, Callable[[Job], str]] = {
    "id": lambda job: job.id,
    "kind": lambda job: job.kind,
    "problem": problem,
    "job": describe,
    "n": lambda job: str(job.spec["n"]),
    "label": lambda job: job.label or "",
    "state": lambda job: job.state,
    "result": lambda job: outcome(job, _separator()),
    "solutions": lambda job: _count(job, "count"),
    "unique": lambda job: _count(job, "unique"),
    "time": lambda job: took(job) if is_terminal() else seconds_cell(running_seconds(job)),
    "cpu": lambda job: seconds_cell(None if job.reused or not job.started_at else job.cpu_seconds),
}


def _job_columns() -> list[str]:
    return ["job"] if is_terminal() else ["kind", "problem"]


def print_jobs(jobs: Sequence[Member]) -> None:
    _print(jobs, ["id", *_job_columns(), "label", "state", "result"])


def print_results(client: Client, jobs: Sequence[Member]) -> None:
    state = ["state"] * (not is_terminal() or any(job.state != "succeeded" for job in jobs))
    if _are_counts_by_size(client, [job for job in jobs if isinstance(job, Job)]):
        _print(jobs, ["n", "solutions", "unique", "time", "cpu", *state])
    else:
        _print(jobs, [*_job_columns(), "label", "result", "time", *state])


def _are_counts_by_size(client: Client, jobs: Sequence[Job]) -> bool:
    """Say whether the jobs differ only in `n`, and each gives or would give an exact count with its `unique`."""
    if len({(job.kind, job.label, str(job.spec | {"n": None})) for job in jobs}) != 1:
        return False
    schema = client.kind_of(jobs[0])["result_schema"]
    has_unique = any("unique" in form.get("properties", ()) for form in [schema, *schema.get("$defs", {}).values()])
    return has_unique and all("count" in job.result for job in jobs if job.state == "succeeded")


def print_newest(
    found: Sequence[Listed], limit: int, as_json: bool, print_table: Callable[[Sequence[Listed]], None], if_none: str
) -> None:
    """Print the first `limit` jobs or batches, and say so if more were found."""
    if as_json:
        print_json([each.json for each in found[:limit]])
    elif found:
        print_table(found[:limit])
    else:
        say(if_none)
    if len(found) > limit:
        say(f"These are the newest {limit:,}. --limit shows more.", style="dim")


def print_batches(batches: Sequence[Batch]) -> None:
    print_columns(
        {
            "id": [batch.id for batch in batches],
            "label": [batch.label or "" for batch in batches],
            "jobs": [batch_counts(batch) for batch in batches],
            "created": [local_time(datetime.fromisoformat(batch.json["created_at"])) for batch in batches],
        }
    )


def print_kinds(kinds: Sequence[Json]) -> None:
    """Print each kind with its own fields. Those that every kind takes are left out."""
    fields = [list(kind["request_schema"]["properties"]) for kind in kinds]
    shared = set(fields[0]).intersection(*fields)
    print_columns(
        {
            "kind": [kind["name"] for kind in kinds],
            "does": [kind["title"] for kind in kinds],
            "fields": [" ".join(name for name in names if name not in shared) for names in fields],
        }
    )


def print_details(job: Job) -> None:
    progress = f"{job.progress.fraction:.0%}, {job.progress.shards_done:,} of {job.progress.shards_total:,} shards"
    result = {name: value for name, value in (job.json["result"] or {}).items() if not name.endswith("count_text")}
    print_fields(
        [
            *{"id": job.id, "kind": job.kind, **job.spec, "label": job.label, "batch": job.batch_id}.items(),
            ("state", job.state),
            ("waiting", job.waiting and job.waiting["detail"]),
            ("progress", None if result else progress),
            ("note", job.progress.note),
            ("headline", job.headline),
            *result.items(),
            ("error", job.error and f"{job.error['code']}: {job.error['detail']}"),
            *_settings(job),
            ("created", local_time(job.created_at)),
            *((name, COLUMNS[name](job) or None) for name in ("time", "cpu")),
        ]
    )


def batch_details(batch: Batch) -> list[str]:
    """Return a batch's own fields, a line each."""
    fields = [("label", batch.label), *_settings(batch)]
    return [f"{name}: {_shown(value)}" for name, value in fields if value is not None]


def _settings(subject: Job | Batch) -> list[tuple[str, object]]:
    return [
        *((f"metadata.{name}", value) for name, value in subject.metadata.items()),
        ("priority", subject.json["priority"] or None),
        ("keep_seconds", subject.json["keep_seconds"]),
        ("webhook", _delivery(subject.json["webhook"])),
    ]


def print_fields(fields: Sequence[tuple[str, object]]) -> None:
    """Print a name and its value on each line, leaving out the values that are None."""
    from rich.table import Column, Table

    rows = [(as_text(name), as_text(_shown(value))) for name, value in fields if value is not None]
    if not is_terminal():
        _print_plain(rows)
        return
    grid = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
    for name, value in rows:
        grid.add_row(name, _cell(name, value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"))
    console().print(grid)


def _delivery(webhook: Json | None) -> str | None:
    if webhook is None:
        return None
    return ": ".join(filter(None, (webhook["url"], webhook["state"], webhook["last_error"])))


def _shown(value: object) -> str:
    if type(value) is int:
        return format(value, _separator())
    return value if isinstance(value, str) else json.dumps(value)


def _print(jobs: Sequence[Member], names: list[str]) -> None:
    print_columns({name: [_value(job, name) for job in jobs] for name in names})


def _value(job: Member, column: str) -> str:
    if isinstance(job, Deleted):
        return job.json.get("kind" if column == "job" else column) or ""
    return COLUMNS[column](job)


def print_columns(values: Mapping[str, Sequence[str]]) -> None:
    """Print each column under its name. A terminal is spared the empty ones."""
    from rich import box
    from rich.table import Table

    columns = {as_text(name): list(map(as_text, cells)) for name, cells in values.items()}
    if not is_terminal() or max(map(len, columns.values())) > MOST_RULED_ROWS:
        _print_plain([list(columns), *zip(*columns.values(), strict=True)])
        return
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in columns:  # text is folded, never cut, as half of an id or a count would mislead
        table.add_column(name, justify="right" if name in NUMBERS else "left", overflow="fold", no_wrap=name in WHOLE)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(_cell, columns, row))
    console().print(table)


def _cell(name: str, value: str) -> Text:
    from rich.text import Text

    return Text(value, STATE_STYLES.get(value, "red") if name == "state" else "dim" * (name in ("time", "cpu")))


def _print_plain(rows: Sequence[Sequence[str]]) -> None:
    console().file.writelines("\t".join(row) + "\n" for row in rows)
