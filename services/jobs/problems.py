"""Problems as they are stored."""

import hashlib
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from services.kinds.kind import Kind


@cache
def _adapter(kind: Kind[Any, Any]) -> TypeAdapter[Any]:
    return TypeAdapter(kind.problem_type)


def dump_problem(kind: Kind[Any, Any], problem: Any) -> str:
    return _adapter(kind).dump_json(problem).decode()


def load_problem(kind: Kind[Any, Any], text: str) -> Any:
    return _adapter(kind).validate_json(text)


def problem_key(kind: Kind[Any, Any], text: str) -> str:
    return hashlib.sha256(f"{kind.name} {text}".encode()).hexdigest()[:32]
