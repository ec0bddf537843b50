"""Tells callers that work is done, by events, long polls and webhooks."""
