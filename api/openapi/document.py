"""The OpenAPI document, from the routes and their models."""

import inspect
import json
import re
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from pydantic import TypeAdapter

from api.framework.problems import MEDIA_TYPE, STATUSES, Problem
from api.framework.routing import Route
from api.openapi.generators import describe_defaults, file_content, narrow_jobs_by_kind
from services.core.release import VERSION
from services.kinds.kind import Json
from services.kinds.registry import KINDS

REFERENCE = "#/components/schemas/{model}"
PATH_PARAMETER = re.compile(r"<(?:(\w+)(?:\((.*?)\))?:)?(\w+)>")
DESCRIPTION = (
    "A job service for N-queens and L-tromino tiling. A square is `[row, col]`, 0-based with row 0 at the top, unless "
    "`base` is 1. A key is needed once one exists, or on any address but loopback."
)


def openapi_document(routes: Sequence[Route]) -> Json:
    of_routes = [model for route in routes for model in (route.reply, _body(route)) if model]
    models: list[Any] = [Problem, *of_routes, *(kind.result_type for kind in KINDS.values())]
    adapters: list[Any] = [(model, "validation", TypeAdapter(model)) for model in dict.fromkeys(models)]
    found, definitions = TypeAdapter.json_schemas(adapters, ref_template=REFERENCE)
    schemas = {model: schema for (model, _), schema in found.items()}
    describe_defaults(definitions["$defs"])
    narrow_jobs_by_kind(definitions["$defs"], {name: schemas[kind.result_type] for name, kind in KINDS.items()})
    paths: Json = {}
    for route in routes:
        paths.setdefault(PATH_PARAMETER.sub(r"{\3}", route.path), {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Bezzel", "version": VERSION, "description": DESCRIPTION},
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "responses": {"Problem": _problem_reply(schemas[Problem])},
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _body(route: Route) -> Any:
    return route.documented_body or route.annotation("body")


def _operation(route: Route, schemas: dict[Any, Json]) -> Json:
    summary, _, more = inspect.cleandoc(route.view.__doc__ or "").partition("\n\n")
    operation = {
        "operationId": route.name,
        "tags": [route.tag],
        "summary": summary.rstrip("."),
        "description": f"{more}\n\n```sh\n{example_command(route)}\n```".strip(),
        "parameters": [*_path_parameters(route), *_query_parameters(route), *_header_parameters(route)],
        "responses": _replies(route, schemas),
        "security": [{"key": []}, {}] if route.path.startswith("/v1/") else [],
    }
    if body := _body(route):
        content = {"schema": schemas[body], "examples": _body_examples(route)}
        operation["requestBody"] = {"required": not route.body_is_optional, "content": {"application/json": content}}
    return operation


def example_command(route: Route) -> str:
    def example_value(match: re.Match[str]) -> str:
        schema = _path_schema(match[1], match[2])
        return str(schema["enum"][0] if "enum" in schema else schema.get("minimum", f"${match[3].upper()}"))

    url = "$BEZZEL_URL" + PATH_PARAMETER.sub(example_value, route.path)
    method = "" if route.method == "GET" else f"-X {route.method} "
    if not isinstance(route.example, str):
        return f"curl {'' if route.method == 'POST' else method}\"{url}\" -d '{json.dumps(route.example)}'"
    return f'curl {method}"{url}{"?" if route.example else ""}{route.example}"'


def _body_examples(route: Route) -> Json:
    examples = {"example": route.example}
    if "kind" in route.example:
        examples |= {name: {"kind": name, **kind.examples[0]} for name, kind in KINDS.items()}
    return {name: {"value": value} for name, value in examples.items()}


def _path_schema(converter: str | None, arguments: str | None) -> Json:
    if converter == "any":
        return {"type": "string", "enum": re.findall(r"\w+", arguments or "")}
    return {"type": "integer", "minimum": 0} if converter == "int" else {"type": "string"}


def _path_parameters(route: Route) -> list[Json]:
    return [
        {"name": name, "in": "path", "required": True, "schema": _path_schema(converter, arguments)}
        for converter, arguments, name in PATH_PARAMETER.findall(route.path)
    ]


def _query_parameters(route: Route) -> list[Json]:
    if not (query := route.annotation("query")):
        return []
    model = query.model_json_schema()
    parameters = []
    for name, stated in model["properties"].items():
        schema = _for_query_string(stated, model.get("$defs", {}))
        told = {"required": name in model.get("required", ()), "description": schema.pop("description", "")}
        parameters.append({"name": name, "in": "query", **told, "schema": schema})
    return parameters


def _for_query_string(schema: Json, definitions: Json) -> Json:
    """Return the schema without null, as a query string leaves such a parameter out."""
    own = {
        name: value for name, value in schema.items() if name not in ("anyOf", "$ref", "title") and value is not None
    }
    if "items" in schema:
        own["items"] = _for_query_string(schema["items"], definitions)
    if "anyOf" in schema:
        branches = [_for_query_string(each, definitions) for each in schema["anyOf"] if each.get("type") != "null"]
        return (branches[0] if len(branches) == 1 else {"anyOf": branches}) | own
    if "$ref" in schema:
        return _for_query_string(definitions[schema["$ref"].rpartition("/")[2]], definitions) | own
    return own


def _header_parameters(route: Route) -> list[Json]:
    return [
        {"name": name, "in": "header", "description": meaning, "schema": {"type": "string"}}
        for name, meaning in route.headers.items()
    ]


def _replies(route: Route, schemas: dict[Any, Json]) -> Json:
    content: Json = {}
    for media_type in route.media_types:
        content |= file_content(media_type)
    if route.reply:
        content["application/json"] = {"schema": schemas[route.reply]}
    successes = {route.status: HTTPStatus(route.status).phrase, **route.other_statuses}
    replies: Json = {
        str(status): {"description": meaning} | ({"content": content} if content else {})
        for status, meaning in successes.items()
    }
    if route.media_types and route.path.startswith("/v1/"):
        replies["304"] = {"description": "`If-None-Match` names this file."}
    return replies | {status: {"$ref": "#/components/responses/Problem"} for status in ("4XX", "5XX")}


def _problem_reply(schema: Json) -> Json:
    codes = ", ".join(f"`{code}` ({status})" for code, status in STATUSES.items())
    return {"description": f"A problem, whose `code` is one of {codes}.", "content": {MEDIA_TYPE: {"schema": schema}}}
