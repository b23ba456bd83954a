"""Results by the digest of their input, in one SQLite file that processes share."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from tagahead.arrays import unit
from tagahead.facts import Floats
from tagahead.settings import Settings

T = TypeVar("T")
log = logging.getLogger(__name__)

_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Cache:
    """It holds no file open between calls. Trouble with the file costs only the time saved."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The values of those keys that are known."""
        query = "SELECT key, value FROM results WHERE key = ?"
        return self._use(lambda db: dict(r for k in keys for r in db.execute(query, (k,)))) or {}

    def put(self, values: Mapping[bytes, bytes]) -> None:
        self._use(lambda db: db.executemany("REPLACE INTO results VALUES (?, ?)", values.items()))

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute(_SCHEMA)
                return work(db)
        except (sqlite3.DatabaseError, OSError) as error:
            log.warning("going on without the cache in %s: %s", self.path, error)
            if getattr(error, "sqlite_errorname", None) in _DAMAGED:
                self.path.unlink(missing_ok=True)
            return None


def clear(settings: Settings) -> None:
    """Deletes the vectors of all photos and words seen so far. Workers may be running."""
    for kind in ("photos", "words"):
        for path in settings.cache.glob(f"{kind}-*.sqlite*"):
            path.unlink(missing_ok=True)


def packed(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(value: bytes) -> Floats:
    return unit(np.frombuffer(value, "<f2"))
