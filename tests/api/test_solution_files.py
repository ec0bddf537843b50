import csv
import json
from io import BytesIO

import numpy as np
import pyarrow.parquet as pq
import pytest

from services.core.release import VERSION
from tests.solution_lists import all_solutions, listed, solved

READERS = {
    "csv": lambda data: [list(map(int, row)) for row in csv.reader(data.decode().splitlines()[1:])],
    "ndjson": lambda data: [json.loads(line) for line in data.splitlines()],
    "npy": lambda data: np.load(BytesIO(data)).tolist(),
    "parquet": lambda data: pq.read_table(BytesIO(data))["solution"].to_pylist(),
}


@pytest.mark.parametrize("extension", READERS)
def test_a_file_holds_the_list_or_a_part_or_a_sample(client, extension):
    path, solutions = listed(client, n=9), all_solutions(9)
    expected = {
        "": solutions,
        "offset=300": solutions[300:],
        "offset=5&limit=200": solutions[5:205],
        "offset=352": [],
        "sample=20&seed=3": client.get(f"{path}?sample=20&seed=3").json["solutions"],
    }
    assert {query: READERS[extension](client.get(f"{path}.{extension}?{query}").data) for query in expected} == expected


@pytest.mark.parametrize("extension", READERS)
@pytest.mark.parametrize("n", [3, 300])
def test_a_search_for_one_solution_exports_that_or_none(client, extension, n):
    path = solved(client, n=n)
    entries = READERS[extension](client.get(f"{path}.{extension}").data)
    assert len(entries) == (n > 3)
    assert entries == client.get(path).json["solutions"]


def test_files_take_symmetry_and_a_notation(client):
    path, query = listed(client, n=6), "?symmetry=true&notation=algebraic"
    records = client.get(path + query).json["solutions"]
    assert READERS["ndjson"](client.get(f"{path}.ndjson{query}").data) == records
    assert pq.read_table(BytesIO(client.get(f"{path}.parquet{query}").data)).to_pylist() == records


@pytest.mark.parametrize(("n", "base", "dtype"), [(256, 0, np.uint8), (256, 1, np.uint16), (65_537, 0, np.uint32)])
def test_npy_is_in_the_smallest_unsigned_type(client, n, base, dtype):
    array = np.load(BytesIO(client.get(f"{solved(client, n=n, base=base)}.npy").data))
    assert (array.shape, array.dtype, array.max()) == ((1, n), dtype, n - 1 + base)


@pytest.mark.parametrize(
    ("asked", "first", "last"),
    [("0-0", 0, 0), ("100-", 100, 863), ("131-140", 131, 140), ("860-9999", 860, 863), ("-5", 859, 863)],
)
def test_npy_sends_the_range_that_is_asked_for(client, asked, first, last):
    whole = client.get(path := f"{listed(client, n=8)}.npy")
    part = client.get(path, headers={"Range": f"bytes={asked}", "If-Range": whole.headers["ETag"]})
    assert (part.status_code, part.data) == (206, whole.data[first : last + 1])
    assert (part.headers["Content-Range"], part.content_length) == (f"bytes {first}-{last}/864", last + 1 - first)


def test_npy_is_sent_whole_unless_the_part_in_hand_is_of_this_very_file(client):
    whole = client.get(path := f"{listed(client, n=8)}.npy")
    tag, is_weak = whole.get_etag()
    assert not is_weak
    others = [f"{path}?base=1", f"{path}?offset=1", f"{listed(client, n=7)}.npy"]
    for stale in f'W/"{tag}"', "Wed, 21 Oct 2015 07:28:00 GMT", *(client.get(url).headers["ETag"] for url in others):
        reply = client.get(path, headers={"Range": "bytes=200-", "If-Range": stale})
        assert (reply.status_code, reply.data) == (200, whole.data)


def test_a_range_past_the_end_is_refused_with_the_size(client):
    reply = client.get(f"{listed(client, n=8)}.npy", headers={"Range": "bytes=864-"})
    assert (reply.status_code, reply.headers["Content-Range"]) == (416, "bytes */864")


def test_parquet_says_what_it_holds(client):
    path = listed(client, n=8, base=1, fixed=["b4"])
    metadata = pq.read_table(BytesIO(client.get(f"{path}.parquet?limit=3").data)).schema.metadata
    job = client.read(path.removesuffix("/solutions"))
    expected = {"job_id": job["id"], "kind": "queens.enumerate", "spec": job["spec"], "base": 1, "version": VERSION}
    assert json.loads(metadata[b"bezzel"]) == {"lists": [expected | {"rows": 3}]}


@pytest.mark.parametrize("extension", READERS)
def test_a_download_holds_no_connection_while_it_waits_for_its_reader(client, extension):
    reply = client.get(f"{listed(client, n=13)}.{extension}?symmetry=true&notation=squares")
    held = [client.context.database.engine.pool.checkedout() for _ in reply.iter_encoded()]
    assert len(held) > 2
    assert not any(held)
