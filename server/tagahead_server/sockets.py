"""The Socket.IO side: who is connected, and from each event to its route."""

import time
from typing import Any

import msgspec
from flask import Flask
from flask_socketio import ConnectionRefusedError, SocketIO
from socketio import packet

from tagahead.errors import BadInput, RateLimited, TooLarge, Unauthorized
from tagahead.store import tokens
from tagahead_server import quotas
from tagahead_server.people import People
from tagahead_server.person import Person
from tagahead_server.pushes import Pushes
from tagahead_server.routes import Call, Route, failure, parse_json
from tagahead_server.session import Session


class Json:
    """msgspec where Socket.IO expects the ``json`` module, so replies go out as Structs."""

    @staticmethod
    def dumps(data: object, **_: object) -> str:
        return msgspec.json.encode(data).decode()

    @staticmethod
    def loads(text: str) -> object:
        try:
            if len(text) > quotas.MESSAGE_BYTES:
                raise TooLarge(f"a message can have at most {quotas.MESSAGE_BYTES:,} bytes")
            return parse_json(text)
        except (TooLarge, msgspec.DecodeError, ValueError, RecursionError) as error:
            return ["", error]


class Packet(packet.Packet):
    """An event that can't be read still reaches a handler, and so gets its reply."""

    json: Any = Json
    data: Any
    uses_binary_events = False

    def decode(self, encoded_packet: Any) -> int:
        attachments = super().decode(encoded_packet)
        if self.packet_type in (packet.EVENT, packet.BINARY_EVENT):
            name = self.data[0] if isinstance(self.data, list) and self.data else None
            if not isinstance(name, str) or name in ("connect", "disconnect", "*"):
                self.data = ["", BadInput("an event starts with its name")]
        return attachments


class Sockets:
    def __init__(self, app: Flask, people: People, routes: list[Route]) -> None:
        self.people = people
        self.metrics = people.services.metrics
        self.server = SocketIO(
            app,
            async_mode="gevent",
            cors_allowed_origins=[],  # The gate has seen to origins.
            max_http_buffer_size=quotas.SOCKET_FRAME_BYTES,
            serializer=Packet,
        ).server
        self.pushes = Pushes(people.services, self._emit)
        self._calls: dict[str, Call] = {}
        self._digests: dict[str, str] = {}
        self._events = {
            route.event: (route, self.metrics.requests.labels(route.handler.__name__))
            for route in routes
            if route.event
        }
        # On the server itself: no handler needs the Flask request context, which is slow to make.
        self.server.on("connect", self._connect)
        self.server.on("disconnect", self._disconnect)
        self.server.on("*", self._event)
        _bound_frames(self.server.eio)
        self.metrics.sockets.set_function(lambda: len(self._calls))
        people.watchers += [self._close_revoked, self.pushes.after_change]

    def _connect(self, sid: str, _environ: object, auth: object = None) -> None:
        token = auth.get("token") if isinstance(auth, dict) else None
        try:
            person = self.people.authenticate(token)
            if len(person.sockets) >= quotas.SOCKETS:
                raise RateLimited(f"you have {quotas.SOCKETS} sockets open already")
        except Exception as error:
            problem = failure(error, self.metrics).error
            raise ConnectionRefusedError(problem.message, problem) from None
        person.sockets.add(sid)
        self._calls[sid] = Call(person, self.pushes, sid)
        self._digests[sid] = tokens.digest(str(token))

    def _disconnect(self, sid: str, _reason: object = None) -> None:
        if call := self._calls.pop(sid, None):
            del self._digests[sid]
            call.person.sockets.discard(sid)
            call.person.seen = time.monotonic()
            for session in call.person.sessions.values():
                session.listeners.discard(sid)

    def _event(self, name: str, sid: str, data: object = None, *_: object) -> object:
        started = time.perf_counter()
        if (call := self._calls.get(sid)) is None:
            return failure(Unauthorized("the socket is closed"), self.metrics)
        try:
            call.person.rates.requests.spend()
            if isinstance(data, Exception):
                raise data
            if name not in self._events:
                raise BadInput(f"there is no such event; there are {', '.join(self._events)}")
            route, seconds = self._events[name]
            body = msgspec.convert({} if data is None else data, route.hints["body"])
            reply = route.handler(call, body)
        except Exception as error:
            return failure(error, self.metrics)
        seconds.observe(time.perf_counter() - started)
        return reply

    def _emit(self, event: str, message: object, sid: str) -> None:
        self.server.emit(event, message, to=sid)

    def _close_revoked(self, person: Person, _touched: list[Session]) -> None:
        for sid in [sid for sid in person.sockets if self._digests[sid] not in person.tokens]:
            self.server.disconnect(sid)
            self._disconnect(sid)


def _bound_frames(engine: Any) -> None:
    """Engine.IO checks a message's size only once all of it is in memory; this stops it early."""

    class Bounded(engine._async["websocket"]):  # type: ignore[name-defined]
        def __init__(self, *args: Any) -> None:
            super().__init__(*args)
            self.server_args["max_message_size"] = quotas.SOCKET_FRAME_BYTES

    engine._async = {**engine._async, "websocket": Bounded}
