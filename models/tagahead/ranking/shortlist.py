"""The list that is shown before a key."""

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.manners import WEAKEST
from tagahead.ranking.tally import Tally
from tagahead.ranking.traits import FLAGS, STEM
from tagahead.signals.base import Ask
from tagahead.tags import search_form
from tagahead.words.lexicon import Trait

SYNONYM = 0.86
"""The cosine between two words from which they count as one."""
SECOND_NAME = 0.75
"""A factor on the first other word for the same thing, which helps a photo be found: ocean, sea."""
NEAR_DUPLICATE = 0.01
"""A factor on any other twin."""


def shortlist(
    ask: Ask, candidates: Candidates, given: Array, chance: Floats, tally: Tally, alike: Arrays
) -> tuple[Array, Floats]:
    """Positions and chances of what to offer before a key, with near-duplicates put lower.

    A near-duplicate has the stem of a better or given tag. Where only the picture speaks for a
    tag, it is enough that the encoder can hardly tell the two words apart.
    """
    order = np.flatnonzero(chance >= WEAKEST)
    order = order[np.argsort(-chance[order], kind="stable")]
    stems = np.concatenate([given[STEM], candidates.traits[STEM, order]])
    is_place = np.append(given[FLAGS], candidates.traits[FLAGS, order]) & Trait.PLACE.value != 0
    ids, factors = candidates.pool.ids[order], np.ones(len(order))
    _, stem, times = np.unique(stems, return_inverse=True, return_counts=True)
    every, earlier = [*ask.given, *ids.tolist()], dict[int, list[str]]()
    for at in np.flatnonzero(times[stem] > 1).tolist():
        key, others = ask.key_of(every[at]), earlier.setdefault(stem[at], [])
        if others and at >= len(ask.given):
            is_other_word = len(others) == 1 and (key[:2] != others[0][:2] or is_place[at])
            is_other_word &= search_form(key) != search_form(others[0])
            factors[at - len(ask.given)] = SECOND_NAME if is_other_word else NEAR_DUPLICATE
        others.append(key)
    if alike and ask.facts.embedding is not None:
        place = np.full(ask.size, len(ids))
        place[ids], place[ask.given] = np.arange(len(ids)), -1
        backed = tally.named | tally.place | tally.words
        by_sight = ~backed[order] & (tally.pixels[order] > 1)
        seen = np.flatnonzero(by_sight & (factors == 1) & (ids < len(alike["ids"])))
        is_better = place[alike["ids"][ids[seen]]] < seen[:, None]
        is_synonym = (is_better & (alike["cosines"][ids[seen]] >= SYNONYM * 255)).any(axis=1)
        factors[seen[is_synonym]] = NEAR_DUPLICATE
    # A person's own twin may not sink, as some write both forms every time.
    chance = chance[order]
    chance = chance * np.maximum(factors, chance * tally.own[order])
    again = np.argsort(-chance, kind="stable")
    return order[again], chance[again]
