"""Stores what shards found, and merges it into a job's result."""
