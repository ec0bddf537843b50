"""Reads a board as people write it, and names its faults."""
