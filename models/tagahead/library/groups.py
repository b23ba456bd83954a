"""Suggestions for several photos at once: the mean of what each would be offered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import sqlalchemy as sql

from tagahead.query import Query, Suggestion
from tagahead.ranking.ranking import Ranking
from tagahead.store import library, photos
from tagahead.tags import identity
from tagahead.words.facets import GROUPS, classify

SAMPLE = 6
"""This many photos, spread over the group, are ranked for it."""


@dataclass
class Group:
    """``counts`` says how many of its ``size`` photos have each tag, by identity."""

    sample: list[photos.Photo]
    size: int
    counts: Counter[str]
    spellings: dict[str, str]

    @classmethod
    def load(cls, db: sql.Connection, user: str, ids: Sequence[str]) -> "Group":
        owned = [row.id for row in library.rows(db, user, ids)]
        picks = [owned[(2 * at + 1) * len(owned) // (2 * SAMPLE)] for at in range(SAMPLE) if owned]
        tags = [row for rows in library.tags_of(db, owned).values() for row in rows]
        counts, spellings = Counter(row.key for row in tags), {row.key: row.tag for row in tags}
        return cls(list(photos.load(db, user, set(picks)).values()), len(owned), counts, spellings)

    def suggest(
        self, rank: Callable[[Query], Ranking], tags: list[str], prefix: str, limit: int
    ) -> tuple[list[Suggestion], list[str]]:
        """The suggestions, and the facet groups that some of the photos lack.

        A score is the share of the group that is expected to want the tag, or has it.
        """
        lacking: set[str] = set()
        chances: defaultdict[str, float] = defaultdict(float)
        first: dict[str, Suggestion] = {}
        for photo in self.sample:
            ranking = rank(Query([*photo.tags, *tags], photo.facts, entry=photo.id))
            lacking.update(ranking.lacking)
            for suggestion in ranking.top(prefix, 3 * limit):
                key = identity(suggestion.tag)
                chances[key] += suggestion.score / len(self.sample)
                if key not in first or suggestion.score > first[key].score:
                    first[key] = suggestion
        for key, count in self.counts.items():
            if key in first or not prefix.strip():
                tag = self.spellings[key]
                reasons = [
                    f"on {count} of these {self.size}",
                    *(first[key].reasons[:1] if key in first else []),
                ]
                first[key] = Suggestion(tag, 0, classify([tag])[0].group, reasons)
                chances[key] = min(1, chances[key] + count / self.size)
        taken = {*map(identity, tags), *(key for key, n in self.counts.items() if n == self.size)}
        order = sorted(chances.keys() - taken, key=lambda key: (-chances[key], key))[:limit]
        best = [msgspec.structs.replace(first[key], score=round(chances[key], 4)) for key in order]
        return best, [group for group in GROUPS if group in lacking]
