"""Reads a file of job requests: JSON, JSON Lines, or CSV with one job a row."""

from pathlib import Path
from typing import Any

from bezzel.cli.files.cells import cells_of
from bezzel.cli.files.fields import Entry
from bezzel.cli.files.text import opened
from services.reading.records import read_records


def read_jobs(path: Path) -> list[Entry]:
    entries = []
    beside_jobs: dict[str, Any] = {}
    with opened(path) as source:
        for record in read_records(enumerate(source.text().split("\n"), 1), "kind", "jobs", beside_jobs):
            if not isinstance(record.fields, dict):
                raise source.fault(record.line, 'a job is a JSON object, such as {"kind": "queens.count", "n": 8}.')
            entries.append(Entry(source.place(record.line, record.item), cells_of(record)))
    if beside_jobs:
        cure = f"Remove {min(beside_jobs)!r}, and give it as an option or in each job."
        raise source.fault(None, f'a file of jobs has only "jobs". {cure}')
    if not entries:
        raise source.fault(None, "it has no jobs.")
    return entries
