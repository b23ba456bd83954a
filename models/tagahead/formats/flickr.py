"""Flickr's account export: a ``photo_<id>.json`` for each photo, zipped apart from the images."""

import html
import re
from typing import Any

from tagahead.errors import BadInput
from tagahead.formats import fields
from tagahead.formats.dates import Dates
from tagahead.formats.details import Details, unix

RECORD_NAME = re.compile(r"photo_(\d+)\.json", re.IGNORECASE)
ARCHIVE_NAME = re.compile(r"data-download-\d+.*|\d+_\w+_part\d+.*")
_ID_LAST = re.compile(r"(?:^|_)(\d{4,})(?:_o)?\.\w+$")
_ID_FIRST = re.compile(r"(\d{4,})_[0-9a-f]{6,}(?:_o)?\.\w+$")


def ids_in(image_name: str) -> list[str]:
    """The ids that an image's name may hold: ``<name>_<id>_o.jpg`` or ``<id>_<secret>_o.jpg``."""
    found = (_ID_LAST.search(image_name), _ID_FIRST.match(image_name))
    return [match[1] for match in found if match]


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and "id" in value and bool({"photopage", "geo"} & value.keys())


def read(record: dict[str, Any]) -> Details:
    dates = Dates()
    lat, lon = _position(record.get("geo"))
    tags = record.get("tags")
    if isinstance(tags, list):
        tags = [tag.get("tag") if isinstance(tag, dict) else tag for tag in tags]
    return Details(
        tags=fields.tag_list(tags),
        taken=dates.wall_clock(fields.measure(record.get("date_taken"), "date_taken")),
        lat=lat,
        lon=lon,
        title=fields.text(record.get("name"), "name"),
        description=html.unescape(fields.text(record.get("description"), "description")),
        tagged=unix(dates.utc(fields.measure(record.get("date_imported"), "date_imported"))),
    )


def _position(geo: Any) -> tuple[float, float] | tuple[None, None]:
    geo = geo[0] if isinstance(geo, list) and geo else geo or {}
    if not isinstance(geo, dict):
        raise BadInput("geo must hold a latitude and a longitude")
    return fields.position(_degrees(geo.get("latitude")), _degrees(geo.get("longitude")))


def _degrees(value: Any) -> str:
    """Flickr writes whole millionths of a degree."""
    written = fields.measure(value, "geo")
    return f"{written}e-6" if re.fullmatch(r"-?\d+|-?\d{4,}\.0", written) else written
