"""Jobs, numbers and times in a few words."""

import re
from datetime import datetime
from typing import Any

from bezzel.client.records import Batch, Job

MOST_NAMED_SQUARES = 2
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
TIME_UNITS = {"years": 365.25 * 86400, "days": 86400, "hours": 3600, "minutes": 60}
UNREMARKABLE = {"method": "auto", "seed": 0}


def describe(job: Job) -> str:
    return f"{job.kind} {problem(job)}"


def problem(job: Job) -> str:
    spec = dict(job.spec)
    size = [f"{spec.pop('rows')}×{spec.pop('cols')}"] if "rows" in spec else []
    fields = (_field(name, value) for name, value in spec.items() if _is_remarkable(name, value))
    return " ".join([*size, *fields])


def outcome(job: Job, separator: str = ",") -> str:
    if job.state != "succeeded":
        progress = f"{job.progress.fraction:.0%}" if job.progress.fraction else ""
        return job.error["code"] if job.error else ", ".join(filter(None, [progress, why_waiting(job)]))
    if "count" in job.result:
        return format(job.result["count"], separator)
    if job.result.get("solvable") is False:
        return "no solution"
    headline = THOUSANDS.sub(separator, job.headline or "")
    return headline[:1].lower() + headline[1:]


def why_waiting(job: Job) -> str:
    return f"waiting: {job.waiting['reason'].replace('_', ' ')}" if job.waiting else ""


def running_seconds(job: Job) -> float | None:
    if job.reused or not (job.started_at and job.finished_at):
        return None
    return (job.finished_at - job.started_at).total_seconds()


def took(job: Job) -> str:
    seconds = running_seconds(job)
    return "reused" if job.reused else "" if seconds is None else duration(seconds)


def work_in_words(counters: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counters.items())


def batch_counts(batch: Batch) -> str:
    return ", ".join(f"{count:,} {state}" for state, count in batch.counts.items() if count)


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def file_size(size: float) -> str:
    from rich.filesize import decimal

    return decimal(int(size))


def noun(subject: Job | Batch) -> str:
    return type(subject).__name__.lower()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def time_unit(seconds: float) -> tuple[str, float]:
    """Return the largest unit of time that fits so many seconds, and its length."""
    return next(((unit, length) for unit, length in TIME_UNITS.items() if seconds >= length), ("seconds", 1))


def long_duration(seconds: float) -> str:
    if seconds < 1:
        return duration(seconds)
    unit, length = time_unit(seconds)
    amount = f"{seconds / length:,.1f}".removesuffix(".0")
    return f"{amount} {unit.removesuffix('s') if amount == '1' else unit}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(1, int(seconds * 1000))} ms"
    return f"{seconds:.2f} s" if seconds < 60 else clock(seconds)


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def _is_remarkable(name: str, value: Any) -> bool:
    is_unset = value is None or value is False or value == []
    return not is_unset and value != UNREMARKABLE.get(name)


def _field(name: str, value: Any) -> str:
    if value is True:
        return name
    if not isinstance(value, list):
        return f"{name}={value}"
    if len(value) > MOST_NAMED_SQUARES:
        return f"{name}=({len(value):,} squares)"
    return f"{name}=" + ";".join(f"{row},{col}" for row, col in value)
