"""Google Takeout: a JSON file beside each photo, though at times in another zip."""

import re
from pathlib import PurePosixPath
from typing import Any

from tagahead.errors import BadInput
from tagahead.formats import fields
from tagahead.formats.dates import Dates
from tagahead.formats.details import Details

ARCHIVE_NAME = re.compile(r"takeout-.*", re.IGNORECASE)
_NAME_CHARACTERS = 46
_DUPLICATE = re.compile(r"\(\d+\)$")


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and "photoTakenTime" in value


def place(path: str) -> str:
    """A file's place in the export, which is the same whichever zip or folder holds it."""
    return path.rpartition("/Takeout/")[2].lower()


def record_places(image_path: str) -> list[str]:
    """Where an image's record may be. An edited copy shares that of its original."""
    image = PurePosixPath(place(image_path))
    stems = [(image.stem, "")]
    if duplicate := _DUPLICATE.search(image.stem):
        stems.append((image.stem[: duplicate.start()], duplicate[0]))
    stems += [(stem.removesuffix("-edited"), n) for stem, n in stems if stem.endswith("-edited")]
    return [
        f"{image.parent}/{(stem + image.suffix + more)[:_NAME_CHARACTERS]}{number}.json"
        for stem, number in stems
        for more in (".supplemental-metadata", "")
    ]


def read(record: dict[str, Any]) -> Details:
    """The names that the person gave to people are the only tags that Takeout has."""
    people = record.get("people") or []
    if not isinstance(people, list):
        raise BadInput("people must be a list")
    timestamp = _object(record["photoTakenTime"], "photoTakenTime").get("timestamp")
    try:
        instant = Dates().utc(fields.measure(timestamp, "timestamp"))
    except BadInput as error:
        raise BadInput(f"photoTakenTime's timestamp {timestamp!r:.40} is not Unix time") from error
    details = Details(
        tags=fields.tag_list([_object(person, "a person").get("name") for person in people]),
        instant=instant,
        description=fields.text(record.get("description"), "description"),
    )
    for name in details.tags:
        details.add_path(["People", name])
    for name in ("geoData", "geoDataExif"):
        geo = _object(record.get(name), name)
        if details.lat is None:
            details.lat, details.lon = fields.position(geo.get("latitude"), geo.get("longitude"))
    return details


def _object(value: Any, name: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise BadInput(f"{name} must be an object")
    return value or {}
