"""`jobs export --to`."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from bezzel.cli.jobs.loading import Target, load_table
from bezzel.client.errors import Unreachable
from tests.solution_lists import all_solutions


@pytest.fixture
def url(each_blank_database):
    return each_blank_database or "sqlite:///own.db"


@pytest.fixture
def query(url):
    def run(statement):
        with closing(sqlite3.connect("own.db") if url.startswith("sqlite") else psycopg.connect(url)) as connection:
            cursor = connection.execute(statement)
            return [column[0] for column in cursor.description], cursor.fetchall()

    return run


@pytest.fixture
def export(bezzel, url):
    job = json.loads(bezzel("enumerate 8 --json").out)
    return lambda options, *more: bezzel(f"jobs export {job['id']} --to {url} {options}", *more)


def test_a_list_becomes_a_plain_table(export, query):
    assert "Loaded 92 rows" in export("--table queens").err
    names, rows = query("SELECT * FROM queens ORDER BY 1")
    assert names == ["solution_index", *(f"row_{row}" for row in range(8))]
    assert rows == [(index, *solution) for index, solution in enumerate(all_solutions(8))]


def test_an_excerpt_keeps_its_indexes_and_its_text(export, query):
    assert export("--table few --prefix 3 --sample 5 --symmetry").status == 0
    _, rows = query("SELECT * FROM few")
    assert len(rows) == 5
    assert all(list(row[1:9]) == all_solutions(8)[row[0]] and row[1] == 3 and isinstance(row[-2], str) for row in rows)
    assert "Loaded 0 rows" in export("--table nothing --offset 92").err


def test_a_table_is_replaced_only_when_asked(export, query):
    export("--table queens --limit 2")
    refused = export("--table queens")
    assert (refused.status, query("SELECT count(*) FROM queens")[1]) == (2, [(2,)])
    assert "--replace" in refused.err
    export("--table queens --replace")
    assert query("SELECT count(*) FROM queens")[1] == [(92,)]


def test_a_download_that_breaks_leaves_the_old_table(export, query, url):
    def broken():
        yield b"index,row_0\n0,1\n"
        raise Unreachable("It broke off.")

    export("--table queens")
    with pytest.raises(Unreachable):
        load_table(Target(url, "queens", replace=True), broken())
    assert query("SELECT count(*) FROM queens")[1] == [(92,)]


def test_a_table_s_name_stays_text(export, query):
    assert export("--limit 1 --table", 'a"; DROP %s ?').status == 0
    assert query('SELECT count(*) FROM "a""; DROP %s ?"')[1] == [(1,)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--to mysql://host/db --table queens", "sqlite:///"),
        ("--to sqlite:///own.db", "--table"),
        (f"--to sqlite:///own.db --table {'q' * 64}", "63 bytes"),
        ("--to sqlite:///own.db --table queens -o all.csv", "one of"),
        ("--table queens -o all.csv", "--to"),
    ],
)
def test_a_target_that_is_none_is_refused(offline, options, cause):
    refused = offline(f"jobs export ID {options}")
    assert refused.status == 2
    assert cause in refused.err


@pytest.mark.parametrize("password", ["cat@fish", "cat/fish", "cat@fish/x", "cat%fish"])
def test_a_password_that_breaks_the_url_is_not_repeated(offline, password):
    refused = offline(f"jobs export ID --table queens --to postgresql://me:{password}@127.0.0.1/db")
    assert (refused.status, "%40" in refused.err) == (2, True)
    assert "cat" not in refused.err
    assert "fish" not in refused.err
