"""The Python client. Its public names are those that `bezzel` itself exports."""
