"""The CSV files that Adobe Stock and Shutterstock take with an upload."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tagahead.formats.details import Details
from tagahead.formats.records import guarded
from tagahead.tags import spelling


@dataclass(frozen=True)
class Site:
    """A site's columns and limits. The first three columns are file name, caption and keywords."""

    name: str
    columns: tuple[str, ...]
    keywords: range
    caption: Callable[[Details], str]
    name_characters: int = 255
    rows: int | None = None


def _title(photo: Details) -> str:
    """At most 70 characters and no commas, cut between words."""
    title = _without_separators(photo.title or photo.description or " ".join(photo.tags[:5]))
    return title if len(title) <= 70 else title[:71].rsplit(" ", 1)[0][:70]


def _description(photo: Details) -> str:
    """Without semicolons, at which some spreadsheets would start a cell, and perhaps a formula."""
    return spelling(photo.description or photo.title or ", ".join(photo.tags[:5])).replace(";", ",")


SITES = {
    "adobe": Site(
        "Adobe Stock",
        ("Filename", "Title", "Keywords", "Category", "Releases"),
        keywords=range(1, 50),
        caption=_title,
        name_characters=30,
        rows=5000,
    ),
    "shutterstock": Site(
        "Shutterstock",
        ("Filename", "Description", "Keywords", "Categories"),
        keywords=range(7, 51),
        caption=_description,
    ),
}


def lines(
    site: Site, photos: Iterable[tuple[str, Details]], warn: Callable[[str], None]
) -> Iterator[str]:
    """The file for photos given by file name. ``warn`` hears of all that the site would refuse."""
    yield _line(site.columns)
    least, most = site.keywords[0], site.keywords[-1]
    names: Counter[str] = Counter()
    for name, photo in photos:
        names[name] += 1
        keywords = list(filter(None, map(_without_separators, photo.tags)))
        if len(keywords) > most:
            warn(f"{name}: only the first {most} of {len(keywords)} tags fit {site.name}")
        if len(keywords) < least:
            warn(f"{name}: {site.name} wants {least} keywords or more, and it has {len(keywords)}")
        if len(name) > site.name_characters:
            warn(f"{name}: {site.name} takes names of up to {site.name_characters} characters")
        if names[name] == 2:
            warn(f"{name}: several photos have this name, which is all that {site.name} goes by")
        cells = [name, site.caption(photo), ",".join(keywords[:most])]
        yield _line([*map(guarded, cells), *[""] * (len(site.columns) - len(cells))])
    if site.rows and names.total() > site.rows:
        warn(f"{site.name} takes {site.rows:,} rows a file; export a folder at a time")


def _without_separators(text: str) -> str:
    """The sites would split a tag at a comma or a semicolon."""
    return spelling(re.sub("[,;]", " ", text))


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
