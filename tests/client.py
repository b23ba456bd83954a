"""A client of a live server, on the socket and over HTTP, as any program would write one."""

from collections.abc import Sequence
from typing import Any, Self

import requests
import socketio

from tests.live import PATIENCE, Server, until


class Client:
    """``heard`` holds each pushed (event, message) in order."""

    def __init__(
        self,
        server: Server,
        token: str | None = None,
        origin: str = "",
        transports: Sequence[str] = ("websocket",),
    ) -> None:
        self.url = server.url
        self.token = token or server.token
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        self.heard: list[tuple[str, Any]] = []
        self.socket = socketio.Client(
            reconnection=False,
            websocket_extra_options={"origin": origin, "suppress_origin": not origin},
        )
        self.socket.on("*", lambda event, message: self.heard.append((event, message)))
        self.socket.connect(
            self.url, auth={"token": self.token}, transports=transports, wait_timeout=PATIENCE
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.disconnect()
        self.http.close()

    def send(self, event: str, message: object = None) -> Any:
        """The ack, which may be a failure."""
        return self.socket.call(event, message, timeout=PATIENCE)

    def call(self, event: str, **fields: object) -> Any:
        ack = self.send(event, fields)
        assert "error" not in ack, ack
        return ack

    def open(self, **fields: object) -> str:
        return self.call("open", **fields)["session"]

    def tags(self, **fields: object) -> list[str]:
        return [each["tag"] for each in self.call("suggest", **fields)["suggestions"]]

    def post(self, path: str, **options: Any) -> requests.Response:
        return self.http.post(f"{self.url}/api/v1/{path}", timeout=PATIENCE, **options)

    def upload(self, photo: bytes, **query: str) -> str:
        response = self.post("photos", data=photo, params=query)
        assert response.ok, response.text
        return response.json()["id"]

    def pushed(self, event: str, session: str, **fields: object) -> list[Any]:
        wanted = {"session": session, **fields}.items()
        return [each for name, each in self.heard if name == event and wanted <= each.items()]

    def outcome(self, session: str, seconds: float = PATIENCE) -> Any:
        """The status that is pushed once the session's photo is analysed, or has failed."""

        def ended() -> list[Any]:
            statuses = self.pushed("status", session)
            return [status for status in statuses if status["state"] in ("ready", "failed")]

        return until(ended, seconds)[-1]
