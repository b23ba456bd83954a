"""The event loop answers keystrokes; all that can block goes to a thread.

Nothing is monkey-patched, so these are real threads, and libraries run in them as they stand.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

import gevent
from gevent.event import Event

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 16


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
    def turn(self) -> Iterator[None]:
        before, self._last = self._last, (mine := Event())
        self.length += 1
        try:
            if before is not None:
                before.wait()
            yield
        finally:
            self.length -= 1
            mine.set()
