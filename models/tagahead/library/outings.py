"""Finds outings: runs of photos with no long pause and no long way between two of them."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import msgspec
import sqlalchemy as sql

from tagahead.store import library
from tagahead.store.tables import photos
from tagahead.words.gazetteer import Gazetteer, km_between

LONGEST_PAUSE = timedelta(hours=3)
FURTHEST_KM = 30
FEWEST_PHOTOS = 3


class Outing(msgspec.Struct):
    since: datetime
    until: datetime
    photos: int
    untagged: int
    place: str
    cover: str


def outings(db: sql.Connection, user: str, before: datetime | None, count: int) -> list[Outing]:
    """The latest ones that ended before a time. Only as many photos are read as that needs."""
    tagged = library.is_tagged().label("tagged")
    dated = photos.c.taken < before if before else photos.c.taken.is_not(None)
    query = sql.select(*photos.c["id", "taken", "lat", "lon"], tagged)
    query = library.newest_first(query.where(library.shown(user), dated))
    with db.execute(query.execution_options(yield_per=500)) as rows:
        runs = (run for run in _runs(rows) if len(run) >= FEWEST_PHOTOS)
        return [_outing(run) for run in islice(runs, count)]


def _runs(newest_first: Iterable[Any]) -> Iterator[list[sql.Row[Any]]]:
    run: list[sql.Row[Any]] = []
    located = None
    for photo in newest_first:
        pause = run[-1].taken - photo.taken if run else timedelta()
        place = None if photo.lat is None else (photo.lat, photo.lon)
        far = located and place and km_between(located, place) > FURTHEST_KM
        if pause > LONGEST_PAUSE or (far and pause):
            yield run
            run, located = [], None
        run.append(photo)
        located = place or located
    yield run


def _outing(run: list[sql.Row[Any]]) -> Outing:
    name = ""
    if located := [photo for photo in run if photo.lat is not None]:
        middle = located[len(located) // 2]
        if place := Gazetteer.load().locate(middle.lat, middle.lon):
            name = place.town or place.region or place.country
    untagged = sum(not photo.tagged for photo in run)
    return Outing(run[-1].taken, run[0].taken, len(run), untagged, name, run[len(run) // 2].id)
