"""How often each tag comes with a context: another tag, an hour, a patch of ground.

Counts are in owners. Each owner who has photos in a context has one vote there, split over those
photos, so that neither a bulk upload nor a prolific owner outweighs anyone else.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best
from tagahead.facts import Floats
from tagahead.signals.base import Pool

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

_CELLS_AT_ONCE = 4_000_000


def fit(corpus: "Corpus", rows: Array, contexts: Array, keep: int) -> Arrays:
    """Row ``rows[i]`` is in the context with the integer key ``contexts[i]``.

    A context keeps its ``keep`` commonest tags. A public pack keeps only contexts of three owners
    or more, and only counts that no single owner could have made.
    """
    from scipy import sparse

    if not len(rows):
        return {}
    keys, context = np.unique(contexts, return_inverse=True)
    voter = corpus.owner[rows].astype(np.int64) * len(keys) + context
    _, which, photos = np.unique(voter, return_inverse=True, return_counts=True)
    shape = (len(keys), len(corpus))
    votes = sparse.csr_array(((1 / photos[which]).astype(np.float32), (context, rows)), shape)
    owners = np.rint(votes.sum(axis=1))
    if corpus.public:
        keys, votes, owners = keys[owners >= 3], votes[owners >= 3], owners[owners >= 3]
        if not len(keys):
            return {}
    least = 1.001 if corpus.public else 0.02
    tags, counts, floors = [], [], np.full(len(keys), least, np.float32)
    work = np.cumsum(np.diff(votes.indptr)) * (corpus.matrix.nnz / len(corpus)) // _CELLS_AT_ONCE
    for chunk in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(work)) + 1):
        product = votes[chunk] @ corpus.matrix
        for at, first, last in zip(chunk, product.indptr, product.indptr[1:], strict=False):
            values = product.data[first:last]
            top = best(values, keep)
            top = top[values[top] >= least]
            if len(top) == keep:
                floors[at] = values[top[-1]]
            tags.append(product.indices[first:last][top].astype(np.int32))
            counts.append(values[top] / owners[at])
    overall = votes.sum(axis=0) @ corpus.matrix / owners.sum()
    return {
        "overall": overall.astype(np.float16),
        "keys": keys,
        "owners": owners.astype(np.float32),
        "floors": floors,
        "starts": np.cumsum([0, *map(len, tags)]),
        "tags": np.concatenate(tags),
        "shares": np.concatenate(counts).astype(np.float16),
    }


class Associations:
    def __init__(self, part: Arrays) -> None:
        self._keys: Array = part.get("keys", np.zeros(0, np.int64))
        if part:
            self._overall = part["overall"].astype(np.float32)
            self.owners, self._floors = part["owners"], part["floors"]
            self._starts, self._tags, self._shares = part["starts"], part["tags"], part["shares"]

    def find(self, keys: Array | list[int]) -> list[int | None]:
        """Each context's number, or None for one that training never met."""
        places = self._keys.searchsorted(keys).tolist()
        size = len(self._keys)
        return [
            at if at < size and self._keys[at] == key else None
            for at, key in zip(places, keys, strict=True)
        ]

    def row(self, context: int, most: int | None = None) -> tuple[Array, Floats]:
        """Tag ids, commonest first, and the share of the context's owners who use each."""
        span = slice(self._starts[context], self._starts[context + 1])
        return self._tags[span][:most], self._shares[span][:most].astype(np.float32)

    def counts(self, context: int | None, pool: Pool) -> tuple[Floats, float]:
        """Owners who use each candidate in the context, and all its owners.

        A count too low to have been kept is taken to be what chance would give.
        """
        if context is None:
            return np.zeros(len(pool), np.float32), 0.0
        owners = float(self.owners[context])
        tags, shares = self.row(context)
        counts = pool.spread(tags, shares * owners)
        unseen = np.minimum(pool.prior * owners, self._floors[context] / 2)
        return np.where(counts > 0, counts, unseen), owners

    def lift(self, context: int | None, pool: Pool, doubt: float = 2) -> Floats:
        """Log of how much commoner each candidate is here; ``doubt`` owners pull it toward 0.

        That is against all photos in any of these contexts, which may be few of the corpus.
        """
        if context is None:
            return np.zeros(len(pool), np.float32)
        pool = pool.with_prior(pool.pick(self._overall))
        counts, owners = self.counts(context, pool)
        return np.log((counts + doubt) / (pool.prior * owners + doubt))

    def shared_lift(self, context: int | None, ids: Array, weights: Floats) -> Floats:
        """``lift`` for groups of tags taken together; both arrays have one row a group."""
        if context is None:
            return np.zeros(len(ids), np.float32)
        owners, (tags, shares) = self.owners[context], self.row(context)
        expected = self._overall[ids] * owners
        kept = np.zeros(len(self._overall), np.float32)
        kept[tags] = shares * owners
        counts = np.maximum(kept[ids], np.minimum(expected, self._floors[context]) / 2)
        return np.log(((counts * weights).sum(axis=1) + 1) / ((expected * weights).sum(axis=1) + 1))

    def mixture(
        self, contexts: Iterable[tuple[int, float]], most: int | None = None
    ) -> tuple[Array, Array]:
        """The rows of several contexts end to end, each share times its context's weight."""
        rows = [(*self.row(context, most), weight) for context, weight in contexts]
        if not rows:
            return np.zeros(0, np.int32), np.zeros(0, np.float32)
        tags = np.concatenate([tags for tags, _, _ in rows])
        return tags, np.concatenate([shares * weight for _, shares, weight in rows])


def strongest(ids: Array, values: Array, count: int) -> tuple[Array, Array]:
    """The ``count`` ids whose values add up highest, best first, and those sums."""
    sums = np.bincount(ids, values)
    distinct = np.flatnonzero(sums > 0)
    top = distinct[best(sums[distinct], count)]
    return top, sums[top]
