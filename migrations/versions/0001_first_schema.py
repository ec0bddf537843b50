"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_api_keys()
    _create_batches()
    _create_results()
    _create_totals()
    _create_workers()
    _create_jobs()
    _create_shards()
    _create_chunks()
    _create_idempotency_keys()


def _index(name: str, table: str, columns: list[str], where: str | None = None) -> None:
    condition = sa.text(where) if where else None
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)


def _create_api_keys() -> None:
    op.create_table(
        "api_keys",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("revoked_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("name", name=op.f("api_keys_key")),
        sa.UniqueConstraint("digest", name=op.f("api_keys_unique_digest")),
    )


def _create_batches() -> None:
    op.create_table(
        "batches",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("batches_key")),
    )


def _create_results() -> None:
    op.create_table(
        "results",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("problem_key", sa.Text(), nullable=False),
        sa.Column("orphaned_at", sa.Double(), nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("summary", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.CheckConstraint("NOT retired OR orphaned_at IS NOT NULL", name=op.f("results_retired_only_if_orphaned")),
        sa.PrimaryKeyConstraint("id", name=op.f("results_key")),
    )
    _index("results_to_reuse", "results", ["problem_key", "id"], where="summary IS NOT NULL")
    _index("results_to_sweep", "results", ["orphaned_at"], where="orphaned_at IS NOT NULL")


def _create_totals() -> None:
    totals = op.create_table(
        "totals",
        sa.Column("stripe", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stored_bytes", sa.BigInteger(), nullable=False),
        sa.Column("shards", sa.BigInteger(), nullable=False),
        sa.Column("shard_seconds", sa.Double(), nullable=False),
        sa.Column("rescues", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("stripe", name=op.f("totals_key")),
    )
    zeros = {"stored_bytes": 0, "shards": 0, "shard_seconds": 0, "rescues": 0}
    op.bulk_insert(totals, [{"stripe": stripe, **zeros} for stripe in range(16)])


def _create_workers() -> None:
    op.create_table(
        "workers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("heartbeat_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("workers_key")),
    )


def _create_jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("batch_id", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("base", sa.Integer(), nullable=False),
        sa.Column("timeout_seconds", sa.Double(), nullable=True),
        sa.Column("result_id", sa.Text(), nullable=False),
        sa.Column("reused", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error_code", sa.Text(), nullable=True),
        sa.Column("error_detail", sa.Text(), nullable=True),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("turn_at", sa.Double(), nullable=True),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.Column("plan_version", sa.Integer(), nullable=False),
        sa.Column("shards_total", sa.BigInteger(), nullable=False),
        sa.Column("shards_made", sa.BigInteger(), nullable=False),
        sa.Column("shards_leased", sa.Integer(), nullable=False),
        sa.Column("shards_done", sa.BigInteger(), nullable=False),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.Column("cpu_seconds", sa.Double(), nullable=False),
        sa.Column("run_seconds", sa.Double(), nullable=False),
        sa.Column("running_since", sa.Double(), nullable=True),
        sa.Column("pace", sa.Double(), nullable=True),
        sa.Column("paced_at", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=True),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.CheckConstraint("(error_code IS NOT NULL) = (state = 'failed')", name=op.f("jobs_error_when_failed")),
        sa.CheckConstraint(
            "(finished_at IS NULL) = (state IN ('queued', 'running'))", name=op.f("jobs_finished_when_done")
        ),
        sa.CheckConstraint(
            "(shards_done = shards_total) = (state = 'succeeded')", name=op.f("jobs_succeeded_when_all_shards_are")
        ),
        sa.CheckConstraint("shards_leased = 0 OR state = 'running'", name=op.f("jobs_leases_only_while_running")),
        sa.CheckConstraint(
            "state IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')", name=op.f("jobs_known_state")
        ),
        sa.CheckConstraint(
            "(running_since IS NOT NULL) = (shards_leased > 0)", name=op.f("jobs_clock_runs_while_leased")
        ),
        sa.CheckConstraint(
            "(turn_at IS NOT NULL) = (finished_at IS NULL AND shards_leased + shards_done < shards_total)",
            name=op.f("jobs_in_line_while_claimable"),
        ),
        sa.CheckConstraint(
            "shards_leased >= 0 AND shards_leased + shards_done <= shards_made AND shards_made <= shards_total",
            name=op.f("jobs_shards_add_up"),
        ),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("jobs_batch_id_exists")),
        sa.ForeignKeyConstraint(["result_id"], ["results.id"], name=op.f("jobs_result_id_exists")),
        sa.PrimaryKeyConstraint("number", name=op.f("jobs_key")),
        sa.UniqueConstraint("id", name=op.f("jobs_unique_id")),
        sqlite_autoincrement=True,
    )
    _index("jobs_in_line", "jobs", ["queue", "owner", "line", "turn_at"], where="turn_at IS NOT NULL")
    _index("jobs_in_batch_order", "jobs", ["batch_id", "owner", "number"], where="batch_id IS NOT NULL")
    _index("jobs_of_batch", "jobs", ["batch_id", "state"], where="batch_id IS NOT NULL")
    _index("jobs_of_owner", "jobs", ["owner", "number"])
    _index("jobs_of_result", "jobs", ["result_id"])
    _index("jobs_unfinished", "jobs", ["owner", "number"], where="finished_at IS NULL")


def _create_shards() -> None:
    op.create_table(
        "shards",
        sa.Column("result_id", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.BigInteger(), nullable=False),
        sa.Column("stop", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("worker", sa.Text(), nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("lease_expires_at", sa.Double(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("subtotal", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.Column("first_entry", sa.BigInteger(), nullable=True),
        sa.CheckConstraint(
            "(lease_expires_at IS NOT NULL) = (state = 'leased')", name=op.f("shards_expiry_while_leased")
        ),
        sa.CheckConstraint("(subtotal IS NOT NULL) = (state = 'done')", name=op.f("shards_subtotal_when_done")),
        sa.CheckConstraint("(token IS NOT NULL) = (state = 'leased')", name=op.f("shards_token_while_leased")),
        sa.CheckConstraint("state IN ('pending', 'leased', 'done')", name=op.f("shards_known_state")),
        sa.ForeignKeyConstraint(
            ["result_id"], ["results.id"], name=op.f("shards_result_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("result_id", "number", name=op.f("shards_key")),
    )
    _index("shards_by_entry", "shards", ["result_id", "first_entry"], where="first_entry IS NOT NULL")
    _index("shards_by_expiry", "shards", ["lease_expires_at"], where="lease_expires_at IS NOT NULL")
    _index("shards_unfinished", "shards", ["result_id", "number"], where="subtotal IS NULL")


def _create_chunks() -> None:
    op.create_table(
        "chunks",
        sa.Column("result_id", sa.Text(), nullable=False),
        sa.Column("shard", sa.BigInteger(), nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("codec", sa.Integer(), nullable=False),
        sa.Column("checksum", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.CheckConstraint("entries > 0", name=op.f("chunks_not_empty")),
        sa.ForeignKeyConstraint(
            ["result_id", "shard"], ["shards.result_id", "shards.number"], name=op.f("chunks_result_id_exists")
        ),
        sa.PrimaryKeyConstraint("result_id", "shard", "first", name=op.f("chunks_key")),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE chunks ALTER data SET STORAGE EXTERNAL")  # it is compressed already


def _create_idempotency_keys() -> None:
    op.create_table(
        "idempotency_keys",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=True),
        sa.Column("batch_id", sa.Text(), nullable=True),
        sa.CheckConstraint("(job_id IS NULL) <> (batch_id IS NULL)", name=op.f("idempotency_keys_one_subject")),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["batches.id"], name=op.f("idempotency_keys_batch_id_exists"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("idempotency_keys_job_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("owner", "key", name=op.f("idempotency_keys_key")),
        sa.UniqueConstraint("batch_id", name=op.f("idempotency_keys_unique_batch_id")),
        sa.UniqueConstraint("job_id", name=op.f("idempotency_keys_unique_job_id")),
    )
