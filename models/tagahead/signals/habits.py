"""The person's own habits: tags used lately, often, on this outing, here, or with these tags."""

import numpy as np

from tagahead import context
from tagahead.arrays import Array, best
from tagahead.history import seconds
from tagahead.pack import Pack
from tagahead.ranking.traits import FLAGS
from tagahead.signals.associations import Associations
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.sphere import km_from, on_sphere
from tagahead.table import DAY
from tagahead.words.lexicon import Trait

MINUTE, HOUR = 60, 3600
MOST_GIVEN = 5
PROMISED = 0.25
THIN = 5
"""A history of this many days counts half against the tags that it lacks."""
FAR = 20_000.0
"""Kilometres to a photo whose place is unknown."""
AWAY = 300
"""Kilometres beyond a place's edge from which its name is not carried along."""

_UNITS = (
    ("minute", MINUTE, range(1, 60)),
    ("hour", HOUR, range(1, 24)),
    ("day", DAY, range(1, 61)),
    ("month", 30.44 * DAY, range(2, 24)),
    ("year", 365.25 * DAY, range(2, 100)),
)
_AGES = {0.0: "just now"} | {
    size * count: f"{count} {unit}{'s' * (count > 1)} ago"
    for unit, size, counts in _UNITS
    for count in counts
}
_AGE_SECONDS = np.array(list(_AGES))
_REASONS = [f"you used it {words}" for words in _AGES.values()]
_REASONS += ["you use it often", "you used it near here", "you used it on this outing"]
_OFTEN, _HERE, _OUTING, _WITH = range(len(_AGES), len(_AGES) + 4)


