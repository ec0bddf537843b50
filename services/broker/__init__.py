"""Messages that wake workers."""
