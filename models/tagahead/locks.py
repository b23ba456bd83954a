"""Turns between processes, for work that only one may do at a time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)


@contextmanager
def locked(path: Path, waiting: str) -> Iterator[None]:
    """Holds the lock file, and logs ``waiting`` if another process keeps it for over a second."""
    lock = FileLock(path)
    try:
        held = lock.acquire(timeout=1)
    except Timeout:
        log.info(waiting)
        held = lock.acquire()
    with held:
        yield
