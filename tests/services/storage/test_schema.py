from unittest.mock import Mock

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import insert, inspect, update

from services.core.settings import Settings
from services.storage import schema
from services.storage.database import Database, Now
from services.storage.schema import WrongSchema, alembic_config, migrate, require_current_schema
from services.storage.tables import metadata, workers


@pytest.fixture
def database_url(each_blank_database):
    return each_blank_database


@pytest.fixture
def empty_database(request, tmp_path_factory, database_url):
    url = database_url and request.getfixturevalue("postgres").new_database()
    database = Database(Settings(data_dir=tmp_path_factory.mktemp("empty"), database_url=url))
    yield database
    database.close()


def checks_and_index_conditions(database):
    """What Alembic's comparison does not look at."""
    inspector = inspect(database.engine)
    return {
        (rule["name"], rule.get("sqltext"), *map(str, rule.get("dialect_options", {}).values()))
        for table in metadata.tables
        for rule in [*inspector.get_check_constraints(table), *inspector.get_indexes(table)]
    }


@pytest.mark.filterwarnings("ignore:.*expression-based index")  # only PostgreSQL's can be compared
def test_the_migrations_build_exactly_the_tables_of_the_code(client, empty_database):
    with client.context.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    metadata.create_all(empty_database.engine)
    assert checks_and_index_conditions(client.context.database) == checks_and_index_conditions(empty_database)


def test_migrating_twice_is_harmless(empty_database):
    with pytest.raises(WrongSchema, match="bezzel migrate"):
        require_current_schema(empty_database)
    for _ in range(2):
        migrate(empty_database)
        require_current_schema(empty_database)


def test_it_refuses_while_an_earlier_worker_runs_but_not_once_that_is_killed(empty_database, monkeypatch):
    def beat(_seconds):
        with empty_database.writing() as connection:
            connection.execute(update(workers).values(heartbeat_at=workers.c.heartbeat_at + 1))

    with empty_database.writing() as connection:
        command.upgrade(alembic_config(connection), "0007")
        connection.execute(insert(workers).values(name="lab-3:71", slots=1, started_at=Now(), heartbeat_at=Now()))
    monkeypatch.setattr(schema, "time", Mock(sleep=beat))
    with pytest.raises(WrongSchema, match="earlier release runs on it, as lab-3:71"):
        migrate(empty_database)
    monkeypatch.setattr(schema, "time", Mock())
    migrate(empty_database)
    require_current_schema(empty_database)


@pytest.mark.parametrize("step", [migrate, require_current_schema])
def test_a_newer_schema_is_left_alone(client, step):
    client.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(WrongSchema, match="newer release"):
        step(client.context.database)
