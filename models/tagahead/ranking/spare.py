"""Ordinary words, for completing what a trained pack has never met: the starter pack's."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Arrays
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranking import Ranking
from tagahead.settings import STARTER_PACK
from tagahead.signals.base import Ask
from tagahead.tags import identity

if TYPE_CHECKING:
    from tagahead.corpus import Corpus
    from tagahead.ranking.ranker import Ranker

LEAST_WEIGHT = 0.01


def fit(corpus: "Corpus") -> Arrays:
    """The weight of the starter pack's chances: how often a new row has a word that only it knows.

    Each row in turn stands for the new one, so a tag with just enough owners counts as unknown.
    """
    starter = Pack.load(STARTER_PACK).vocabulary
    having = corpus.having(starter.index)
    rare = corpus.owners_of(having) <= corpus.min_owners
    found = np.average(having @ rare, weights=corpus.votes)
    expected = starter.share[[key not in corpus.vocabulary.index for key in starter.keys]].sum()
    return {"weight": np.array([min(found / (expected + 1e-9), 1)], np.float32)}


class Spare:
    def __init__(self, pack: Pack, ranker_of: Callable[[Pack], "Ranker"]) -> None:
        self._pack, self._ranker_of = pack, ranker_of

    def rank(self, ask: Ask) -> Ranking | None:
        """The starter pack's ranking, in which only words that the query lacks have a chance."""
        if not self._ranker:
            return None
        ranking = self._ranker.rank(Query(ask.tags, ask.facts, now=ask.now))
        history, index = ask.history, self._ranker.pack.vocabulary.index
        known = [*history.keys, *history.blocked, *history.aliases, *history.dismissals]
        known += map(identity, [*ask.added, *ask.query.dismissed])
        ranking.chances = ranking.chances[: len(index)] * self._weights
        ranking.chances[[index[key] for key in index.keys() & known]] = 0
        return ranking

    @cached_property
    def _ranker(self) -> "Ranker | None":
        """A pack with as many tags as the starter pack needs none."""
        starter = Pack.load(STARTER_PACK)
        if starter.fingerprint == self._pack.fingerprint:
            return None
        is_smaller = len(self._pack.vocabulary) < len(starter.vocabulary)
        return self._ranker_of(starter) if is_smaller else None

    @cached_property
    def _weights(self) -> Floats:
        assert self._ranker
        own = self._pack.vocabulary.index
        is_new = np.array([key not in own for key in self._ranker.pack.vocabulary.keys])
        return is_new * np.float32(
            max(self._pack.part("spare").get("weight", [0])[0], LEAST_WEIGHT)
        )
