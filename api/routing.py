"""Declares a route once, for Flask, for validation and for the OpenAPI document."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import request
from pydantic import BaseModel, ConfigDict, Field

from api.validation import json_body, query_parameters, validated

View = TypeVar("View", bound=Callable[..., Any])

LARGEST_INDEX = 2**62


class Query(BaseModel):
    """A route's query parameters. Unknown ones are refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class BaseQuery(Query):
    base: int | None = Field(default=None, ge=0, le=1, description="The first row and column. The job's by default.")


@dataclass(frozen=True)
class Route:
    """The view's parameters named `query` and `body` are validated against their annotations.

    The first line of its docstring is the summary. `example` is a query string or a body.
    """

    method: str
    path: str
    view: Callable[..., Any]
    tag: str
    reply: type[BaseModel] | None = None
    media_types: Sequence[str] = ()
    status: int = 200
    other_statuses: Mapping[int, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    example: str | Mapping[str, Any] = ""
    documented_body: Any = None
    """For a view that takes its `body` as `Any` and validates it itself."""

    @property
    def name(self) -> str:
        return self.view.__name__

    def annotation(self, parameter: str) -> Any:
        return inspect.get_annotations(self.view).get(parameter)

    @property
    def body_is_optional(self) -> bool:
        body = self.annotation("body")
        return body not in (None, Any) and not any(field.is_required() for field in body.model_fields.values())

    def handler(self) -> Callable[..., Any]:
        query_type, body_type, optional = self.annotation("query"), self.annotation("body"), self.body_is_optional

        def handle(**arguments: Any) -> Any:
            if query_type:
                arguments["query"] = validated(query_type, query_parameters())
            elif request.query_string:
                validated(Query, query_parameters())
            if body_type:
                data = json_body(optional)
                arguments["body"] = data if body_type is Any else validated(body_type, data)
            return self.view(**arguments)

        return handle


class Routes:
    """Use as `@routes.get(path, ...)`, with the fields of Route as options."""

    def __init__(self, tag: str, *included: "Routes") -> None:
        self.tag, self.included = tag, included
        self.own: list[Route] = []

    def all(self) -> list[Route]:
        return [*self.own, *(route for routes in self.included for route in routes.all())]

    def add(self, method: str, path: str, **options: Any) -> Callable[[View], View]:
        def register(view: View) -> View:
            self.own.append(Route(method, path, view, self.tag, **options))
            return view

        return register

    def get(self, path: str, **options: Any) -> Callable[[View], View]:
        return self.add("GET", path, **options)

    def post(self, path: str, **options: Any) -> Callable[[View], View]:
        return self.add("POST", path, **options)

    def delete(self, path: str, **options: Any) -> Callable[[View], View]:
        return self.add("DELETE", path, **options)


def next_page(**changed: object) -> str:
    """This request's path and query, with some parameters changed."""
    return f"{request.path}?{urlencode(request.args.to_dict() | changed)}"
