"""Defines the tables, connects to the database, and stores and reads the chunks of results."""
