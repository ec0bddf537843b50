"""Reads jobs, batches and the state of the service."""
