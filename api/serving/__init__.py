"""Runs the application under gunicorn, and records how each request went."""
