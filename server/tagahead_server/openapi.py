"""The OpenAPI document, made from the routes' type hints."""

import inspect
import re
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from tagahead_server.messages import Failure
from tagahead_server.routes import STATUSES, File, Route

PATH_PART = re.compile(r"<(\w+)>")
BINARY = {"schema": {"type": "string", "format": "binary"}}


def document(routes: list[Route]) -> dict[str, Any]:
    hints = (hint for route in routes for name, hint in route.hints.items() if name != "call")
    types = list(dict.fromkeys([Failure, *(hint for hint in hints if hint not in (bytes, File))]))
    found, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(types, found, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        path = paths.setdefault(PATH_PART.sub(r"{\1}", route.path), {})
        path[route.method.lower()] = _operation(route, schemas, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "tagahead", "version": version("tagahead")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    def content(hint: Any, binary: str = "*/*") -> dict[str, Any]:
        if hint in (bytes, File):
            return {binary: BINARY}
        return {"application/json": {"schema": schemas[hint]}}

    hints = route.hints
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": schemas[hints[name]]}
        for name in PATH_PART.findall(route.path)
    ]
    if "query" in hints:
        query = components[schemas[hints["query"]]["$ref"].rpartition("/")[2]]
        parameters += [
            {
                "name": name,
                "in": "query",
                "required": name in query["required"],
                "schema": _given(of),
            }
            for name, of in query["properties"].items()
        ]
    responses = {"200": {"description": "OK", "content": content(hints["return"])}}
    for status in STATUSES.values():
        responses[str(status)] = {
            "description": HTTPStatus(status).phrase,
            "content": content(Failure),
        }
    operation = {
        "operationId": route.handler.__name__,
        "description": inspect.getdoc(route.handler) or "",
        "parameters": parameters,
        "responses": responses,
    }
    if "body" in hints:
        body = hints["body"]
        needed = body is bytes or any(field.required for field in msgspec.structs.fields(body))
        operation["requestBody"] = {"required": needed, "content": content(body, "image/*")}
    return operation


def _given(schema: dict[str, Any]) -> dict[str, Any]:
    """A query string has no null: a parameter is given, or left out."""
    if "anyOf" not in schema:
        return schema
    return {"anyOf": [option for option in schema["anyOf"] if option != {"type": "null"}]}
