"""The typed messages of the socket conversation and its HTTP twin."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tagahead import limits
from tagahead.query import Suggestion

_NOT_BLANK = (
    r"[^\u0000-\u0020\u007f-\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
    r"\ufeff\ufffe\uffff]"
)

Id = Annotated[str, Meta(max_length=64, pattern=r"^[^\u0000]*$")]  # PostgreSQL has no NUL in text.
Tag = Annotated[str, Meta(max_length=limits.TAG_CHARACTERS)]
NewTag = Annotated[Tag, Meta(min_length=1, extra_json_schema={"pattern": _NOT_BLANK})]
"""A tag that will be stored. ``tags.checked`` refuses a blank one, with a plainer message."""
Tags = Annotated[list[Tag], Meta(max_length=limits.TAGS_PER_PHOTO)]
PageText = Annotated[str, Meta(max_length=limits.PAGE_TEXT_CHARACTERS)]
Limit = Annotated[int, Meta(ge=1, le=limits.SUGGESTIONS)]


class About(Struct):
    """What a client knows of the photo. A field that is left out stays as it was.

    Attributes:
        photo: The id of an upload or of a library photo.
        tags: The tags in the field. They steer the ranking and teach nothing.
        taken, lat, lon: As the page shows them. The photo's own file wins.
    """

    photo: Id | None = None
    tags: Tags | None = None
    title: PageText | None = None
    description: PageText | None = None
    taken: Annotated[str, Meta(max_length=100)] | None = None
    lat: Annotated[float, Meta(ge=-90, le=90)] | None = None
    lon: Annotated[float, Meta(ge=-180, le=180)] | None = None


class Open(About):
    """``open``. With ``session``, resumes that one, on any server and after a restart."""

    session: Id | None = None
    limit: Limit | None = None


class Opened(Struct):
    session: str


class Update(About, kw_only=True):
    """``update``: the photo arrived, or the page changed."""

    session: Id


class Suggest(Struct):
    """``suggest``. Its ``tags`` steer the ranking and teach nothing."""

    tags: Tags | None = None
    prefix: Tag = ""
    limit: Limit = 10
    session: Id | None = None
    seq: Annotated[int, Meta(ge=0, le=2**53)] = 0


class AboutTag(Struct):
    """``accept``, ``remove``, ``dismiss``, ``block``, ``unblock``: each safe to send again.

    Attributes:
        prefix: The letters that were typed for an accepted tag; else the last ``suggest``'s.
    """

    session: Id
    tag: NewTag
    prefix: Tag | None = None


class AboutSession(Struct):
    """``status`` and ``close``."""

    session: Id


class Done(Struct):
    """The ack of a change, which is stored by then."""

    ok: bool = True


class Answer(Struct):
    """The ack of ``suggest``, and the ``suggestions`` event.

    Attributes:
        seq: That of the newest ``suggest`` that this answers.
        revision: Rises whenever the session's ranking changes; the higher (seq, revision) wins.
        lacking: The facet groups in which the photo has no tag yet.
    """

    suggestions: list[Suggestion]
    session: str | None = None
    seq: int = 0
    revision: int = 0
    prefix: str = ""
    lacking: list[str] = []


class Status(Struct):
    """The ``status`` event.

    Attributes:
        notes: What is known so far, such as "Friday night" and "3 faces, indoors".
        message: The cause, when the state is ``failed`` or ``offline`` (no model to be had).
        progress: From 0 to 1, while ``downloading``.
        own_tags: The tags of the library photo that this one is a copy of.
        last_tags: The tags of the photo that the person tagged before this one.
    """

    session: str
    state: Literal["ready", "analysing", "downloading", "offline", "failed"]
    notes: list[str] = []
    message: str = ""
    progress: float | None = None
    own_tags: list[str] = []
    last_tags: list[str] = []


class Relate(Struct):
    """``related``: asks for the tags above and below one in the hierarchy."""

    tag: Tag


class Related(Struct):
    broader: list[str]
    narrower: list[str]


class Upload(Struct):
    """With ``library``, the photo is kept; otherwise its pixels are deleted after analysis."""

    library: bool = False
    name: Annotated[str, Meta(max_length=1000)] = ""


class Uploaded(Struct):
    id: str


class Me(Struct):
    user: str


class Problem(Struct):
    code: str
    message: str


class Failure(Struct):
    """The ack, or the HTTP body, of any request that failed."""

    error: Problem
