"""A user's history, read from the database whole or as the changes since a version."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sqlalchemy as sql

from tagahead.history import Entry, History
from tagahead.store import vectors
from tagahead.store.database import Database
from tagahead.store.library import batches
from tagahead.store.tables import analyses, photo_tags, photos, users, words
from tagahead.words.facets import Facet

PHOTOS_AT_ONCE = 200


@dataclass
class Changes:
    """
    Attributes:
        whole: Everything was read, and replaces what was held.
        photos, words: Rows.
        tags: By photo. A changed photo that has none has no place in the history.
    """

    version: int = 0
    whole: bool = True
    photos: list[Any] = field(default_factory=list)
    tags: dict[str, list[str]] = field(default_factory=dict)
    words: list[Any] = field(default_factory=list)


def versions(database: Database, names: list[str]) -> dict[str, int]:
    query = sql.select(users.c.name, users.c.version).where(users.c.name.in_(names))
    with database.read() as db:
        return dict(db.execute(query).all())


def read_changes(db: sql.Connection, user: str, since: int = 0, pixels: bool = True) -> Changes:
    """The version is read first: a change made meanwhile may come twice, but is never missed.

    Without ``pixels`` the embeddings are left out.
    """
    head = db.execute(users.select().filter_by(name=user)).first()
    if head is None:
        return Changes()
    # A version that went back means a database restored from a backup.
    changes = Changes(head.version, whole=not head.reset <= since <= head.version)
    since = 0 if changes.whole else since
    fresh = (photos.c.user == user) & (photos.c.version > since)
    if changes.whole:
        fresh &= photos.c.tagged.is_not(None)
    columns = photos.c["id", "tagged", "taken", "lat", "lon"]
    query = sql.select(*columns, analyses.c.embedding if pixels else sql.null()).where(fresh)
    query = query.outerjoin(analyses) if pixels else query
    # Sorting in SQLite would copy each embedding.
    changes.photos = sorted(db.execute(query).all(), key=lambda row: row[1] or 0)
    if changes.photos:
        tags = sql.select(photo_tags.c.photo, photo_tags.c.tag).join(photos).where(fresh)
        for photo, tag in db.execute(tags.order_by(photo_tags.c.position)).all():
            changes.tags.setdefault(photo, []).append(tag)
    fresh_words = words.select().filter_by(user=user).where(words.c.version > since)
    changes.words = list(db.execute(fresh_words))
    return changes


class Replica:
    """A ``History`` that follows the database."""

    def __init__(self, whole: Changes) -> None:
        self.history = History()
        self.apply(whole)

    def apply(self, changes: Changes, pause: Callable[[], None] = lambda: None) -> None:
        """Calls ``pause`` every few milliseconds, so that an import needn't hold up typing."""
        for number, batch in enumerate(batches(changes.photos, PHOTOS_AT_ONCE)):
            if number:
                pause()
            entries = []
            for photo, tagged, taken, lat, lon, embedding in batch:
                if photo in changes.tags and tagged is not None:
                    half = None if embedding is None else np.frombuffer(embedding, vectors.STORED)
                    tags = changes.tags[photo]
                    entries.append(Entry(photo, tags, tagged, taken, lat, lon, half))
                else:
                    self.history.drop(photo)
            self.history.put(*entries)
        for word in changes.words:
            if times := word.dismissals - self.history.dismissals[word.key]:
                self.history.dismiss(word.tag, times)
            if word.blocked:
                self.history.block(word.tag)
            elif word.key in self.history.blocked:
                self.history.unblock(word.tag)
            self.history.alias(word.tag, word.alias_of)
            if (vector := vectors.from_bytes(word.vector)) is not None:
                self.history.describe(word.tag, vector, Facet[word.facet])


def load_history(database: Database, user: str, pixels: bool = True) -> History:
    with database.read() as db:
        return Replica(read_changes(db, user, pixels=pixels)).history
