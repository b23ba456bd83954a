"""1,000 open sessions, 100 of them typing five keys a second, while a worker analyses photos.

``python -m benchmarks.load SECONDS`` sets the duration. It runs on loopback against a server of
its own. 200 users have 200 photos of history and five sockets each. A typist spells out common
tags, and accepts one after every 25 keys. After 10 tags they move on to a new session. Two
unseen 12 MP photos are uploaded a second. Keys are sent by the clock, whether or not the last was
answered, and timed from when they were due. Memory is the server's resident size, from a fifth of
the way in to the end.
"""

import heapq
import resource
import selectors
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks import owners
from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure
from benchmarks.wire import Wire
from tagahead.pack import Pack
from tagahead.settings import STARTER_PACK
from tests.client import Client
from tests.live import Server

USERS, SOCKETS_A_USER, TYPISTS, HISTORY = 200, 5, 100, 200
KEY_SECONDS, KEYS_A_TAG, TAGS_A_PHOTO, UPLOAD_SECONDS = 0.2, 25, 10, 0.5
LONGEST_SECONDS = 3600
GRACE_SECONDS = 5


@dataclass(eq=False)
class Tagger:
    """``waiting`` holds the event and due time of each request that has no ack yet."""

    wire: Wire
    session: str
    waiting: dict[int, tuple[str, float]] = field(default_factory=dict)

    def send(self, event: str, due: float, **fields: object) -> None:
        self.waiting[self.wire.send(event, fields)] = event, due

    def typing(self, tags: list[str], seed: int) -> Iterator[list[tuple[str, dict[str, Any]]]]:
        """The requests of each key."""
        random = np.random.default_rng(seed)
        keys = int(random.integers(KEYS_A_TAG * TAGS_A_PHOTO))
        while tag := tags[random.integers(len(tags))]:
            for letters in range(1, len(tag) + 1):
                keys += 1
                requests = [("suggest", {"session": self.session, "prefix": tag[:letters]})]
                if keys % KEYS_A_TAG == 0:
                    requests.append(("accept", {"session": self.session, "tag": tag}))
                if keys % (KEYS_A_TAG * TAGS_A_PHOTO) == 0:
                    requests += [("close", {"session": self.session}), ("open", {})]
                yield requests


def upload_until(stop: threading.Event, client: Client, photo: bytes) -> int:
    """Returns how many photos were analysed."""
    count = 0
    while not stop.wait(UPLOAD_SECONDS - time.time() % UPLOAD_SECONDS):
        session = client.open(photo=client.upload(owners.unseen(photo)))
        assert client.outcome(session)["state"] == "ready"
        client.call("close", session=session)
        client.heard.clear()
        count += 1
    return count


def connect(url: str, tokens: list[str]) -> selectors.BaseSelector:
    """Opens all the sessions; each key's data is its ``Tagger``."""
    selector = selectors.DefaultSelector()
    for token in np.repeat(tokens, SOCKETS_A_USER).tolist():
        wire = Wire(url, token)
        tagger = Tagger(wire, wire.call("open", {})["session"])
        selector.register(wire.socket, selectors.EVENT_READ, tagger)
        for ready, _ in selector.select(0):  # Pushes, and pings that must be answered.
            ready.data.wire.receive()
    return selector


def type_for(
    seconds: float, selector: selectors.BaseSelector, tags: list[str], server: psutil.Process
) -> tuple[dict[str, list[float]], int, list[float]]:
    """Milliseconds by event, the number of errors, and the server's MiB at each second."""
    taggers: list[Tagger] = [key.data for key in selector.get_map().values()]
    typists = taggers[:: len(taggers) // TYPISTS]
    scripts = [typist.typing(tags, seed) for seed, typist in enumerate(typists)]
    start = time.perf_counter()
    keys = [(start + KEY_SECONDS * number / TYPISTS, number) for number in range(TYPISTS)]
    times: dict[str, list[float]] = {"suggest": [], "accept": [], "open": [], "close": []}
    errors, memory = 0, list[float]()
    while (now := time.perf_counter()) < start + seconds + GRACE_SECONDS:
        while keys and keys[0][0] <= now:
            due, number = heapq.heappop(keys)
            for event, fields in next(scripts[number]):
                typists[number].send(event, due, **fields)
            if due < start + seconds:
                heapq.heappush(keys, (due + KEY_SECONDS, number))
        if len(memory) < min(now - start, seconds):
            memory.append(server.memory_info().rss / 2**20)
        for ready, _ in selector.select(keys[0][0] - now if keys else 0.1):
            number, reply = ready.data.wire.receive()
            if number:
                event, due = ready.data.waiting.pop(number)
                times[event].append(1000 * (time.perf_counter() - due))
                errors += "error" in reply
                if event == "open":
                    ready.data.session = reply.get("session")
    return times, errors + sum(len(tagger.waiting) for tagger in taggers), memory


def run(seconds: float = 30) -> list[Figure]:
    seconds = min(seconds, LONGEST_SECONDS)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    pack, stop = Pack.load(STARTER_PACK), threading.Event()
    tags = [pack.vocabulary.tags[id] for id in np.argsort(-pack.vocabulary.photos)[:2000]]
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home")) as server:
        tokens = [server.token_for(f"user {number}") for number in range(USERS)]
        for number in range(USERS):
            owners.give_history(server.database, f"user {number}", pack, HISTORY, number)
        selector = connect(server.url, tokens)
        process = psutil.Process(server.process.pid)
        with Client(server) as client, ThreadPoolExecutor() as pool:
            uploads = pool.submit(upload_until, stop, client, phone_jpeg())
            process.cpu_percent()
            try:
                times, errors, memory = type_for(seconds, selector, tags, process)
            finally:
                stop.set()
            busy = process.cpu_percent() * (seconds + GRACE_SECONDS) / seconds
            analysed = uploads.result()
    keys, accepts = (np.percentile(times[event], [50, 99]) for event in ("suggest", "accept"))
    load = f"Load for {seconds:.0f} s"
    return [
        Figure(
            f"{load}: errors in {sum(map(len, times.values())):,} requests", errors, "", target="0"
        ),
        Figure(f"{load}: keystroke, median", keys[0], "ms"),
        Figure(f"{load}: keystroke, 99th percentile", keys[1], "ms", target="< 50 ms"),
        Figure(f"{load}: accept, median", accepts[0], "ms"),
        Figure(f"{load}: accept, 99th percentile", accepts[1], "ms"),
        Figure(f"{load}: photos analysed", analysed, "photos"),
        Figure(f"{load}: the server's processor", busy, "% of a core"),
        Figure(
            f"{load}: memory, last and early", memory[-1], "MiB", memory[len(memory) // 5], "flat"
        ),
    ]


if __name__ == "__main__":
    print(*run(*map(float, sys.argv[1:2])), sep="\n")
