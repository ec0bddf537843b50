"""The kinds of job describe themselves, so that a client needs no list of its own."""

from functools import cache
from typing import Any, cast

from pydantic import BaseModel, Field, TypeAdapter

from api.framework.routing import Routes
from api.routes.results.table import LINKS
from services.kinds.kind import Json, Kind
from services.kinds.registry import KINDS

routes = Routes("Jobs")


class KindDescription(BaseModel):
    name: str
    title: str
    request_schema: Json = Field(description="JSON Schema.")
    result_schema: Json = Field(description="JSON Schema.")
    example: Json = Field(description="A small request.")
    links: dict[str, str] = Field(description="The links that a result may have, with their paths under the job.")


class Kinds(BaseModel):
    kinds: list[KindDescription]


@routes.get("/v1/kinds", reply=Kinds)
def list_kinds() -> Json:
    """List the kinds of job, with the fields that each takes and gives."""
    return {"kinds": [_description(kind) for kind in KINDS.values()]}


@cache
def _description(kind: Kind[Any, Any]) -> Json:
    return {
        "name": kind.name,
        "title": kind.wording.title,
        "request_schema": kind.request_type.model_json_schema(),
        "result_schema": TypeAdapter(cast(Any, kind.result_type)).json_schema(),
        "example": {"kind": kind.name, **kind.examples[0]},
        "links": LINKS.of_kind(kind),
    }
