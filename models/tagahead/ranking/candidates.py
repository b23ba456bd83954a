"""The tags that are weighed for one query, and the features that all signals share."""

import time
from datetime import datetime

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.history import seconds
from tagahead.ranking import blend
from tagahead.ranking.traits import FACET, FLAGS, YEAR, Traits
from tagahead.signals.base import Ask, Pool
from tagahead.vocabulary import UNSEEN
from tagahead.words.facets import FACETS, GROUPS
from tagahead.words.lexicon import Trait

GROUP_OF_FACET = np.array([GROUPS.index(facet.group) for facet in FACETS])
STAND_IN_SHARES = np.geomspace(1e-7, 0.1, 25, dtype=np.float32)
"""Tags that no signal speaks for are scored through stand-ins with these shares."""


class Candidates:
    """
    Attributes:
        pool: The ids asked for, then any stand-ins.
        standing_in: Which are the stand-ins.
        traits: Shape (4, pool); see ``ranking.traits``.
        other_year: Which tags date a photo to a year that is not this one's.
        common: Shape (features, pool), the prior log-odds first.
    """

    def __init__(self, ask: Ask, ids: Array, traits: Traits, stand_ins: bool = False) -> None:
        shares = STAND_IN_SHARES if stand_ins else STAND_IN_SHARES[:0]
        inside = ids < len(ask.vocabulary)
        prior = np.where(inside, ask.vocabulary.share.take(ids, mode="clip"), np.float32(UNSEEN))
        all_ids = np.concatenate([ids, ask.size + np.arange(len(shares))])
        self.pool = Pool(all_ids, np.concatenate([prior, shares]), ask.size + len(shares))
        self.standing_in = all_ids >= ask.size
        self.traits = traits.of(ask, all_ids)
        year = ask.facts.taken.year if ask.facts.taken else time.gmtime(ask.now).tm_year
        self.other_year = (self.traits[YEAR] > 0) & (self.traits[YEAR] != year)
        for at in np.flatnonzero(self.other_year).tolist():
            self.other_year[at] = _may_be_a_date(ask, int(ids[at]), int(self.traits[YEAR, at]))
        group = GROUP_OF_FACET[self.traits[FACET]]
        features = [
            blend.log_odds(self.pool.prior),
            self.flagged(Trait.PLACE),
            self.flagged(Trait.VAGUE),
            *(group == at for at in range(1, len(GROUPS))),
            self.traits[YEAR] == year,
            self.other_year,
            np.log1p(min(len(ask.tags), 12)),
            *ask.pack.usage.of(all_ids, ask.now),
        ]
        self.common: Floats = blend.stack(features, len(self.pool))

    def flagged(self, trait: Trait) -> Array:
        return self.traits[FLAGS] & trait.value != 0


def _may_be_a_date(ask: Ask, id: int, year: int) -> bool:
    """False if the person uses the tag, but on no photo of its year: it may be a race number."""
    if not len(slots := ask.table.slots_of(ask.own(id))):
        return True
    taken = ask.table.taken[slots]
    times = np.where(np.isnan(taken), ask.table.tagged[slots], taken)
    first, last = (seconds(datetime(each, 1, 1)) for each in (year, year + 1))
    return bool(((times >= first) & (times < last)).any())
