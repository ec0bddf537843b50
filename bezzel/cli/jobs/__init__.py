"""The commands for stored jobs, batches and events."""
