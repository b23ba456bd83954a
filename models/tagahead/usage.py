"""How people use each tag, whatever the photo: features that every step of the blend sees.

Each is the log of a ratio to the usual tag, drawn toward 0 where few use the tag. So 0 also stands
for a tag that the pack lacks, and for what a corpus can't tell.
"""

from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.owners import in_order
from tagahead.sphere import EARTH_KM, on_sphere
from tagahead.table import DAY

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

COLUMNS = LENGTH, DEVOTION, FOCUS, KEPT_AWAY, KEPT_HERE, TREND = range(6)
AWAY_KM = 100
LATELY = 0.15
"""For the trend, a row counts less by a factor of e when this share of all rows is newer."""


def fit(corpus: "Corpus") -> Arrays:
    where = np.nan_to_num(on_sphere(corpus.lat, corpus.lon)).T
    columns = [_length(corpus), _devotion(corpus), _focus(corpus, where), *_kept(corpus, where)]
    tagged = in_order(corpus)[1]
    table = np.stack([*columns, _trend(corpus, tagged)], axis=1).astype(np.float16)
    return {"table": table} | ({} if corpus.public else {"ends": tagged.max(keepdims=True)})


def _length(corpus: "Corpus") -> Array:
    """How long the lists are that it comes in."""
    lengths = np.log(np.diff(corpus.written.indptr))
    usual = np.average(lengths, weights=corpus.votes * np.exp(lengths))
    return (corpus.votes * (lengths - usual)) @ corpus.matrix / (corpus.tag_votes + 1)


def _devotion(corpus: "Corpus") -> Array:
    """On how many of their photos its users put it."""
    votes, owners = corpus.tag_votes, corpus.vocabulary.owners
    usual = (votes.sum() + 1) / (owners.sum() + 1)
    return np.log((votes / usual + 1) / (owners + 1))


def _focus(corpus: "Corpus", where: Array) -> Array:
    """How close together on the earth it is used."""
    votes = corpus.votes * where.any(axis=1)
    totals, sums = votes @ corpus.matrix, corpus.matrix.T @ (where * votes[:, None])

    def scatter(sums: Array, totals: Array) -> Array:
        return np.log(1.0001 - np.linalg.norm(sums, axis=-1) / EARTH_KM / (totals + 1e-9))

    usual = scatter(votes @ where, votes.sum())
    return (usual - scatter(sums, totals)) * totals / (totals + 1)


def _kept(corpus: "Corpus", where: Array) -> list[Array]:
    """How often its users keep to it on their next day: far from the last day's place, or not."""
    from scipy import sparse

    rows = np.flatnonzero((corpus.named >= 0) & np.isfinite(corpus.tagged))
    keys = corpus.named[rows] * 1e7 + corpus.tagged[rows] // DAY
    _, first, day, photos = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    by_day = sparse.csr_array((1 / photos[day], (day, rows)), (len(first), len(corpus)))
    used, owner, place = by_day @ corpus.matrix, corpus.named[rows[first]], where[rows[first]]
    earlier = np.flatnonzero(owner[1:] == owner[:-1])
    away = np.linalg.norm(place[earlier] - place[earlier + 1], axis=1) > AWAY_KM
    votes = np.bincount(owner)[owner[earlier]] ** -0.5
    again = used[earlier].multiply(used[earlier + 1])
    columns = []
    for weights in (votes * away, votes * ~away):
        kept, chances = weights @ again, weights @ used[earlier]
        usual = (kept.sum() + 1) / (chances.sum() + 2)
        columns.append(np.log((kept / usual + 2) / (chances + 2)))
    return columns


def _trend(corpus: "Corpus", tagged: Array) -> Array:
    """How much commoner it is in the newest rows."""
    newer = np.argsort(np.argsort(-tagged, kind="stable")) / len(corpus)
    votes = corpus.votes * np.exp(-newer / LATELY)
    expected = corpus.tag_votes * votes.sum() / corpus.votes.sum()
    return np.log((votes @ corpus.matrix + 3) / (expected + 3))


class Usage:
    def __init__(self, part: Arrays) -> None:
        self._table = part.get("table", np.zeros((1, len(COLUMNS)))).astype(np.float32)
        self._ends = part["ends"][0] if "ends" in part else np.inf

    def of(self, ids: Array, now: float) -> Floats:
        """Shape (``COLUMNS``, ids). The trend speaks only of times after the corpus."""
        columns = self._table.take(ids, axis=0, mode="clip").T * (ids < len(self._table))
        columns[TREND] *= now > self._ends
        return columns
