"""Sends and carries the messages that wake workers."""
