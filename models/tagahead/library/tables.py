"""Imports rows: CSV in the stock sites' layouts or any other, JSON Lines, and tagahead's export."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tagahead.errors import BadInput
from tagahead.formats import backup
from tagahead.formats.corpus import read_numbered
from tagahead.formats.details import Details
from tagahead.formats.records import Record, located
from tagahead.library import files
from tagahead.library.files import Report
from tagahead.library.shelf import Known, Shelf
from tagahead.progress import progress
from tagahead.rows import Row
from tagahead.store.library_imports import Columns, Update
from tagahead.tags import spelling, unique


@dataclass(slots=True)
class _Line:
    number: int
    id: str
    image: str | None
    details: Details
    extra: backup.PhotoExtra | None


@dataclass
class Table:
    """One file of rows. ``read`` it, put the photos that it names on the shelf, then update."""

    path: Path
    report: Report
    words: list[backup.Word] = field(default_factory=list)
    embeddings: dict[str, bytes] = field(default_factory=dict)
    _lines: list[_Line] = field(default_factory=list)

    def read(self) -> list[str]:
        """The paths of the photos that the rows name."""
        try:
            rows = progress(read_numbered(self.path, self.report), self.path.name, "rows")
            for number, row, record in rows:
                try:
                    self._take(number, row, record)
                except BadInput as error:
                    self.report(located(self.path, number, str(error)))
        except (BadInput, OSError) as error:
            self.report(str(error))
        else:
            if not self._lines and not self.words:
                self.report(f"{self.path}: no rows with tags or a file's name were found")
        return [line.image for line in self._lines if line.image]

    def updates(self, shelf: Shelf) -> Iterator[Update]:
        """Several rows about one photo add up."""
        updates: dict[str, Update] = {}
        for line in self._lines:
            try:
                photo, columns = self._photo(line, shelf)
            except BadInput as error:
                self.report(located(self.path, line.number, str(error)))
                continue
            if (earlier := updates.get(photo.id)) and earlier.details:
                earlier.details.absorb(line.details)
            else:
                updates[photo.id] = Update(photo.id, columns, line.details, str(self.path))
            if line.extra and line.extra.embedding and not photo.digest:
                self.embeddings[photo.id] = line.extra.embedding
        yield from updates.values()

    def _take(self, number: int, row: Row, record: Record) -> None:
        extra = backup.extra_of(record) or backup.Extra()
        details = Details.of_row(row)
        if extra.word:
            self.words.append(extra.word)
            return
        if extra.photo:
            backup.restore(details, extra.photo)
        else:
            paths = [[level for level in tag.split("|") if level.strip()] for tag in row.tags]
            details.tags = unique(path[-1] for path in paths if path)
            for path in paths:
                details.add_path(path)
        if row.image or row.tags or extra.photo:
            image = _image_path(row.image) if row.image else None
            self._lines.append(_Line(number, spelling(str(row.id)), image, details, extra.photo))

    def _photo(self, line: _Line, shelf: Shelf) -> tuple[Known, Columns]:
        """The file that the row names, else the one photo of that name, else a placeholder."""
        if line.extra and line.id in shelf.by_id:
            return shelf.by_id[line.id], {}
        source = line.image or f"{'' if line.extra else self.path}#{line.id}"
        photo = shelf.by_source.get(source)
        name = spelling(line.extra.name if line.extra else files.name_of(line.image or ""))
        if line.image and not (photo and photo.digest):
            named = [known for known in shelf.named(name) if known.digest and not known.missing]
            # An export names photos exactly, so a namesake has to have the same time too.
            named = [
                known for known in named if not line.extra or known.taken == line.details.taken
            ]
            if len(named) == 1:
                return named[0], {}
            if named and not line.extra:
                raise BadInput(f"{len(named)} photos are named {name}; give the file's path")
            if not line.details.tags and not line.extra:
                raise BadInput(f"there is no {name}, and the row has no tags to keep")
            cause = f"{name} was not found; its tags are kept for when it is imported"
            self.report(located(self.path, line.number, cause))
        if photo:
            return photo, {}
        columns = {"source": source, "name": name, "library": not line.extra or line.extra.library}
        return shelf.add(source, name), columns


def _image_path(image: Path) -> str:
    try:
        path = str(files.canonical(Path(str(image).replace("\\", "/"))))
        path.encode()
        if "\0" not in path:
            return path
    except ValueError:
        pass
    raise BadInput("the file's name holds characters that no name can")
