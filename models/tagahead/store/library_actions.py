"""Changes to many photos at once, each of which can be undone.

A tag that an action adds has the action's id as its origin, and the rows that it takes away are
kept in its record. So undoing removes nothing that came in another way.
"""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sql

from tagahead import limits
from tagahead.errors import NotFound, TooLarge
from tagahead.store import library
from tagahead.store.database import Change, new_id, upsert
from tagahead.store.tables import actions, photo_tags, photos, words
from tagahead.store.tagging import set_word
from tagahead.tags import identity

ACTIONS_KEPT = 20


class Action:
    """``photos`` gathers the ids of those that it changed. End it with ``record``."""

    def __init__(self, change: Change) -> None:
        self.id = new_id()
        self.photos: set[str] = set()
        self._change, self._db, self._user = change, change.db, change.user
        self._removed: list[dict[str, Any]] = []
        self._words: dict[str, dict[str, Any]] = {}

    def add(self, wanted: Iterable[str], tags: Sequence[str], typed: int = 0) -> None:
        """Puts the tags last on each photo that lacks them. ``typed`` keys were pressed for it."""
        owned = library.rows(self._db, self._user, wanted)
        held, now = library.tags_of(self._db, [row.id for row in owned]), time.time()
        rows: list[dict[str, Any]] = []
        for photo in owned:
            keys = {row.key for row in held[photo.id]}
            fresh = [tag for tag in tags if identity(tag) not in keys]
            if len(keys) + len(fresh) > limits.TAGS_PER_PHOTO:
                raise TooLarge(f"a photo can have at most {limits.TAGS_PER_PHOTO} tags")
            last = max((row.position for row in held[photo.id]), default=-1)
            for position, tag in enumerate(fresh, last + 1):
                saved, typed = max(0, len(tag) - typed), 0
                row = {"photo": photo.id, "key": identity(tag), "tag": tag, "position": position}
                rows.append(row | {"paths": None, "added": now, "saved": saved})
        self._insert(rows)
        # A photo has one time for all of its tags, and old tags must not pass for new ones. So
        # only photos that had none count as just tagged, or else the one that had the fewest.
        changed = sorted({row["photo"] for row in rows}, key=lambda photo: len(held[photo]))
        _stamp(
            self._change, [photo for photo in changed if not held[photo]] or changed[:1], tagged=now
        )

    def remove(self, wanted: Iterable[str], tags: Sequence[str]) -> None:
        owned = [row.id for row in library.rows(self._db, self._user, wanted)]
        for batch in library.batches(owned):
            self._take(photo_tags.c.photo.in_(batch) & photo_tags.c.key.in_(map(identity, tags)))

    def rename(self, old: str, new: str) -> None:
        """Keeps the tag's place and paths. If ``new`` is in use, the two are merged.

        After a merge, typing the old tag finds the new one.
        """
        key = identity(new)
        rows = self._take(photo_tags.c.key == identity(old))
        if not rows:
            raise NotFound("no photo has that tag")
        kept = set(library.having(self._db, self._user, key))
        self._insert(
            [
                row | {"key": key, "tag": new, "paths": _ending_in(new, row["paths"])}
                for row in rows
                if row["photo"] not in kept
            ]
        )
        self._set_word(new, alias_of=None)
        self._redirect_aliases(old, new)
        if kept:
            self._set_word(old, alias_of=new)

    def alias(self, alias: str, tag: str | None) -> None:
        """Makes ``alias`` stand for ``tag``, or with None for itself again."""
        if tag is not None and identity(alias) == identity(tag):
            tag = None
        if tag is not None:
            self._set_word(tag, alias_of=None)
            self._redirect_aliases(alias, tag)
        self._set_word(alias, alias_of=tag)

    def block(self, tag: str, blocked: bool) -> None:
        self._set_word(tag, blocked=blocked)

    def forget(self, tag: str) -> None:
        """Takes the tag off every photo, with all else that was learned or said about it."""
        self._take(photo_tags.c.key == identity(tag))
        self._redirect_aliases(tag, None)
        self._set_word(tag, alias_of=None, blocked=False, dismissals=0)

    def record(self) -> None:
        _stamp(self._change, self.photos)
        record = {"removed": self._removed, "words": self._words}
        row = {"id": self.id, "user": self._user, "created": time.time(), "record": record}
        self._db.execute(actions.insert(), row)
        mine = sql.select(actions.c.id).filter_by(user=self._user)
        stale = mine.order_by(actions.c.created.desc()).offset(ACTIONS_KEPT)
        self._db.execute(actions.delete().where(actions.c.id.in_(stale)))

    def _insert(self, rows: list[dict[str, Any]]) -> None:
        if rows:
            ours = {"user": self._user, "origin": self.id}
            self._db.execute(photo_tags.insert(), [row | ours for row in rows])
            self.photos.update(row["photo"] for row in rows)

    def _take(self, which: library.Condition) -> list[dict[str, Any]]:
        gone = photo_tags.delete().where(photo_tags.c.user == self._user, which)
        rows = [dict(row) for row in self._db.execute(gone.returning(photo_tags)).mappings()]
        self._removed += rows
        self.photos.update(row["photo"] for row in rows)
        return rows

    def _redirect_aliases(self, old: str, new: str | None) -> None:
        aliases = sql.select(words.c.tag, words.c.alias_of).filter_by(user=self._user)
        for alias, target in self._db.execute(aliases.where(words.c.alias_of.is_not(None))).all():
            if identity(target) == identity(old):
                self._set_word(alias, alias_of=new)

    def _set_word(self, tag: str, **values: Any) -> None:
        query = sql.select(*words.c[tuple(values)]).filter_by(user=self._user, key=identity(tag))
        unset = {"alias_of": None, "blocked": False, "dismissals": 0}
        before = dict(self._db.execute(query).mappings().first() or {n: unset[n] for n in values})
        if before != values:
            self._words[tag] = before | self._words.get(tag, {})
            set_word(self._change, tag, **values)


def undo(change: Change, action: str) -> int:
    """How many photos were changed back."""
    db = change.db
    gone = actions.delete().filter_by(user=change.user, id=action)
    if (record := db.scalar(gone.returning(actions.c.record))) is None:
        raise NotFound("that change was undone already, or is too old to undo")
    added = photo_tags.delete().filter_by(origin=action)
    touched = set(db.scalars(added.returning(photo_tags.c.photo)))
    removed = record["removed"]
    left = {row.id for row in library.rows(db, change.user, [row["photo"] for row in removed])}
    if back := [row for row in removed if row["photo"] in left]:
        db.execute(upsert(db, photo_tags).on_conflict_do_nothing(), back)
    for tag, values in record["words"].items():
        set_word(change, tag, **values)
    # The photos no longer count as just tagged.
    newest = sql.select(sql.func.max(photo_tags.c.added)).where(photo_tags.c.photo == photos.c.id)
    _stamp(change, touched | left, tagged=newest.scalar_subquery())
    return len(touched | left)


def _stamp(change: Change, wanted: Iterable[str], **values: object) -> None:
    stamp = photos.update().values(version=change.version, **values)
    for batch in library.batches(wanted):
        change.db.execute(stamp.where(photos.c.id.in_(batch)))


def _ending_in(tag: str, paths: list[list[str]] | None) -> list[list[str]] | None:
    return paths and [[*path[:-1], tag] for path in paths]
