"""Puts the server together, and runs it on gevent."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gevent
import gevent.socket
from flask import Flask
from gevent.event import Event
from gevent.pywsgi import WSGIHandler, WSGIServer

from tagahead.settings import Settings
from tagahead.store.database import LOCAL_USER
from tagahead_server import api, conversation, library_api, quotas, site, threads
from tagahead_server.gate import Gate
from tagahead_server.people import People
from tagahead_server.services import Services
from tagahead_server.sockets import Sockets
from tagahead_server.watch import Watch, repeat

ROUTES = [*conversation.routes, *library_api.routes]
FULL_COLLECTION_SECONDS = 180


def create_app(settings: Settings, gate: Gate) -> Flask:
    """The app, with its background work started on this thread's event loop."""
    app = Flask(__name__, static_folder=None)
    gevent.get_hub().threadpool.maxsize = threads.THREADS
    people = People(Services(settings))
    sockets = Sockets(app, people, ROUTES)
    api.register(app, people, sockets.pushes, ROUTES)
    site.register(app, people, gate, ROUTES)
    app.wsgi_app = gate.around(app.wsgi_app)  # type: ignore[method-assign]
    watch = Watch(people, sockets.pushes)
    watch.start()
    watch.follow(people.get(LOCAL_USER))
    return app


class Handler(WSGIHandler):
    def handle(self) -> None:
        # Without this, the second of two messages in a row waits 40 ms for an ACK.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(quotas.SILENT_SECONDS)
        with suppress(TimeoutError):
            super().handle()

    def run_application(self) -> None:
        # After a WebSocket has ended, no further request can follow on its connection.
        if "HTTP_UPGRADE" in self.environ:
            self.close_connection = True
        super().run_application()

    def log_error(self, *_: Any) -> None:
        """A request that isn't HTTP gets its 400; logging it could put a token in the log."""


def serve(app: Flask, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until SIGINT or SIGTERM."""
    _tame_collector()
    # A busy thread gives the interpreter back to the event loop this soon.
    sys.setswitchinterval(0.0005)
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, stop.set)
    cooperative = gevent.socket.socket(fileno=listener.detach())
    server = WSGIServer(cooperative, app, handler_class=Handler, log=None)
    server.start()
    on_ready()
    stop.wait()
    server.close()


def _tame_collector() -> None:
    """A full collection stops the loop for a quarter of a second with a thousand sockets open.

    So it skips all that is loaded by now, and runs by the clock; left to itself, it would run
    several times a minute under load. Young objects are still collected as usual.
    """
    gc.freeze()
    gc.set_threshold(700, 10, 2**30)
    gc.enable()
    gevent.spawn(repeat, gc.collect, FULL_COLLECTION_SECONDS)
