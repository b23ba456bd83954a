"""The second half of an import: the pixels go through the background queue."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from redis import RedisError
from rq import Worker

from tagahead.encoder import model
from tagahead.errors import Unavailable
from tagahead.library.previews import store_copies
from tagahead.settings import Settings
from tagahead.store import photos
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead_worker import backlog, crew
from tagahead_worker.broker import redis_url
from tagahead_worker.queues import Queues

POLL_SECONDS = 0.15
PATIENCE_SECONDS = 240
"""Longer than a worker's three tries at a photo that hangs the decoder."""
PHOTOS_WORTH_A_WORKER = 20
MOST_WORKERS = 8


def analyse_library(
    settings: Settings,
    database: Database,
    user: str,
    imported: set[str],
    on_progress: Callable[[int, int], None],
) -> None:
    """Returns once none of the user's library photos waits for a worker.

    ``on_progress`` hears how many are done, and of how many. Copies that workers need are made
    only of the ``imported`` photos, whose files are known to be within reach.
    """

    def pending() -> int:
        return photos.count_pending(database, user=user, library=True)

    copies = store_copies(database, open_blobs(database), user, imported)
    copying = next(copies, 0)
    if not (total := copying + pending()):
        return
    workers = _workers_to_start(settings, total)
    if workers:
        model.prepare(settings)
    with crew.running(settings, workers) as queues:
        last, moved = total, time.monotonic()
        while left := copying + pending():
            on_progress(max(0, total - left), total)
            with suppress(RedisError):  # Either it comes back, or patience runs out.
                backlog.feed(database, queues)
                if left != last or queues.model().state == "downloading":
                    last, moved = left, time.monotonic()
            if time.monotonic() - moved > PATIENCE_SECONDS:
                raise Unavailable(
                    f"no worker has finished a photo for {PATIENCE_SECONDS} s, and {left:,} are "
                    "waiting. Their tags are stored; `tagahead doctor` looks for the cause"
                )
            if copying:
                copying = next(copies, 0)
            else:
                time.sleep(POLL_SECONDS)
    on_progress(total, total)


def _workers_to_start(settings: Settings, photo_count: int) -> int:
    """None if a server's workers are running, whose number is its operator's choice."""
    with suppress(RedisError):
        queues = Queues(redis_url(settings))
        if Worker.count(queue=queues.background):
            return 0
    return min(os.cpu_count() or 1, MOST_WORKERS, 1 + photo_count // PHOTOS_WORTH_A_WORKER)
