"""Collects the Prometheus metrics. Request latency is this API's own, and the rest comes from the database."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, generate_latest, values
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric, SummaryMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from services.core.errors import Unavailable
from services.jobs.querying.statistics import read_statistics
from services.jobs.scheduling.workers import live_workers
from services.storage.database import Database

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
REQUEST_SECONDS = Histogram(
    "bezzel_request_seconds",
    "Time until a reply starts, long polls included.",
    ["route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 60),
    registry=None,
)


def share_latencies(folder: str) -> None:
    """Have the processes that are forked after this add up their latencies, through files in `folder`."""
    os.environ[SHARED_FOLDER] = folder
    values.ValueClass = values.MultiProcessValue()  # the library made its choice when it was imported


@dataclass(frozen=True)
class ServiceCollector(Collector):
    database: Database

    def collect(self) -> Iterator[Metric]:
        from_sql = []
        with suppress(Unavailable):
            from_sql = list(self._from_sql())
        yield GaugeMetricFamily("bezzel_database_up", "Whether the database answered.", value=bool(from_sql))
        yield from from_sql
        yield from (MultiProcessCollector(None) if SHARED_FOLDER in os.environ else REQUEST_SECONDS).collect()

    def _from_sql(self) -> Iterator[Metric]:
        backlogs, jobs, totals = read_statistics(self.database)
        depths = {queue: backlog.shards for queue, backlog in backlogs.items()}
        ages = {queue: backlog.longest_wait_seconds for queue, backlog in backlogs.items()}
        yield _gauges("bezzel_queue_depth", "Shards that wait for a slot.", "queue", depths)
        yield _gauges("bezzel_queue_age_seconds", "The longest that a job has been waiting.", "queue", ages)
        yield _gauges("bezzel_jobs", "Stored jobs.", "state", jobs)
        yield GaugeMetricFamily("bezzel_workers", "Live workers.", value=len(live_workers(self.database)))
        yield GaugeMetricFamily("bezzel_stored_bytes", "The size of all chunks.", value=totals.stored_bytes)
        yield SummaryMetricFamily("bezzel_shard_seconds", "Finished shards.", totals.shards, totals.shard_seconds)
        yield CounterMetricFamily("bezzel_rescues", "Expired leases that were taken back.", value=totals.rescues)
        meaning = "Audited shards whose runs disagreed."
        yield CounterMetricFamily("bezzel_audit_disagreements", meaning, value=totals.disagreements)


def _gauges(name: str, meaning: str, label: str, by_label: Mapping[Any, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for label_value, value in by_label.items():
        family.add_metric([str(label_value)], value)
    return family


def exposition(database: Database) -> bytes:
    registry = CollectorRegistry()
    registry.register(ServiceCollector(database))
    return generate_latest(registry)
