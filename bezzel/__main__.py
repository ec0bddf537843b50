"""`python -m bezzel`."""

import sys
from pathlib import Path

# `-m` puts the current folder first, where someone else's `api` or `services` would shadow ours.
sys.path[:] = [folder for folder in sys.path if Path(folder) != Path.cwd() or Path(__file__).parents[1] == Path.cwd()]

from bezzel.cli import main  # noqa: E402

main()
