"""Sorts the files of an import into photos with their sidecars, records, and tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tagahead.errors import BadInput
from tagahead.library import files
from tagahead.library.files import File, Reader, Report
from tagahead.progress import progress

_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson"}
_UNREADABLE_SUFFIXES = {".jxl", ".jp2", ".psd", ".psb", ".xcf", ".exr"}
_DARKTABLE_DUPLICATE = re.compile(r"_\d\d(\.\w+\.xmp)$")
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass
class Inventory:
    """
    Attributes:
        folders: Those that were named; a photo that is no longer in one of them is missing.
        records: JSON files, which may be Flickr's or Takeout's.
        tables: Files of rows. Only those that were named are read.
        left: Tables and zips that lie in a folder and weren't named.
    """

    folders: list[Path] = field(default_factory=list)
    photos: dict[str, File] = field(default_factory=dict)
    sidecars: dict[str, File] = field(default_factory=dict)
    records: dict[str, File] = field(default_factory=dict)
    tables: list[Path] = field(default_factory=list)
    named: set[str] = field(default_factory=set)
    left: list[str] = field(default_factory=list)

    def sidecars_of(self, photo: File) -> list[File]:
        found = map(self.sidecars.get, files.sidecar_paths(photo.path)) if self.sidecars else []
        return [sidecar for sidecar in found if sidecar]

    def add_photo(self, photo: File) -> None:
        """One that was named by itself, so that its sidecars have to be looked for."""
        self.photos[photo.path] = photo
        self.sidecars |= {sidecar.path: sidecar for sidecar in files.sidecars_on_disk(photo.path)}


def take_inventory(paths: Iterable[Path], reader: Reader, report: Report) -> Inventory:
    found = Inventory()

    def sort(file: File) -> None:
        if _UNDECODED.search(file.path):
            report(f"{file.path!a}: the name is not UTF-8 text; rename it")
        elif (suffix := file.suffix) in files.PHOTO_SUFFIXES:
            found.photos[file.path] = file
        elif suffix == ".xmp":
            found.sidecars[file.path] = file
        elif suffix == ".json":
            found.records[file.path] = file
        elif suffix in _UNREADABLE_SUFFIXES:
            report(f"{file.path}: {suffix} images can't be read")
        elif file.zipped:
            return
        elif suffix == ".zip" and (file.path in found.named or files.is_export(file)):
            try:
                for member in reader.members(file.path):
                    sort(member)
            except BadInput as error:
                report(f"{file.path}: {error}")
        elif file.path in found.named:
            found.tables.append(Path(file.path))
        elif suffix in _TABLE_SUFFIXES or suffix == ".zip":
            found.left.append(file.path)

    for path in paths:
        if path.is_dir():
            found.folders.append(path.resolve())
        elif file := files.on_disk(files.canonical(path)):
            found.named.add(file.path)
            sort(file)
            if file.suffix == ".xmp":
                for photo in _photos_beside(file):
                    found.add_photo(photo)
            elif file.path in found.photos:
                found.add_photo(file)
        else:
            report(f"{path}: not a file or a folder")
    for file in progress(files.walk(found.folders, report), "Looking", "files"):
        if file.path not in found.named:
            sort(file)
    _report_lone_sidecars(found, report)
    return found


def _photos_beside(sidecar: File) -> list[File]:
    beside = (str(path) for path in Path(sidecar.path).parent.iterdir())
    paths = [path for path in beside if sidecar.path in files.sidecar_paths(path)]
    found = (files.on_disk(Path(path)) for path in paths)
    return [file for file in found if file and file.suffix in files.PHOTO_SUFFIXES]


def _report_lone_sidecars(found: Inventory, report: Report) -> None:
    used = {sidecar.path for photo in found.photos.values() for sidecar in found.sidecars_of(photo)}
    for path in found.sidecars:
        if path not in used and _DARKTABLE_DUPLICATE.sub(r"\1", path) not in used:
            report(f"{path}: there is no photo of this name beside the sidecar")
