"""The answers that a release promised to repeat: the board for a seed, the sample for a seed, and a list's order.

`python -m tests.contract.repeatable > tests/contract/release-N.json` pins a new release.
"""

import hashlib
import json
import re
import tempfile

from services.core.logs import configure_logs
from tests.support.in_process import open_client

LONGEST_KEPT = 100
LATER_PUZZLE_FIELDS = re.compile(rb',"id":"\w+","n":\d+|,id,n$|,p\w+,\d+$', re.MULTILINE)
"""`id` and `n` were added after the other fields, which must stay as they were."""

SOLVE, LIST = {"kind": "queens.solve"}, {"kind": "queens.enumerate"}
QUESTIONS = [
    *(
        (SOLVE | {"n": n, "method": method, "seed": seed}, "solutions.csv")
        for method in ("auto", "backtracking", "local_search")
        for n, seed in ((8, 0), (8, 1), (20, 2**64 - 1), (300, 7))
    ),
    *((SOLVE | {"n": n, "method": "construction"}, "solutions.csv") for n in range(8, 14)),
    (SOLVE | {"n": 100_000, "seed": 3}, "solutions.npy"),
    (SOLVE | {"n": 8, "fixed": ["b4", "d5"]}, "solutions.csv"),
    (SOLVE | {"n": 40, "fixed": [[0, 3], [7, 7]], "blocked": [[1, 1], [2, 9]], "seed": 5}, "solutions.csv"),
    (LIST | {"n": 6}, "solutions.csv"),
    (LIST | {"n": 11}, "solutions.csv"),
    (LIST | {"n": 12}, "solutions.npy"),
    (LIST | {"n": 11, "unique": True}, "solutions.csv"),
    (LIST | {"n": 22, "limit": 50}, "solutions.csv"),
    (LIST | {"n": 12, "fixed": [[5, 2]], "blocked": [[0, 1], [11, 4]]}, "solutions.csv"),
    (LIST | {"n": 8}, "solutions.ndjson?symmetry=true&notation=algebraic"),
    (LIST | {"n": 8}, "solutions.csv?sample=3&seed=1"),
    (LIST | {"n": 8}, "solutions.csv?sample=80"),
    (LIST | {"n": 12}, f"solutions.csv?sample=500&seed={2**64 - 1}"),
    ({"kind": "tiling.solve", "size": 4, "missing": [0, 1]}, "board.csv"),
    ({"kind": "tiling.solve", "size": 512, "missing": [100, 301]}, "board.csv"),
    ({"kind": "tiling.solve", "rows": 100, "cols": 250, "missing": [3, 4]}, "board.csv"),
    ({"kind": "tiling.solve", "rows": 4, "cols": 5, "missing": [[0, 0], [3, 4]]}, "board.csv"),
    *(
        (SOLVE | {"n": n, "method": method, "seed": seed}, "solutions.csv")
        for method in ("qs1", "qs2", "qs3", "qs4", "genetic")
        for n, seed in ((8, 0), (40, 7))
    ),
    (SOLVE | {"n": 20, "method": "textbook"}, "solutions.csv"),
    (SOLVE | {"n": 13, "torus": True, "seed": 2}, "solutions.csv"),
    (LIST | {"n": 13, "torus": True}, "solutions.csv"),
    (LIST | {"n": 14, "unchanged_by": "half_turn"}, "solutions.csv"),
    (LIST | {"n": 10}, "solutions.csv?prefix=3&sample=9&seed=1&indexed=true"),
    ({"kind": "queens.puzzles", "n": 12, "count": 20, "seed": 1}, "puzzles.ndjson"),
    ({"kind": "queens.puzzles", "n": 20, "count": 3, "given": 12}, "puzzles.csv"),
    ({"kind": "queens.cube", "n": 4, "seed": 1}, "layers.txt"),
    ({"kind": "latin.solve", "n": 13}, "board.csv"),
    ({"kind": "latin.solve", "n": 13, "magic": True}, "board.csv"),
    ({"kind": "queens.sample", "n": 8, "count": 4}, "solutions.csv"),
    ({"kind": "queens.sample", "n": 30, "count": 200, "seed": 7}, "solutions.csv"),
    ({"kind": "queens.puzzles", "n": 12, "count": 20, "split": "test"}, "puzzles.ndjson"),
]


def answer(client, request, file):
    """A short file itself, or else its SHA-256."""
    reply = client.get(f"/v1/jobs/{client.solve(request)['id']}/{file}")
    assert reply.status_code == 200, reply.text
    data = LATER_PUZZLE_FIELDS.sub(b"", reply.data) if file.startswith("puzzles") else reply.data
    return data.decode() if len(data) <= LONGEST_KEPT else hashlib.sha256(data).hexdigest()


if __name__ == "__main__":
    configure_logs("error")
    with tempfile.TemporaryDirectory() as folder:
        client = open_client(folder)
        pins = [
            {"request": request, "file": file, "answer": answer(client, request, file)} for request, file in QUESTIONS
        ]
    print("[\n" + ",\n".join(map(json.dumps, pins)) + "\n]")
