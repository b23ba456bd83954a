"""The first half of an import: tags, times and places. Photos are left pending for the workers."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tagahead.library import files, records
from tagahead.library.intake import Intake
from tagahead.library.inventory import Inventory, take_inventory
from tagahead.library.shelf import Shelf
from tagahead.library.tables import Table
from tagahead.locks import locked
from tagahead.settings import Settings
from tagahead.store import library_backups, library_imports
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead.store.library import batches
from tagahead.store.library_imports import Update

log = logging.getLogger(__name__)

PHOTOS_A_TRANSACTION = 500


@dataclass
class Outcome:
    """
    Attributes:
        counts: Of photos that are new, changed, moved, missing and unchanged.
        problems: Each names a file and says what couldn't be read, and why.
        left: Tables and zips in the folders, which are read only when named.
        photos: The ids of all the photos that the import met.
        words: How many blocked words and aliases it restored.
    """

    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    photos: set[str] = field(default_factory=set)
    words: int = 0


def import_tags(
    settings: Settings, database: Database, user: str, paths: Iterable[Path]
) -> Outcome:
    """Commits as it goes, so after a kill the next import skips what this one has stored."""
    outcome = Outcome()
    report = outcome.problems.append
    with _turn(settings, user), files.Reader() as reader:
        inventory = take_inventory(paths, reader, report)
        records.move_tables(inventory, reader)
        tables = [Table(path, report) for path in inventory.tables]
        for table in tables:
            _add_named_photos(table.read(), inventory, reader)
        shelf = Shelf(database, user)
        before = {photo.id: (photo.source, photo.digest) for photo in shelf.by_id.values()}

        def updates() -> Iterator[Update]:
            yield from Intake(inventory, shelf, reader, report, database.is_sqlite).updates()
            yield from records.Records(shelf, reader, report).updates(inventory)
            for table in tables:
                yield from table.updates(shelf)

        blobs, fates = open_blobs(database), dict[str, str]()
        for batch in batches(updates(), PHOTOS_A_TRANSACTION):
            for update in batch:
                if update.columns.get("state") == "pending" and update.photo in before:
                    blobs.delete(user, update.photo)  # Workers would take this copy over the file.
            with database.change(user) as change:
                changed = library_imports.apply(change, batch)
            for update in batch:
                outcome.photos.add(update.photo)
                if update.photo in changed and fates.get(update.photo) in (None, "missing"):
                    fates[update.photo] = _fate(update, before.get(update.photo))
        for table in tables:
            library_backups.restore(database, user, table.words, table.embeddings)
            outcome.words += len(table.words)
    outcome.photos |= {photo.id for photo in shelf.by_id.values() if shelf.is_settled(photo)}
    outcome.counts.update(fates.get(photo, "unchanged") for photo in outcome.photos)
    outcome.left = inventory.left
    return outcome


def _add_named_photos(paths: list[str], inventory: Inventory, reader: files.Reader) -> None:
    zips: dict[str, dict[str, files.File]] = {}
    for path in paths:
        if path in inventory.photos or files.suffix_of(path) not in files.PHOTO_SUFFIXES:
            continue
        if file := files.on_disk(Path(path)):
            inventory.add_photo(file)
        elif zipped := files.in_zip(path):
            if zipped[0] not in zips:
                zips[zipped[0]] = {member.path: member for member in reader.members(zipped[0])}
            if path in zips[zipped[0]]:
                inventory.photos[path] = zips[zipped[0]][path]


def _fate(update: Update, before: tuple[str | None, str | None] | None) -> str:
    if before is None:
        return "new"
    if update.columns.get("missing"):
        return "missing"
    source, digest = before
    return "moved" if digest and update.columns.get("source", source) != source else "changed"


@contextmanager
def _turn(settings: Settings, user: str) -> Iterator[None]:
    """Two imports at once would each add the same new photo."""
    folder = settings.home / "run"
    settings.home.mkdir(0o700, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    with locked(
        folder / f"import-{hashlib.sha256(user.encode()).hexdigest()[:16]}.lock",
        "waiting for another import to finish reading",
    ):
        yield
