"""Takes a library's tags out: as XMP sidecars, as a stock site's CSV, or whole as JSON Lines."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from tagahead.errors import BadInput
from tagahead.formats import backup, sidecar, stock
from tagahead.library import files
from tagahead.library.files import Report
from tagahead.photo.metadata import read_sidecar
from tagahead.store import library_backups
from tagahead.store.database import Database, new_id
from tagahead.store.library import batches
from tagahead.store.library_backups import Stored, stored_photos
from tagahead.tags import identity


@dataclass
class Edit:
    """A sidecar's new content; ``old`` is None if there is no such file yet."""

    path: Path
    old: bytes | None
    new: bytes
    added: list[str]
    removed: list[str]

    @property
    def changes_anything(self) -> bool:
        return self.new != (self.old or sidecar.EMPTY)


@contextmanager
def atomically(path: Path, sync: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path``, and its permissions, only once it is whole."""
    path = path.resolve()
    partial = path.with_name(f".{new_id()}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def photo_lines(photos: Iterable[Stored]) -> Iterator[str]:
    for photo in photos:
        if photo.row.library or photo.tags:
            tags = [
                backup.TagExtra(t.tag, t.added, t.paths or [], t.origin == "imported", t.saved)
                for t in photo.tags
            ]
            row, removed = photo.row, sorted(photo.removed())
            extra = backup.PhotoExtra(row.name, row.library, tags, removed, photo.embedding)
            yield backup.photo_line(row.id, row.path, photo.details(), extra)


def word_lines(database: Database, user: str) -> list[str]:
    return [backup.word_line(word) for word in library_backups.stored_words(database, user)]


def shared_folder(paths: Iterable[str]) -> str:
    return os.path.commonpath([*{str(Path(path).parent) for path in paths}] or ["/"])


def new_sidecar(photo: str) -> str:
    """Lightroom reads a sidecar only beside a RAW file, and only by the short name."""
    full, _, short, _ = files.sidecar_paths(photo)
    return short if files.suffix_of(photo) in files.RAW_SUFFIXES else full


def stock_lines(site: str, photos: Iterable[Stored], warn: Report) -> Iterator[str]:
    named = ((p.row.name, p.details()) for p in photos if p.tags and p.row.name and p.row.library)
    return stock.lines(stock.SITES[site], named, warn)


@dataclass
class Sidecars:
    """
    Attributes:
        naming: ``full`` for ``photo.jpg.xmp``, ``short`` for ``photo.xmp``. ``auto`` updates
            those that exist, else writes a short one for a RAW file and a full one for others.
        folder: Where to write them instead of beside the photos.
    """

    database: Database
    user: str
    naming: str = "auto"
    folder: Path | None = None
    problems: list[str] = field(default_factory=list)

    def export(self, roots: Sequence[str], write: bool) -> Iterator[Edit]:
        """Each sidecar that changes. One that can't be merged or written is left as it was."""

        def wanted() -> Iterator[Stored]:
            photos = stored_photos(self.database, self.user, roots)
            return (photo for photo in photos if photo.row.path and (photo.tags or photo.removed()))

        top = shared_folder(photo.row.path for photo in wanted()) if self.folder else ""
        for batch in batches(wanted(), 200):
            edits: list[Edit] = []
            seen: defaultdict[str, set[str]] = defaultdict(set)
            for photo in batch:
                for edit in self._edits(photo, top, write):
                    seen[photo.row.id] |= {*(t.key for t in photo.tags), *map(identity, edit.added)}
                    edits += [edit] if edit.changes_anything else []
            if write and not self.folder:
                library_backups.note_written(self.database, self.user, seen)
            yield from edits

    def _edits(self, photo: Stored, top: str, write: bool) -> Iterator[Edit]:
        at = photo.row.path
        try:
            for at in self._targets(photo, top):
                edit = _edit(at, photo)
                if write and edit.changes_anything:
                    at.parent.mkdir(parents=True, exist_ok=True)
                    # A power cut can't harm a sidecar that wasn't there; the next export makes it.
                    with atomically(at, sync=edit.old is not None) as file:
                        file.write(edit.new)
                yield edit
        except (BadInput, OSError) as error:
            self.problems.append(f"{at}: {getattr(error, 'strerror', error)}")

    def _targets(self, photo: Stored, top: str) -> list[Path]:
        path = photo.row.path
        if self.folder:
            path = str(self.folder / Path(path).relative_to(top))
        elif files.in_zip(path):
            raise BadInput("nothing is written into a zip; name a folder for the sidecars")
        elif not files.on_disk(Path(path)):
            raise BadInput("the photo is no longer here; import the folder that it was moved to")
        full, _, short, _ = files.sidecar_paths(path)
        present = [file.path for file in files.sidecars_on_disk(path)]
        is_raw = files.suffix_of(path) in files.RAW_SUFFIXES
        if self.naming == "auto":
            # Beside a RAW file, the short name is that file's sidecar and not its JPEG twin's.
            mine = [p for p in present if is_raw or p[:-4] == path or not _has_raw_twin(path)]
            return [Path(p) for p in mine or [new_sidecar(path)]]
        name = full if self.naming == "full" else short
        return [Path(next((p for p in present if p.lower() == name.lower()), name))]


def _has_raw_twin(photo: str) -> bool:
    suffixes = (case for suffix in files.RAW_SUFFIXES for case in (suffix, suffix.upper()))
    return any(Path(photo).with_suffix(suffix).exists() for suffix in suffixes)


def _edit(path: Path, photo: Stored) -> Edit:
    old = path.read_bytes() if path.exists() else None
    new = sidecar.merged(old or sidecar.EMPTY, photo.details(), photo.removed())
    before, after = (read_sidecar(data).keywords if data else [] for data in (old, new))
    added, removed = [t for t in after if t not in before], [t for t in before if t not in after]
    return Edit(path, old, new, added, removed)
