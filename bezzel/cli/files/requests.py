"""Reads the files that ask for work: a list of jobs, or a CSPLib instance."""

from pathlib import Path

from bezzel.cli.exits import BadInput
from bezzel.cli.files.cells import cells_of
from bezzel.cli.files.fields import Entry
from bezzel.cli.files.text import opened
from bezzel.client.records import Json
from bezzel.csplib import ParamError, read_param
from services.reading.records import read_records


def read_jobs(path: Path) -> list[Entry]:
    """Read job requests from JSON, JSON Lines, or CSV with one job a row."""
    entries = []
    beside_jobs: Json = {}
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


def read_instance(path: Path, base: int, diagonals: int | None) -> Json:
    """Read a CSPLib `.param` file as the fields of a request."""
    if str(path) != "-" and not path.exists():
        raise BadInput(f"{str(path)!r} is neither a whole number nor a file. Give a size such as 8, or a .param file.")
    with opened(path) as source:
        try:
            fields = read_param(source.text(), diagonals)
        except ParamError as error:
            raise BadInput(f"{source.name}, {error}") from None
    n = fields.pop("n")
    return {"n": n} | {name: [[row + base, col + base] for row, col in squares] for name, squares in fields.items()}
