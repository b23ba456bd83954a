"""A keystroke's round trip over the socket, beside an empty event on bare Flask-SocketIO.

The session has an analysed photo and two tags, and its user 10,000 photos of history. The prefixes
are empty, one letter, or the start of a common tag with two letters swapped. The servers take
turns key by key, so that noise falls on all alike. Each is timed through python-socketio's client,
and again through a bare WebSocket, whose own cost is next to nothing.
"""

import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import socketio

from benchmarks import owners
from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure, milliseconds
from benchmarks.large_pack import large_pack
from benchmarks.wire import Wire
from tagahead.pack import Pack
from tagahead.settings import STARTER_PACK
from tagahead.store.database import LOCAL_USER
from tests.client import Client
from tests.live import Program, Server, free_port

HISTORY = 10_000
KEYS = 1000

Send = Callable[[str], object]


class Bare(Program):
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([sys.executable, "-m", "benchmarks.bare", self.port], folder / "bare.log")

    def is_up(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def prefixes(pack: Pack) -> dict[str, list[str]]:
    common = (pack.vocabulary.keys[id] for id in np.argsort(-pack.vocabulary.photos))
    swapped = (key[:2] + key[3] + key[2] + key[4:6] for key in common if len(key) > 5)
    return {
        "empty": [""] * KEYS,
        "one letter": list(islice(cycle(ascii_lowercase), KEYS)),
        "mistyped": list(islice(swapped, KEYS)),
    }


def typists(stack: ExitStack, home: Path, pack: Path) -> dict[str, Send]:
    """By client: a way to type into one session of a new server."""
    server = Server(home, args=["--pack", pack])
    owners.give_history(server.database, LOCAL_USER, Pack.load(pack), HISTORY)
    client = stack.enter_context(Client(stack.enter_context(server)))
    session = client.open(photo=client.upload(phone_jpeg()), tags=["lake", "travel"])
    assert client.outcome(session)["state"] == "ready"
    wire = Wire(server.url, server.token)
    return {
        "python-socketio": lambda prefix: client.call("suggest", session=session, prefix=prefix),
        "bare WebSocket": lambda prefix: wire.call(
            "suggest", {"session": session, "prefix": prefix}
        ),
    }


def run() -> list[Figure]:
    figures = []
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        large_pack(folder / "pack")
        starter = typists(stack, folder / "starter", STARTER_PACK)
        large = typists(stack, folder / "large", folder / "pack")
        bare, client = stack.enter_context(Bare(folder)), socketio.Client()
        client.connect(bare.url, transports=["websocket"])
        stack.callback(client.disconnect)
        wire = Wire(bare.url)
        empty: dict[str, Send] = {
            "python-socketio": lambda _: client.call("suggest", {}),
            "bare WebSocket": lambda _: wire.call("suggest", {}),
        }
        for kind, typed in prefixes(Pack.load(STARTER_PACK)).items():
            for name in empty:
                sends = empty[name], starter[name], large[name]
                times = [[milliseconds(partial(send, each)) for send in sends] for each in typed]
                median, slow = np.percentile(times, [50, 99], axis=0)
                work = f"Keystroke, {kind}, {name}"
                figures += [
                    Figure(f"{work}: median", median[1], "ms", median[0], "≤ 2×"),
                    Figure(f"{work}: 99th percentile", slow[1], "ms", slow[0], "≤ 4×"),
                    Figure(
                        f"{work}: 250,000 tags against the starter",
                        median[2],
                        "ms",
                        median[1],
                        "≤ 2×",
                    ),
                ]
    return figures
