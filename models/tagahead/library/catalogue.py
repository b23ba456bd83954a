"""A user's embeddings and tag names, held in memory for search and kept up with the database."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import sqlalchemy as sql

from tagahead.arrays import Array, best
from tagahead.encoder.model import WIDTH
from tagahead.facts import Floats
from tagahead.space.index import PhotoIndex, Rows
from tagahead.store import library
from tagahead.store.database import Database
from tagahead.store.library import Filter
from tagahead.store.tables import analyses, photo_tags, photos, users
from tagahead.store.vectors import STORED
from tagahead.tags import identity, search_form, words
from tagahead.words.lexicon import Lexicon

USERS_KEPT = 4
UNCOMPRESSED_AT_MOST = 4000


def stem(text: str) -> str:
    """What a search and a tag have to share: ``Cafés`` finds ``cafe``."""
    return search_form(Lexicon.load().stem(identity(text)))


class _GrowingIndex(PhotoIndex):
    """Rows past those of a compressed index are scanned plainly, so that adding costs nothing."""

    def __init__(self, vectors: Array, head: PhotoIndex) -> None:
        super().__init__(vectors)
        self._head = head

    def nearest(
        self, direction: Floats, count: int, among: Array | None = None, sure: int | None = None
    ) -> tuple[Rows, Floats]:
        among = np.arange(len(self)) if among is None else among
        early = among < len(self._head)
        head = self._head.nearest(direction, count, among[early], sure)
        tail = super().nearest(direction, count, among[~early])
        rows, scores = np.concatenate([head[0], tail[0]]), np.concatenate([head[1], tail[1]])
        order = best(scores, count)
        return rows[order], scores[order]


class Catalogue:
    """
    Attributes:
        ids, rows: The photo in each row of the index, and the reverse for those that are shown.
        stems: By stem, the identities of the tags that have it whole, and as one of their words.
    """

    def __init__(self, user: str) -> None:
        self.user = user
        self.lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self.version = 0
        self.ids: list[str] = []
        self.rows: dict[str, int] = {}
        self.stems: defaultdict[str, set[str]] = defaultdict(set)
        self.word_stems: defaultdict[str, set[str]] = defaultdict(set)
        self._untagged: set[str] = set()
        self._spellings: set[str] = set()
        self._vectors = np.zeros((0, WIDTH), STORED)
        self._head = PhotoIndex(self._vectors)
        self._passing: tuple[Filter, set[str] | None, Array] | None = None

    def follow(self, db: sql.Connection) -> None:
        """Reads what changed since last time."""
        head = sql.select(users.c.reset, users.c.version).filter_by(name=self.user)
        reset, version = db.execute(head).first() or (0, 0)
        if version == self.version:
            return
        if not reset <= self.version <= version:
            self._clear()
        fresh = (photos.c.user == self.user) & photos.c.library & (photos.c.version > self.version)
        self._make_room(db.scalar(sql.select(sql.func.count()).where(fresh)) or 0)
        columns = photos.c.id, photos.c.missing, library.is_tagged(), analyses.c.embedding
        query = sql.select(*columns).select_from(photos).join(analyses)
        for photo in db.execute(query.where(fresh).execution_options(yield_per=2000)):
            self._put(*photo)
        names = sql.select(photo_tags.c.tag).join(photos).where(fresh).distinct()
        for tag in set(db.scalars(names)) - self._spellings if self.version else self._all(db):
            self._name(tag)
        self.version, self._passing = version, None

    def index(self) -> PhotoIndex:
        return _GrowingIndex(self._vectors[: len(self.ids)], self._head)

    def compress(self) -> None:
        """Makes every later search several times faster, at the cost of about twenty."""
        if len(self.ids) - len(self._head) > UNCOMPRESSED_AT_MOST:
            self._head = PhotoIndex(self._vectors[: len(self.ids)])
            self._head.compress()

    def passing(self, db: sql.Connection, where: Filter) -> tuple[set[str] | None, Array]:
        """The ids that pass a filter, or None if all do, and the rows of those in the index."""
        if not self._passing or self._passing[0] != where:
            rest = replace(where, untagged=False)
            ids = None if rest == Filter() else set(library.ids(db, self.user, rest))
            if where.untagged:
                ids = self._untagged if ids is None else ids & self._untagged
            rows = self.rows.values() if ids is None else map(self.rows.get, ids & self.rows.keys())
            self._passing = where, ids, np.sort(np.fromiter(rows, np.intp))
        return self._passing[1:]

    def _all(self, db: sql.Connection) -> list[str]:
        return [use.tag for use in library.uses(db, self.user).values()]

    def _name(self, tag: str) -> None:
        self._spellings.add(tag)
        self.stems[stem(tag)].add(identity(tag))
        for word in words(tag):
            self.word_stems[stem(word)].add(identity(tag))

    def _put(self, id: str, missing: bool, tagged: bool, embedding: bytes | None) -> None:
        (self._untagged.discard if tagged else self._untagged.add)(id)
        row = self.rows.pop(id, None)
        if missing or embedding is None:
            return
        if row is None or self._vectors[row].tobytes() != embedding:
            row = len(self.ids)
            self._make_room(1)
            self._vectors[row] = np.frombuffer(embedding, STORED)
            self.ids.append(id)
        self.rows[id] = row

    def _make_room(self, more: int) -> None:
        if (needed := len(self.ids) + more) > len(self._vectors):
            grown = np.zeros((needed + needed // 2, WIDTH), STORED)
            grown[: len(self.ids)] = self._vectors[: len(self.ids)]
            self._vectors, self._head.vectors = grown, grown[: len(self._head)]


class Catalogues:
    """Those of the users who searched last. Safe to share between threads."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: OrderedDict[str, Catalogue] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def of(self, user: str) -> Iterator[tuple[sql.Connection, Catalogue]]:
        """A connection, and the user's catalogue as of now."""
        with self._lock:
            catalogue = self._kept.setdefault(user, Catalogue(user))
            self._kept.move_to_end(user)
            if len(self._kept) > USERS_KEPT:
                self._kept.popitem(last=False)
        with catalogue.lock, self._database.read() as db:
            catalogue.follow(db)
            catalogue.compress()
            yield db, catalogue

    def drop(self, user: str) -> None:
        with self._lock:
            self._kept.pop(user, None)
