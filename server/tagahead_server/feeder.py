"""Keeps the queues fed from the database, and notes what Redis says of the model."""

import logging
from collections.abc import Callable

from gevent.event import Event
from redis import RedisError

from tagahead.errors import TagaheadError
from tagahead.store.database import Database
from tagahead_server.metrics import Metrics
from tagahead_server.threads import offload
from tagahead_worker import backlog
from tagahead_worker.queues import ModelState, Queues

log = logging.getLogger(__name__)

ROUND_SECONDS = 1
ROUNDS_BEFORE_WARNING = 3


class Feeder:
    """The one greenlet that writes to Redis, so no request ever waits for it."""

    def __init__(self, database: Database, queues: Queues, metrics: Metrics) -> None:
        self.model = ModelState()
        self._database = database
        self._queues = queues
        self._metrics = metrics
        self._woken = Event()
        self._urgent: dict[str, str] = {}
        self._failures = 0

    def wake(self) -> None:
        self._woken.set()

    def hurry(self, user: str, photo: str) -> None:
        self._urgent[photo] = user
        self.wake()

    def round(self, new_words: Callable[[], dict[str, list[str]]]) -> None:
        """Waits to be woken, or for a second, then feeds once."""
        self._woken.wait(ROUND_SECONDS)
        self._woken.clear()
        urgent, self._urgent = self._urgent, {}
        try:
            self.model = offload(self._feed, urgent, new_words())
        except RedisError as error:
            self._metrics.up.labels("redis").set(0)
            self._failures += 1
            if self._failures == ROUNDS_BEFORE_WARNING:
                log.warning("Redis is away, so photos wait while typing goes on: %s", error)
        except TagaheadError:
            pass  # The watch on the database reports it.
        else:
            self._metrics.up.labels("redis").set(1)
            if self._failures >= ROUNDS_BEFORE_WARNING:
                log.info("Redis is back")
            self._failures = 0

    def _feed(self, urgent: dict[str, str], new_words: dict[str, list[str]]) -> ModelState:
        backlog.hurry(self._queues, urgent)
        backlog.feed(self._database, self._queues)
        backlog.ask_about_words(self._queues, new_words)
        return self._queues.model()
