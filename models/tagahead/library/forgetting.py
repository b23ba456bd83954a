"""Deletes all that is stored about a user."""

import sqlalchemy as sql

from tagahead.encoder import cache
from tagahead.errors import NotFound
from tagahead.settings import Settings
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead.store.tables import photos, users


def count_photos(database: Database, user: str) -> int:
    with database.read() as db:
        if not db.scalar(sql.select(users.c.name).filter_by(name=user)):
            raise NotFound(f"nothing is stored about a user named {user}")
        return db.scalar(sql.select(sql.func.count()).select_from(photos).filter_by(user=user)) or 0


def forget(settings: Settings, database: Database, user: str) -> None:
    """The caches go whole: they are kept by content, and don't say whose a photo or word was.

    The user's row goes last, with all that hangs on it, so that a second try finishes the job.
    """
    blobs = open_blobs(database)
    blobs.delete_all(user)
    cache.clear(settings)
    with database.write() as db:
        db.execute(users.delete().filter_by(name=user))
    blobs.delete_all(user)  # Whatever a running server stored meanwhile.
    if database.is_sqlite:
        with database.read() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
