"""The schema. Times are seconds since 1970 by the database's clock."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TextClause,
    false,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_key",
        "uq": "%(table_name)s_unique_%(column_0_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_exists",
        "ck": "%(table_name)s_%(constraint_name)s",
    }
)

NullableJson = JSON(none_as_null=True)
TOTAL_STRIPES = 16


def _partial_index(name: str, *columns: str | TextClause, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


def _required(name: str, *definition: Any, default: Any = None) -> Column[Any]:
    return Column(name, *definition, nullable=False, server_default=default)


api_keys = Table(
    "api_keys",
    metadata,
    Column("name", Text, primary_key=True),  # the owner of the jobs that it submits
    Column("digest", Text, nullable=False, unique=True),
    _required("created_at", Double),
    Column("revoked_at", Double),
)

batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    _required("owner", Text),
    _required("created_at", Double),
    Column("webhook", Text),
    Column("label", Text),
    Column("folded_label", LargeBinary),
    Column("metadata", NullableJson),
    _required("priority", Integer, default="0"),  # the default for its jobs
    Column("keep_seconds", Double),  # the default for its jobs
    _required("job_count", Integer, default="0"),  # deleted ones included
    _required("kinds", JSON, default="[]"),
    Column("smallest_size", BigInteger),
    Column("largest_size", BigInteger),
    # The rest are null while it has an unfinished job, and change only under the lock on its owner's feed.
    Column("finished_at", Double),
    Column("expires_at", Double),  # when the first of its remaining jobs does
    Column("running", Integer),
    Column("succeeded", Integer),
    Column("failed", Integer),
    Column("cancelled", Integer),
    Column("deleted", Integer),
    Index("batches_of_owner", "owner", "id"),
    _partial_index("batches_unfinished", "owner", "id", where="finished_at IS NULL"),
    _partial_index("batches_by_expiry", "expires_at", where="expires_at IS NOT NULL"),
)

deleted_jobs = Table(
    "deleted_jobs",  # only those of batches, in which they keep their places
    metadata,
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    _required("id", Text),
    _required("kind", Text),
    Column("label", Text),
    sqlite_with_rowid=False,
)

results = Table(
    "results",
    metadata,
    Column("id", Text, primary_key=True),
    _required("problem_key", Text),
    Column("orphaned_at", Double),  # when a job last let go of it
    _required("retired", Boolean),  # no job has it, and none ever will
    Column("summary", NullableJson),
    _required("problem", Text),
    Column("provenance", NullableJson),
    Column("checksum", BigInteger),  # of the summary
    _required("damaged", Boolean, default=false()),  # known to be, and so never reused
    _required("audit", Double, default="0"),  # that of the job which made it
    CheckConstraint("NOT retired OR orphaned_at IS NOT NULL", name="retired_only_if_orphaned"),
    _partial_index("results_to_reuse", "problem_key", "id", where="summary IS NOT NULL"),
    _partial_index("results_to_sweep", "orphaned_at", where="orphaned_at IS NOT NULL"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    _required("owner", Text),
    Column("batch_id", ForeignKey("batches.id")),
    _required("kind", Text),
    Column("label", Text),
    _required("base", Integer),
    Column("timeout_seconds", Double),
    _required("result_id", ForeignKey("results.id")),
    _required("reused", Boolean),
    _required("state", Text),
    Column("error_code", Text),
    Column("error_detail", Text),
    _required("queue", Text),
    _required("fairness_group", Text),  # its batch's id, or '' for all of an owner's lone jobs
    Column("turn_at", Double),  # set exactly while it has a shard to claim; in the future during a backoff
    _required("plan", JSON),
    _required("plan_version", Integer),
    _required("shards_total", BigInteger),
    _required("shards_made", BigInteger),
    _required("shards_leased", Integer),
    _required("shards_done", BigInteger),
    _required("entries", BigInteger),
    _required("cpu_seconds", Double),
    _required("run_seconds", Double),
    Column("running_since", Double),  # the start of the running time that is not yet in `run_seconds`
    Column("pace", Double),  # seconds between finished shards, lately
    Column("paced_at", Double),
    _required("created_at", Double),
    Column("started_at", Double),
    Column("finished_at", Double),
    _required("stored_bytes", BigInteger, default="0"),  # of the chunks that its shards have written
    _required("audit", Double, default="0"),  # the share of its shards to run twice
    Column("outvoted", NullableJson),  # the workers that its audit has shown to be wrong
    Column("inconsistency", Text),  # why its merge failed, which has had its shards audited
    _required("priority", Integer, default="0"),
    Column("keep_seconds", Double),  # after it is done, or its batch is; null keeps it for good
    Column("folded_label", LargeBinary),  # for a search in any letter case
    Column("webhook", Text),
    Column("metadata", NullableJson),
    CheckConstraint("state IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')", name="known_state"),
    CheckConstraint("(finished_at IS NULL) = (state IN ('queued', 'running'))", name="finished_when_done"),
    CheckConstraint("(error_code IS NOT NULL) = (state = 'failed')", name="error_when_failed"),
    CheckConstraint("(shards_done = shards_total) = (state = 'succeeded')", name="succeeded_when_all_shards_are"),
    CheckConstraint("shards_leased = 0 OR state = 'running'", name="leases_only_while_running"),
    CheckConstraint("(running_since IS NOT NULL) = (shards_leased > 0)", name="clock_runs_while_leased"),
    CheckConstraint(
        "shards_leased >= 0 AND shards_leased + shards_done <= shards_made AND shards_made <= shards_total",
        name="shards_add_up",
    ),
    CheckConstraint(
        "(turn_at IS NOT NULL) = (finished_at IS NULL AND shards_leased + shards_done < shards_total)",
        name="in_line_while_claimable",
    ),
    _partial_index(
        "jobs_in_line", "queue", "owner", "priority", "fairness_group", "turn_at", where="turn_at IS NOT NULL"
    ),
    _partial_index(
        "jobs_by_expiry", text("(finished_at + keep_seconds)"), where="keep_seconds IS NOT NULL AND batch_id IS NULL"
    ),
    _partial_index("jobs_in_batch_order", "batch_id", "owner", "number", where="batch_id IS NOT NULL"),
    _partial_index("jobs_of_batch", "batch_id", "state", where="batch_id IS NOT NULL"),
    _partial_index("jobs_alone", "owner", "state", "number", where="batch_id IS NULL"),
    Index("jobs_by_state", "owner", "state", "number", "created_at"),
    Index("jobs_of_result", "result_id"),
    sqlite_autoincrement=True,
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    _required("fingerprint", Text),
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), unique=True),
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), unique=True),
    CheckConstraint("(job_id IS NULL) <> (batch_id IS NULL)", name="one_subject"),
)

shards = Table(
    "shards",
    metadata,
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    _required("start", BigInteger),
    _required("stop", BigInteger),
    _required("state", Text),
    _required("attempts", Integer),
    _required("failures", Integer),
    _required("worker", Text),
    _required("queue", Text),  # of the slot that ran it
    Column("token", Text),
    Column("lease_expires_at", Double),
    Column("seconds", Double),
    Column("subtotal", NullableJson),
    _required("entries", BigInteger),
    Column("first_entry", BigInteger),  # in the whole result; set at the merge, if it has entries
    Column("checksum", BigInteger),  # of its place and its subtotal
    Column("thread", BigInteger),  # with `worker`, names the slot that ran it
    Column("machine", Text),  # that of its worker
    Column("running_since", Double),  # of a leased shard, as if it had never paused; null while it is paused
    Column("version", Text),  # of the release that finished it
    Column("runs", NullableJson),  # of an audited shard: the worker, version and subtotal of each
    CheckConstraint("state IN ('pending', 'leased', 'done')", name="known_state"),
    CheckConstraint("(token IS NOT NULL) = (state = 'leased')", name="token_while_leased"),
    CheckConstraint("(lease_expires_at IS NOT NULL) = (state = 'leased')", name="expiry_while_leased"),
    CheckConstraint("(subtotal IS NOT NULL) = (state = 'done')", name="subtotal_when_done"),
    _partial_index("shards_unfinished", "result_id", "number", where="subtotal IS NULL"),
    _partial_index("shards_by_expiry", "lease_expires_at", where="lease_expires_at IS NOT NULL"),
    _partial_index("shards_by_entry", "result_id", "first_entry", where="first_entry IS NOT NULL"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("result_id", Text, primary_key=True),
    Column("shard", BigInteger, primary_key=True),
    Column("first", BigInteger, primary_key=True),  # its first entry, counted within the shard
    _required("entries", Integer),
    _required("codec", Integer),
    _required("checksum", BigInteger),
    _required("data", LargeBinary),
    ForeignKeyConstraint(["result_id", "shard"], ["shards.result_id", "shards.number"]),
    CheckConstraint("entries > 0", name="not_empty"),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    _required("slots", Integer),
    _required("started_at", Double),
    _required("heartbeat_at", Double),
    Column("machine", Text),  # the same for all the containers of one machine
)

totals = Table(
    "totals",
    metadata,
    Column("stripe", Integer, primary_key=True, autoincrement=False),  # several rows, so that finishes do not queue
    _required("stored_bytes", BigInteger),
    _required("shards", BigInteger),
    _required("shard_seconds", Double),
    _required("rescues", BigInteger),
    _required("disagreements", BigInteger, default="0"),
)

feeds = Table(
    "feeds",
    metadata,
    Column("owner", Text, primary_key=True),
    _required("last_event", BigInteger),
    _required("webhook_secret", Text),
    Column("old_secrets", NullableJson),  # for each secret that was rotated out, the time until which it still signs
    _required("last_pruned", BigInteger, default="0"),  # the number of the newest event that is gone
    _required("last_pruned_created_at", Double, default="0"),  # for checking a cursor that points at that event
)

events = Table(
    "events",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),  # from 1 for each owner, with no gaps
    _required("type", Text),
    Column("job_id", Text),  # no foreign keys, since an event outlives its job
    Column("batch_id", Text),
    _required("created_at", Double),
    Column("details", NullableJson),  # the job or the batch as it ended; null in the oldest rows
    Index("events_by_age", "created_at"),
    sqlite_with_rowid=False,
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    _required("owner", Text),
    Column("job_id", ForeignKey("jobs.id", ondelete="SET NULL")),  # the job or the batch that shows its state
    Column("batch_id", ForeignKey("batches.id", ondelete="SET NULL")),
    _required("url", Text),
    _required("origin", Text),  # the URL's host and port
    _required("body", Text),
    _required("state", Text),
    _required("attempts", Integer),
    Column("due_at", Double),  # of the next attempt; during one, when it will be taken for lost
    Column("last_error", Text),
    _required("failures", Integer, default="0"),  # since it was queued or redelivered
    _required("delay", Double, default="0"),  # how far ahead `due_at` was set
    CheckConstraint("state IN ('pending', 'delivered', 'failed')", name="known_state"),
    CheckConstraint("(due_at IS NOT NULL) = (state = 'pending')", name="due_while_pending"),
    _partial_index("deliveries_due", "owner", "due_at", where="due_at IS NOT NULL"),
    _partial_index("deliveries_of_job", "job_id", where="job_id IS NOT NULL"),
    _partial_index("deliveries_of_batch", "batch_id", where="batch_id IS NOT NULL"),
    _partial_index("deliveries_to_sweep", "id", where="job_id IS NULL AND batch_id IS NULL AND due_at IS NULL"),
)
