"""tagahead's own JSON Lines: corpus rows, with all else that is needed to import them back."""

from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tagahead.errors import BadInput
from tagahead.formats.details import Details
from tagahead.tags import identity

_Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
_Time = Annotated[float, Meta(ge=-1e10, le=1e10)]


class TagExtra(Struct, omit_defaults=True):
    """``imported`` tells a tag that came from a file from one that was added in tagahead."""

    tag: str
    added: _Time
    paths: list[list[str]] = []
    imported: bool = False
    saved: _Count = 0


class PhotoExtra(Struct, omit_defaults=True):
    """
    Attributes:
        library: False for a photo that was tagged on a site and never added to the library.
        embedding: Only for a photo that has no file from which to work it out again.
    """

    name: str = ""
    library: bool = True
    tags: list[TagExtra] = []
    removed: list[str] = []
    embedding: Annotated[bytes, Meta(min_length=1536, max_length=1536)] | None = None


class Word(Struct, omit_defaults=True):
    tag: str
    blocked: bool = False
    alias_of: str | None = None
    dismissals: Annotated[int, Meta(ge=0, le=100_000)] = 0


class Extra(Struct, omit_defaults=True):
    """The field ``tagahead`` of a line, which is about one photo or one word."""

    photo: PhotoExtra | None = None
    word: Word | None = None


def photo_line(id: str, image: str | None, details: Details, extra: PhotoExtra) -> str:
    tagged = datetime.fromtimestamp(details.tagged, UTC) if details.tagged else None
    row = {
        "id": id,
        "image": image,
        "tags": details.tags,
        **{name: getattr(details, name) for name in ("taken", "lat", "lon")},
        "title": details.title or None,
        "description": details.description or None,
        "uploaded": tagged,
        "tagahead": Extra(photo=extra),
    }
    return _line({name: value for name, value in row.items() if value is not None})


def word_line(word: Word) -> str:
    return _line({"tagahead": Extra(word=word)})


def extra_of(record: dict[str, Any]) -> Extra | None:
    try:
        return msgspec.convert(record.get("tagahead"), Extra | None, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"the field tagahead is not as export writes it: {error}") from error


def restore(details: Details, extra: PhotoExtra) -> None:
    details.removed = extra.removed
    for tag in extra.tags:
        origin = "imported" if tag.imported else "accepted"
        details.kept[identity(tag.tag)] = {"origin": origin, "added": tag.added, "saved": tag.saved}
        for path in tag.paths:
            details.add_path(path)


def _line(value: object) -> str:
    return msgspec.json.encode(value).decode() + "\n"
