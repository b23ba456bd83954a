"""Changes to a photo's tags and to a user's words. Each may be repeated and counts once."""

import time
from collections.abc import Iterable

import sqlalchemy as sql

from tagahead import limits
from tagahead.errors import TooLarge
from tagahead.facts import Floats
from tagahead.store import vectors
from tagahead.store.database import Change, Database, upsert
from tagahead.store.tables import photo_tags, photos, words
from tagahead.tags import identity


def add_tag(change: Change, photo: str, tag: str, origin: str, saved: int = 0) -> bool:
    """Puts the tag last on the photo; False if it was there already."""
    totals = sql.select(
        sql.func.count(), sql.func.coalesce(sql.func.max(photo_tags.c.position), -1)
    )
    count, last = change.db.execute(totals.where(photo_tags.c.photo == photo)).one()
    now = time.time()
    new = upsert(change.db, photo_tags).values(
        photo=photo,
        key=identity(tag),
        user=change.user,
        tag=tag,
        position=last + 1,
        origin=origin,
        added=now,
        saved=saved,
    )
    if change.db.scalar(new.on_conflict_do_nothing().returning(photo_tags.c.key)) is None:
        return False
    if count >= limits.TAGS_PER_PHOTO:
        raise TooLarge(f"a photo can have at most {limits.TAGS_PER_PHOTO} tags")
    stamp = photos.update().filter_by(id=photo).values(version=change.version, tagged=now)
    change.db.execute(stamp)
    return True


def remove_tag(change: Change, photo: str, tag: str) -> int | None:
    """The keystrokes that the tag had saved, or None if the photo didn't have it."""
    gone = photo_tags.delete().filter_by(user=change.user, photo=photo, key=identity(tag))
    saved = change.db.scalar(gone.returning(photo_tags.c.saved))
    if saved is not None:
        change.db.execute(photos.update().filter_by(id=photo).values(version=change.version))
    return saved


def set_word(change: Change, tag: str, **columns: object) -> None:
    """Sets columns of ``words``, such as ``blocked=True`` or ``alias_of="New York"``."""
    new = upsert(change.db, words).values(
        user=change.user, key=identity(tag), tag=tag, version=change.version, **columns
    )
    update = {"version": change.version, **columns}
    change.db.execute(new.on_conflict_do_update(index_elements=["user", "key"], set_=update))


def count_dismissal(change: Change, tag: str) -> None:
    query = sql.select(words.c.dismissals).filter_by(user=change.user, key=identity(tag))
    set_word(change, tag, dismissals=(change.db.scalar(query) or 0) + 1)


def describe_words(database: Database, user: str, found: Iterable[tuple[str, Floats, str]]) -> None:
    """Stores each (tag, vector, facet's name), unless the tag was forgotten meanwhile."""
    with database.change(user) as change:
        uses = sql.select(photo_tags.c.key).filter_by(user=user).limit(1)
        kept = [word for word in found if change.db.scalar(uses.filter_by(key=identity(word[0])))]
        for tag, vector, facet in kept:
            set_word(change, tag, vector=vectors.to_bytes(vector), facet=facet)
        if not kept:
            change.db.rollback()
