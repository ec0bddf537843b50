"""The `bezzel` command."""

from bezzel.cli.server import app


def main() -> None:
    app(prog_name="bezzel")
