"""Tables, chunks and their readers."""
