"""Keeps out the web pages that a person merely visits, from HTTP and from the socket alike.

Such a page gives itself away by its ``Origin``, or, if it has pointed its own name at this
machine (DNS rebinding), by ``Host``.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from werkzeug import Response

from tagahead.errors import Forbidden
from tagahead_server.api import failure_response
from tagahead_server.messages import Failure, Problem

Wsgi = Callable[..., Iterable[bytes]]

EXTENSIONS = ("chrome-extension://", "moz-extension://")
PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP", "HTTP_VIA")
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}
POLICY = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'"
ALWAYS = [
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Content-Security-Policy", POLICY),
    ("Vary", "Origin"),
]


@dataclass(frozen=True)
class Gate:
    """
    Attributes:
        bound: The address that the server listens on.
        hosts: Names that it goes by besides ``localhost`` and its addresses.
        origins: Pages elsewhere that may call it, with a token.
    """

    bound: str
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()

    def check(self, environ: dict[str, Any]) -> None:
        host = environ.get("HTTP_HOST", "").lower()
        if not self._is_ours(_name(host)):
            raise Forbidden("the server doesn't go by this host name; see `serve --allow-host`")
        origin = environ.get("HTTP_ORIGIN", "").lower()
        own = f"http://{host}", f"https://{host}"
        if origin and origin not in (*own, *self.origins) and not origin.startswith(EXTENSIONS):
            raise Forbidden(
                "pages of this origin may not call the server; see `serve --allow-origin`"
            )

    def is_own_page_here(self, environ: dict[str, Any]) -> bool:
        """Whether the request comes from our own page, in a browser on this very machine."""
        return (
            _is_loopback(self.bound)
            and not self.hosts
            and _is_loopback(environ.get("REMOTE_ADDR", ""))
            and environ.get("HTTP_SEC_FETCH_SITE") == "same-origin"
            and not any(name.startswith(PROXY_HEADERS) for name in environ)
        )

    def around(self, app: Wsgi) -> Wsgi:
        def guarded(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
            try:
                self.check(environ)
            except Forbidden as error:
                refusal = failure_response(Failure(Problem(error.code, str(error))))
                return refusal(environ, start_response)
            added = ALWAYS
            if origin := environ.get("HTTP_ORIGIN"):
                added = [*ALWAYS, ("Access-Control-Allow-Origin", origin)]

            def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
                return start_response(status, [*headers, *added], *error)

            if origin and environ["REQUEST_METHOD"] == "OPTIONS":
                return Response(status=204, headers=PREFLIGHT)(environ, start)
            # Messages are short: compressing them would cost time, and memory for each socket.
            environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
            return app(environ, start)

        return guarded

    def _is_ours(self, name: str) -> bool:
        """An address can't be rebound, so any will do once the server is open to the network."""
        if _is_loopback(name) or name == self.bound or name in self.hosts:
            return True
        return not _is_loopback(self.bound) and _address(name) is not None


def _name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> Any:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
