"""Turns photo files into updates: new photos, and those that were moved or changed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tagahead.library import files
from tagahead.library.files import File, Reader, Report
from tagahead.library.inventory import Inventory
from tagahead.library.reading import Reading, Wanted, read_all
from tagahead.library.shelf import Known, Shelf
from tagahead.progress import progress
from tagahead.store.library_imports import Columns, Update

COPYING = "copying"
"""The state of a photo whose file the workers can't open, until a copy is stored for them."""


@dataclass
class Intake:
    """``shared_disk`` says whether workers can open a path that the importer can."""

    inventory: Inventory
    shelf: Shelf
    reader: Reader
    report: Report
    shared_disk: bool

    def updates(self) -> Iterator[Update]:
        wanted = []
        for file in self.inventory.photos.values():
            here = self.shelf.by_source.get(file.path)
            if not here or here.stamp != self._stamp(file):
                wanted.append((file, self.inventory.sidecars_of(file)))
                continue
            self.shelf.settle(here, file.path, here.digest)
            retry = self._analyse(file) if here.state == "failed" else {}
            if retry or here.missing:
                yield Update(here.id, {"missing": False, **retry})
        yield from self._new_and_changed(wanted)
        yield from self._missing()

    def _new_and_changed(self, wanted: list[Wanted]) -> Iterator[Update]:
        """A changed file waits until the end, since its old content may turn up elsewhere."""
        changed = []
        readings = progress(read_all(wanted, self.reader), "Reading tags", "photos", len(wanted))
        for (file, sidecars), reading in zip(wanted, readings, strict=True):
            for fault in reading.faults:
                self.report(fault)
            here = self.shelf.by_source.get(file.path)
            is_raw = file.suffix in files.RAW_SUFFIXES
            if not reading.digest:
                continue
            if not (reading.size or reading.details.tags or here or (is_raw and sidecars)):
                if is_raw:
                    self.report(f"{file.path}: a RAW file counts only by its sidecar; it has none")
                continue
            same = here if here and here.digest in (None, reading.digest) else None
            if photo := same or self.shelf.moved(reading.digest):
                yield from self._take(file, reading, photo)
            elif here:
                changed.append((file, reading))
            else:
                yield from self._take(file, reading, self._likeliest(file, reading))
        for file, reading in changed:
            here = self.shelf.by_source.get(file.path)
            yield from self._take(file, reading, here or self._likeliest(file, reading))

    def _stamp(self, file: File) -> str:
        return "|".join(each.stamp for each in (file, *self.inventory.sidecars_of(file)))

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(file.name for file in self.inventory.photos.values())

    def _likeliest(self, file: File, reading: Reading) -> Known:
        return (
            self.shelf.moved_and_edited(file.name, reading.details.taken)
            or self.shelf.placeholder(file.name, by_name=self._names[file.name] == 1)
            or self.shelf.add(file.path, "")
        )

    def _take(self, file: File, reading: Reading, photo: Known) -> Iterator[Update]:
        # What was read only in part gets a stamp that no file has, so that it is read again.
        stamp, before = self._stamp(file) + "?" * reading.details.partial, photo.stamp or ""
        rewritten = photo.source == file.path and before.split("|")[0] != file.stamp
        fresh = rewritten or photo.digest != reading.digest or photo.state != "done"
        if before.count("|") > stamp.count("|"):
            reading.details.partial = True  # A sidecar that was left behind withdraws no tag.
        if former := self.shelf.settle(photo, file.path, reading.digest):
            gone = {"source": None, "path": None, "stamp": None, "missing": True}
            yield Update(former.id, gone | ({} if former.state == "done" else {"state": "none"}))
        columns: Columns = {"source": file.path, "path": file.path, "name": photo.name}
        columns |= {"stamp": stamp, "digest": reading.digest, "library": True, "missing": False}
        columns["width"], columns["height"] = reading.size or (None, None)
        if fresh:
            columns |= self._analyse(file) if reading.size else {"state": "none"}
        yield Update(photo.id, columns, reading.details, modified=file.modified)

    def _analyse(self, file: File) -> Columns:
        return {
            "state": "pending" if self.shared_disk and not file.zipped else COPYING,
            "error": "",
        }

    def _missing(self) -> Iterator[Update]:
        """Photos that have gone from the imported folders. Their tags stay."""
        roots = tuple(f"{folder}/" for folder in self.inventory.folders)
        for path, photo in self.shelf.by_source.items():
            unseen = photo.digest and not photo.missing and not self.shelf.is_settled(photo)
            if unseen and path.startswith(roots) and not _exists(path):
                yield Update(photo.id, {"missing": True})


def _exists(path: str) -> bool:
    return bool(files.on_disk(Path(path)) or files.in_zip(path))
