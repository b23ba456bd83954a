"""Finds library photos by their pixels and their tags together."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
import sqlalchemy as sql

from tagahead.errors import BadInput, NotFound
from tagahead.library.catalogue import Catalogue, stem
from tagahead.space.search import FILLERS, Search
from tagahead.store import library
from tagahead.store.library import Filter
from tagahead.store.tables import analyses
from tagahead.tags import spelling
from tagahead.words.facets import GROUPS, Facet, classify

TEXT_CHARACTERS = 500
LIKELIEST_WORDS = 5
FACET_CANDIDATES = 2000
_LONGEST_TAG = 6


class Hit(NamedTuple):
    id: str
    score: float


def checked_text(text: str) -> str:
    if not (text := spelling(text)) or len(text) > TEXT_CHARACTERS:
        raise BadInput(f"a search needs 1 to {TEXT_CHARACTERS} characters of text")
    return text


def facets_named(name: str) -> set[Facet]:
    """Those of a plain group, such as ``where``, or one of the paper's sixteen by its name."""
    plain = name.lower().replace("_", " ").replace("-", " ")
    if found := {facet for facet in Facet if plain in (facet.group, facet.lower())}:
        return found
    raise BadInput(f"a facet is one of {', '.join([*GROUPS, *Facet])}")


@dataclass
class Finder:
    db: sql.Connection
    catalogue: Catalogue
    where: Filter
    facets: set[Facet] | None = None

    def find(self, text: str, search: Search | None, count: int) -> list[Hit]:
        """Photos tagged with all of the text come first; a part of it counts beside the pixels.

        ``search`` is None if the text has no vector, and then only tags are searched.
        """
        most = max(count, FACET_CANDIDATES) if self.facets else count
        ids, among = self.catalogue.passing(self.db, self.where)
        index, rows = self.catalogue.index(), self.catalogue.rows
        scores: dict[str, float] = {}
        typical, lead = 0.0, 0.0
        if search and len(among):
            scores = self._by_id(*search.rank(index, most, among))
            sample = among[:: max(1, len(among) // 100)]
            typical = float(np.median(search.rank(index, len(sample), sample)[1]))
            lead = max(scores.values(), default=typical) - typical
        covered, words = self._tag_matches(text)
        for whole in (False, True):
            matched = [id for id, number in covered.items() if (number == words) == whole]
            matched = matched if ids is None else [id for id in matched if id in ids]
            seen = np.fromiter(map(rows.get, matched if search else (), repeat(-1)), np.intp)
            seen = seen[seen >= 0]
            found = self._by_id(*search.rank(index, most, seen)) if search and len(seen) else {}
            if len(seen) < len(matched):
                unseen = self._shown([id for id in matched if not search or id not in rows], most)
                found |= dict.fromkeys(unseen, typical)
            bonus = max(1, 4 * lead) if whole else (lead or 1) / 2
            scores |= {id: score + bonus * covered[id] / words for id, score in found.items()}
        return self._best(scores, count)

    def like(self, photo: str, count: int) -> list[Hit]:
        """The photos that look most like one, which comes first itself."""
        if (row := self.catalogue.rows.get(photo)) is None:
            raise NotFound("there is no such photo, or it has not been analysed yet")
        index, (_, among) = self.catalogue.index(), self.catalogue.passing(self.db, self.where)
        most = max(count, FACET_CANDIDATES) if self.facets else count
        direction = index.at(slice(row, row + 1))[0]
        return self._best(self._by_id(*index.nearest(direction, most, among)), count)

    def _by_id(self, rows: np.ndarray, scores: np.ndarray) -> dict[str, float]:
        return dict(zip((self.catalogue.ids[row] for row in rows), scores.tolist(), strict=True))

    def _tag_matches(self, text: str) -> tuple[dict[str, float], int]:
        """By photo, how many of the text's words its tags cover; and how many words there are.

        A word that is only part of a tag, as ``gate`` is of ``Golden Gate``, counts a half.
        """
        words = text.replace(",", " ").split()
        wanted = [at for at, word in enumerate(words) if word.lower() not in FILLERS]
        worth: list[dict[str, float]] = [{} for _ in words]
        for start, word in enumerate(words):
            worth[start] = dict.fromkeys(self.catalogue.word_stems.get(stem(word), ()), 0.5)
        for start in range(len(words)):
            for end in {*range(start + 1, len(words))[:_LONGEST_TAG], len(words)}:
                keys = self.catalogue.stems.get(stem(" ".join(words[start:end])), ())
                for at in range(start, end):
                    worth[at] |= dict.fromkeys(keys, 1.0)
        counted = [worth[at] for at in wanted] or worth
        user = self.catalogue.user
        having = {key: library.having(self.db, user, key) for key in set().union(*counted)}
        totals: dict[str, float] = {}
        for keys_worth in counted:
            covered: dict[str, float] = {}
            for key in sorted(keys_worth, key=keys_worth.__getitem__):
                covered |= dict.fromkeys(having[key], keys_worth[key])
            totals |= covered | {id: totals[id] + covered[id] for id in totals.keys() & covered}
        return totals, len(counted)

    def _shown(self, ids: list[str], most: int) -> list[str]:
        found: list[str] = []
        for batch in library.batches(ids, 1000):
            rows = library.rows(self.db, self.catalogue.user, batch, "library", "missing")
            found += [row.id for row in rows if row.library and not row.missing]
            if len(found) >= most:
                break
        return found

    def _best(self, scores: dict[str, float], count: int) -> list[Hit]:
        order: Iterable[str] = sorted(scores, key=scores.__getitem__, reverse=True)
        if self.facets:
            kept: list[str] = []
            for batch in library.batches(order, 250):
                kept += self._in_facets(batch, self.facets) if len(kept) < count else []
            order = kept
        return [Hit(id, scores[id]) for id in list(order)[:count]]

    def _in_facets(self, ids: list[str], facets: set[Facet]) -> list[str]:
        """Those with a tag in one of the facets; for an untagged photo, with a likeliest word."""
        words = {
            id: [row.tag for row in rows] for id, rows in library.tags_of(self.db, ids).items()
        }
        untagged = analyses.c.photo.in_([id for id in ids if id not in words])
        for id, facts in self.db.execute(sql.select(*analyses.c["photo", "facts"]).where(untagged)):
            nearest = facts.get("nearest", {})
            words[id] = sorted(nearest, key=nearest.get, reverse=True)[:LIKELIEST_WORDS]
        distinct = list(set().union(*words.values()))
        facet_of = dict(zip(distinct, classify(distinct), strict=True))
        return [id for id in ids if any(facet_of[word] in facets for word in words.get(id, ()))]
