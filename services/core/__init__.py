"""Holds what every other part uses: settings, limits, errors, logs and the checkpoint."""
