"""Tags that people use near this spot, and the names of its town, region and country."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.pack import Pack
from tagahead.signals import associations
from tagahead.signals.associations import Associations, strongest
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.signals.surroundings import OUTLINED_KM, Atlas, Surroundings

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

CELL_DEGREES = (0.01, 0.04, 0.16, 0.64, 2.56, 10.24)
DOUBT = 2.0
"""Owners' worth of the wider area's share that is mixed into each cell's."""
PROMISED = 0.05
TELLING = 1.5
"""The log of the lift from which a tag goes with a town's name."""
NAMESAKE = 1.0
"""The remoteness from which a tag means another place of that name."""
_NEAR = 3
"""Cells up to this size count as "near here"."""


def _cells(lat: Array, lon: Array, scale: int) -> tuple[Array, Array]:
    """Keys and weights, each of shape (4, points), of the four grid points around each point."""
    y, x = (lat + 90) / CELL_DEGREES[scale], (lon + 180) / CELL_DEGREES[scale]
    rows = np.floor(y) + np.array([[0], [0], [1], [1]])
    columns = np.floor(x) + np.array([[0], [1], [0], [1]])
    keys = (rows * 40_000 + columns).astype(np.int64) * len(CELL_DEGREES) + scale
    return keys, (1 - np.abs(y - rows)) * (1 - np.abs(x - columns))


class Place(Signal):
    learned = True
    basis = "place"
    order = 20

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._in = Associations(pack.part("place"))
        self._with = Associations(pack.part("together"))
        self._atlas = Atlas(pack)
        self._around = lru_cache(maxsize=8 * len(CELL_DEGREES))(self._read)

    @classmethod
    def fit(cls, corpus: "Corpus", scales: Array | float = np.inf) -> Arrays:
        """``scales`` says by row at how many of the finest scales it counts."""
        counted, nearest = [], []
        for scale in range(len(CELL_DEGREES)):
            counted.append(rows := np.flatnonzero(np.isfinite(corpus.lat) & (scale < scales)))
            keys, weights = _cells(corpus.lat[rows], corpus.lon[rows], scale)
            nearest.append(keys[weights.argmax(axis=0), np.arange(len(rows))])
        return associations.fit(corpus, np.concatenate(counted), np.concatenate(nearest), 600)

    def evidence(self, ask: Ask) -> Evidence | None:
        lat, lon = ask.facts.lat, ask.facts.lon
        if lat is None or lon is None:
            return None
        areas = [self._around(lat, lon, scale) for scale in range(len(CELL_DEGREES))]
        here = self._atlas.at(lat, lon)
        place = here.whereabouts
        names = (place.district, place.town, place.region, place.country) if place else (None,) * 4
        if not place and not areas[-1][2]:
            return None
        named = [[ask.as_written(name)] if name else [] for name in names]
        company = [self._company(ids, here) for ids in named[1:]]
        nearby = [ask.as_written(name) for name in here.nearby]
        ask.groups |= {id: "where" for ids in named for id in ids}
        ask.groups |= {id: "where" for id in nearby if id >= ask.first_added}
        # What is nearby comes last, and so overrules a better-known namesake.
        located = np.append(here.ids, nearby[::-1]).astype(np.intp)

        def look(pool: Pool) -> Look:
            shares: list[Array] = []
            counts: list[Array] = []
            share: Array = pool.prior
            for ids, votes, owners in reversed(areas):
                counts.insert(0, pool.total(ids, votes))
                share = (counts[0] + DOUBT * share) / (owners + DOUBT)
                shares.insert(0, share)
            flags = [pool.spread(ids, 1) for ids in named]
            features = [
                *(np.log(share + 1e-6) for share in shares),
                *(np.log1p(count) for count in counts),
                *(np.log1p(owners) for _, _, owners in areas),
                *flags,
                np.log1p(min(place.km if place else np.inf, 100)),
                pool.spread(located, 1),
                pool.spread(located, here.remoteness),
                pool.spread(located, here.size),
                pool.spread(nearby, 1),
                *(lifts := [self._with.lift(context, pool) for context in company]),
            ]
            common = shares[0] > 2 * pool.prior
            causes = np.where(common & (counts[-2] > 0.5), 1, NO_REASON)
            causes[common & (counts[_NEAR - 1] > 0.5)] = 0
            small = pool.spread(located, here.size < np.log1p(OUTLINED_KM))
            causes[(causes < 0) & (pool.spread(nearby, 1) * small > 0)] = 3
            causes[(causes < 0) & (lifts[0] > TELLING)] = 4
            causes[sum(flags) > 0] = 2
            return features, causes

        ids = np.concatenate([ids for ids, _, _ in areas])
        shares = np.concatenate([votes / (owners + DOUBT) for _, votes, owners in areas])
        usual = [self._with.row(context, 80)[0] for context in company if context is not None]
        nominees = np.concatenate([*named, nearby, strongest(ids, shares, 900)[0], *usual])
        reasons = ["used near here", "used in this region", "where it was taken", "a place nearby"]
        reasons.append(f"often with {names[1]}")
        promised = [*(id for ids in named for id in ids), *nearby[len(nearby) - here.in_sight :]]
        return Evidence(nominees.astype(np.intp), look, reasons, (promised, PROMISED))

    def _company(self, ids: list[int], here: Surroundings) -> int | None:
        """The context of a place's name among tags, unless the tag means a namesake elsewhere."""
        remoteness = here.remoteness[: len(here.ids)][np.isin(here.ids, ids)]
        return self._with.find(ids)[0] if (remoteness < NAMESAKE).any() else None

    def _read(self, lat: float, lon: float, scale: int) -> tuple[Array, Array, float]:
        """Tag ids (with repeats), their votes, and all the owners, around a point."""
        keys, weights = _cells(np.array([lat]), np.array([lon]), scale)
        cells = [
            (cell, float(weight * self._in.owners[cell]))
            for cell, weight in zip(self._in.find(keys[:, 0]), weights[:, 0], strict=True)
            if cell is not None and weight > 0.01
        ]
        return *self._in.mixture(cells), sum(owners for _, owners in cells)
