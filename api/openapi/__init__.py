"""Builds the OpenAPI document."""
