"""Tate's subject terms, split in two by a hash, and their facets as tagahead's plain groups."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

from tagahead.tags import identity
from tagahead.words.facets import Facet

# Tate's facet and the start of its group. The first match counts. What isn't listed, such as
# society, history and occupations, mixes things, acts and ideas, and corresponds to no group.
_CORRESPONDS = (
    ("places", "", Facet.SPECIFIC_LOCATION),
    ("interiors", "", Facet.GENERIC_LOCATION),
    ("nature", ("landscape", "seascapes", "water"), Facet.GENERIC_LOCATION),
    ("nature", ("seasons", "times"), Facet.GENERIC_TIME),
    ("nature", "animals: actions", Facet.GENERIC_ACTIVITY),
    ("nature", ("animals", "plants", "trees"), Facet.GENERIC_OBJECT_CLASS),
    ("objects", "fine art and design, named works", None),
    ("objects", "", Facet.GENERIC_OBJECT_CLASS),
    ("architecture", ("features", "bridges", "monuments"), Facet.GENERIC_OBJECT_CLASS),
    ("society", "transport", Facet.GENERIC_OBJECT_CLASS),
    ("people", "actions", Facet.GENERIC_ACTIVITY),
    ("people", "named", Facet.SPECIFIC_OBJECT_INSTANCE),
    ("people", ("adults", "body", "children", "groups"), Facet.GENERIC_OBJECT_CLASS),
    ("leisure and pastimes", "", Facet.GENERIC_ACTIVITY),
    ("emotions, concepts and ideas", ("emotions", "universal"), Facet.ABSTRACT_CONCEPT),
    ("abstraction", "non-representational", Facet.ADJECTIVE),
)


@dataclass(frozen=True)
class Term:
    """``text`` is the term as a tag: ``Farnese Gardens`` for ``Rome, Farnese Gardens``."""

    text: str
    facet: Facet | None
    held_out: bool


def terms(data: Path) -> list[Term]:
    with (data / "words" / "tate-subjects.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    held_out = [zlib.crc32(identity(row["term"]).encode()) % 2 == 1 for row in rows]
    texts = [_as_tag(row["term"], row["group"] == "named individuals") for row in rows]
    fitted = {identity(text) for text, held in zip(texts, held_out, strict=True) if not held}
    return [
        Term(text, _facet(row), identity(text) not in fitted)
        for text, row in zip(texts, rows, strict=True)
    ]


def _as_tag(term: str, is_person: bool) -> str:
    parts = term.split(" - ")[0].split(" / ")[0].split(", ")
    return " ".join(parts[1::-1]) if is_person else parts[-1]


def _facet(row: dict[str, str]) -> Facet | None:
    matches = (
        f
        for top, groups, f in _CORRESPONDS
        if row["facet"] == top and row["group"].startswith(groups)
    )
    return next(matches, None)
