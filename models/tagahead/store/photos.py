"""A photo's row and its analysis."""

import hashlib
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sql

from tagahead.analyzers import stored
from tagahead.errors import NotFound
from tagahead.facts import Facts
from tagahead.store import tagging, vectors
from tagahead.store.blobs import Blobs
from tagahead.store.database import Change, Database, new_id, upsert
from tagahead.store.tables import analyses, photo_tags, photos, users
from tagahead.tags import spelling

FILE_COLUMNS = ("taken", "lat", "lon", "width", "height")
"""The facts that have a column of their own, which wins over what the analysis found."""


@dataclass
class Photo:
    id: str
    library: bool
    state: str
    error: str
    title: str
    description: str
    facts: Facts
    tags: list[str]


def add_upload(
    database: Database, blobs: Blobs, user: str, data: bytes, name: str = "", library: bool = False
) -> str:
    """Stores the bytes, and what their header says, as a photo that awaits analysis."""
    from tagahead.photo.metadata import read_metadata
    from tagahead.photo.pixels import check

    check(data)
    metadata = read_metadata(data)
    facts = metadata.facts()
    row = {
        "id": (photo := new_id()),
        "user": user,
        "name": spelling(name),
        "digest": hashlib.sha256(data).hexdigest(),
        "title": spelling(metadata.title),
        "description": spelling(metadata.description),
        "state": "copying",
        "added": time.time(),
        **{column: getattr(facts, column) for column in FILE_COLUMNS},
    }
    # The row comes first, so that the sweep finds the bytes wherever this is cut short.
    with database.change(user) as change:
        change.db.execute(photos.insert(), {**row, "version": change.version})
    blobs.put(user, photo, data)
    with database.change(user) as change:
        touch(change, photo, state="pending", library=library)
        _put_facts(change.db, photo, facts)
        for keyword in facts.keywords if library else ():
            tagging.add_tag(change, photo, keyword, origin="imported")
    return photo


def find(db: sql.Connection, user: str, photo: str) -> sql.Row[Any]:
    """Another user's photo is as absent as one that never was."""
    row = db.execute(photos.select().filter_by(user=user, id=photo)).first()
    if row is None:
        raise NotFound("there is no such photo")
    return row


def load(db: sql.Connection, user: str, ids: Iterable[str]) -> dict[str, Photo]:
    """Those of the photos that exist, by id."""
    if not (wanted := list(ids)):
        return {}
    query = sql.select(photos, analyses.c.embedding, analyses.c.facts).outerjoin(analyses)
    found = {}
    for row in db.execute(query.where(photos.c.id.in_(wanted))):
        if row.user == user:
            facts = stored.from_json(row.facts) if row.facts else Facts()
            facts.embedding = vectors.from_bytes(row.embedding)
            for column in FILE_COLUMNS:
                if (value := getattr(row, column)) is not None:
                    setattr(facts, column, value)
            found[row.id] = Photo(
                row.id, row.library, row.state, row.error, row.title, row.description, facts, []
            )
    tags = sql.select(photo_tags.c.photo, photo_tags.c.tag).where(photo_tags.c.photo.in_(found))
    for photo, tag in db.execute(tags.order_by(photo_tags.c.position)):
        found[photo].tags.append(tag)
    return found


def finish(database: Database, user: str, outcomes: Mapping[str, Facts | str]) -> int:
    """Ends pending analyses, each with its facts or with why there are none.

    An analysis counts only once. Returns how many did.
    """
    if not outcomes:
        return 0
    counted = 0
    with database.change(user) as change:
        for photo, outcome in outcomes.items():
            values: dict[str, object] = (
                {"state": "failed", "error": spelling(outcome), "fingerprint": None}
                if isinstance(outcome, str)
                else {"state": "done", "error": "", "fingerprint": outcome.fingerprint}
            )
            ended = photos.update().filter_by(user=user, id=photo, state="pending")
            if change.db.execute(ended, values | {"version": change.version}).rowcount:
                counted += 1
                if isinstance(outcome, Facts):
                    _put_facts(change.db, photo, outcome)
        if not counted:  # Nothing is left behind for a user who was forgotten meanwhile.
            change.db.rollback()
    return counted


def pending(database: Database, live: int, background: int) -> list[sql.Row[Any]]:
    """(id, user, library) of each user's oldest waiting uploads and library photos."""
    waiting = sql.select(photos.c.id, photos.c.user, photos.c.library).filter_by(state="pending")
    with database.read() as db:
        busy = sql.select(users.c.name).where(waiting.where(photos.c.user == users.c.name).exists())
        return [
            row
            for user in db.scalars(busy).all()
            for library, count in ((False, live), (True, background))
            for row in db.execute(
                waiting.filter_by(user=user, library=library).order_by(photos.c.added).limit(count)
            )
        ]


def count_pending(database: Database, **columns: object) -> int:
    query = sql.select(sql.func.count()).select_from(photos).filter_by(state="pending", **columns)
    with database.read() as db:
        return db.scalar(query) or 0


def touch(change: Change, photo: str, **values: object) -> None:
    change.db.execute(photos.update().filter_by(id=photo).values(version=change.version, **values))


def _put_facts(db: sql.Connection, photo: str, facts: Facts) -> None:
    values = {
        "embedding": vectors.to_bytes(facts.embedding),
        "facts": stored.to_json(replace(facts, embedding=None)),
    }
    new = upsert(db, analyses).values(photo=photo, **values)
    db.execute(new.on_conflict_do_update(index_elements=["photo"], set_=values))
