"""The typed requests and answers of the library's routes."""

from datetime import date, datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from tagahead.library.search import TEXT_CHARACTERS
from tagahead.store.library import Filter
from tagahead.tags import spelling
from tagahead_server.messages import Id, Limit, NewTag, Tag, Tags

PHOTOS_AN_ACTION = 10_000
PHOTOS_A_GROUP = 200
RESULTS = 500
"""A search has no sharp end, so this many of its best photos are all its results."""

Ids = Annotated[list[Id], Meta(max_length=PHOTOS_AN_ACTION)]
WallClock = Annotated[datetime, Meta(extra_json_schema={"format": "date-time"})]
"""Any offset is ignored, since a photo's time is its wall clock."""


def wall_clock(moment: datetime | UnsetType) -> datetime | None:
    return None if moment is UNSET else moment.replace(tzinfo=None)


class Browse(Struct):
    """With ``text`` or ``like`` the best match comes first, and else the newest photo.

    Attributes:
        like: The id of a photo that the others should look like.
        facet: Of the results of ``text`` or ``like``, only those that say something of this.
        since, until: The first and last wall-clock time taken.
    """

    text: Annotated[str, Meta(max_length=TEXT_CHARACTERS)] = ""
    like: Id = ""
    facet: Literal["what", "where", "when", "activity", "mood", "look"] | UnsetType = UNSET
    tag: Tag = ""
    since: WallClock | UnsetType = UNSET
    until: WallClock | UnsetType = UNSET
    untagged: bool = False
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
    limit: Annotated[int, Meta(ge=1, le=PHOTOS_AN_ACTION)] = 100

    def filter(self) -> Filter:
        tags = (self.tag,) if spelling(self.tag) else ()
        return Filter(tags, wall_clock(self.since), wall_clock(self.until), self.untagged)


class Tile(Struct):
    """``state`` is that of the analysis; ``image`` changes with the pixels, and is None without."""

    id: str
    name: str
    title: str
    taken: datetime | None
    width: int | None
    height: int | None
    state: str
    image: str | None
    tags: list[str]


class Page(Struct):
    """``trust`` is a search's expected average precision, and ``note`` says it in words."""

    photos: list[Tile]
    total: int
    note: str = ""
    trust: float | None = None


class Detail(Struct):
    photo: Tile
    path: str | None
    description: str
    error: str


class ImageSize(Struct):
    """``version`` is the tile's ``image``; it only keeps a browser's cache right."""

    size: Literal["thumbnail", "large"] = "thumbnail"
    version: Id = ""


class Outings(Struct):
    before: WallClock | UnsetType = UNSET
    limit: Annotated[int, Meta(ge=1, le=200)] = 20


class GroupQuestion(Struct):
    """For a larger group, send photos spread evenly over it."""

    photos: Annotated[list[Id], Meta(max_length=PHOTOS_A_GROUP)]
    tags: Tags = []
    prefix: Tag = ""
    limit: Limit = 10


class GroupChange(Struct):
    """``typed`` is how many keys the person pressed to choose the tags."""

    photos: Ids
    add: Annotated[list[NewTag], Meta(max_length=50)] = []
    remove: Annotated[list[NewTag], Meta(max_length=50)] = []
    typed: Annotated[int, Meta(ge=0, le=10**6)] = 0


class TagChange(Struct):
    """``to`` is the new name, or the tag that this is an alias of; without it, an alias ends."""

    do: Literal["rename", "alias", "block", "unblock", "forget"]
    tag: NewTag
    to: NewTag | None = None


class Done(Struct):
    """``action`` is the id to undo it by, and ``photos`` how many were changed."""

    action: str
    photos: int


class Undo(Struct):
    action: Id


class OwnTag(Struct):
    """``photos`` counts all that have the tag, and ``in_library`` those that the grid shows."""

    tag: str
    facet: str
    photos: int
    in_library: int
    blocked: bool
    alias_of: str | None


class Failed(Struct):
    id: str
    name: str
    error: str


class QueueState(Struct):
    """Counts of the library's photos; ``failures`` lists the first hundred that failed."""

    analysed: int
    waiting: int
    failed: int
    without_pixels: int
    missing: int
    failures: list[Failed]


class Period(Struct):
    """``utc_offset`` is the person's, in minutes east."""

    days: Annotated[int, Meta(ge=1, le=366)] = 30
    utc_offset: Annotated[int, Meta(ge=-900, le=900)] = 0


class Day(Struct):
    day: date
    keystrokes: int


class Savings(Struct):
    total: int
    days: list[Day]


class Export(Struct):
    """Without ``photos``, the whole library. ``xmp`` gives a zip of sidecars."""

    format: Literal["xmp", "adobe", "shutterstock", "jsonl"]
    photos: Ids | None = None
