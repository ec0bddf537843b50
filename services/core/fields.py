"""Declares the fields that a stored problem gains after its first release."""

from dataclasses import field
from typing import Any


def omitted_at(default: object) -> Any:
    """Return a dataclass field that is left out of the problem's stored text while it has this value.

    That text is the key for reuse, so a problem that does not use the field still finds the results stored before it.
    """
    return field(default=default, metadata={"exclude_if": lambda value: value == default})
