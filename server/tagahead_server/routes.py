"""Requests, declared once by their type hints for HTTP, the socket and the OpenAPI document.

A handler takes a ``Call``, then any of: the path's parts by name; ``query``, a Struct; ``body``, a
Struct or ``bytes``. It returns a Struct, a list of them, or a ``File``. It runs on the event loop,
so it passes whatever can block to ``threads.offload``.
"""

import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_type_hints

import msgspec

from tagahead import errors
from tagahead.history import History
from tagahead_server.messages import Failure, Problem
from tagahead_server.metrics import Metrics
from tagahead_server.person import Person
from tagahead_server.pushes import Pushes
from tagahead_server.services import Services

log = logging.getLogger(__name__)

Handler = TypeVar("Handler", bound=Callable[..., Any])

PREFIX = "/api/v1"
STATUSES = {
    errors.BadInput.code: 400,
    errors.Unauthorized.code: 401,
    errors.Forbidden.code: 403,
    errors.NotFound.code: 404,
    errors.TooLarge.code: 413,
    errors.RateLimited.code: 429,
    errors.Unavailable.code: 503,
}


@dataclass(slots=True)
class Call:
    """Who is asking. ``socket`` is the id of their connection, or None over HTTP."""

    person: Person
    pushes: Pushes
    socket: str | None = None

    @property
    def user(self) -> str:
        return self.person.user

    @property
    def services(self) -> Services:
        return self.person.services

    def history(self) -> History:
        """As of now; for use on the event loop only."""
        self.person.catch_up()
        return self.person.history


@dataclass
class File:
    data: bytes
    mimetype: str
    download_name: str | None = None
    cache_seconds: int = 0


@dataclass
class Route:
    """``event`` is its name on the socket, if it can be called there too."""

    method: str
    path: str
    handler: Callable[..., Any]
    event: str | None = None
    hints: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.hints = get_type_hints(self.handler, include_extras=True)


class Routes(list[Route]):
    def get(self, path: str) -> Callable[[Handler], Handler]:
        return self._add("GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return self._add("POST", path)

    def event(self, name: str) -> Callable[[Handler], Handler]:
        """A socket event, and its twin ``POST /api/v1/<name>``."""
        return self._add("POST", f"/{name}", name)

    def _add(
        self, method: str, path: str, event: str | None = None
    ) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.append(Route(method, PREFIX + path, handler, event))
            return handler

        return add


def _number(text: str) -> float | int:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


parse_json = msgspec.json.Decoder(float_hook=_number).decode
"""As in JSON Schema, ``10.0`` is an integer."""


def failure(error: Exception, metrics: Metrics) -> Failure:
    """The reply to a request that raised. Only a fault of our own is logged."""
    if isinstance(error, errors.TagaheadError):
        problem = Problem(error.code, str(error))
    elif isinstance(error, msgspec.DecodeError | msgspec.ValidationError | UnicodeError):
        problem = Problem(errors.BadInput.code, f"the message is malformed: {error}")
    elif isinstance(error, RecursionError):
        problem = Problem(errors.BadInput.code, "the message is nested too deeply")
    else:
        # The place, but not the message, which could hold a tag.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("a request failed with %s\n%s", type(error).__name__, place)
        problem = Problem(errors.TagaheadError.code, f"the server failed ({type(error).__name__})")
    metrics.failures.labels(problem.code).inc()
    return Failure(problem)
