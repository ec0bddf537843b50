"""Reads bodies and query strings into models, and says plainly what is wrong with them."""

import json
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar, get_args, get_origin

from flask import request
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from werkzeug.exceptions import RequestEntityTooLarge

from api.access.admission import Admission
from api.framework.state import limits
from services.core.errors import InvalidRequest, MalformedRequest, TooLarge

Model = TypeVar("Model", bound=BaseModel)

MOST_ERRORS = 20
MOST_DIGITS = 100
NEAR_MISS = 0.7  # as alike as a slip of one or two letters leaves a name


def parse_body(data: bytes, optional: bool = False) -> Any:
    """Whatever the Content-Type, so that plain `curl -d` works. Byte order marks and UTF-16 are fine."""
    if not data.strip():
        if optional:
            return {}
        raise MalformedRequest("The request has no body. Send a JSON object.")
    lists = data.count(b"[") + data.count(b"{")  # each costs a hundred bytes once parsed, so count them first
    limits().enforce("max_body_lists", lists, "The body's number of opening brackets", refusal=TooLarge)
    try:
        return _parse(data)
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at line {error.lineno}, column {error.colno}"
        raise MalformedRequest(f"The body is not JSON: {cause}. Check its quotes, commas and brackets.") from None
    except UnicodeError:
        raise MalformedRequest("The body is not text. Send JSON in UTF-8.") from None
    except RecursionError:
        raise MalformedRequest("The body is nested too deeply. Send a flat JSON object.") from None


def body_bytes(admitted: Admission) -> bytes:
    most = limits().max_body_bytes
    limits().enforce("max_body_bytes", request.content_length or 0, "The body's size in bytes", refusal=TooLarge)
    is_chunked = "Transfer-Encoding" in request.headers
    admitted.hold_for_transfer(most if is_chunked else request.content_length or 0)
    request.max_content_length = most + 1  # a chunked body states no length, and is cut off here
    try:
        data = request.get_data(cache=False)
    except RequestEntityTooLarge:
        data = bytes(most + 1)
    limits().enforce("max_body_bytes", len(data), "The body's size in bytes, so far,", refusal=TooLarge)
    admitted.hold_for_transfer(len(data))
    return data


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (json.JSONDecodeError, UnicodeError):
        raise
    except ValueError:  # a number too long for Python; shortened, it is refused in the name of its field
        return json.loads(data, parse_int=lambda digits: int(digits[:MOST_DIGITS]))


def list_fields(model: type[BaseModel]) -> set[str]:
    """Name the fields whose type is a list, or an optional list."""
    types = {name: (field.annotation, *get_args(field.annotation)) for name, field in model.model_fields.items()}
    return {name for name in types if list in map(get_origin, types[name])}


def query_parameters(repeatable: Collection[str]) -> dict[str, str | tuple[str, ...]]:
    """Read the query string. A parameter that is `repeatable` becomes a tuple, and any other may come only once.

    A fault in a tuple is reported under the parameter's name, whereas one in a JSON list has its index too.
    """
    parameters: dict[str, str | tuple[str, ...]] = {}
    for name, values in request.args.lists() if request.query_string else ():
        if len(values) > 1 and name not in repeatable:
            raise InvalidRequest("It is given more than once. Keep one.", _pointer([name]))
        parameters[name] = tuple(values) if name in repeatable else values[0]
    return parameters


def validated(model: type[Model], data: Any, pointer: str = "") -> Model:
    if not isinstance(data, dict):
        raise InvalidRequest("Send a JSON object, in braces.", pointer)
    if unknown := [name for name in data if name not in model.model_fields][:MOST_ERRORS]:
        raise _refusal({pointer + _pointer([name]): unknown_name(name, model.model_fields) for name in unknown})
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _refusal(_faults(error.errors(include_url=False), data, pointer)) from None


def unknown_name(name: str, known: Iterable[str]) -> str:
    shown, choices = name[:40], list(known)
    if not choices:
        return f"{shown!r} is unknown, as this route takes none. Remove it."
    if near := get_close_matches(shown.lower(), choices, n=1, cutoff=NEAR_MISS):
        return f"{shown!r} is unknown. The nearest is {near[0]!r}, out of: {', '.join(choices)}."
    return f"{shown!r} is unknown. Use one of: {', '.join(choices)}."


def _faults(errors: list[ErrorDetails], data: Any, pointer: str) -> dict[str, str]:
    """Map each place to its fault. A value that fits no branch of a union fails in each, so keep only the deepest."""
    reasons: dict[str, list[str]] = {}
    for error in errors[: 4 * MOST_ERRORS]:
        reasons.setdefault(pointer + _pointer(_path(error, data)), []).append(_reason(error))
    deepest = [place for place in reasons if not any(other.startswith(f"{place}/") for other in reasons)]
    return {place: f"It {', or it '.join(dict.fromkeys(reasons[place]))}." for place in deepest[:MOST_ERRORS]}


def _path(error: ErrorDetails, data: Any) -> list[str | int]:
    """Return an error's location, without the names of union branches that pydantic puts in it."""
    path = []
    for step in error["loc"]:
        if (isinstance(data, dict) and step in data) or (isinstance(data, list) and step in range(len(data))):
            path.append(step)
            data = data[step]  # type: ignore[index]
        elif error["type"] == "missing" and step == error["loc"][-1]:
            path.append(step)
    return path


def _reason(error: ErrorDetails) -> str:
    match error["type"]:
        case "missing":
            return "is required"
        case "int_type" | "int_parsing" | "int_from_float":
            return "should be a whole number"
        case "value_error":
            return str(error["ctx"]["error"]).removeprefix("it ").rstrip(".")
    _, found, rest = error["msg"].partition("should ")
    return f"should {rest.replace(' after validation', '')}" if found else f"is not valid: {error['msg']}"


def _pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(step)[:100].replace("~", "~0").replace("/", "~1") for step in path)


def _refusal(faults: dict[str, str]) -> InvalidRequest:
    errors = [{"pointer": pointer, "detail": detail} for pointer, detail in faults.items()]
    return InvalidRequest(errors[0]["detail"], errors[0]["pointer"], errors=errors)
