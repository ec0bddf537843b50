"""Finds or starts a service, and holds the commands that run one."""
