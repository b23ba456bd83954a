"""The values in a record, as people write them: texts, lists of tags, and positions."""

import ast
import csv
import re
import unicodedata
from contextlib import suppress
from typing import Any

from tagahead import limits, tags
from tagahead.errors import BadInput, TooLarge

_ABSENT = {"", "-", "na", "n/a", "nan", "nat", "none", "null", "unknown", "\\n"}
_DEGREES = re.compile(
    r"([\d.]+)\s*(?:°|deg)?\s*(?:([\d.]+)\s*['′]\s*(?:([\d.]+)\s*(?:\"|′′|''))?)?\s*([NSEW])"
)


def text(value: Any, name: str) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, bool | list | dict):
        raise BadInput(f"{name} must be text or a number")
    return str(value)


def measure(value: Any, name: str) -> str:
    """The text of a date or a number; empty where the file has a word for "missing"."""
    written = text(value, name)
    return "" if written.lower() in _ABSENT else written


def tag_list(value: Any) -> list[str]:
    """Each tag once, from a list or from one text that holds them all."""
    if value is None:
        return []
    items = value if isinstance(value, list) else _split(text(value, "tags"))
    found = tags.unique([item if type(item) is str else text(item, "a tag") for item in items])
    if len(found) > limits.TAGS_PER_PHOTO:
        raise TooLarge(f"{len(found)} tags; the limit is {limits.TAGS_PER_PHOTO}")
    if found:
        tags.checked(max(found, key=len))
    return found


def _split(cell: str) -> list[Any]:
    """Semicolons separate if there are any, else commas; quotes keep a tag whole."""
    if cell.startswith(("['", '["', "[]")):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return list(ast.literal_eval(cell))
    separator = next((mark for mark in ";；,，、" if mark in cell), ",")
    with suppress(csv.Error):
        rows = csv.reader(cell.split("\n"), delimiter=separator, skipinitialspace=True, strict=True)
        return [item for row in rows for item in row]
    return cell.replace("\n", separator).split(separator)


def position(lat: Any, lon: Any) -> tuple[float, float] | tuple[None, None]:
    """Degrees north and east. Two zeros are how devices write "unknown"."""
    north, east = _degrees(lat, "lat", 90), _degrees(lon, "lon", 180)
    if not north and not east:
        return None, None
    if north is None or east is None:
        raise BadInput("a position needs both lat and lon")
    return north, east


def _degrees(value: Any, name: str, most: int) -> float | None:
    written = measure(value, name)
    if not written:
        return None
    plain = unicodedata.normalize("NFKC", written).replace("−", "-").replace(",", ".").rstrip("°")
    with suppress(ValueError):
        if plain[-1:].isalpha() and (parts := _DEGREES.fullmatch(plain)):
            degrees = sum(float(parts[at + 1] or 0) / 60**at for at in range(3))
            degrees *= -1 if parts[4] in "SW" else 1
        else:
            degrees = float(plain)
        if abs(degrees) <= most:
            return degrees
    raise BadInput(f"{name} {written[:40]!r} is not a number of degrees from -{most} to {most}")
