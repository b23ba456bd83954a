"""The typed messages of the socket conversation and its HTTP twin."""

from typing import Literal

from msgspec import Struct

from tagahead.query import Suggestion


class About(Struct):
    """What a client knows of the photo. A field that is left out stays as it was."""

    photo: str | None = None
    tags: list[str] | None = None
    title: str | None = None
    description: str | None = None
    taken: str | None = None
    lat: float | None = None
    lon: float | None = None


class Open(About):
    """``open``. With ``session``, resumes that one, on any server and after a restart."""

    session: str | None = None
    limit: int = 10


class Opened(Struct):
    session: str


class Update(About, kw_only=True):
    """``update``: the photo arrived, or the page changed."""

    session: str


class Suggest(Struct):
    """``suggest``. Its ``tags`` steer the ranking and teach nothing."""

    tags: list[str] | None = None
    prefix: str = ""
    limit: int = 10
    session: str | None = None
    seq: int = 0


class AboutTag(Struct):
    """``accept``, ``remove``, ``dismiss``, ``block``, ``unblock``: each safe to send again."""

    session: str
    tag: str


class Close(Struct):
    session: str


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

    tag: str


class Related(Struct):
    broader: list[str]
    narrower: list[str]


class Problem(Struct):
    code: str
    message: str


class Failure(Struct):
    """The ack, or the HTTP body, of any request that failed."""

    error: Problem
