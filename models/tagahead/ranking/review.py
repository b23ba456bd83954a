"""The blend's last step, which judges each tag beside the best of the others.

Signals weigh one tag at a time. Only here is it seen that ``national`` is a piece of a likelier
tag, that ``surf`` suits the rest of the list, or that ``Oban`` is far from the other places. It
also sees where the picture and the other tags disagree, as on ``bird``, which goes with
``wildlife`` but not with a photo of a deer.

It isn't shown what the time adds. Few rows have a trustworthy clock, and it would learn to undo it.
"""

from collections.abc import Sequence

import numpy as np

from tagahead.arrays import Array, Arrays, best, cells
from tagahead.facts import Floats
from tagahead.ranking import blend, distances
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.tally import Tally
from tagahead.ranking.traits import STEM
from tagahead.signals.base import Ask
from tagahead.words.lexicon import Trait

NAME = "review"
LEADERS, SPELLED = 40, 15
MOST_TAGS = 30_000
SHORTEST_PIECE, LONGEST_WHOLE = 3, 40


def fit(keys: Sequence[str]) -> Arrays:
    """The pack's part "pieces": for each common tag, those spelled inside it and around it."""
    index = {key: id for id, key in enumerate(keys[:MOST_TAGS]) if len(key) <= LONGEST_WHOLE}
    pairs = {
        (whole, piece)
        for key, whole in index.items()
        for first in range(len(key))
        for last in range(first + SHORTEST_PIECE + (first > 0), len(key) + 1)
        if (piece := index.get(key[first:last], whole)) != whole
    }
    part: Arrays = {}
    for name, ordered in (("inside", sorted(pairs)), ("around", sorted(p[::-1] for p in pairs))):
        tags, part[name] = np.array(ordered, np.int32).reshape(-1, 2).T
        part[f"{name}_starts"] = tags.searchsorted(np.arange(len(keys[:MOST_TAGS]) + 1))
    return part


def inputs(ask: Ask, candidates: Candidates, tally: Tally) -> Floats:
    pack, pool, odds = ask.pack, candidates.pool, tally.learned_odds - tally.clock
    rivals = np.where((pool.spread(ask.given, 1) > 0) | candidates.standing_in, -np.inf, odds)
    top = best(rivals, LEADERS)
    chances = blend.chance(rivals[top])
    known = pool.ids[top] < len(pack.vocabulary)
    ids, weights = pool.ids[top][known], chances[known]

    def likeliest(related: Array, leader: Array) -> Floats:
        """By candidate, the root chance of the best leader that it is related to."""
        return pool.spread(related[::-1], np.sqrt(weights[leader])[::-1])

    spelled = []
    for name in ("inside", "around"):
        starts = pack.part("pieces")[f"{name}_starts"]
        listed = np.flatnonzero(ids < len(starts) - 1)
        which, at = cells(starts, ids[listed])
        spelled.append(likeliest(pack.part("pieces")[name][at], listed[which]))
    meant: Array | float = 0
    if alike := pack.part("alike"):
        backing = (alike["cosines"][ids] / np.float32(255)) ** 4 * weights[:, None]
        meant = np.sqrt(pool.total(alike["ids"][ids].ravel(), backing.ravel()))
    twins = candidates.traits[STEM] == candidates.traits[STEM, top, None]
    twins[np.arange(len(top)), top] = False
    first = pool.ids[top[np.isfinite(rivals[top])][:SPELLED]]  # Never a stand-in.
    like, cosines, leader = pack.grams.all_like([ask.key_of(id) for id in first])
    features = [
        np.log1p((-rivals[top]).searchsorted(-odds)),
        np.log(chances.sum() + 0.01),
        np.sqrt(chances[0]),
        *spelled,
        meant,
        np.sqrt(chances[twins.argmax(axis=0)] * twins.any(axis=0)),
        pool.pick(pack.topics.cosines(ids, weights)),
        np.sqrt(chances @ candidates.flagged(Trait.PLACE)[top]),
        tally.own,
        tally.personal,
        tally.pixels,
        tally.company,
        pool.highest(like, cosines * np.sqrt(chances[leader])),
        pool.total(like, cosines * chances[leader]),
        *distances.features(ask, candidates, top, chances),
    ]
    return blend.inputs(odds, candidates.common, blend.stack(features, len(pool)), blend.ANY_SHARE)
