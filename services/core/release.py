"""Says which release of Bezzel this is."""

from importlib.metadata import version

VERSION = version("bezzel")
