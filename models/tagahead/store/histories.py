"""A user's history, read from the database whole or as the changes since a version."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from tagahead.history import Entry, History
from tagahead.store import vectors
from tagahead.store.database import Database
from tagahead.store.tables import analyses, photo_tags, photos, users, words
from tagahead.words.facets import Facet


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


def read_changes(db: sql.Connection, user: str, since: int = 0) -> Changes:
    """The version is read first: a change made meanwhile may come twice, but is never missed."""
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
    query = sql.select(*columns, analyses.c.embedding).outerjoin(analyses).where(fresh)
    changes.photos = list(db.execute(query.order_by(photos.c.tagged)))
    if changes.photos:
        tags = sql.select(photo_tags.c.photo, photo_tags.c.tag).join(photos).where(fresh)
        for photo, tag in db.execute(tags.order_by(photo_tags.c.position)):
            changes.tags.setdefault(photo, []).append(tag)
    fresh_words = words.select().filter_by(user=user).where(words.c.version > since)
    changes.words = list(db.execute(fresh_words))
    return changes


class Replica:
    """A ``History`` that follows the database."""

    def __init__(self, whole: Changes) -> None:
        self.history = History()
        self._entries: set[str] = set()
        self._dismissals: Counter[str] = Counter()
        self.apply(whole)

    def apply(self, changes: Changes, pause: Callable[[], None] = lambda: None) -> None:
        """Calls ``pause`` every few milliseconds, so that an import needn't hold up typing."""
        for count, (photo, tagged, taken, lat, lon, embedding) in enumerate(changes.photos, 1):
            if count % 100 == 0:
                pause()
            if photo in changes.tags and tagged is not None:
                vector = vectors.from_bytes(embedding)
                self.history.put(Entry(photo, changes.tags[photo], tagged, taken, lat, lon, vector))
                self._entries.add(photo)
            elif photo in self._entries:
                self.history.drop(photo)
                self._entries.remove(photo)
        for word in changes.words:
            for _ in range(word.dismissals - self._dismissals[word.key]):
                self.history.dismiss(word.tag)
                self._dismissals[word.key] += 1
            if word.blocked:
                self.history.block(word.tag)
            elif word.key in self.history.blocked:
                self.history.unblock(word.tag)
            if word.alias_of:
                self.history.alias(word.tag, word.alias_of)
            if (vector := vectors.from_bytes(word.vector)) is not None:
                self.history.describe(word.tag, vector, Facet[word.facet])


def load_history(database: Database, user: str) -> History:
    with database.read() as db:
        return Replica(read_changes(db, user)).history
