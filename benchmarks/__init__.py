"""Speed and endurance, measured apart from the tests."""
