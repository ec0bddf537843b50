"""Declares a route once, for Flask, for validation and for the OpenAPI document."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Response, g, make_response, request
from pydantic import BaseModel, ConfigDict, Field

from api.access.admission import Admission
from api.access.cost import FREE, Cost
from api.access.identity import find_owner
from api.framework.state import admission, app_state, owner
from api.framework.validation import body_bytes, list_fields, parse_body, query_parameters, validated
from api.openapi.generators import BINARY
from api.serving.addresses import public_path

View = TypeVar("View", bound=Callable[..., Any])

LARGEST_INDEX = 2**62


class Query(BaseModel):
    """A route's query parameters. Unknown ones are refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class BaseQuery(Query):
    base: int | None = Field(default=None, ge=0, le=1, description="The first row and column. The job's by default.")


@dataclass(frozen=True)
class Later:
    """A view returns this to declare its cost, once it has checked the request.

    `finish` makes the reply when the cost has been admitted, and the request's body has been let go.
    """

    finish: Callable[[], Any]
    cost: Cost = FREE


@dataclass(frozen=True)
class Route:
    """The view's parameters named `query` and `body` are validated against their annotations.

    The first line of its docstring is the summary. `example` is a query string or a body. A view whose `status` is 202
    has made something when it returns, so its reply is never a 429.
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
        query_type, body_type = self.annotation("query"), self.annotation("body")
        repeatable = list_fields(query_type or Query)

        def handle(**arguments: Any) -> Any:
            if query_type:
                arguments["query"] = validated(query_type, query_parameters(repeatable))
            elif request.query_string:
                validated(Query, query_parameters(repeatable))
            if "owner" not in g:
                return self.view(**arguments)
            response = self._within_quotas(arguments, body_type)
            if self.media_types and request.headers.get("Accept") == BINARY:
                response.content_type = BINARY
            return response

        return handle

    def _within_quotas(self, arguments: dict[str, Any], body_type: Any) -> Response:
        admitted = g.admission = Admission(app_state().quotas, owner(), find_owner)
        try:
            reply = self._call_view(admitted, arguments, body_type)
            if self.status == HTTPStatus.ACCEPTED:
                admitted.exempt_from_429()
            if isinstance(reply, Later):
                admitted.charge(reply.cost)
                reply = reply.finish()
            response = make_response(reply)
            if not response.is_streamed:
                admitted.hold_for_transfer(response.content_length or 0)
        except BaseException:
            admitted.close()
            raise
        admitted.release_compute_permit()
        response.call_on_close(admitted.close)
        return response

    def _call_view(self, admitted: Admission, arguments: dict[str, Any], body_type: Any) -> Any:
        if not body_type:
            admitted.acquire_compute_permit()
            return self.view(**arguments)
        data = body_bytes(admitted)
        admitted.acquire_compute_permit()
        admitted.charge(Cost(json_bytes=len(data)))
        body = parse_body(data, self.body_is_optional)
        del data  # each form of a large body is let go as soon as the next is made
        if body_type is not Any:
            body = validated(body_type, body)
        return self.view(**arguments, body=body)


def one_by_one(items: Sequence[Any], process: Callable[[int, Any], Any], name: str) -> Later:
    """Reply with the list, under `name`, of what `process` makes of each item of a body and its position.

    That may take a minute. The items wait as text, which needs little memory, so other requests can run in between.
    """
    texts = [json.dumps(item, separators=(",", ":")) for item in items]

    def finish() -> dict[str, Any]:
        admitted, outcomes = admission(), []
        for position, text in enumerate(texts):
            admitted.give_way()
            admitted.charge(Cost(json_bytes=len(text)))
            outcomes.append(process(position, json.loads(text)))
        return {name: outcomes}

    return Later(finish, Cost(memory=sum(map(len, texts))))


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

    def patch(self, path: str, **options: Any) -> Callable[[View], View]:
        return self.add("PATCH", path, **options)

    def delete(self, path: str, **options: Any) -> Callable[[View], View]:
        return self.add("DELETE", path, **options)


def next_page(**changed: object) -> str:
    """Return this request's path and query, with some parameters changed."""
    return public_path(f"{request.path}?{urlencode(request.args.to_dict(flat=False) | changed, doseq=True)}")
