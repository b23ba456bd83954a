"""What the library holds already, indexed so that an import can tell which photo a file is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path

import sqlalchemy as sql

from tagahead.formats import flickr
from tagahead.library import files
from tagahead.store.database import Database, new_id
from tagahead.store.tables import photos
from tagahead.tags import spelling


@dataclass(slots=True, eq=False)
class Known:
    """A library photo. One without a ``digest`` is a placeholder: tags whose file wasn't found.

    ``source`` is the file's path, or for a placeholder where it came from. It is None once
    another photo has been moved over this one's file.
    """

    id: str
    source: str | None = None
    name: str = ""
    stamp: str | None = None
    digest: str | None = None
    taken: datetime | None = None
    state: str = "none"
    missing: bool = False


class Shelf:
    def __init__(self, database: Database, user: str) -> None:
        self.by_id: dict[str, Known] = {}
        self.by_source: dict[str, Known] = {}
        self._by_digest: defaultdict[str | None, list[Known]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Known]] = defaultdict(list)
        self._by_shot: defaultdict[tuple[str, datetime | None], list[Known]] = defaultdict(list)
        self._settled: set[Known] = set()
        columns = photos.c[tuple(field.name for field in fields(Known))]
        with database.read() as db:
            for row in db.execute(sql.select(*columns).filter_by(user=user)):
                self._index(Known(*row))

    def add(self, source: str, name: str) -> Known:
        return self._index(Known(new_id(), source, name))

    def settle(self, photo: Known, path: str, digest: str | None) -> Known | None:
        """Records that the photo is this file now. Returns another photo that was before."""
        former = self.by_source.get(path)
        if photo.source and self.by_source.get(photo.source) is photo:
            del self.by_source[photo.source]
        if former and former is not photo:
            former.source = None
        if (name := spelling(files.name_of(path))) != photo.name:
            self._by_name[name.casefold()].append(photo)
        photo.source, photo.name, photo.digest = path, name, digest
        self.by_source[path] = photo
        self._settled.add(photo)
        return former if former is not photo else None

    def is_settled(self, photo: Known) -> bool:
        return photo in self._settled

    def moved(self, digest: str) -> Known | None:
        """The photo with this content whose own file is gone, or holds something else now."""
        return next(filter(self._has_left, self._by_digest.get(digest, ())), None)

    def moved_and_edited(self, name: str, taken: datetime | None) -> Known | None:
        """Goes by name and time taken, as when a program files a photo and writes into it."""
        return _only(filter(self._has_left, self._by_shot.get((spelling(name), taken), ())))

    def placeholder(self, name: str, by_name: bool) -> Known | None:
        """Tags that came before their photo, from Flickr's records or from a table."""
        for id in flickr.ids_in(name):
            if found := self.by_source.get(flickr_source(id)):
                return found
        return _only(p for p in self.named(name) if not p.digest) if by_name else None

    def named(self, name: str) -> list[Known]:
        key = spelling(name).casefold()
        found = (photo for photo in self._by_name.get(key, ()) if photo.name.casefold() == key)
        return list(dict.fromkeys(found))

    def _has_left(self, photo: Known) -> bool:
        if photo in self._settled or photo.source is None:
            return photo not in self._settled
        if files.in_zip(photo.source):
            return False
        try:
            return files.quick_digest(Path(photo.source)) != photo.digest
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)

    def _index(self, photo: Known) -> Known:
        self.by_id[photo.id] = photo
        if photo.source:
            self.by_source[photo.source] = photo
        if photo.digest:
            self._by_digest[photo.digest].append(photo)
        if photo.digest and photo.taken:
            self._by_shot[photo.name, photo.taken].append(photo)
        self._by_name[photo.name.casefold()].append(photo)
        return photo


def flickr_source(id: str) -> str:
    return f"flickr:{id}"


def _only(photos: Iterable[Known]) -> Known | None:
    found = list(photos)
    return found[0] if len(found) == 1 else None
