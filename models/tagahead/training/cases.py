"""Queries made from held-out rows, for signals that never saw those rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tagahead import owners
from tagahead.analyzers.projection import nearest_tags
from tagahead.arrays import Array
from tagahead.corpus import Corpus
from tagahead.facts import Facts
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.space.semantic import SemanticSpace
from tagahead.table import DAY

FOLDS = 6
LATER = ((0.85, 1), (0.7, 0.85), (0.55, 0.7))
"""From and to which share of the uploads each later fold holds out."""
GIVEN = (0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 8, 12)
"""The numbers of tags that an example starts with are drawn from these."""
MISSING = 0.08
"""How often each of a row's photo, time and place is withheld."""
SAME_DAY = 0.3
"""How often a later photo of a day is asked about too, with the day's earlier ones as history."""


@dataclass
class Case:
    """``judged`` says by id whether a tag's absence from ``wanted`` means anything."""

    ranker: Ranker
    query: Query
    history: History
    wanted: list[str]
    judged: Array


def projected(facts: Facts, pack: Pack) -> Facts:
    """With the nearest tags in this pack's semantic space, as a worker would add them."""
    if facts.embedding is None or not pack.part("space"):
        return facts
    space = SemanticSpace(pack.part("space"))
    return replace(facts, nearest=nearest_tags(space, pack.vocabulary.tags, facts.embedding))


def folds(corpus: Corpus) -> Iterator[tuple[Array, Array]]:
    """For each fold, the rows to fit on and the rows to hold out: every sixth owner's last day.

    A photo without an owner is held out by itself, since others may well have the same tags.
    Of rows with neither owner nor photo, a fold holds out a run near the end of their file and
    fits on those before it. Neighbours in such a file are often one person's, and would make rare
    tags look surer than they are.
    """
    day = np.nan_to_num(corpus.tagged // DAY)
    last = np.full(corpus.owner.max() + 1, -np.inf)
    np.maximum.at(last, corpus.owner, day)
    on_last_day = (day == last[corpus.owner]) | (corpus.named < 0)
    fold = np.random.default_rng(0).integers(FOLDS, size=len(last))[corpus.owner]
    lone = corpus.pictured[corpus.named[corpus.pictured] < 0]
    fold[lone] = np.random.default_rng(0).integers(FOLDS, size=len(lone))
    in_runs = corpus.named < 0
    in_runs[corpus.pictured] = False
    for source in np.unique(corpus.source[in_runs]):
        rows = np.flatnonzero(in_runs & (corpus.source == source))
        fold[rows] = np.arange(len(rows))[::-1] * 2 * FOLDS // len(rows)
    for number in range(FOLDS):
        held = (fold == number) & on_last_day
        yield np.flatnonzero(~held & ~(in_runs & (fold < number))), np.flatnonzero(held)


def later_folds(corpus: Corpus) -> Iterator[tuple[Array, Array]]:
    """Folds that hold out all uploads after some time, since a pack is used after it was made.

    They show how soon the crowd's tags go stale. A corpus without times of upload has none.
    """
    uploads = corpus.tagged[(corpus.named >= 0) & np.isfinite(corpus.tagged)]
    if (np.isfinite(corpus.tagged) & (corpus.tagged != corpus.taken)).mean() > 0.5 and len(uploads):
        for first, last in np.quantile(uploads, LATER):
            held = (corpus.tagged > first) & (corpus.tagged <= last)
            yield np.flatnonzero(corpus.tagged <= first), np.flatnonzero(held)


class Held:
    """Turns held-out rows into queries."""

    def __init__(self, corpus: Corpus, random: np.random.Generator) -> None:
        self.corpus, self._random = corpus, random
        self._owners = owners.Owners(owners.fit(corpus))
        order, self._tagged = owners.in_order(corpus)
        self._place = np.zeros(len(corpus), np.intp)
        self._place[order] = np.arange(len(order))

    def pick(self, rows: Array, most: int) -> list[int]:
        """Each owner's first row, and at times a later one; evenly from each source."""
        corpus, by_owner = self.corpus, defaultdict(list)
        for row in rows[np.argsort(self._place[rows], kind="stable")].tolist():
            by_owner[corpus.owner[row]].append(row)
        picked = [own[0] for own in by_owner.values()]
        picked += [
            self._random.choice(own[1:])
            for own in by_owner.values()
            if len(own) > 1 and corpus.named[own[0]] >= 0 and self._random.random() < SAME_DAY
        ]
        shuffled = self._random.permutation(picked)
        sources = np.unique(corpus.source[rows])
        each = -(-most // max(len(sources), 1))
        return [
            row for source in sources for row in shuffled[corpus.source[shuffled] == source][:each]
        ]

    def history(self, row: int) -> History:
        named = self.corpus.named[row]
        return self._owners.history(
            self.corpus.names[named] if named >= 0 else None, self._place[row]
        )

    def query(self, row: int, facts: Facts) -> tuple[Query, list[str]]:
        """A query with some of the row's tags given, and the tags that remain."""
        random, tags = self._random, self.corpus.tags_of(row)
        random.shuffle(tags)
        given = random.choice([count for count in GIVEN if count < len(tags)])
        if random.random() < MISSING:
            facts = Facts(facts.taken, facts.lat, facts.lon)
        if random.random() < MISSING:
            facts = replace(facts, taken=None)
        if random.random() < MISSING:
            facts = replace(facts, lat=None, lon=None)
        is_timed = self.corpus.named[row] >= 0 or np.isfinite(self.corpus.tagged[row])
        return Query(tags[:given], facts, now=self._tagged[row] if is_timed else None), tags[given:]
