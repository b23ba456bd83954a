"""Keeps a few busy people, and the way a set was gathered, from speaking for everyone."""

from collections import defaultdict

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from tagahead.arrays import Array
from tagahead.corpus import Corpus
from tagahead.rows import Row
from tagahead.table import DAY
from tagahead.tags import identity
from tagahead.words.lexicon import Lexicon, Trait

SAME_HAND = 0.3
"""The Jaccard index from which two lists of tags are taken to be one person's."""
SOUGHT_OWNERS, SOUGHT_LIFT = 5, 6


def is_decent(row: Row) -> bool:
    """The other tags of a pornographic or hateful row would teach its pairs, so all of it goes."""
    return not any(Trait.OFFENSIVE in Lexicon.load().traits(identity(tag)) for tag in row.tags)


def photographers(corpus: Corpus) -> Array:
    """Owners, where rows without one that share many tags or a day count as one person's.

    Else a photographer with a hundred photos of bees would make bees the rule for July.
    """
    owner, used = corpus.owner.tolist(), corpus.written.sum(axis=0)
    same = DisjointSet(owner)
    unnamed = corpus.named < 0
    unnamed[[image is not None for image in corpus.images]] = False
    earlier: dict[int, list[tuple[set[int], int]]] = defaultdict(list)
    for row in np.flatnonzero(unnamed).tolist():
        tags = set(corpus.written.indices[slice(*corpus.written.indptr[row : row + 2])].tolist())
        rare = [tag for tag in tags if used[tag] < 1500]
        others = (other for tag in rare for other in earlier[tag][-4:])
        shared = ((len(tags & theirs), len(tags | theirs), who) for theirs, who in others)
        matches = [(both / either, who) for both, either, who in shared if both >= 3]
        if matches and max(matches)[0] >= SAME_HAND:
            same.merge(owner[row], max(matches)[1])
        for tag in rare:
            earlier[tag].append((tags, owner[row]))
    # Only a person's first day counts, or days would chain nearly everyone together.
    on_day: dict[float, int] = {}
    joined: dict[int, int] = {}
    for row in np.flatnonzero(unnamed & np.isfinite(corpus.taken)).tolist():
        if (who := same[owner[row]]) not in joined:
            joined[who] = on_day.setdefault(corpus.taken[row] // DAY, who)
    return np.array([joined.get(same[each], same[each]) for each in owner])


def sought(corpus: Corpus, suspect: Array, ordinary: Array) -> Array:
    """Which ``suspect`` rows have a tag that many use there, far more than in ``ordinary`` rows.

    Such rows were found by searching for a sight or an event, and would make Sydney all about one
    war memorial.
    """
    these, others = (corpus.subset(np.flatnonzero(rows)) for rows in (suspect, ordinary))
    owners = these.owners_of(these.listed)
    usual = (others.owners_of(others.listed) + 1) / len(np.unique(others.owner))
    lift = owners / len(np.unique(these.owner)) / usual
    return suspect & (corpus.listed @ ((owners >= SOUGHT_OWNERS) & (lift > SOUGHT_LIFT)) > 0)
