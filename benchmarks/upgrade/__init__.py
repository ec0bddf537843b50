"""Upgrades a database that an earlier release filled. `python -m benchmarks.upgrade --help` says more."""
