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
    upload = ~photo_rows.c.library
    stuck = sql.select(photo_rows.c.user, photo_rows.c.id).where(
        upload, photo_rows.c.state == "pending", photo_rows.c.added < now - UNANALYSED_DAYS * DAY
    )
    with database.read() as db:
        overdue = db.execute(stuck).all()
    for user, photo in overdue:
        photos.finish(database, user, photo, None, "no worker analysed this photo within a day")

    # A worker deletes an upload's pixels itself, unless it is killed just before.
    lately = photo_rows.c.added > now - 2 * UNANALYSED_DAYS * DAY
    ended = sql.select(photo_rows.c.user, photo_rows.c.id).where(
        upload, lately, photo_rows.c.state.in_(["done", "failed"])
    )
    with database.read() as db:
        finished = db.execute(ended).all()
    for user, photo in [*overdue, *finished]:
        blobs.delete(user, photo)

    long_ago = now - SESSION_DAYS * DAY
    tagged = sql.exists().where(photo_tags.c.photo == photo_rows.c.id)
    with database.write() as db:
        db.execute(sessions.delete().where(sessions.c.touched < long_ago))
        db.execute(photo_rows.delete().where(upload, photo_rows.c.added < long_ago, ~tagged))
