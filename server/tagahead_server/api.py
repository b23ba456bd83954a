"""The HTTP side: from each request to its route, and from each error to a ``Failure``."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from io import BytesIO
from typing import Any

import msgspec
from flask import Flask, Response, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tagahead import limits
from tagahead.errors import TooLarge
from tagahead_server import quotas
from tagahead_server.messages import Failure, Problem
from tagahead_server.people import People
from tagahead_server.pushes import Pushes
from tagahead_server.routes import STATUSES, Call, File, Route, failure, parse_json


def register(app: Flask, people: People, pushes: Pushes, routes: list[Route]) -> None:
    for route in routes:
        view = _view(route, people, pushes)
        app.add_url_rule(route.path, f"{route.method} {route.path}", view, methods=[route.method])

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> Response:
        if isinstance(error, HTTPException):
            codes = {status: code for code, status in STATUSES.items()}
            problem = Problem(codes.get(error.code or 0, "bad_input"), error.description or "")
            response = json_response(Failure(problem), error.code or 500)
            if allowed := getattr(error, "valid_methods", None):
                response.allow.update(allowed)
            return response
        return failure_response(failure(error, people.services.metrics))


def json_response(message: object, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(msgspec.json.encode(message), status, headers, "application/json")


def failure_response(failed: Failure) -> Response:
    response = json_response(failed, STATUSES.get(failed.error.code, 500))
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if response.status_code in (429, 503):
        response.headers["Retry-After"] = "1"
    return response


def _view(route: Route, people: People, pushes: Pushes) -> Callable[..., Response]:
    seconds = people.services.metrics.requests.labels(route.handler.__name__)

    def view(**parts: str) -> Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        person = people.authenticate(token.strip() if scheme.lower() == "bearer" else None)
        person.rates.requests.spend()
        # An event's own work is in line already; this keeps the rest from taking every thread.
        with nullcontext() if route.event else person.http_slots, seconds.time():
            reply = route.handler(Call(person, pushes), **_arguments(route, parts))
        if route.method == "POST" and not route.event:
            person.catch_up()
        return _file_response(reply) if isinstance(reply, File) else json_response(reply)

    return view


def _arguments(route: Route, parts: dict[str, str]) -> dict[str, Any]:
    hints = route.hints
    arguments = {name: msgspec.convert(parts[name], hints[name]) for name in parts}
    if "query" in hints:
        arguments["query"] = _query(hints["query"])
    if hints.get("body") is bytes:
        arguments["body"] = _body("a photo", limits.PHOTO_BYTES)
    elif "body" in hints:
        text = _body("a message", quotas.MESSAGE_BYTES) or b"{}"
        arguments["body"] = msgspec.convert(parse_json(text), hints["body"])
    return arguments


def _query(kind: Any) -> Any:
    """A value is text where its field takes that text, and else a number, ``true`` or ``false``."""
    values: dict[str, object] = {**request.args.to_dict()}
    for field in msgspec.structs.fields(kind):
        if (text := request.args.get(field.name)) is not None:
            try:
                msgspec.convert(text, field.type)
            except msgspec.ValidationError:
                with suppress(msgspec.DecodeError):
                    if isinstance(value := parse_json(text), int | float):
                        values[field.name] = value
    return msgspec.convert(values, kind)


def _body(what: str, most: int) -> bytes:
    # One byte more, because Werkzeug cuts a chunked body at the limit without a word.
    request.max_content_length = most + 1
    try:
        if len(data := request.get_data(cache=False)) <= most:
            return data
    except RequestEntityTooLarge:
        pass
    raise TooLarge(f"{what} can have at most {most >> 20} MiB")


def _file_response(file: File) -> Response:
    response = send_file(
        BytesIO(file.data),
        file.mimetype,
        as_attachment=file.download_name is not None,
        download_name=file.download_name,
        conditional=False,
    )
    kept = f"private, max-age={file.cache_seconds}"
    response.headers["Cache-Control"] = kept if file.cache_seconds else "no-store"
    response.vary.add("Authorization")
    return response
