"""Deletes what has served its purpose. None of it is part of anyone's history."""

import time

import sqlalchemy as sql

from tagahead.store import photos
from tagahead.store.blobs import Blobs
from tagahead.store.database import Database
from tagahead.store.tables import photo_tags, sessions
from tagahead.store.tables import photos as photo_rows

DAY = 86_400
SESSION_DAYS = 30
UNANALYSED_DAYS = 1


def sweep(database: Database, blobs: Blobs) -> None:
    now = time.time()
    since = now - 2 * UNANALYSED_DAYS * DAY
    upload = ~photo_rows.c.library
    uploads = sql.select(photo_rows.c.user, photo_rows.c.id).where(upload)
    unfinished = photo_rows.c.state.in_(["copying", "pending"])
    overdue = photo_rows.c.added < now - UNANALYSED_DAYS * DAY
    # A worker deletes an upload's pixels itself, unless it is killed just before.
    finished = photo_rows.c.state.in_(["done", "failed"]) & (photo_rows.c.added > since)
    with database.read() as db:
        stuck = db.execute(uploads.where(unfinished, overdue)).all()
        spent = db.execute(uploads.where(finished)).all()
    for user, photo in stuck:
        photos.finish(database, user, {photo: "no worker analysed this photo within a day"})
    for user, photo in [*stuck, *spent]:
        blobs.delete(user, photo)

    long_ago = now - SESSION_DAYS * DAY
    tagged = sql.exists().where(photo_tags.c.photo == photo_rows.c.id)
    with database.write() as db:
        db.execute(sessions.delete().where(sessions.c.touched < long_ago))
        db.execute(photo_rows.delete().where(upload, photo_rows.c.added < long_ago, ~tagged))
