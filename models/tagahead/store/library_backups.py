"""All of a user's rows as an export needs them, and the parts of one that aren't tags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from tagahead import tags
from tagahead.formats.backup import Word
from tagahead.formats.details import COLUMNS, Details
from tagahead.store import library
from tagahead.store.database import Database, upsert
from tagahead.store.library_imports import FILE
from tagahead.store.photos import touch
from tagahead.store.tables import analyses, photos, words
from tagahead.store.tagging import set_word


@dataclass
class Stored:
    """A row of ``photos`` with those of its tags. It has an embedding only if it has no file."""

    row: sql.Row[Any]
    tags: list[sql.Row[Any]]
    embedding: bytes | None

    def details(self) -> Details:
        details = Details(**{name: getattr(self.row, name) for name in (*COLUMNS, "tagged")})
        details.tags = [tag.tag for tag in self.tags]
        details.paths = {tag.key: tag.paths for tag in self.tags if tag.paths}
        return details

    def removed(self) -> set[str]:
        """The tags of the photo's file that were taken off or renamed in tagahead."""
        return set((self.row.imported or {}).get(FILE, ())) - {tag.key for tag in self.tags}


def stored_photos(
    database: Database, user: str, roots: Sequence[str] = (), ids: Sequence[str] | None = None
) -> Iterator[Stored]:
    """Library photos and tagged ones, by path: all, those at or below ``roots``, or ``ids``."""
    kept = photos.c.library | photos.c.tagged.is_not(None)
    with database.read() as db:
        listed = db.execute(
            sql.select(*photos.c["path", "added", "id"]).filter_by(user=user).where(kept)
        )
        order = sorted((path or "", added, id) for path, added, id in listed)
    below = tuple(f"{root.rstrip('/')}/" for root in roots)
    wanted = (id for path, _, id in order if not roots or f"{path}/".startswith(below))
    for batch in library.batches(wanted if ids is None else dict.fromkeys(ids), 1000):
        with database.read() as db:
            rows = library.rows(db, user, batch, *photos.c.keys()[2:])
            held = library.tags_of(db, [row.id for row in rows])
            fileless = analyses.c.photo.in_([row.id for row in rows if not row.path or row.missing])
            found = db.execute(sql.select(*analyses.c["photo", "embedding"]).where(fileless))
            embeddings = {row.photo: row.embedding for row in found}
        yield from (Stored(row, held[row.id], embeddings.get(row.id)) for row in rows)


def stored_words(database: Database, user: str) -> list[Word]:
    said = words.c.blocked | words.c.alias_of.is_not(None) | (words.c.dismissals > 0)
    query = sql.select(*words.c["tag", "blocked", "alias_of", "dismissals"]).filter_by(user=user)
    with database.read() as db:
        return [Word(*row) for row in db.execute(query.where(said).order_by(words.c.key))]


def note_written(database: Database, user: str, keys_by_photo: Mapping[str, set[str]]) -> None:
    """Tags that an export wrote beside a photo count as seen, so no import brings them back."""
    with database.write() as db:
        for row in library.rows(db, user, keys_by_photo, "imported"):
            sources = dict(row.imported or {})
            sources[FILE] = sorted(keys_by_photo[row.id].union(sources.get(FILE, ())))
            db.execute(photos.update().filter_by(id=row.id).values(imported=sources))


def restore(
    database: Database, user: str, said: Sequence[Word], embeddings: Mapping[str, bytes]
) -> None:
    if not said and not embeddings:
        return
    with database.change(user) as change:
        for word in said:
            alias_of = tags.checked(word.alias_of) if word.alias_of else None
            values = {"blocked": word.blocked, "dismissals": word.dismissals, "alias_of": alias_of}
            set_word(change, tags.checked(word.tag), **values)
        for photo, embedding in embeddings.items():
            new = upsert(change.db, analyses).values(photo=photo, embedding=embedding, facts={})
            change.db.execute(new.on_conflict_do_nothing())
            touch(change, photo)
        change.reset()
