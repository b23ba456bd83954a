"""What a person waits for and what the machine gives up: starting, uploading, and resting.

Each time is a median. The server starts on an empty home with the model on disk. An upload is a
12 MP JPEG that no cache knows, timed from its first byte until the status says ``ready``. Memory is
the resident size of the server, its worker and Redis after those uploads, with shared pages counted
in each; the processor's share is theirs over ten idle seconds.
"""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import owners
from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure, milliseconds
from benchmarks.wire import Wire
from tagahead.encoder import model
from tagahead.settings import Settings
from tests.client import Client
from tests.live import TAGAHEAD, Server

REPEATS = 5
IDLE_SECONDS = 10


def start_to_answer(home: Path) -> float:
    server = Server(home)
    started = time.perf_counter()
    with server:
        assert Wire(server.url, server.token).call("suggest", {"prefix": "s"})["suggestions"]
        return time.perf_counter() - started


def command(*args: str) -> float:
    once = partial(subprocess.run, [*TAGAHEAD, *args], check=True, capture_output=True)
    return median(milliseconds(once) for _ in range(REPEATS)) / 1000


def upload(client: Client, wire: Wire, photo: bytes) -> None:
    wire.send("open", {"photo": client.upload(photo)})
    while (state := (wire.receive()[1] or {}).get("state")) != "ready":
        assert state != "failed"


def run() -> list[Figure]:
    model.prepare(Settings.from_env())
    with tempfile.TemporaryDirectory() as scratch:
        start = median(start_to_answer(Path(scratch, str(each))) for each in range(REPEATS))
        with Server(Path(scratch, "home")) as server, Client(server) as client:
            photo, wire = phone_jpeg(), Wire(server.url, server.token)
            uploads = [
                milliseconds(partial(upload, client, wire, owners.unseen(photo))) / 1000
                for _ in range(2 * REPEATS)
            ]
            client.call("accept", session=client.open(), tag="a word that the pack lacks")
            time.sleep(3)
            family = [psutil.Process(server.process.pid), *server.children()]
            before = sum(sum(each.cpu_times()[:2]) for each in family)
            time.sleep(IDLE_SECONDS)
            busy = sum(sum(each.cpu_times()[:2]) for each in family) - before
            memory = sum(each.memory_info().rss for each in family)
    return [
        Figure("Start to first answer", start, "s", target="≤ 2 s"),
        Figure("Upload of a 12 MP JPEG to its suggestions", median(uploads), "s", target="≤ 0.5 s"),
        Figure("Memory at rest: server, worker, Redis", memory / 2**20, "MiB", target="≤ 700 MiB"),
        Figure("Processor at rest", 100 * busy / IDLE_SECONDS, "% of a core", target="< 2%"),
        Figure("`suggest --tags`", command("suggest", "--tags", "beach"), "s", target="≤ 1 s"),
        Figure("`--help`", command("--help"), "s", target="≤ 0.3 s"),
    ]
