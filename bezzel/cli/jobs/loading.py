"""`jobs export --to`: loads a list into a table of the user's own database. The service never learns of it."""

import csv
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import psycopg

from bezzel.cli.exits import BadInput, Trouble

POSTGRESQL_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(.*)", re.DOTALL)
SQLITE_URL = re.compile(r"sqlite(?:\+\w+)?:///(.+)", re.DOTALL)
LONGEST_NAME = 63
"""In bytes. PostgreSQL would cut a longer one short, perhaps to another table's name."""
KEY = "solution_index"


class Target(NamedTuple):
    url: str
    table: str
    replace: bool

    def require_valid(self) -> None:
        if not (POSTGRESQL_URL.fullmatch(self.url) or SQLITE_URL.fullmatch(self.url)):
            raise BadInput("--to takes a URL such as sqlite:///queens.db or postgresql://user@host/database.")
        if (postgresql := POSTGRESQL_URL.fullmatch(self.url)) and not _is_well_formed(f"postgresql://{postgresql[1]}"):
            raise BadInput("--to is not a PostgreSQL URL. In a password, write special characters as %40 and so on.")
        if not self.table.isprintable() or not 0 < len(self.table.encode()) <= LONGEST_NAME:
            raise BadInput(f"--table takes a printable name of 1 to {LONGEST_NAME} bytes.")

    @property
    def name(self) -> str:
        return _quoted(self.table)

    @property
    def refusal(self) -> BadInput:
        return BadInput(f"There is already a table named {self.name}. Choose another name, or pass --replace.")


class Rows(NamedTuple):
    columns: dict[str, str]
    """Each one's SQL type, by name."""
    pieces: Iterator[bytes]
    """Whole lines of CSV."""

    @property
    def definition(self) -> str:
        return ", ".join(f"{_quoted(name)} {sql_type} NOT NULL" for name, sql_type in self.columns.items())


def load_table(target: Target, pieces: Iterator[bytes]) -> int:
    """Load CSV lines, whose first column is the index, in one transaction, and return the number of rows."""
    rows = _read_header(pieces)
    try:
        if postgresql := POSTGRESQL_URL.fullmatch(target.url):
            return _into_postgresql(f"postgresql://{postgresql[1]}", target, rows)
        return _into_sqlite(Path(SQLITE_URL.sub(r"\1", target.url)).expanduser(), target, rows)
    except psycopg.errors.DuplicateTable:
        raise target.refusal from None
    except (psycopg.Error, sqlite3.Error) as error:
        raise Trouble(f"Nothing was loaded. The database said: {' '.join(str(error).split())}") from None


def _is_well_formed(url: str) -> bool:
    """Say whether libpq reads the URL as it was meant.

    A bare @ or / in a password makes part of it a host, a port or a database, which libpq's errors would quote.
    """
    try:
        parts = psycopg.conninfo.conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        return False
    return not any("@" in str(parts.get(name, "")) for name in ("host", "port", "dbname"))


def _read_header(pieces: Iterator[bytes]) -> Rows:
    """Read the names of the columns from the header, and their types from the first row."""
    start = b""
    while start.count(b"\n") < 2 and (piece := next(pieces, None)) is not None:
        start += piece
    header, _, body = start.partition(b"\n")
    _, *names = header.decode().split(",")
    _, *cells = body.partition(b"\n")[0].split(b",")
    types = ["integer" if cell.isdigit() else "text" for cell in cells] or ["integer"] * len(names)
    return Rows({KEY: "bigint", **dict(zip(names, types, strict=True))}, chain([body], pieces))


def _into_postgresql(url: str, target: Target, rows: Rows) -> int:
    with psycopg.connect(url, connect_timeout=10) as connection, connection.cursor() as cursor:
        if target.replace:
            cursor.execute(f"DROP TABLE IF EXISTS {target.name}")
        cursor.execute(f"CREATE TABLE {target.name} ({rows.definition})")
        # No cell of a list is quoted, so COPY's faster text format can read it. FREEZE spares a rewrite of each page.
        with cursor.copy(f"COPY {target.name} FROM STDIN (DELIMITER ',', FREEZE)") as copy:
            for piece in rows.pieces:
                copy.write(piece)
        loaded = cursor.rowcount
        cursor.execute(f"ALTER TABLE {target.name} ADD PRIMARY KEY ({KEY})")  # afterwards, it is built in one pass
        return loaded


def _into_sqlite(file: Path, target: Target, rows: Rows) -> int:
    rows.columns[KEY] = "integer PRIMARY KEY"  # as the row's own id, it needs no index
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")  # closing without a commit rolls it back
        if target.replace:
            connection.execute(f"DROP TABLE IF EXISTS {target.name}")
        if connection.execute("SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE", [target.table]).fetchone():
            raise target.refusal
        connection.execute(f"CREATE TABLE {target.name} ({rows.definition})")
        insert = f"INSERT INTO {target.name} VALUES ({', '.join('?' * len(rows.columns))})"
        loaded = connection.executemany(insert, csv.reader(_lines(rows.pieces))).rowcount
        connection.execute("COMMIT")
        return loaded


def _lines(pieces: Iterable[bytes]) -> Iterator[str]:
    for piece in pieces:
        yield from piece.decode().splitlines()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
