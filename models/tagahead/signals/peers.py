"""Tags of the corpus's photos that are most like this one by their tags, place and time.

Pairs of tags miss what several say together, and what a tag too rare for the vocabulary says.
Whole rows hold both. They are people's rows, so only a private pack has them.
"""

import zlib
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best, cells
from tagahead.history import seconds
from tagahead.owners import in_order
from tagahead.pack import Pack
from tagahead.signals.associations import strongest
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.sphere import km_from, on_sphere
from tagahead.table import DAY
from tagahead.tags import identity

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

MOST_ROWS = 200_000
"""Of the distinct rows, the latest this many are kept."""
NEIGHBOURS = 250
MOST_GIVEN = 16


def _hashes(keys: list[str]) -> Array:
    return np.array([zlib.crc32(key.encode()) for key in keys], np.int64)


class Peers(Signal):
    learned = True
    order = 64

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._part = pack.part("peers")

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        from scipy import sparse

        if corpus.public:
            return {}
        tagged = in_order(corpus)[1]
        hashes, key_of = np.unique(
            _hashes(list(map(identity, corpus.spellings))), return_inverse=True
        )
        rows = np.argsort(tagged, kind="stable")[::-1]
        lists = (corpus.written @ hashes[key_of].astype(float))[rows]
        distinct = np.unique(np.stack([corpus.owner[rows], lists]), axis=1, return_index=True)[1]
        rows = rows[np.sort(distinct)[:MOST_ROWS]][::-1]
        written, tags = corpus.written[rows], corpus.matrix[rows]
        shape = (len(rows), len(hashes))
        having = sparse.csr_array(
            (written.data, key_of[written.indices], written.indptr), shape
        ).tocsc()
        return {
            "hashes": hashes,
            "row_starts": having.indptr,
            "rows": having.indices.astype(np.int32),
            "tag_starts": tags.indptr,
            "tags": tags.indices.astype(np.int32),
            "lengths": np.diff(written.indptr).astype(np.float32),
            "owner": corpus.owner[rows].astype(np.int32),
            "tagged": tagged[rows],
            "taken": corpus.taken[rows],
            "where": np.nan_to_num(on_sphere(corpus.lat[rows], corpus.lon[rows])),
        }

    def evidence(self, ask: Ask) -> Evidence | None:
        part, facts = self._part, ask.facts
        if not part or not ask.tags:
            return None
        size = len(part["owner"])
        shared, count, possible = self._overlap(ask.tags[-MOST_GIVEN:])
        near = np.zeros(size, np.float32)
        if facts.lat is not None and facts.lon is not None:
            km = km_from(part["where"], facts.lat, facts.lon)
            near = 5 - np.log1p(km**2 / 4).clip(max=10) / 2
        rows = np.flatnonzero((count > 0) | (near > 1))
        if not len(rows):
            return None
        # How far each row is from the present of the tagging, as a share of all rows.
        apart = np.abs(rows - part["tagged"].searchsorted(ask.now)) / size
        likeness = shared[rows] / 2 + near[rows] - np.log(part["lengths"][rows]) / 2
        top = best(likeness - 2 * apart, NEIGHBOURS)
        rows, apart, likeness = rows[top], apart[top], likeness[top] - likeness[top].max()
        _, owner, photos = np.unique(part["owner"][rows], return_inverse=True, return_counts=True)
        vote = 1 / photos[owner]
        days = np.nan_to_num(np.abs(part["taken"][rows] - seconds(facts.taken)) / DAY, nan=1e9)
        weights = [
            vote * np.exp(likeness / 2),
            vote * np.exp(likeness * 1.5),
            vote * np.exp(likeness / 2 - 8 * apart),
            vote * np.exp(likeness / 2) / (1 + (days / 5) ** 2),
            vote * np.exp(likeness / 2) / part["lengths"][rows] * 5,
            vote * (count[rows] >= max(count[rows].max(), 2)),
        ]
        which, at = cells(part["tag_starts"], rows)
        tags = part["tags"][at]
        # Where a tag comes twice the last value stands, so the best match goes last.
        rising = np.argsort(shared[rows][which], kind="stable")
        matches = shared[rows][which][rising]

        def look(pool: Pool) -> Look:
            totals = [pool.total(tags, weight[which]) for weight in weights]
            masses = [float(weight.sum()) for weight in weights]
            shares = [total / (mass + 0.1) for total, mass in zip(totals, masses, strict=True)]
            features = [
                *np.sqrt(shares),
                *np.log(np.array(shares[:3]) + 0.002),
                np.log1p(pool.total(tags, vote[which])),
                pool.spread(tags[rising], matches / possible),
                pool.spread(tags[rising], matches),
                *np.log(np.array(masses) + 0.1),
                shared[rows].max() / possible,
                shared[rows].max(),
                near[rows].max(),
            ]
            return features, np.where(shares[0] > 2 * pool.prior, 0, NO_REASON)

        reason = "on photos tagged like this one"
        return Evidence(strongest(tags, weights[0][which], 600)[0], look, [reason])

    def _overlap(self, tags: list[str]) -> tuple[Array, Array, float]:
        """By row: the summed rarity of the given tags that it has, and their number.

        Last comes the sum that a row with all of them would have.
        """
        part, size, possible = self._part, len(self._part["owner"]), 1e-6
        shared, count = np.zeros(size, np.float32), np.zeros(size, np.int8)
        for hashed in _hashes(list(map(identity, tags))):
            first, last = part["row_starts"][part["hashes"].searchsorted([hashed, hashed + 1])]
            possible += (rarity := np.log((size + 1) / (last - first + 1)))
            shared[part["rows"][first:last]] += rarity
            count[part["rows"][first:last]] += 1
        return shared, count, possible
