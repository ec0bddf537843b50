"""All the lists of a batch in one file."""

import csv
import json
from io import BytesIO

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

from api.files.downloads import BROKEN_OFF
from services.core.errors import DamagedResult
from services.core.release import VERSION
from tests.solution_lists import all_solutions

SIZES = [6, 3, 8, 1, 8]


def csv_records(data):
    rows = csv.DictReader(data.decode().splitlines())
    return [{name: text if name == "job_id" else json.loads(text) for name, text in row.items()} for row in rows]


READERS = {
    "csv": csv_records,
    "ndjson": lambda data: [json.loads(line) for line in data.splitlines()],
    "parquet": lambda data: pq.read_table(BytesIO(data)).to_pylist(),
}


def lists(*sizes):
    return [{"kind": "queens.enumerate", "n": n} for n in sizes]


def finished(client, requests):
    batch = client.submit_batch(requests)
    client.work()
    return client.refresh(batch)


def records_of(batch, sizes):
    return [
        {"job_id": job_id, "n": n, "index": index, "solution": solution}
        for job_id, n in zip(batch["job_ids"], sizes, strict=True)
        for index, solution in enumerate(all_solutions(n))
    ]


class TestOnEachDatabase:
    @pytest.fixture
    def database_url(self, each_database):
        return each_database

    def test_each_file_has_every_list_in_order(self, client):
        batch = finished(client, lists(*SIZES))
        for extension, read in READERS.items():
            reply = client.get(batch["links"][f"solutions_{extension}"])
            assert read(reply.data) == records_of(batch, SIZES)
            assert extension == "parquet" or int(reply.headers["Bezzel-Lines"]) == reply.data.count(b"\n")


def test_a_mixed_batch_gives_its_lists_each_in_its_base_or_all_in_one(client):
    solves = [{"kind": "queens.solve", "n": 300_000, "base": 1}, {"kind": "queens.solve", "n": 2}]
    batch = finished(client, [{"kind": "queens.count", "n": 5}, *lists(4), *solves])
    (long,) = client.read(f"/v1/jobs/{batch['job_ids'][2]}/solutions")["solutions"]
    csv.field_size_limit(10**7)
    for extension, read in READERS.items():
        path = batch["links"][f"solutions_{extension}"]
        assert [record["solution"] for record in read(client.get(path).data)] == [*all_solutions(4), long]
        assert [record["solution"] for record in read(client.get(f"{path}?base=1").data)][1:] == [[3, 1, 4, 2], long]


def test_a_sample_keeps_the_order_in_which_it_was_drawn(client):
    batch = finished(client, [{"kind": "queens.sample", "n": 8, "count": 20}])
    drawn = client.read(f"/v1/jobs/{batch['job_ids'][0]}/solutions")["solutions"]
    assert drawn != sorted(drawn)
    for extension, read in READERS.items():
        records = read(client.get(batch["links"][f"solutions_{extension}"]).data)
        assert [record["solution"] for record in records] == drawn


def test_a_long_list_is_numbered_across_its_pieces(client, monkeypatch):
    monkeypatch.setattr("services.results.exports.many_lists.ROW_GROUP_NUMBERS", 100_000)
    batch = finished(client, lists(13))
    for extension, read in ("csv", pl.read_csv), ("ndjson", pl.read_ndjson), ("parquet", pl.read_parquet):
        assert read(client.get(batch["links"][f"solutions_{extension}"]).data)["index"].to_list() == list(range(73_712))


def test_a_batch_of_empty_lists_gives_empty_files(client):
    batch = finished(client, lists(2, 3))
    assert [read(client.get(batch["links"][f"solutions_{name}"]).data) for name, read in READERS.items()] == [[]] * 3


