"""Recognises a library photo that a site shows, even resized and compressed again."""

import numpy as np
import sqlalchemy as sql

from tagahead.store import photos
from tagahead.store.database import Database
from tagahead.store.tables import photos as photo_rows

# Both must hold. The hash alone confuses photos of one layout, such as any two plain horizons,
# and the embedding alone confuses two shots of one subject.
MOST_BITS_APART = 4
LEAST_COSINE = 0.75
_CANDIDATES = 50


def own_tags(database: Database, user: str, photo_id: str) -> list[str]:
    """The tags of this user's library photo that the analysed photo is a copy of, if any."""
    with database.read() as db:
        row = photos.find(db, user, photo_id)
        if row.fingerprint is None or row.library:
            return []
        hashed = _shares_a_band(row.fingerprint) & photo_rows.c.tagged.is_not(None)
        query = sql.select(photo_rows.c.id, photo_rows.c.fingerprint).where(hashed)
        known = db.execute(query.filter_by(user=user, library=True)).all()
        hashes = np.array([hashed for _, hashed in known], np.int64)
        apart = np.bitwise_count((hashes ^ row.fingerprint).view(np.uint64))
        near = [
            known[at].id for at in apart.argsort()[:_CANDIDATES] if apart[at] <= MOST_BITS_APART
        ]
        loaded = photos.load(db, user, [photo_id, *near])
    copy = loaded.pop(photo_id).facts.embedding
    likeness = [
        (float(photo.facts.embedding @ copy), photo.tags)
        for photo in loaded.values()
        if photo.tags and copy is not None and photo.facts.embedding is not None
    ]
    cosine, tags = max(likeness, default=(0.0, []))
    return tags if cosine >= LEAST_COSINE else []


def _shares_a_band(fingerprint: int) -> sql.ColumnElement[bool]:
    """Of one band more than bits may differ, at least one is the same."""
    width = 64 // (MOST_BITS_APART + 1)
    masks = [(2**width - 1) << width * band for band in range(MOST_BITS_APART + 1)]
    column = photo_rows.c.fingerprint
    return sql.or_(*(column.bitwise_and(mask) == fingerprint & mask for mask in masks))
