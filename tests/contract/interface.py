"""The public interface as a set of one-line facts. A later release may add facts, and must keep every one.

`python -m tests.contract.interface > tests/contract/release-N.txt` pins a new release.
"""

import dataclasses
import inspect
import json
import re
import tempfile

import typer
from pydantic import TypeAdapter

import bezzel
from api.app import openapi_text
from api.framework.problems import STATUSES
from bezzel.cli import app
from services.core.logs import configure_logs
from services.core.settings import Settings
from tests.support.in_process import open_client


def interface():
    document = json.loads(openapi_text())
    return {
        *route_facts(document),
        *schema_facts(document),
        *(f"error {code} has status {status}" for code, status in STATUSES.items()),
        *command_facts(),
        *setting_facts(),
        *export_facts(),
        *metric_facts(),
    }


def type_names(schema):
    """The types that a JSON schema allows. An array gives one name for each type of item."""
    if "$ref" in schema:
        return {schema["$ref"].rpartition("/")[2]}
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return {name for branch in branches for name in type_names(branch)}
    if "items" in schema:
        return {f"list of {name}" for name in type_names(schema["items"])}
    return {schema.get("type", "anything")}


def choices(schema):
    named = [schema["const"]] if "const" in schema else schema.get("enum", [])
    return [*named, *(choice for branch in schema.get("anyOf", ()) for choice in choices(branch))]


def input_facts(subject, schema):
    """An input may come to take more types, so each is a fact of its own."""
    yield from (f"{subject} takes {name}" for name in type_names(schema))
    yield from (f"{subject} takes {choice!r}" for choice in choices(schema))
    if (default := schema.get("default", schema.get("x-default"))) is not None:
        yield f"{subject} defaults to {default!r}"


def output_facts(subject, schema):
    """A new plain type, null included, would break a reader. A new record comes only from a new kind of job."""
    names = type_names(schema)
    records = {name for name in names if name.split()[-1][0].isupper()}
    yield from (f"{subject} may be {name}" for name in records)
    yield from (f"{subject} may be {choice!r}" for choice in choices(schema))
    if names - records:
        yield f"{subject} is {' or '.join(sorted(names - records))}"


def route_facts(document):
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            required = sorted(parameter["name"] for parameter in operation["parameters"] if parameter.get("required"))
            yield f"{route} is named {operation['operationId']} and requires {required}"
            for parameter in operation["parameters"]:
                yield from input_facts(f"{route} {parameter['in']} {parameter['name']}", parameter["schema"])
            if body := operation.get("requestBody"):
                yield from input_facts(f"{route} body", body["content"]["application/json"]["schema"])
            for status, reply in operation["responses"].items():
                yield f"{route} answers {status}"
                for media_type, content in reply.get("content", {}).items():
                    subject = f"{route} answers {status} as {media_type}"
                    is_json = media_type == "application/json"
                    yield from output_facts(subject, content["schema"]) if is_json else [subject]


def schema_facts(document):
    for name, schema in document["components"]["schemas"].items():
        is_request, required = name.endswith("Request"), sorted(schema.get("required", ()))
        if is_request:
            yield f"schema {name} requires {required}"
        else:
            yield from (f"schema {name} always has {field}" for field in required)
        yield from (f"schema {name} may be {choice!r}" for choice in choices(schema))
        for field, stated in schema.get("properties", {}).items():
            yield from (input_facts if is_request else output_facts)(f"schema {name}.{field}", stated)


def command_facts(command=None, words="bezzel"):
    command = command or typer.main.get_command(app)
    yield f"command {words} requires {[parameter.name for parameter in command.params if parameter.required]}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [f"argument {arguments.index(parameter)}"] if parameter in arguments else parameter.opts
        schema = TypeAdapter(parameter.type_descriptor.annotation).json_schema() | {"default": parameter.default}
        for spelling in spellings:
            yield from input_facts(f"command {words} {spelling}", schema)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_facts(subcommand, f"{words} {name}")


def setting_facts():
    for name, schema in Settings.model_json_schema()["properties"].items():
        yield from input_facts(f"setting BEZZEL_{name.upper()}", schema)


def export_facts():
    for name in bezzel.__all__:
        exported = getattr(bezzel, name)
        yield from (f"export {name} is a {ancestor.__name__}" for ancestor in exported.__mro__)
        for field in dataclasses.fields(exported) if dataclasses.is_dataclass(exported) else ():
            yield f"export {name}.{field.name} is {type_text(field.type)}"
        for attribute, member in members_of(exported).items():
            is_public = not attribute.startswith("_") or attribute in ("__init__", "__enter__")
            if is_public and inspect.isfunction(member):
                yield from call_facts(f"export {name}.{attribute}", inspect.signature(member))
            elif is_public:
                yield f"export {name}.{attribute} is {member if isinstance(member, str) else type(member).__name__}"


def members_of(exported):
    """With those that it inherits from Bezzel's own classes, as a caller cannot tell them apart."""
    ours = [ancestor for ancestor in reversed(exported.__mro__) if ancestor.__module__.startswith("bezzel.")]
    return {name: member for ancestor in ours for name, member in vars(ancestor).items()}


def call_facts(subject, signature):
    parameters = list(signature.parameters.values())
    named = [each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    yield f"{subject} requires {[each.name for each in named if each.default is each.empty]}"
    yield f"{subject} returns {type_text(signature.return_annotation)}"
    for place, parameter in enumerate(parameters[1:]):
        where = f"at {place}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else parameter.kind.name.lower()
        yield f"{subject} takes {parameter.name} ({where}) as {type_text(parameter.annotation)}"


def type_text(annotation):
    """Without module names, which are internal, and however this Python spells a union or a quoted name."""
    text = re.sub(r"(\w+\.)+|[\"']", "", inspect.formatannotation(annotation))
    return re.sub(r"^Optional\[(.*)\]$", r"\1 | None", text)


def metric_facts():
    with tempfile.TemporaryDirectory() as folder:
        client = open_client(folder)
        client.get("/healthz")
        exposition = client.get("/metrics").text
        client.context.database.close()
    return [f"metric {name} is a {kind}" for name, kind in re.findall(r"# TYPE (\w+) (\w+)", exposition)]


if __name__ == "__main__":
    configure_logs("error")
    print("\n".join(sorted(interface())))
