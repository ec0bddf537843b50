"""Exports of a list, to a file on loopback. Run as `python -m benchmarks.export`, on Linux.

The baseline is the usual way to write each format in Python, from an array that is already in memory, with no database
and no HTTP: `numpy.save`, `csv.writer`, `json.dumps` and pyarrow's `write_table`.
"""

import argparse
import csv
import json
import shutil
import tempfile
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from benchmarks.harness import DATABASES, check, peak_megabytes, print_table, running_service, timed, timed_job
from tests.published import SOLUTIONS

BLOCK = 2**20
BASELINE_SOLUTIONS = 10**6


def write_csv(solutions, path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(solutions.tolist())


def write_ndjson(solutions, path):
    with path.open("w") as file:
        file.writelines(f"{json.dumps(solution)}\n" for solution in solutions.tolist())


def write_parquet(solutions, path):
    column = pa.FixedSizeListArray.from_arrays(solutions.ravel(), solutions.shape[1])
    pq.write_table(pa.table({"solution": column}), path, compression="zstd")


def read_csv(source, header=True):
    options = pyarrow.csv.ReadOptions(autogenerate_column_names=not header, block_size=16 * BLOCK)
    for batch in pyarrow.csv.open_csv(source, options):
        yield np.column_stack([column.to_numpy() for column in batch.columns])


def read_ndjson(path):
    with path.open("rb") as file:
        while lines := file.read(16 * BLOCK) + file.readline():
            check(lines.count(b"]\n[") + 1 == lines.count(b"\n"), "a line of ndjson is not an array")
            yield from read_csv(BytesIO(lines.translate(None, b"[]")), header=False)


def read_parquet(path):
    for batch in pq.ParquetFile(path).iter_batches():
        yield batch["solution"].flatten().to_numpy().reshape(len(batch), -1)


FORMATS = {
    "npy": (lambda solutions, path: np.save(path, solutions), lambda path: [np.load(path, mmap_mode="r")]),
    "csv": (write_csv, read_csv),
    "ndjson": (write_ndjson, read_ndjson),
    "parquet": (write_parquet, read_parquet),
}


def download(service, url, path):
    """The standard library's client, as it costs the least of the CPU that the server shares."""
    with closing(HTTPConnection(service.url.removeprefix("http://"))) as connection, path.open("wb") as file:
        connection.request("GET", url, headers=dict(service.http.headers))
        shutil.copyfileobj(connection.getresponse(), file, BLOCK)


def check_is_every_solution(solutions, n):
    """The published number of valid boards, in strictly ascending order, can only be the whole list."""
    check(solutions.shape == (SOLUTIONS[n], n), f"the list has the shape {solutions.shape}")
    for start in range(0, len(solutions), BLOCK):
        block = np.array(solutions[start : start + BLOCK + 1])
        words = (block + 1).view(f"S{n}").ravel()
        check(block.max() < n and (words[:-1] < words[1:]).all(), "the list is out of order or off the board")
        for shift in 0, np.arange(n, dtype=np.uint8), np.arange(n, dtype=np.uint8)[::-1]:
            lines = np.bitwise_or.reduce(np.uint64(1) << (block + shift), axis=1)
            check((np.bitwise_count(lines) == n).all(), "two queens attack each other")


def check_same(blocks, solutions, what):
    at = 0
    for block in blocks:
        check(np.array_equal(block, solutions[at : at + len(block)]), f"{what} differs after solution {at}")
        at += len(block)
    check(at == len(solutions), f"{what} has {at} solutions")


def measure(service, url, path, solutions, runs):
    write, read = FORMATS[path.suffix[1:]]
    api = service.named("api") or service.processes()
    for process in api:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # forget the peak so far
    cpu_before, times = cpu_seconds(api), []
    for _ in range(runs):
        times.append(timed(partial(download, service, url + path.suffix, path))[0])
        check_same(read(path), solutions, path.name)
        size = path.stat().st_size
        path.unlink()
    cpu = (cpu_seconds(api) - cpu_before) / runs
    some = np.array(solutions[:BASELINE_SOLUTIONS])
    rate, baseline = len(solutions) / median(times), len(some) / timed(partial(write, some, path))[0]
    peak = peak_megabytes(SimpleNamespace(processes=lambda: api))
    return [path.suffix[1:], size / 1e6, median(times), rate / 1e6, baseline / 1e6, rate / baseline, cpu, peak]


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, default="sqlite")
    parser.add_argument("--n", type=int, default=16)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    with running_service(options.database) as service, tempfile.TemporaryDirectory() as folder:
        _, job = timed_job(service, {"kind": "queens.enumerate", "n": options.n})
        url, reference = f"{job['links']['self']}/solutions", Path(folder, "reference.npy")
        download(service, f"{url}.npy", reference)
        check_is_every_solution(solutions := np.load(reference, mmap_mode="r"), options.n)
        rows = [
            measure(service, url, Path(folder, f"list.{name}"), solutions, options.runs) for name in options.formats
        ]
    print(f"n={options.n} on {options.database}: {len(solutions):,} solutions, the median of {options.runs} runs")
    rates = ["million/s", "baseline, million/s", "ratio"]
    print_table(["format", "MB", "seconds", *rates, "API CPU seconds", "API peak MB"], rows)


if __name__ == "__main__":
    main()
