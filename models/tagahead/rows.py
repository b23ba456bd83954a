"""One tagged photo as a corpus, a query file or an export describes it."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(slots=True)
class Row:
    """
    Attributes:
        id: As the file gives it, so that an answer can repeat it; else the line number.
        tags: Spellings, each tag once, in the file's order.
        image: Resolved against the folder of the file that named it.
        taken: The camera's wall clock, without a time zone.
        uploaded: UTC, without a time zone. It orders an owner's history.
        prefix: In a query, the letters typed so far.
    """

    id: str | int
    tags: list[str] = field(default_factory=list)
    image: Path | None = None
    owner: str | None = None
    taken: datetime | None = None
    uploaded: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    title: str = ""
    description: str = ""
    prefix: str = ""
