"""Finds the photo that each of Flickr's and Takeout's records is about."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tagahead.errors import BadInput
from tagahead.formats import fields, flickr, takeout
from tagahead.formats.records import parse_json
from tagahead.library import files
from tagahead.library.files import File, Reader, Report
from tagahead.library.inventory import Inventory
from tagahead.library.shelf import Known, Shelf, flickr_source
from tagahead.progress import progress
from tagahead.store.library_imports import Update

RECORD_BYTES = 16 * 1024 * 1024


def move_tables(inventory: Inventory, reader: Reader) -> None:
    """A JSON file that was named and is no record is a table of rows."""
    for path in inventory.named & inventory.records.keys():
        try:
            value = _load(reader, path)
            is_record = flickr.is_record(value) or takeout.is_record(value)
        except BadInput:  # As in IMG_1.jpg.json, which is a broken record and not broken rows.
            is_record = files.suffix_of(Path(path).stem) in files.PHOTO_SUFFIXES
        if not (is_record or _is_named_as_record(path)):
            del inventory.records[path]
            inventory.tables.append(Path(path))


@dataclass
class Records:
    """Use it after the photos are on the shelf. They may have come in an earlier import."""

    shelf: Shelf
    reader: Reader
    report: Report

    def updates(self, inventory: Inventory) -> Iterator[Update]:
        for file in progress(inventory.records.values(), "Reading records", "files"):
            try:
                value = _load(self.reader, file.path)
                if takeout.is_record(value):
                    yield from self._takeout(file, value)
                elif flickr.is_record(value) or flickr.RECORD_NAME.fullmatch(file.name):
                    yield from self._flickr(value)
                elif takeout.place(file.path) in self._by_place:
                    raise BadInput("not one of Takeout's records: it has no photoTakenTime")
            except BadInput as error:
                # Other programs' JSON lies among photos too, and is no business of ours.
                if (
                    file.path in inventory.named
                    or _is_named_as_record(file.path)
                    or takeout.place(file.path) in self._by_place
                ):
                    self.report(f"{file.path}: {error}")

    def _flickr(self, record: Any) -> Iterator[Update]:
        if not isinstance(record, dict) or not (id := fields.text(record.get("id"), "id")):
            raise BadInput("not one of Flickr's records: it has no id")
        details, source = flickr.read(record), flickr_source(id)
        for photo in self._by_flickr_id.get(id, []):
            yield Update(photo.id, {}, details, "flickr")
        if id not in self._by_flickr_id:
            photo = self.shelf.by_source.get(source) or self.shelf.add(source, "")
            yield Update(photo.id, {"source": source}, details, "flickr")

    def _takeout(self, file: File, record: dict[str, Any]) -> Iterator[Update]:
        details = takeout.read(record)
        title = fields.text(record.get("title"), "title")
        beside = self.shelf.by_source.get(f"{Path(file.path).parent}/{title}")
        found = self._by_place.get(takeout.place(file.path))
        if not found and beside and not file.name.endswith(").json"):
            found = [beside]
        for photo in found or []:
            yield Update(photo.id, {}, details, "takeout")
        if not found and files.suffix_of(title) in files.PHOTO_SUFFIXES | {""}:
            self.report(
                f"{file.path}: its photo isn't here; import all parts of the export at once"
            )

    @cached_property
    def _by_flickr_id(self) -> dict[str, list[Known]]:
        return self._indexed(lambda path: flickr.ids_in(files.name_of(path)))

    @cached_property
    def _by_place(self) -> dict[str, list[Known]]:
        return self._indexed(takeout.record_places)

    def _indexed(self, keys_of: Callable[[str], list[str]]) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for path, photo in self.shelf.by_source.items():
            for key in set(keys_of(path)) if photo.digest else ():
                index[key].append(photo)
        return dict(index)


def _load(reader: Reader, path: str) -> Any:
    return parse_json(reader.read(path, RECORD_BYTES).decode("utf-8-sig", "surrogateescape"))


def _is_named_as_record(path: str) -> bool:
    name = files.name_of(path).lower()
    return bool(flickr.RECORD_NAME.fullmatch(name)) or ".supplemental" in name
