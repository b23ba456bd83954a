"""Reads a user's library: its photos, their tags and the totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sql

from tagahead.store.tables import photo_tags, photos, words
from tagahead.tags import identity

T = TypeVar("T")
Condition = sql.ColumnElement[bool]

IDS_A_QUERY = 5000


def batches(items: Iterable[T], size: int = IDS_A_QUERY) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


@dataclass(frozen=True)
class Filter:
    """Which photos count. ``since`` and ``until`` bound the time taken, and are inclusive."""

    tags: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    untagged: bool = False

    def condition(self, user: str) -> Condition:
        found = shown(user)
        for tag in self.tags:
            found &= photos.c.id.in_(_having(user, identity(tag)))
        if self.since:
            found &= photos.c.taken >= self.since
        if self.until:
            found &= photos.c.taken <= self.until
        if self.untagged:
            found &= ~is_tagged()
        return found


def is_tagged() -> Condition:
    """A photo that never had a tag is told at a glance."""
    has_one = sql.exists(photo_tags.c.photo).where(photo_tags.c.photo == photos.c.id)
    return photos.c.tagged.is_not(None) & has_one


def shown(user: str) -> Condition:
    return (photos.c.user == user) & (photos.c.library == sql.true()) & ~photos.c.missing


def newest_first(query: sql.Select[Any]) -> sql.Select[Any]:
    return query.order_by(photos.c.taken.desc().nulls_last(), photos.c.id.desc())


def ids(
    db: sql.Connection, user: str, where: Filter, offset: int = 0, limit: int | None = None
) -> list[str]:
    query = sql.select(photos.c.id).where(where.condition(user))
    if limit is None:
        return _all_ids(db, query)
    return list(db.scalars(newest_first(query).offset(offset).limit(limit)))


def count(db: sql.Connection, user: str, where: Filter) -> int:
    query = sql.select(sql.func.count()).select_from(photos).where(where.condition(user))
    return db.scalar(query) or 0


def rows(db: sql.Connection, user: str, wanted: Iterable[str], *names: str) -> list[sql.Row[Any]]:
    """The named columns of those photos that are the user's, in the order asked for."""
    order = list(dict.fromkeys(wanted))
    query = sql.select(*photos.c[("id", "user", *names)])
    found = {
        row.id: row
        for batch in batches(order)
        for row in db.execute(query.where(photos.c.id.in_(batch))).all()
        if row.user == user
    }
    return [found[photo] for photo in order if photo in found]


def tags_of(db: sql.Connection, wanted: Iterable[str]) -> defaultdict[str, list[sql.Row[Any]]]:
    """Each photo's rows of ``photo_tags`` in order. The ids must be known to be the user's."""
    found = defaultdict(list)
    query = photo_tags.select().order_by(photo_tags.c.position)
    for batch in batches(wanted):
        for row in db.execute(query.where(photo_tags.c.photo.in_(batch))).all():
            found[row.photo].append(row)
    return found


def having(db: sql.Connection, user: str, key: str) -> list[str]:
    return _all_ids(db, _having(user, key))


def _all_ids(db: sql.Connection, query: sql.Select[Any]) -> list[str]:
    """Joined into one text, which comes several times faster than tens of thousands of rows."""
    joined = db.scalar(sql.select(sql.func.aggregate_strings(query.subquery().c[0], " ")))
    return joined.split() if joined else []


def _having(user: str, key: str) -> sql.Select[Any]:
    return sql.select(photo_tags.c.photo).filter_by(user=user, key=key)


@dataclass
class Use:
    """How a user has used a tag. ``shown`` counts the photos that the library's grid has."""

    tag: str
    photos: int = 0
    shown: int = 0
    blocked: bool = False
    alias_of: str | None = None
    facet: str | None = None


def uses(db: sql.Connection, user: str) -> dict[str, Use]:
    """By identity: every tag that is on a photo, is blocked or is an alias."""
    counted = sql.func.count().label("photos"), sql.func.max(photo_tags.c.photo).label("one")
    by_key = sql.select(photo_tags.c.key, *counted).filter_by(user=user).group_by(photo_tags.c.key)
    totals = by_key.subquery()
    on_one = (photo_tags.c.photo == totals.c.one) & (photo_tags.c.key == totals.c.key)
    query = sql.select(totals.c.key, photo_tags.c.tag, totals.c.photos).join(photo_tags, on_one)
    found = {key: Use(tag, total, total) for key, tag, total in db.execute(query)}
    hidden = (
        sql.select(photos.c.id).filter_by(user=user).where(~photos.c.library | photos.c.missing)
    )
    on_hidden = sql.select(photo_tags.c.key).where(photo_tags.c.photo.in_(hidden))
    for key, total in Counter(db.scalars(on_hidden)).items():
        if key in found:
            found[key].shown -= total
    columns = words.c["key", "tag", "blocked", "alias_of", "facet"]
    for word in db.execute(sql.select(*columns).filter_by(user=user)):
        if word.key in found or word.blocked or word.alias_of:
            use = found.setdefault(word.key, Use(word.tag))
            use.blocked, use.alias_of, use.facet = word.blocked, word.alias_of, word.facet
    return found


def states(db: sql.Connection, user: str) -> Counter[str]:
    """How many of the library's photos are in each state of analysis, and how many are missing."""
    query = sql.select(photos.c.state, photos.c.missing, sql.func.count()).filter_by(
        user=user, library=True
    )
    found: Counter[str] = Counter()
    for state, missing, total in db.execute(query.group_by(photos.c.state, photos.c.missing)):
        found["missing" if missing else state] += total
    return found


def failures(db: sql.Connection, user: str, limit: int | None = None) -> list[sql.Row[Any]]:
    columns = photos.c["id", "name", "path", "error"]
    query = sql.select(*columns).where(shown(user), photos.c.state == "failed")
    return list(db.execute(query.order_by(photos.c.path).limit(limit)))


def keystrokes_saved(db: sql.Connection, user: str) -> list[tuple[float, int]]:
    """Unix time and keystrokes, for each tag whose adding saved any."""
    query = sql.select(photo_tags.c.added, photo_tags.c.saved).filter_by(user=user)
    return [(added, saved) for added, saved in db.execute(query.where(photo_tags.c.saved > 0))]
