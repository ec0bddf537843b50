"""Chooses which shard runs next, and leases it to a worker."""
