"""Turns photo files into updates: new photos, and those that were moved or changed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tagahead.errors import BadInput
from tagahead.formats.details import Details
from tagahead.library import files
from tagahead.library.files import File, Reader, Report
from tagahead.library.inventory import Inventory
from tagahead.library.shelf import Known, Shelf
from tagahead.photo.metadata import Metadata, read_metadata, read_sidecar
from tagahead.photo.xmp import PACKET_BYTES
from tagahead.progress import progress
from tagahead.store.library_imports import Columns, Update

COPYING = "copying"
"""The state of a photo whose file the workers can't open, until a copy is stored for them."""


@dataclass(slots=True)
class _Reading:
    """``stamp`` is None if anything went wrong, so that the next import tries again."""

    file: File
    stamp: str | None
    digest: str
    details: Details
    size: tuple[int | None, int | None]
    has_pixels: bool


@dataclass
class Intake:
    """``shared_disk`` says whether workers can open a path that the importer can."""

    inventory: Inventory
    shelf: Shelf
    reader: Reader
    report: Report
    shared_disk: bool

    def updates(self) -> Iterator[Update]:
        """A changed file waits until the end, since its old content may turn up elsewhere."""
        self._names = Counter(file.name for file in self.inventory.photos.values())
        changed = []
        for file in progress(self.inventory.photos.values(), "Reading tags", "photos"):
            here = self.shelf.by_source.get(file.path)
            sidecars = self.inventory.sidecars_of(file)
            stamp = "|".join(each.stamp for each in (file, *sidecars))
            if here and here.stamp == stamp:
                self.shelf.settle(here, file.path, here.digest)
                retry = self._analyse(file) if here.state == "failed" else {}
                if retry or here.missing:
                    yield Update(here.id, {"missing": False, **retry})
            elif reading := self._read(file, sidecars, stamp):
                same = here if here and here.digest in (None, reading.digest) else None
                if photo := same or self.shelf.moved(reading.digest):
                    yield from self._take(reading, photo)
                elif here:
                    changed.append(reading)
                else:
                    yield from self._take(reading, self._likeliest(reading))
        for reading in changed:
            here = self.shelf.by_source.get(reading.file.path)
            yield from self._take(reading, here or self._likeliest(reading))
        yield from self._missing()

    def _likeliest(self, reading: _Reading) -> Known:
        name = reading.file.name
        return (
            self.shelf.moved_and_edited(name, reading.details.taken)
            or self.shelf.placeholder(name, by_name=self._names[name] == 1)
            or self.shelf.add(reading.file.path, "")
        )

    def _take(self, reading: _Reading, photo: Known) -> Iterator[Update]:
        file = reading.file
        rewritten = photo.source == file.path and (photo.stamp or "").split("|")[0] != file.stamp
        fresh = rewritten or photo.digest != reading.digest or photo.state != "done"
        if (photo.stamp or "").count("|") > (reading.stamp or "").count("|"):
            reading.details.partial = True  # A sidecar that was left behind withdraws no tag.
        if former := self.shelf.settle(photo, file.path, reading.digest):
            gone = {"source": None, "path": None, "stamp": None, "missing": True}
            yield Update(former.id, gone | ({} if former.state == "done" else {"state": "none"}))
        columns: Columns = {"source": file.path, "path": file.path, "name": photo.name}
        columns |= {"stamp": reading.stamp, "digest": reading.digest, "missing": False}
        columns["width"], columns["height"] = reading.size
        if fresh:
            columns |= self._analyse(file) if reading.has_pixels else {"state": "none"}
        yield Update(photo.id, columns, reading.details, modified=file.modified)

    def _analyse(self, file: File) -> Columns:
        state = "pending" if self.shared_disk and not file.zipped else COPYING
        return {"state": state, "error": ""}

    def _read(self, file: File, sidecars: list[File], stamp: str) -> _Reading | None:
        try:
            source = self.reader.read(file.path) if file.zipped else Path(file.path)
            digest = files.quick_digest(source)
        except (BadInput, OSError) as error:
            self.report(f"{file.path}: {getattr(error, 'strerror', error)}")
            return None
        details, faults, whole = Details(), [], True
        for sidecar in sidecars:
            try:
                metadata = read_sidecar(self.reader.read(sidecar.path, PACKET_BYTES))
                details.absorb(Details.of_file(metadata))
                faults += [f"{sidecar.path}: {problem}" for problem in metadata.problems]
            except BadInput as error:
                faults.append(f"{sidecar.path}: {error}")
                whole = False
        has_pixels = not (is_raw := file.suffix in files.RAW_SUFFIXES)
        try:
            own = read_metadata(source)
        except BadInput as error:
            own, has_pixels, whole = Metadata(), False, whole and is_raw
            faults += [] if is_raw else [f"{file.path}: {error}"]
        details.absorb(Details.of_file(own))
        faults += [] if is_raw else [f"{file.path}: {problem}" for problem in own.problems]
        known = file.path in self.shelf.by_source
        usable = has_pixels or details.tags or known or (is_raw and sidecars)
        if is_raw and not usable:
            faults.append(f"{file.path}: a RAW file's pixels can't be read, and it has no sidecar")
        for fault in faults:
            self.report(fault)
        if not usable:
            return None
        details.partial = not whole
        size = (own.width, own.height) if has_pixels else (None, None)
        return _Reading(file, stamp if whole else None, digest, details, size, has_pixels)

    def _missing(self) -> Iterator[Update]:
        """Photos that have gone from the imported folders. Their tags stay."""
        roots = tuple(f"{folder}/" for folder in self.inventory.folders)
        for path, photo in self.shelf.by_source.items():
            unseen = photo.digest and not photo.missing and not self.shelf.is_settled(photo)
            if unseen and path.startswith(roots) and not _exists(path):
                yield Update(photo.id, {"missing": True})


def _exists(path: str) -> bool:
    return bool(files.on_disk(Path(path)) or files.in_zip(path))
