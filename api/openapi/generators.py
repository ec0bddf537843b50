"""Shapes the OpenAPI document's schemas so that the usual generators make usable clients of them."""

import json

from services.kinds.kind import Json
from services.kinds.registry import KINDS

BINARY = "application/octet-stream"
_PREFIX = "#/components/schemas/"


def file_content(media_type: str) -> Json:
    """Describe a file's content. Some generators know only text and plain bytes, so offer plain bytes too."""
    if media_type.startswith("text/"):
        return {media_type: {"schema": {"type": "string"}}}
    return {offered: {"schema": {"type": "string", "format": "binary"}} for offered in (media_type, BINARY)}


def describe_defaults(schemas: Json) -> None:
    """Move each `default` into words and `x-default`, as openapi-typescript would make its field required."""
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            if (default := field.pop("default", None)) is not None:
                field["x-default"] = default
                field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".lstrip()


def narrow_jobs_by_kind(schemas: Json, result_schemas: dict[str, Json]) -> None:
    """Give `Job` a variant for each kind, so that a client learns the type of `result` from `kind`."""
    job = schemas["Job"]
    own = ("kind", "result")
    schemas["JobFields"] = {
        "type": "object",
        "description": "What the jobs of every kind have.",
        "properties": {name: field for name, field in job["properties"].items() if name not in own},
        "required": [name for name in job["required"] if name not in own],
    }
    variants = {name: f"{name.title().replace('.', '')}Job" for name in KINDS}
    for name, variant in variants.items():
        results = result_schemas[name].get("anyOf", [result_schemas[name]])
        narrowed = {"kind": {"type": "string", "const": name}, "result": {"anyOf": [*results, {"type": "null"}]}}
        schemas[variant] = {
            "allOf": [{"$ref": f"{_PREFIX}JobFields"}, {"type": "object", "properties": narrowed, "required": [*own]}]
        }
    mapping = {name: _PREFIX + variant for name, variant in variants.items()}
    job["oneOf"] = [{"$ref": reference} for reference in mapping.values()]
    job["discriminator"] = {"propertyName": "kind", "mapping": mapping}
