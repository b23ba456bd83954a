"""The event loop answers keystrokes; all that can block goes to a thread.

Nothing is monkey-patched, so these are real threads, and libraries run in them as they stand.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

import gevent
from gevent.event import Event

from tagahead.errors import RateLimited
from tagahead_server import quotas

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 16
SLICE_SECONDS = 0.003


def offload(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """``work(...)`` in a thread, while the loop goes on."""

    def outcome() -> tuple[Any, Exception | None]:
        try:
            return work(*args, **kwargs), None
        except Exception as error:  # gevent would print it, although the caller handles it.
            return None, error

    result, error = gevent.get_hub().threadpool.apply(outcome)
    if error is not None:
        raise error
    return result


class Line:
    """Greenlets take their turns strictly in the order in which they asked."""

    def __init__(self) -> None:
        self.length = 0
        self._last: Event | None = None

    @contextmanager
    def turn(self, longest: float = math.inf) -> Iterator[None]:
        if self.length >= longest:
            raise RateLimited(f"{longest} requests of yours are waiting already")
        before, self._last = self._last, (mine := Event())
        self.length += 1
        try:
            if before is not None:
                before.wait()
            yield
        finally:
            self.length -= 1
            mine.set()


class Share:
    """One user's share of the event loop: after each slice of work, everyone else gets a turn."""

    def __init__(self) -> None:
        self._line = Line()
        self._seconds = 0.0

    def run(self, work: Callable[[], T]) -> T:
        with self._line.turn(quotas.WAITING_KEYS):
            if self._seconds > SLICE_SECONDS:
                self._seconds = 0
                give_way()
            started = time.perf_counter()
            try:
                return work()
            finally:
                self._seconds += time.perf_counter() - started


def give_way() -> None:
    gevent.sleep(1e-6)  # With no delay at all, gevent wouldn't look at the sockets.
