"""The person's own habits: tags used lately, often, on this outing, here, or with these tags."""

import numpy as np

from tagahead.arrays import Array, best
from tagahead.history import seconds
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.table import Table

MINUTE, HOUR, DAY = 60, 3600, 86400
MOST_GIVEN = 5
_SPANS = [(MINUTE, "minute", 60), (HOUR, "hour", 24), (DAY, "day", 61), (30.44 * DAY, "month", 24)]
_AGES = [(0.0, "just now")] + [
    (size * count, f"{count} {unit}{'s' * (count > 1)} ago")
    for size, unit, most in [*_SPANS, (365.25 * DAY, "year", 100)]
    for count in range(2 if unit in ("month", "year") else 1, most)
]
_AGE_SECONDS = np.array([age for age, _ in _AGES])
_REASONS = [f"you used it {words}" for _, words in _AGES]
_REASONS += ["you use it often", "you used it near here", "you used it on this outing"]
_OFTEN, _HERE, _OUTING, _WITH = range(len(_AGES), len(_AGES) + 4)
_FAR = 20_000.0


def _kilometres(table: Table, lat: float | None, lon: float | None) -> Array:
    """By slot: the great-circle distance to a point; the far side of the earth where unknown."""
    if lat is None or lon is None:
        return np.full(len(table.lat), _FAR)
    north, east = np.radians(table.lat - lat), np.radians(table.lon - lon)
    across = np.cos(np.radians(lat)) * np.cos(np.radians(table.lat))
    chord = np.sin(north / 2) ** 2 + across * np.sin(east / 2) ** 2
    return np.nan_to_num(12742 * np.arcsin(np.sqrt(chord.clip(0, 1))), nan=_FAR)


class Habits(Signal):
    learned = True
    order = 60

    def evidence(self, ask: Ask) -> Evidence | None:
        table = ask.table
        if not len(table.slots):
            return None
        age = np.maximum(ask.now - table.tagged, 0)
        gap = np.abs(seconds(ask.facts.taken) - table.taken)
        dated = np.isfinite(gap)
        gap = np.where(dated, gap, age)
        km = _kilometres(table, ask.facts.lat, ask.facts.lon)

        # A day's photos share one vote, so that a bulk upload counts once.
        photos = table.photos
        days, day, on_day = np.unique(
            table.tagged[photos] // DAY, return_inverse=True, return_counts=True
        )
        vote, days_back, photos_back = np.zeros((3, len(age)))
        vote[photos], days_back[photos] = 1 / on_day[day], len(days) - 1 - day
        photos_back[photos[np.argsort(table.tagged[photos], kind="stable")[::-1]]] = range(
            len(photos)
        )

        tags = [tag for tag, id in zip(ask.tags, ask.given, strict=True) if table.uses(ask.own(id))]
        tags = tags[-MOST_GIVEN:]
        having = [table.having(ask.own(ask.id_of(tag))) for tag in tags]
        overlap = sum((has / np.sqrt(1 + has @ vote) for has in having), np.zeros(len(age)))
        overlap /= max(overlap.max(), 1e-9)
        weights = [
            vote,
            vote * 0.5**days_back,
            vote * 0.9**days_back,
            (photos_back < 20) * (vote > 0) * 0.5 ** np.minimum(photos_back, 20),
            vote / (1 + (age / (30 * DAY)) ** 2),
            vote / (1 + (gap / (3 * DAY)) ** 2),
            np.sqrt(vote) / (1 + (gap / (2 * HOUR)) ** 2),
            vote / (1 + (km / 60) ** 2),
            np.sqrt(vote) / (1 + (km / 2) ** 2),
            vote * (km > 150) * (km < _FAR),
            vote * overlap**2,
            vote * overlap**2 * 0.7**days_back,
        ]
        sums = [table.total(weight) for weight in weights]
        masses = [float(weight.sum()) for weight in weights]
        shares = [total / (mass + 0.2) for total, mass in zip(sums, masses, strict=True)]
        paired = np.array([table.total(has * vote) / (has @ vote + 0.5) for has in having])
        paired = paired if having else np.zeros((1, len(table.used)))
        newest, closest, nearest = table.least(age), table.least(gap), table.least(km)

        causes = _AGE_SECONDS.searchsorted(newest, "right") - 1
        causes[(sums[0] >= 3) & (shares[0] > 0.3) & (newest > DAY)] = _OFTEN
        causes[(nearest < 5) & (newest > DAY)] = _HERE
        causes[table.least(np.where(dated, gap, np.inf)) < np.minimum(6 * HOUR, newest / 24)] = (
            _OUTING
        )
        often_with = (paired.max(axis=0) > 0.6) & (newest > HOUR)
        causes[often_with] = _WITH + paired.argmax(axis=0)[often_with]
        by_tag = [
            *np.sqrt(shares),
            np.log1p(sums[0]),
            np.log1p(table.total(np.ones(len(age)))),
            paired.max(axis=0),
            paired.mean(axis=0),
            1 / np.log(np.e + newest / MINUTE) ** 0.5,
            1 / np.log(np.e + closest / MINUTE) ** 0.5,
            1 - np.log1p(nearest) / 10,
        ]
        overall = [
            *np.log1p([masses[at] for at in (0, 4, 5, 6, 7, 8, 9, 10)]),
            np.log1p(newest.min() / MINUTE),
            np.log1p(closest.min() / MINUTE),
            np.log1p(nearest.min()),
            np.log(sums[0].sum() / masses[0]),
            float(sums[0] @ shares[0] / sums[0].sum()),
            len(tags) / max(min(len(ask.tags), MOST_GIVEN), 1),
        ]
        ids = ask.own_ids[table.used]

        def look(pool: Pool) -> Look:
            features = [pool.spread(ids, 1), *(pool.spread(ids, values) for values in by_tag)]
            return [*features, *overall], pool.spread(ids, causes, NO_REASON)

        reasons = _REASONS + [f"you often use it with {tag}" for tag in tags]
        return Evidence(ids[best(sum(shares), len(ids))], look, reasons)
