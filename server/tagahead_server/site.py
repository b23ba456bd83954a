"""What is served without a token: the page, its samples, health, metrics and the API's document."""

import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from flask import Flask, Response, request, send_from_directory
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from redis import RedisError

from tagahead.errors import Forbidden, TagaheadError
from tagahead.store import photos, tokens
from tagahead.store.database import LOCAL_USER
from tagahead_server import accounts, built, openapi
from tagahead_server.api import json_response
from tagahead_server.gate import Gate
from tagahead_server.people import People
from tagahead_server.routes import PREFIX, Route
from tagahead_server.services import Services
from tagahead_server.threads import Line, offload


def register(app: Flask, people: People, gate: Gate, routes: list[Route]) -> None:
    services, pairing = people.services, Line()
    document = cache(lambda: openapi.document(routes))
    everyone = people.by_user.values()
    services.metrics.users.set_function(lambda: len(everyone))
    services.metrics.sessions.set_function(lambda: sum(len(each.sessions) for each in everyone))

    @app.get("/")
    @app.get("/page/<path:name>")
    def page(name: str = "index.html") -> Response:
        return send_from_directory(built.folder("page"), name)

    @app.get("/healthz")
    def health() -> Response:
        return json_response({"status": "ok", "model": services.feeder.model.state})

    @app.get("/metrics")
    def metrics() -> Response:
        offload(_measure_backlog, services)
        return Response(
            generate_latest(services.metrics.registry), content_type=CONTENT_TYPE_LATEST
        )

    @app.get("/openapi.json")
    @app.get(f"{PREFIX}/openapi.json")
    def api_document() -> Response:
        return json_response(document())

    @app.get(f"{PREFIX}/setup")
    def setup() -> Response:
        if not gate.is_own_page_here(request.environ):
            raise Forbidden("only the page on the server's own machine is given a token")
        ports = (int(request.environ[name]) for name in ("REMOTE_PORT", "SERVER_PORT"))
        if not offload(accounts.is_own, request.environ["REMOTE_ADDR"], *ports):
            raise Forbidden("only the account that runs the server is given a token")
        with pairing.turn():
            token = offload(_page_token, services)
        return json_response({"token": token, "extension_folder": str(built.BUILT / "chromium")})

    @app.get(f"{PREFIX}/samples")
    def samples() -> Response:
        return json_response(sorted(path.name for path in _samples().glob("*.jpg")))

    @app.get(f"{PREFIX}/samples/<name>.jpg")
    def sample(name: str) -> Response:
        return send_from_directory(_samples(), f"{name}.jpg")


def _page_token(services: Services) -> str:
    """The local user's token for the page, kept in a private file so that it stays the same."""
    file = services.settings.home / "page-token"
    with suppress(FileNotFoundError):
        if tokens.holder(services.database, token := file.read_text("latin-1")) == LOCAL_USER:
            return token
    token = tokens.create(services.database, LOCAL_USER)
    with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as private:
        private.write(token)
    return token


def _measure_backlog(services: Services) -> None:
    with suppress(TagaheadError):
        services.metrics.pending.set(photos.count_pending(services.database))
    with suppress(RedisError):
        for queue in services.queues.all:
            services.metrics.queued.labels(queue.name.removeprefix("tagahead-")).set(queue.count)


def _samples() -> Path:
    """scikit-learn's two sample photos, found without importing it."""
    spec = find_spec("sklearn")
    assert spec and spec.origin
    return Path(spec.origin).parent / "datasets" / "images"