def test_pandas_polars_and_duckdb_read_it_and_filter_by_n_without_the_rest(client, tmp_path):
    batch, path = finished(client, lists(*SIZES)), tmp_path / "all.parquet"
    data = bytearray(client.get(batch["links"]["solutions_parquet"]).data)
    records = records_of(batch, SIZES)

    def read_by_each(*sizes):
        path.write_bytes(data)
        frame = pd.read_parquet(path, filters=[("n", "in", sizes)])
        yield frame.assign(solution=frame["solution"].map(list)).to_dict("records")
        yield pl.scan_parquet(path).filter(pl.col("n").is_between(min(sizes), max(sizes))).collect().to_dicts()
        rows = duckdb.execute(
            "SELECT * FROM read_parquet(?) WHERE n BETWEEN ? AND ?", [str(path), min(sizes), max(sizes)]
        )
        yield [dict(zip(records[0], row, strict=True)) for row in rows.fetchall()]

    assert list(read_by_each(*SIZES)) == [records] * 3

    layout = pq.read_metadata(path)
    for group in map(layout.row_group, range(layout.num_row_groups)):
        if group.column(1).statistics.min != 6:  # any reader that looked at this group would fail
            for column in map(group.column, range(group.num_columns)):
                start = column.dictionary_page_offset or column.data_page_offset
                data[start : start + column.total_compressed_size] = b"\xff" * column.total_compressed_size
    assert list(read_by_each(6)) == [records[:4]] * 3


def test_the_parquet_file_says_what_it_holds(client, tmp_path):
    batch, path = finished(client, [*lists(3), lists(8)[0] | {"unique": True, "base": 1}]), tmp_path / "all.parquet"
    path.write_bytes(client.get(batch["links"]["solutions_parquet"]).data)
    jobs = [client.read(f"/v1/jobs/{job_id}") for job_id in batch["job_ids"]]
    described = [
        {"job_id": job["id"], "version": VERSION, "rows": rows} | {name: job[name] for name in ("kind", "spec", "base")}
        for job, rows in zip(jobs, (0, 12), strict=True)
    ]
    texts = [
        pq.read_schema(path).metadata[b"bezzel"],
        pl.read_parquet_metadata(path)["bezzel"],
        duckdb.execute("SELECT value FROM parquet_kv_metadata(?) WHERE key = 'bezzel'", [str(path)]).fetchone()[0],
    ]
    assert list(map(json.loads, texts)) == [{"lists": described}] * 3


def codes(client, batch):
    return {client.get(f"{batch['links']['self']}/solutions.{extension}").json["code"] for extension in READERS}


def test_a_batch_that_lacks_a_list_gives_no_file(client):
    client.solve(lists(6)[0])
    batch = client.submit_batch(lists(6, 7))
    assert (codes(client, batch), "solutions_csv" in batch["links"]) == ({"not_ready"}, False)
    client.act(batch, "cancel")
    assert codes(client, batch) == {"not_ready"}
    client.act(batch, "resume")
    client.work()
    assert client.get(client.refresh(batch)["links"]["solutions_csv"]).status_code == 200
    client.delete(f"/v1/jobs/{batch['job_ids'][1]}")
    assert codes(client, batch) == {"wrong_state"}


def test_no_resume_is_advised_for_a_damaged_problem(client):
    batch = finished(client, lists(6))
    client.sql("UPDATE results SET problem = replace(problem, '6', '7')")
    assert "Submit the batch again" in client.get(batch["links"]["solutions_csv"]).json["detail"]
    assert "Delete the job" in client.get(f"/v1/jobs/{batch['job_ids'][0]}/solutions").json["detail"]


def test_a_batch_with_no_list_has_no_such_file(client):
    batch = finished(client, [{"kind": "queens.count", "n": 5}])
    assert (codes(client, batch), "solutions_csv" in batch["links"]) == ({"wrong_kind"}, False)


@pytest.mark.parametrize("extension", READERS)
def test_a_file_whose_last_list_is_damaged_breaks_off(client, extension):
    batch, received = finished(client, lists(6, 7, 8)), []
    client.sql("UPDATE chunks SET checksum = 0 WHERE entries > 40")
    with client.get(batch["links"][f"solutions_{extension}"], buffered=False) as reply, pytest.raises(DamagedResult):
        received.extend(reply.iter_encoded())
    assert received[-1] == BROKEN_OFF
    assert not received[-2].endswith(b"PAR1")


def test_a_download_resumes(client):
    path = finished(client, lists(*SIZES))["links"]["solutions_parquet"]
    whole = client.get(path)
    rest = client.get(path, headers={"Range": "bytes=100-", "If-Range": whole.headers["ETag"]})
    assert (rest.status_code, rest.data) == (206, whole.data[100:])
