"""Every kind of job, by name."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from services.kinds.kind import Kind

MODULES = ["queens_enumerate", "queens_count", "queens_solve", "tiling_solve", "tiling_count"]
ALL: list[Kind[Any, Any]] = [
    import_module(f"services.kinds.{name}").KIND for name in MODULES if find_spec(f"services.kinds.{name}")
]

KINDS = {kind.name: kind for kind in ALL}
