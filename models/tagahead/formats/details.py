"""What one source (a file, an export, a row of a table) says about a photo."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from tagahead.rows import Row
from tagahead.tags import identity, spelling, unique

if TYPE_CHECKING:
    from tagahead.photo.metadata import Metadata

Paths = dict[str, list[list[str]]]
COLUMNS = ("taken", "lat", "lon", "title", "description")


@dataclass(slots=True)
class Details:
    """
    Attributes:
        paths: By a tag's identity, the hierarchy paths that end in it.
        taken: The camera's wall clock.
        instant: When it was taken in UTC, from a source that has lost the wall clock.
        tagged: Unix time of the tagging, if the source has it.
        kept: By a tag's identity, its columns as tagahead itself exported them.
        removed: Identities of tags that the photo's file has and the person took off.
        partial: Part of the source was unreadable, so a tag that isn't here may still be there.
    """

    tags: list[str] = field(default_factory=list)
    paths: Paths = field(default_factory=dict)
    taken: datetime | None = None
    instant: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    title: str = ""
    description: str = ""
    tagged: float | None = None
    kept: dict[str, dict[str, Any]] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    partial: bool = False

    @classmethod
    def of_row(cls, row: Row) -> "Details":
        return cls(row.tags, tagged=unix(row.uploaded), **{n: getattr(row, n) for n in COLUMNS})

    @classmethod
    def of_file(cls, metadata: "Metadata") -> "Details":
        details = cls(metadata.keywords, **{name: getattr(metadata, name) for name in COLUMNS})
        for path in metadata.paths:
            details.add_path(path)
        return details

    def add_path(self, levels: list[str]) -> None:
        """Notes a path above one of the tags. A single level is no path."""
        if len(path := list(filter(None, map(spelling, levels)))) > 1:
            known = self.paths.setdefault(identity(path[-1]), [])
            if path not in known:
                known.append(path)

    def absorb(self, later: "Details") -> None:
        """Adds the tags of another source, and whatever else this one lacks."""
        self.tags = unique([*self.tags, *later.tags])
        for paths in later.paths.values():
            for path in paths:
                self.add_path(path)
        for name in (*COLUMNS, "tagged"):
            if getattr(self, name) in (None, ""):
                setattr(self, name, getattr(later, name))


def unix(utc: datetime | None) -> float | None:
    return utc.replace(tzinfo=UTC).timestamp() if utc else None
