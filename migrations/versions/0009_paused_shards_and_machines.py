"""Columns for paused shards, for the machine that ran a shard, and for totals that proved inconsistent."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("ALTER TABLE jobs RENAME COLUMN line TO fairness_group")
    op.add_column("jobs", sa.Column("inconsistency", sa.Text()))
    op.add_column("shards", sa.Column("machine", sa.Text()))
    op.add_column("shards", sa.Column("running_since", sa.Double()))
    op.add_column("workers", sa.Column("machine", sa.Text()))
