"""An export as one file in memory, for the page to download."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from tagahead.formats import sidecar
from tagahead.library import exporting
from tagahead.store.database import Database
from tagahead.store.library_backups import Stored, stored_photos


def download(
    database: Database, user: str, kind: str, ids: Sequence[str] | None
) -> tuple[bytes, str, str]:
    """The content, its media type and a name for it; of these photos, or of all."""
    photos = stored_photos(database, user, ids=ids)
    if kind == "xmp":
        return _zipped_sidecars(photos), "application/zip", "tagahead-sidecars.zip"
    if kind == "jsonl":
        words = exporting.word_lines(database, user) if ids is None else []
        text = "".join([*exporting.photo_lines(photos), *words])
        return text.encode(), "application/jsonl", "tagahead.jsonl"
    text = "".join(exporting.stock_lines(kind, photos, lambda warning: None))
    return text.encode(), "text/csv", f"tagahead-{kind}.csv"


def _zipped_sidecars(photos: Iterable[Stored]) -> bytes:
    """In the photos' own folders, below the one that they all share."""
    wanted = [photo for photo in photos if photo.tags and photo.row.library and photo.row.name]
    top = exporting.shared_folder(photo.row.path for photo in wanted if photo.row.path)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for photo in wanted:
            if photo.row.path:
                name = exporting.new_sidecar(str(PurePosixPath(photo.row.path).relative_to(top)))
            else:  # An upload's name is whatever its sender said.
                plain = photo.row.name.replace("/", "_").replace("\\", "_")
                name = exporting.new_sidecar(f"uploads/{photo.row.id}/{plain}")
            if name not in archive.NameToInfo:
                archive.writestr(name, sidecar.merged(sidecar.EMPTY, photo.details()))
    return data.getvalue()
