"""What every route is built from: its declaration, validation, errors and shared state."""
