import pytest
from sqlalchemy import select, update

from services.storage.tables import chunks

STORING = [
    ({"kind": "queens.enumerate", "n": 6}, "solutions"),
    ({"kind": "queens.solve", "n": 6}, "solutions"),
    ({"kind": "tiling.solve", "size": 4, "missing": [0, 1]}, "board"),
]


@pytest.fixture
def database_url(each_database):
    return each_database


@pytest.fixture(params=STORING, ids=lambda storing: storing[0]["kind"])
def stored_path(request, client):
    fields, route = request.param
    return f"/v1/jobs/{client.solve(fields)['id']}/{route}"


def test_any_flipped_byte_is_an_error(client, stored_path):
    database = client.context.database
    with database.reading() as connection:
        (sound,) = connection.scalars(select(chunks.c.data))
    for at, byte in enumerate(sound):
        with database.writing() as connection:
            connection.execute(update(chunks).values(data=sound[:at] + bytes([byte ^ 1 << at % 8]) + sound[at + 1 :]))
        assert client.get(stored_path).json["code"] == "damaged_result"


@pytest.mark.parametrize(
    "damage", ["DELETE FROM chunks", "UPDATE chunks SET codec = 1 + codec % 3", "UPDATE chunks SET first = 1"]
)
def test_a_chunk_that_is_absent_or_mislabelled_is_an_error(client, stored_path, damage):
    client.sql(damage)
    assert client.get(stored_path).json["code"] == "damaged_result"
