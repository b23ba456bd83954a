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

POLL_SECONDS = 0.25
TRUST_SECONDS = 5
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

    copies = store_copies(database, open_blobs(database), user, imported)
    copying = next(copies, 0)

    def left() -> int:
        return copying + photos.count_pending(database, user=user, library=True)

    def see_through(queues: Queues, patience: float) -> bool:
        """False if nothing was finished for that many seconds."""
        nonlocal copying
        last, moved = total, time.monotonic()
        while now := left():
            on_progress(max(0, total - now), total)
            if now != last:
                last, moved = now, time.monotonic()
            elif time.monotonic() - moved > patience:
                return False
            with suppress(RedisError):  # Either it comes back, or patience runs out.
                if copying or queues.background.count <= backlog.BACKGROUND_JOBS // 2:
                    backlog.feed(database, queues)
            if copying:
                copying = next(copies, 0)
            else:
                time.sleep(POLL_SECONDS)
        on_progress(total, total)
        return True

    if not (total := left()):
        return
    # How many workers a running server has is its operator's choice. But those that Redis lists
    # may have been killed, or be stopped meanwhile.
    if _has_workers(theirs := Queues(redis_url(settings))) and see_through(theirs, TRUST_SECONDS):
        return
    model.prepare(settings)
    workers = min(os.cpu_count() or 1, MOST_WORKERS, 1 + left() // PHOTOS_WORTH_A_WORKER)
    with crew.running(settings, workers) as queues:
        if not see_through(queues, PATIENCE_SECONDS):
            raise Unavailable(
                f"no worker has finished a photo for {PATIENCE_SECONDS} s, and {left():,} are "
                "waiting. Their tags are stored; `tagahead doctor` looks for the cause"
            )


def _has_workers(queues: Queues) -> bool:
    with suppress(RedisError):
        return Worker.count(queue=queues.background) > 0
    return False
