"""Batches that know when they are done, metadata, events that stand alone, and redelivery."""

import re
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from services.storage.checksums import stored_text

revision = "0008"
down_revision = "0007"

SIZE_IN_PROBLEM = re.compile(r'"(?:n|rows|cols)":(\d{1,15})')
LONGEST_RETRY_SECONDS = 36_000

batches = sa.table("batches", *map(sa.column, ("id", "smallest_size", "largest_size")), sa.column("kinds", sa.JSON))
jobs = sa.table("jobs", *map(sa.column, ("number", "batch_id", "kind", "result_id")))
results = sa.table("results", *map(sa.column, ("id", "problem")))


def upgrade() -> None:
    _extend_jobs()
    _extend_batches()
    _describe_batches()
    _mark_done_batches()
    _extend_feeds()
    _extend_deliveries()


def _extend_jobs() -> None:
    op.add_column("jobs", sa.Column("metadata", sa.JSON()))
    for index in ("jobs_by_expiry", "jobs_unfinished", "jobs_of_owner"):
        op.drop_index(index, "jobs")
    expiry = sa.text("(finished_at + keep_seconds)")
    _partial_index("jobs_by_expiry", "jobs", expiry, where="keep_seconds IS NOT NULL AND batch_id IS NULL")
    _partial_index("jobs_alone", "jobs", "owner", "state", "number", where="batch_id IS NULL")
    op.create_index("jobs_by_state", "jobs", ["owner", "state", "number", "created_at"])


def _extend_batches() -> None:
    for column in (
        sa.Column("label", sa.Text()),
        sa.Column("folded_label", sa.LargeBinary()),
        sa.Column("metadata", sa.JSON()),
        sa.Column("priority", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("keep_seconds", sa.Double()),
        sa.Column("job_count", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("kinds", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("smallest_size", sa.BigInteger()),
        sa.Column("largest_size", sa.BigInteger()),
        sa.Column("finished_at", sa.Double()),
        sa.Column("expires_at", sa.Double()),
        sa.Column("running", sa.Integer()),
        sa.Column("succeeded", sa.Integer()),
        sa.Column("failed", sa.Integer()),
        sa.Column("cancelled", sa.Integer()),
        sa.Column("deleted", sa.Integer()),
    ):
        op.add_column("batches", column)
    op.create_index("batches_of_owner", "batches", ["owner", "id"])
    _partial_index("batches_unfinished", "batches", "owner", "id", where="finished_at IS NULL")
    _partial_index("batches_by_expiry", "batches", "expires_at", where="expires_at IS NOT NULL")

    op.create_table(
        "deleted_jobs",
        sa.Column("batch_id", sa.Text(), sa.ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("label", sa.Text()),
        sqlite_with_rowid=False,
    )


def _describe_batches() -> None:
    """Fill in each batch's kinds and sizes. A problem's text gives its size before any squares."""
    connection = op.get_bind()
    beginning = stored_text(sa.func.substr(results.c.problem, 1, 100), "problem")
    in_batches = (
        sa.select(jobs.c.batch_id, jobs.c.kind, beginning)
        .join_from(jobs, results, results.c.id == jobs.c.result_id)
        .where(jobs.c.batch_id.is_not(None))
        .distinct()
    )
    kinds: dict[str, set[str]] = defaultdict(set)
    sizes: dict[str, set[int]] = defaultdict(set)
    for batch_id, kind, problem in connection.execute(in_batches):
        kinds[batch_id].add(kind)
        sizes[batch_id].update(map(int, SIZE_IN_PROBLEM.findall(problem)))
    rows = [
        {
            "batch": batch_id,
            "kinds": sorted(kinds[batch_id]),
            "smallest_size": min(sizes[batch_id], default=None),
            "largest_size": max(sizes[batch_id], default=None),
        }
        for batch_id in kinds
    ]
    if rows:
        connection.execute(sa.update(batches).where(batches.c.id == sa.bindparam("batch")), rows)


def _mark_done_batches() -> None:
    its_jobs = "FROM jobs WHERE jobs.batch_id = batches.id"
    op.execute(f"UPDATE batches SET job_count = (SELECT count(*) {its_jobs})")
    op.execute(f"""
        UPDATE batches SET
            finished_at = coalesce((SELECT max(jobs.finished_at) {its_jobs}), created_at),
            expires_at = (SELECT max(jobs.finished_at) + min(jobs.keep_seconds) {its_jobs}),
            running = 0,
            succeeded = (SELECT count(*) {its_jobs} AND state = 'succeeded'),
            failed = (SELECT count(*) {its_jobs} AND state = 'failed'),
            cancelled = (SELECT count(*) {its_jobs} AND state = 'cancelled'),
            deleted = 0
        WHERE NOT EXISTS (SELECT 1 {its_jobs} AND state IN ('queued', 'running'))
    """)


def _extend_feeds() -> None:
    op.add_column("events", sa.Column("details", sa.JSON()))
    op.add_column("feeds", sa.Column("old_secrets", sa.JSON()))
    op.add_column("feeds", sa.Column("last_pruned", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("feeds", sa.Column("last_pruned_created_at", sa.Double(), nullable=False, server_default="0"))
    op.execute("""
        UPDATE feeds
        SET last_pruned = coalesce((SELECT min(number) - 1 FROM events WHERE events.owner = feeds.owner), last_event)
    """)


def _extend_deliveries() -> None:
    op.add_column("deliveries", sa.Column("failures", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("deliveries", sa.Column("delay", sa.Double(), nullable=False, server_default="0"))
    op.execute(f"UPDATE deliveries SET failures = attempts, delay = {LONGEST_RETRY_SECONDS} WHERE state = 'pending'")
    op.drop_index("deliveries_due", "deliveries")
    _partial_index("deliveries_due", "deliveries", "owner", "due_at", where="due_at IS NOT NULL")


def _partial_index(name: str, table: str, *columns: str | sa.TextClause, where: str) -> None:
    op.create_index(name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
