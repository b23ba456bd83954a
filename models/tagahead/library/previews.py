"""Reduced copies of library photos: for the page, and for workers that can't open the file."""

import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from tagahead.errors import BadInput, NotFound
from tagahead.library import files
from tagahead.library.intake import COPYING
from tagahead.photo.files import Source
from tagahead.photo.pixels import decode
from tagahead.store import photos
from tagahead.store.blobs import Blobs
from tagahead.store.database import Database
from tagahead.store.tables import photos as photo_rows
from tagahead.tags import spelling

THUMBNAIL_SIDE = 300
VIEW_SIDE = 1200
COPY_SIDE = 768
COPIES_AT_ONCE = 16


def reduced(source: Source, side: int, quality: int = 82) -> bytes:
    """An upright JPEG without metadata, whose shorter side is ``side`` at most."""
    pixels = decode(source, side)
    pixels.thumbnail((side, side * 8) if pixels.width < pixels.height else (side * 8, side))
    pixels.save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    return jpeg.getvalue()


def preview(database: Database, blobs: Blobs, user: str, photo: str, large: bool) -> bytes:
    """A thumbnail is made when first asked for, and kept with the digest of its original."""
    with database.read() as db:
        row = photos.find(db, user, photo)
    # An upload is decoded here only after a worker has survived it.
    if not row.library or row.state not in (("done", "pending") if row.path else ("done",)):
        raise NotFound("this photo has no pixels to show")
    name, mark = f"{photo}.thumbnail", f"{row.digest} {row.stamp}\n".encode()
    if not large and (kept := blobs.get(user, name)) and kept.startswith(mark):
        return kept.removeprefix(mark)
    source = blobs.get(user, photo) or (row.path and Path(row.path))
    if not source:
        raise NotFound("this photo has no pixels to show")
    try:
        jpeg = reduced(source, VIEW_SIDE if large else THUMBNAIL_SIDE)
    except BadInput as error:
        raise NotFound(f"this photo can't be shown: {error}") from error
    if not large:
        blobs.put(user, name, mark + jpeg)
    return jpeg


def store_copies(database: Database, blobs: Blobs, user: str, wanted: set[str]) -> Iterator[int]:
    """Stores a copy of each of these photos that waits for one, giving the number left."""
    with database.read() as db:
        query = sql.select(photo_rows.c.id, photo_rows.c.path).filter_by(user=user, state=COPYING)
        waiting = [row for row in db.execute(query.order_by(photo_rows.c.path)) if row.id in wanted]

    with files.Reader() as reader, ThreadPoolExecutor(4) as threads:

        def copy(row: sql.Row[Any]) -> dict[str, str]:
            try:
                blobs.put(user, row.id, reduced(reader.source(row.path), COPY_SIDE, quality=90))
            except BadInput as error:
                return {"state": "failed", "error": spelling(str(error))}
            return {"state": "pending"}

        for start in range(0, len(waiting), COPIES_AT_ONCE):
            yield len(waiting) - start
            batch = waiting[start : start + COPIES_AT_ONCE]
            results = list(threads.map(copy, batch))
            with database.change(user) as change:
                for row, columns in zip(batch, results, strict=True):
                    photos.touch(change, row.id, **columns)
