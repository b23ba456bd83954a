"""The first paper's Figure 2: the tags that set night, morning and evening apart."""

import numpy as np
from scipy.sparse import csr_array

from tagahead.arrays import Array, best
from tagahead.context import PART_OF_HOUR, PARTS_OF_DAY, has_hour
from tagahead.corpus import Corpus

PARTS = ("night", "morning", "evening")
SIZE = 30


def clouds(corpus: Corpus) -> dict[str, dict[str, float]]:
    """Tags with weights up to 1, for each part of the day; empty if no row has a time.

    A tag's weight is the evidence that it is commoner then than over the whole day: its term of
    the Poisson deviance. An owner counts once for a tag and a part, or one bulk upload would
    fill a cloud.
    """
    times = (corpus.facts(row).taken for row in range(len(corpus)))
    part = np.array([PART_OF_HOUR[t.hour] if t and has_hour(t) else -1 for t in times])
    owners = np.array([_owners(corpus, part == at) for at in range(len(PARTS_OF_DAY))])
    if not owners.any():
        return {}
    expected = np.outer(owners.sum(axis=1), owners.sum(axis=0)) / owners.sum()
    marked = (owners > expected) & (owners >= corpus.min_owners)
    ratio = np.divide(owners, expected, out=np.ones(owners.shape), where=marked)
    weights = expected * (ratio * np.log(ratio) - ratio + 1)
    found = {}
    for name in PARTS:
        own = weights[PARTS_OF_DAY.index(name)]
        top = [id for id in best(own, SIZE) if own[id] > 0]
        found[name] = {corpus.tags[id]: round(float(own[id] / own.max()), 3) for id in top}
    return found


def _owners(corpus: Corpus, chosen: Array) -> Array:
    rows = np.flatnonzero(chosen)
    shape = corpus.owner.max() + 1, len(corpus)
    owned = csr_array((np.ones(len(rows)), (corpus.owner[rows], rows)), shape) @ corpus.matrix
    return np.bincount(owned.indices, minlength=len(corpus.tags))
