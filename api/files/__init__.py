"""Sends files."""
