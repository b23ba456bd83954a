"""Rows of a corpus, a query file or a table of a person's photos."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tagahead.errors import BadInput
from tagahead.formats import fields
from tagahead.formats.dates import Dates
from tagahead.formats.records import Record, located, read_records
from tagahead.rows import Row
from tagahead.tags import spelling, unique


def read_rows(path: Path, on_bad: Callable[[str], None], tagged: bool = False) -> Iterator[Row]:
    """Streams JSON Lines, CSV or YFCC100M's TSV, plain or compressed.

    Each fault goes to ``on_bad`` with its file and line, and reading goes on. A row with a bad
    date or position is kept without it; any other bad row is left out. With ``tagged``, so is one
    that lacks the field of tags.
    """
    for line, row, record in read_numbered(path, on_bad):
        if tagged and "tags" not in record:
            on_bad(located(path, line, "it has no field named tags or keywords"))
            continue
        if isinstance(cell := record.get("tags"), str) and "|" in cell:
            # Whether a|b is a list or a path, each part of it is true of the photo.
            row.tags = unique(part for tag in row.tags for part in tag.split("|"))
        yield row


def read_numbered(path: Path, on_bad: Callable[[str], None]) -> Iterator[tuple[int, Row, Record]]:
    """Each row with its line and its record, for callers that know more fields than a row has."""
    dates = Dates(partial(_all_dates, path))
    folder = path.absolute().parent
    for line, record in read_records(path, "tags", on_bad):
        try:
            row = _row(record, line, folder)
        except BadInput as error:
            on_bad(located(path, line, str(error)))
            continue
        for fault in _add_time_and_place(row, record, dates):
            on_bad(located(path, line, f"{fault} (the rest of the row is kept)"))
        yield line, row, record


def record_id(record: Record, line: int) -> str | int:
    given = record.get("id")
    return given if type(given) is int else fields.text(given, "id") or line


def _row(record: Record, line: int, folder: Path) -> Row:
    image = fields.text(record.get("image"), "image")
    prefix = record.get("prefix")
    return Row(
        id=record_id(record, line),
        tags=fields.tag_list(record.get("tags")),
        image=folder / image if image else None,
        owner=_words(record, "owner") or None,
        title=_words(record, "title"),
        description=_words(record, "description"),
        prefix=prefix if isinstance(prefix, str) else fields.text(prefix, "prefix"),
    )


def _words(record: Record, name: str) -> str:
    return spelling(fields.text(record[name], name)) if name in record else ""


def _add_time_and_place(row: Row, record: Record, dates: Dates) -> list[str]:
    faults = []
    for name, read in (("taken", dates.wall_clock), ("uploaded", dates.utc)):
        if name in record:
            try:
                setattr(row, name, read(fields.measure(record[name], name)))
            except BadInput as error:
                faults.append(str(error))
    if "lat" in record or "lon" in record:
        try:
            row.lat, row.lon = fields.position(record.get("lat"), record.get("lon"))
        except BadInput as error:
            faults.append(str(error))
    return faults


def _all_dates(path: Path) -> Iterator[str]:
    if path.is_file():  # A pipe can be read only once.
        for _, record in read_records(path, "tags", lambda message: None):
            yield from (str(record.get(name)) for name in ("taken", "uploaded"))
