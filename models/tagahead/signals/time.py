"""Tags that people use at this hour, on this weekday, in this season and on this date."""

from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from tagahead import context
from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.history import EPOCH, seconds
from tagahead.pack import Pack
from tagahead.signals import associations
from tagahead.signals.associations import Associations
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.table import DAY

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
PROMISED = 0.01
RARE = 0.002
"""A tag with a lower share needs more of a lift to have a reason: it may be two people's."""
_SHARED = (0, 1, 2, 5)
"""The kinds of context in which a tag also learns from words of like meaning."""
_CHANCE = np.array([0.3, 0.3, 0.7, 0.7, 0.3, 0.3, 0.5, 0.3, 0.5], np.float32)[:, None]
"""By kind of context, the lift from which it is given as a reason. Weekdays mostly mean little."""
_UNKNOWN = -1


def _contexts(taken: Array, south: Array) -> Array:
    """Keys of shape (kinds, photos) for wall clocks in seconds, in the order of ``_reasons``."""
    clock = taken.astype("datetime64[s]")
    day = clock.astype("datetime64[D]").astype(np.int64)
    month = clock.astype("datetime64[M]").astype(np.int64)
    day_of_year = day - clock.astype("datetime64[Y]").astype("datetime64[D]").astype(np.int64)
    hour = (taken % DAY // 3600).astype(np.int64)
    weekday = (day + EPOCH.weekday()) % 7
    part = np.array(context.PART_OF_HOUR)[hour]
    by_hour = [hour, part, weekday * 4 + part]
    by_date = [
        weekday,
        (month + 6 * south + 1) % 12 // 3,
        (month + 6 * south) % 12,
        day_of_year // 7 * 2 + south,
        month // 12 + 10_000,
        day + 10_000_000,
    ]
    keys = np.stack(by_hour + by_date)
    keys = keys * len(keys) + np.arange(len(keys))[:, None]
    keys[: len(by_hour), taken % DAY == 0] = _UNKNOWN
    return keys


def _reasons(taken: datetime, season: str | None) -> list[str]:
    part = context.PARTS_OF_DAY[context.PART_OF_HOUR[taken.hour]]
    return [
        "common at this hour",
        "common at night" if part == "night" else f"common in the {part}",
        f"common on {context.moment(taken)}s",
        f"common on {context.WEEKDAYS[taken.weekday()]}s",
        f"common in {season}" if season else "common at this time of year",
        *["common at this time of year"] * 2,
        f"common in {taken.year}",
        "others used it that day",
        f"taken in {MONTHS[taken.month - 1]} {taken.year}",
        f"taken in {season}",
    ]


class Time(Signal):
    learned = only_lifts = True
    basis = "time"
    order = 10

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._at = Associations(pack.part("time"))

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        rows = np.flatnonzero(np.isfinite(corpus.taken))
        keys = _contexts(corpus.taken[rows], corpus.lat[rows] < 0)
        if corpus.public:  # What the crowd did in some year or on some day is no use to others.
            keys[-2:] = _UNKNOWN
        known = keys != _UNKNOWN
        return associations.fit(corpus, np.broadcast_to(rows, keys.shape)[known], keys[known], 3000)

    def evidence(self, ask: Ask) -> Evidence | None:
        if not (taken := ask.facts.taken):
            return None
        south = context.is_south(ask.facts)
        contexts = self._at.find(_contexts(np.array([seconds(taken)]), np.array([south]))[:, 0])
        year = ask.id_of(str(taken.year))
        month = ask.id_of(MONTHS[taken.month - 1])
        season = context.season(ask.facts)
        seasons = [ask.id_of(season)] if season else []

        def look(pool: Pool) -> Look:
            lifts = np.stack([self._at.lift(found, pool) for found in contexts])
            kin = self._kin(pool)
            shared = [self._at.shared_lift(contexts[kind], *kin) for kind in _SHARED]
            counts, owners = self._at.counts(contexts[-1], pool)
            named = [pool.spread(ids, 1) for ids in ([year], [month], seasons)]
            telling = lifts - _CHANCE - 0.6 * (pool.prior < RARE)
            causes = np.where(telling.max(axis=0) > 0, telling.argmax(axis=0), NO_REASON)
            causes[named[0] + named[1] > 0] = len(contexts)
            causes[named[2] > 0] = len(contexts) + 1
            return [
                *lifts,
                *shared,
                np.sqrt(counts / (owners + 2)),
                np.log1p(owners),
                *named,
            ], causes

        rows = [self._at.row(found, 100)[0] for found in contexts if found is not None]
        nominees = np.concatenate([[year, month, *seasons], *rows[::-1]]).astype(np.intp)
        return Evidence(nominees, look, _reasons(taken, season), (seasons, PROMISED))

    def _kin(self, pool: Pool) -> tuple[Array, Floats]:
        """For each candidate, its own id and those of like meaning, and a weight for each."""
        inside = (pool.ids < len(self.pack.vocabulary))[:, None]
        ids = np.where(inside, pool.ids[:, None], 0)
        weights = np.ones(ids.shape, np.float32)
        if alike := self.pack.part("alike"):
            cosines = alike["cosines"][ids[:, 0]] / np.float32(255)
            # Opposites are alike too (sunrise, sunset), so a well-used tag keeps to its own.
            thin = 50 / (50 + pool.pick(self.pack.vocabulary.owners)[:, None] / 4)
            ids, weights = (
                np.hstack([ids, alike["ids"][ids[:, 0]]]),
                np.hstack([weights, thin * cosines]),
            )
        return ids, weights * inside
