"""Turns requests into stored jobs."""
