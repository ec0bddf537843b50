import pytest

from api.files.downloads import BROKEN_OFF
from bezzel import ApiError, BezzelError, Client, Unreachable
from bezzel.client.streams import TAIL_BYTES
from tests.flaky_proxy import cut_after, reply_with

QUEENS = {"kind": "queens.enumerate", "n": 10}
PUZZLES = {"kind": "queens.puzzles", "n": 6, "count": 20}
TILING = {"kind": "tiling.solve", "size": 64, "missing": [1, 1], "base": 1}

FILES = [
    (QUEENS, "solutions.csv", {}),
    (QUEENS, "solutions.csv", {"offset": 100, "limit": 500, "symmetry": "true"}),
    (QUEENS, "solutions.csv", {"sample": 300, "seed": 1}),
    (QUEENS, "solutions.ndjson", {"notation": "rows"}),
    (QUEENS, "solutions.npy", {}),
    (QUEENS, "solutions.parquet", {}),
    (PUZZLES, "puzzles.csv", {"offset": 3}),
    (PUZZLES, "puzzles.ndjson", {}),
    (PUZZLES, "puzzles.txt", {}),
    (TILING, "board.txt", {}),
    (TILING, "board.csv", {"top": 5, "height": 50}),
    (TILING, "board.npy", {}),
    (TILING, "board.svg", {}),
]


def direct(service, job, name, **options):
    return service.http.get(f"/v1/jobs/{job.id}/{name}", params=options).raise_for_status().content


@pytest.mark.parametrize(("request_", "name", "options"), FILES)
def test_a_download_carries_on_where_it_broke(client, proxy, service, tmp_path, request_, name, options):
    job = client.run(**request_)
    proxy.misbehave(cut_after(7), cut_after(700), reply_with(503), cut_after(901), only=name)
    saved = client.download(job, tmp_path / name, **options)
    assert saved.read_bytes() == direct(service, job, name, **options)
    assert len(proxy.seen) == 5
    assert list(tmp_path.iterdir()) == [saved]


def test_only_the_rest_is_asked_for(client, proxy, tmp_path):
    job = client.run(**QUEENS)
    proxy.misbehave(cut_after(1000), only=".npy")
    client.download(job, tmp_path / "all.npy")
    assert proxy.seen[1].headers["Range"] == f"bytes={1000 - TAIL_BYTES}-"
    proxy.misbehave(cut_after(60 + 30 * 20 + 5), only=".csv")
    client.download(job, tmp_path / "all.csv")
    assert proxy.seen[1].path.endswith("?offset=29")


@pytest.mark.parametrize("ending", [b"", BROKEN_OFF])
@pytest.mark.parametrize("size", [260, 265])
def test_a_break_that_a_proxy_hides_is_noticed(client, proxy, service, tmp_path, size, ending):
    job = client.run(**QUEENS)
    proxy.misbehave(cut_after(size, ending, hidden=True), only=".csv")
    assert client.download(job, tmp_path / "all.csv").read_bytes() == direct(service, job, "solutions.csv")


@pytest.mark.parametrize(("request_", "name"), [(QUEENS, "solutions.parquet"), (TILING, "board.svg")])
def test_a_hidden_break_is_noticed_in_a_file_of_no_stated_size(client, proxy, tmp_path, request_, name):
    job = client.run(**request_)
    proxy.misbehave(cut_after(260, BROKEN_OFF, hidden=True), only=name)
    with pytest.raises(BezzelError, match="broke off"):
        client.download(job, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_hidden_break_is_noticed_in_a_sample(client, proxy, service, tmp_path):
    job = client.run(**QUEENS)
    proxy.misbehave(cut_after(260, BROKEN_OFF, hidden=True), only=".csv")
    saved = client.download(job, tmp_path / "some.csv", sample=100)
    assert saved.read_bytes() == direct(service, job, "solutions.csv", sample=100)


@pytest.mark.parametrize("name", ["solutions.csv", "solutions.npy", "solutions.parquet"])
def test_a_later_call_resumes_and_the_old_file_stands_until_then(client, proxy, service, tmp_path, name):
    job, path = client.run(**QUEENS), tmp_path / name
    path.write_text("old")
    proxy.misbehave(cut_after(1000), only=name)
    with Client(proxy.url, api_key="", retry_seconds=0) as impatient, pytest.raises(Unreachable):
        impatient.download(job, path)
    assert path.read_text() == "old"
    [part] = tmp_path.glob("*.part")
    kept, sizes = part.stat().st_size, []
    client.download(job, path, on_progress=lambda size, fraction: sizes.append(size))
    assert path.read_bytes() == direct(service, job, name)
    assert sizes[0] > kept > 900
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["solutions.csv", "solutions.npy"])
def test_a_download_interrupted_at_its_last_byte_is_finished(client, service, tmp_path, name):
    def interrupt(size, fraction):
        if fraction == 1:
            raise KeyboardInterrupt

    job = client.run(**QUEENS)
    with pytest.raises(KeyboardInterrupt):
        client.download(job, tmp_path / name, on_progress=interrupt)
    assert client.download(job, tmp_path / name).read_bytes() == direct(service, job, name)


def test_the_part_of_one_download_is_never_joined_to_another(client, proxy, service, tmp_path):
    job, path = client.run(**QUEENS), tmp_path / "all.npy"
    proxy.misbehave(cut_after(1000), only=".npy")
    with Client(proxy.url, api_key="", retry_seconds=0) as impatient, pytest.raises(Unreachable):
        impatient.download(job, path)
    assert client.download(job, path, base=1).read_bytes() == direct(service, job, "solutions.npy", base=1)


@pytest.mark.parametrize("status", [200, 206])
def test_a_file_that_changed_between_attempts_is_not_stitched(client, proxy, tmp_path, status):
    job = client.run(**QUEENS)
    proxy.misbehave(cut_after(1000), reply_with(status, bytes(2000)), only=".parquet")
    with pytest.raises(BezzelError, match="differently"):
        client.download(job, tmp_path / "all.parquet")
    assert not list(tmp_path.iterdir())


def test_a_refused_download_leaves_nothing(client, tmp_path):
    job = client.run(**QUEENS)
    with pytest.raises(ApiError, match="notation"):
        client.download(job, tmp_path / "all.csv", notation="morse")
    with pytest.raises(ValueError, match=r"\.parquet, .* not as \.xlsx"):
        client.download(job, tmp_path / "all.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_empty_list_is_saved(client, tmp_path):
    job = client.run("queens.enumerate", n=3)
    assert client.download(job, tmp_path / "none.CSV").read_text() == "row_0,row_1,row_2\n"
    assert client.download(job, tmp_path / "none.jsonl").read_text() == ""