class Habits(Signal):
    learned = personal = True
    order = 60

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._with = Associations(pack.part("together"))

    def evidence(self, ask: Ask) -> Evidence | None:
        table = ask.table
        if not len(table.slots):
            return None
        age = np.maximum(ask.now - table.tagged, 0)
        gap = np.nan_to_num(np.abs(seconds(ask.facts.taken) - table.taken), nan=np.inf)
        # Taken close together is close, however long ago. Tagged just now is fairly close.
        apart = np.where(gap < np.inf, np.minimum(gap, np.sqrt((age + 1) * gap)), age)
        km = np.full(len(age), FAR)
        if ask.facts.lat is not None and ask.facts.lon is not None:
            km = km_from(on_sphere(table.lat, table.lon), ask.facts.lat, ask.facts.lon)
            km[np.isnan(km)] = FAR
        vote, days_nearer, photos_nearer = table.votes(apart)

        owns = {tag: ask.own(id) for tag, id in zip(ask.tags, ask.given, strict=True)}
        tags = [tag for tag, own in owns.items() if len(table.slots_of(own))][-MOST_GIVEN:]
        having = [table.having(owns[tag]) for tag in tags]
        overlap = sum((has / np.sqrt(1 + has @ vote) for has in having), np.zeros(len(age)))
        overlap = vote * (overlap / max(overlap.max(), 1e-9)) ** 2

        def fading(rate: float, steps: Array) -> Array:
            return np.exp(np.maximum(np.log(rate) * steps, -40))

        weights = [
            vote,
            vote / (1 + (apart / (200 * DAY)) ** 2),
            vote / (1 + (apart / (7 * DAY)) ** 2),
            np.sqrt(vote) / (1 + (apart / (2 * HOUR)) ** 2),
            vote / (1 + (km / 60) ** 2),
            np.sqrt(vote) / (1 + (km / 2) ** 2),
            vote * (km > 150) * (km < FAR),
            overlap,
            overlap * fading(0.7, days_nearer),
            vote * fading(0.5, days_nearer),
            vote * fading(0.9, days_nearer),
            (vote > 0) * fading(0.5, photos_nearer),
            vote / (1 + (km / 60) ** 2) * fading(0.7, days_nearer),
        ]
        sums = [table.total(weight) for weight in weights]
        masses = [float(weight.sum()) for weight in weights]
        shares = [total / (mass + 0.2) for total, mass in zip(sums, masses, strict=True)]
        paired = np.array([table.total(has * vote) / (has @ vote + 0.5) for has in having])
        paired = paired if having else np.zeros((1, len(table.used)))
        newest, closest, nearest = table.least(age), table.least(apart), table.least(km)
        least_gap = table.least(gap)

        causes = _AGE_SECONDS.searchsorted(newest, "right") - 1
        causes[(sums[0] >= 3) & (shares[0] > 0.3) & (newest > DAY)] = _OFTEN
        causes[(nearest < 5) & (newest > DAY)] = _HERE
        causes[least_gap < np.minimum(6 * HOUR, newest / 24)] = _OUTING
        often_with = (paired.max(axis=0) > 0.6) & (newest > HOUR)
        causes[often_with] = _WITH + paired.argmax(axis=0)[often_with]
        by_tag = [
            *np.sqrt(shares),
            np.log1p(sums[0]),
            np.log1p(table.total(np.ones(len(age)))),
            paired.max(axis=0),
            paired.mean(axis=0),
            1 - np.log1p(closest / MINUTE) / 17,
            1 / (1 + table.least(days_nearer)),
            1 - np.log1p(nearest) / 10,
        ]
        overall = [
            *np.log1p(masses[:8]),
            np.log1p(closest.min() / MINUTE),
            np.log1p(nearest.min()),
            np.log1p(km[table.photos][apart[table.photos].argmin()]),
            bool(gap.min() < np.inf),
            np.log(sums[0].sum() / masses[0]),
            float(sums[0] @ shares[0] / sums[0].sum()),
            len(tags) / max(min(len(ask.tags), MOST_GIVEN), 1),
        ]
        ids = ask.own_ids[table.used]
        taste, manner = self._style(ids, shares[0] + shares[9])
        topical = self.pack.topics.cosines(ids, np.sqrt(shares[0] + shares[9]))

        def look(pool: Pool) -> Look:
            features = [pool.spread(ids, 1), *(pool.spread(ids, values) for values in by_tag)]
            features.append(np.log(pool.total(*taste) / pool.prior + 0.1))
            said = pool.spread(ids, causes, NO_REASON)
            return [*features, *overall, *manner, pool.pick(topical)], said

        reasons = _REASONS + [f"you often use it with {tag}" for tag in tags]
        # Someone who has never repeated a tag yet should still be offered these.
        latest = fading(0.7, table.least(np.sort(age[table.photos]).searchsorted(age))) / (
            1 + newest / (3 * HOUR)
        )
        promised = PROMISED * np.max(
            [latest, shares[3], shares[5], paired.max(axis=0) ** 2], axis=0
        )
        # The starter pack's owners of few photos tag sparsely; that is no reason to doubt others.
        weight = masses[0] / (masses[0] + THIN) if self.pack.is_public else 1
        nominees = ids[best(np.sum(shares, axis=0), len(ids))]
        unlike = (nearest > AWAY) & (least_gap > DAY) & (paired.max(axis=0) < 0.5)
        elsewhere = self._ruled_out(ask, ids[unlike], ids[least_gap > DAY])
        return Evidence(nominees, look, reasons, (ids, promised), elsewhere, weight)

    def _ruled_out(self, ask: Ask, not_here: Array, not_now: Array) -> Array | None:
        """Of the tags that were used only elsewhere or at other times, those that can't be true.

        They are the places far from the photo's position, and the opposite season.
        """
        if ask.facts.lat is None or ask.facts.lon is None:
            return None
        circles = self.pack.positions.take(not_here, axis=0, mode="clip").T
        km = km_from(circles[:3], ask.facts.lat, ask.facts.lon)
        opposite = ask.known([context.season(ask.facts, months_on=6) or ""])
        far = (circles[3] > 0) & (km > 2 * circles[3] + AWAY)
        return np.concatenate([not_here[far], not_now[np.isin(not_now, opposite)]])

    def _style(self, ids: Array, shares: Array) -> tuple[tuple[Array, Array], list[float]]:
        """What others tag beside this person's favourites, and how this person tags.

        That is how many place names they use, how many of the crowd's tags, and how common ones.
        """
        known = ids < len(self.pack.vocabulary)
        ids, weights = ids[known], shares[known] / shares.sum()
        is_place = self.pack.part("traits")["table"][ids, FLAGS] & Trait.PLACE.value != 0
        commonness = np.log(self.pack.vocabulary.share[ids] * 1e5)
        top = best(weights * np.where(is_place, 0.5, 1), 12)
        pairs = zip(
            self._with.find(ids[top]), weights[top] / (weights[top].sum() + 1e-9), strict=True
        )
        taste = self._with.mixture(((at, weight) for at, weight in pairs if at is not None), 150)
        return taste, [np.log1p(shares[known] @ is_place), weights.sum(), weights @ commonness]
