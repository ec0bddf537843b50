"""HEAD, ranges and preconditions, as RFC 9110 has them."""

import pytest

from tests.solution_lists import listed

QUEENS, TILING = {"kind": "queens.enumerate", "n": 11}, {"kind": "tiling.solve", "size": 16, "missing": [0, 1]}
RANGED = [
    *((QUEENS, f"solutions.{ending}") for ending in ("csv", "ndjson", "npy", "parquet", "csv?symmetry=true")),
    *((QUEENS, f"solutions.csv?base=1&notation={notation}") for notation in ("algebraic", "squares", "rows")),
    (QUEENS, "solutions.ndjson?sample=50&notation=algebraic"),
    (QUEENS, "solutions.ndjson?indexed=true"),
    *(({"kind": "queens.puzzles", "n": 8, "count": 9}, f"puzzles.{ending}") for ending in ("csv", "parquet")),
    *((TILING, f"board.{ending}") for ending in ("csv", "txt", "npy")),
]
PICTURES = [(QUEENS, "solutions/0.svg"), (QUEENS, "solutions.png?limit=2"), (TILING, "board.png")]


def path_of(client, job, file):
    return f"{client.solve(job)['links']['self']}/{file}"


@pytest.mark.parametrize(("job", "file"), RANGED + PICTURES[:1], ids=[file for _, file in RANGED + PICTURES[:1]])
def test_head_gives_the_size_and_any_range_is_those_bytes(client, job, file):
    path = path_of(client, job, file)
    whole, head = client.get(path), client.head(path)
    size = len(whole.data)
    assert (head.content_length, head.data, head.headers["ETag"]) == (size, b"", whole.headers["ETag"])
    for asked, part in [
        ("0-0", slice(1)),
        ("7-299", slice(7, 300)),
        ("301-", slice(301, None)),
        ("-9", slice(-9, None)),
    ]:
        reply = client.get(path, headers={"Range": f"bytes={asked}"})
        assert (reply.status_code, reply.data, reply.content_range.length) == (206, whole.data[part], size)
    assert client.get(path, headers={"Range": f"bytes={size}-"}).status_code == 416
    assert client.head(path, headers={"Range": "bytes=0-0"}).status_code == 200


@pytest.mark.parametrize(("job", "file"), [RANGED[0], RANGED[3], *PICTURES], ids=str)
def test_preconditions(client, job, file):
    path = path_of(client, job, file)
    tag = client.get(path).headers["ETag"]
    for headers, status in [
        ({"If-Match": tag}, 200),
        ({"If-Match": "*"}, 200),
        ({"If-Match": f'"other", {tag}'}, 200),
        ({"If-Match": '"other"'}, 412),
        ({"If-Match": f"W/{tag}"}, 412),
        ({"If-Match": '"other"', "If-None-Match": tag}, 412),
        ({"If-None-Match": '"other"'}, 200),
        ({"If-None-Match": f"W/{tag}"}, 304),
        ({"If-None-Match": "*"}, 304),
        ({"If-None-Match": tag, "Range": "bytes=0-0"}, 304),
    ]:
        assert client.get(path, headers=headers).status_code == client.head(path, headers=headers).status_code == status
    unchanged = client.get(path, headers={"If-None-Match": tag})
    assert (unchanged.data, unchanged.headers["ETag"]) == (b"", tag)


def spooled(client):
    return sum(file.stat().st_size for file in (client.context.settings.data_dir / "spool").glob("*"))


def test_the_spool_stays_within_its_limit_and_a_larger_file_is_sent_whole(client):
    path = f"{listed(client, n=8)}.csv?indexed=true"
    size = len(client.get(path).data)
    assert spooled(client) == 0
    client.context.settings.max_spool_bytes = 2 * size
    for base in "", "&base=0", "&base=1", "&offset=0":
        assert client.head(path + base).content_length
        assert 0 < spooled(client) <= 2 * size
    too_large = client.get(f"{path}&symmetry=true", headers={"Range": "bytes=0-0"})
    assert (too_large.status_code, too_large.data.count(b"\n")) == (200, 93)
    assert spooled(client) <= 2 * size
