"""Tags of the corpus's photos from around here, the more so from people who tag as this one does.

It reads the rows that ``peers`` keeps, so it too speaks only under a private pack.
"""

import numpy as np

from tagahead.arrays import Array, best, cells
from tagahead.pack import Pack
from tagahead.signals.associations import strongest
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.sphere import km_from

REACH_KM, AREA_KM, SPOT_KM = 80, 12, 1
MOST_ROWS = 2500


class Locals(Signal):
    learned = True
    basis = "place"
    order = 62

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._part = pack.part("peers")

    def evidence(self, ask: Ask) -> Evidence | None:
        part, facts = self._part, ask.facts
        if not part or facts.lat is None or facts.lon is None:
            return None
        km = km_from(part["where"], facts.lat, facts.lon)
        rows = np.flatnonzero(km < REACH_KM)
        apart = np.abs(rows - part["tagged"].searchsorted(ask.now)) / len(km)
        top = best(-np.log1p(km[rows]) - apart, MOST_ROWS)
        rows, apart, km = rows[top], apart[top], km[rows[top]]
        which, at = cells(part["tag_starts"], rows)
        if not len(tags := part["tags"][at]):
            return None
        lengths = part["lengths"][rows]
        owner = np.unique(part["owner"][rows], return_inverse=True)[1]

        def by_row(by_id: Array) -> Array:
            values = by_id.take(tags, mode="clip") * (tags < len(by_id))
            return np.bincount(which, values, len(rows)) / (lengths + 1)

        def votes(weights: Array) -> Array:
            """An owner's rows share one vote, of about their mean weight."""
            return weights**2 / np.bincount(owner, weights)[owner]

        own = np.zeros(ask.size)
        own[ask.favourites[0]] = ask.favourites[1]
        like_given = np.exp(8 * by_row(self.pack.topics.cosines(ask.given)))
        like_own = np.exp(7 * by_row(self.pack.topics.cosines(*ask.favourites)))
        area, spot = (1 / (1 + (km / radius) ** 2) for radius in (AREA_KM, SPOT_KM))
        kinds = [
            area,
            spot,
            spot * like_given,
            area * like_given,
            area * like_own,
            area * (by_row(own) + 0.05) ** 2,
            area * np.exp(-6 * apart),
            area / lengths,
        ]
        weights = [votes(kind) for kind in kinds]

        def look(pool: Pool) -> Look:
            shares = np.array([pool.total(tags, each[which]) / each.sum() for each in weights])
            logs = np.log(shares + 0.003)
            features = [
                logs[0],
                *(logs[1:] - logs[0]),
                *np.sqrt(shares[[0, 2, 3]]),
                *(np.log(each.sum()) for each in weights),
                np.log(weights[3] @ lengths / weights[3].sum()),
                len(ask.favourites[0]) > 0,
            ]
            is_common = (shares[0] > 2 * pool.prior) & (shares[0] * weights[0].sum() > 0.5)
            return features, np.where(is_common, 0, NO_REASON)

        nominees = strongest(tags, (weights[3] + weights[4])[which], 400)[0]
        return Evidence(nominees, look, ["on photos from around here"])
