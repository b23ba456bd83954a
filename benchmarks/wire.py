"""The leanest Socket.IO client there can be, so that a timing is the server's and not its own."""

from typing import Any

import msgspec
import websocket


class Wire:
    def __init__(self, url: str, token: str = "") -> None:
        address = f"{url.replace('http', 'ws')}/socket.io/?EIO=4&transport=websocket"
        self.socket = websocket.create_connection(
            address, timeout=90, suppress_origin=True, skip_utf8_validation=True
        )
        self.socket.recv()
        self.socket.send("40" + msgspec.json.encode({"token": token}).decode())
        if not str(reply := self.socket.recv()).startswith("40"):
            raise ConnectionError(reply)
        self._sent = 0

    def send(self, event: str, message: object) -> int:
        """Returns the number that its ack will carry."""
        self._sent += 1
        self.socket.send(f"42{self._sent}{msgspec.json.encode([event, message]).decode()}")
        return self._sent

    def receive(self) -> tuple[int, Any]:
        """One frame: the number and content of an ack, or (0, a push), or (0, None) for a ping."""
        frame = str(self.socket.recv())
        if frame == "2":
            self.socket.send("3")
            return 0, None
        if (start := frame.find("[")) < 0:
            raise ConnectionError("the server closed the socket")
        return int(frame[2:start] or 0), (msgspec.json.decode(frame[start:]) or [None])[-1]

    def call(self, event: str, message: object) -> Any:
        wanted = self.send(event, message)
        while (received := self.receive())[0] != wanted:
            pass
        if received[1] and "error" in received[1]:
            raise RuntimeError(received[1])
        return received[1]
